"""What a learner says beside a request: small talk, background, or a reason to abstain."""

from tutorgraph.study.messages.reader import Reader, Words
from tutorgraph.study.messages.vocabulary import PLEASANTRY, PLEASE
from tutorgraph.study.routing import wording
from tutorgraph.study.routing.lexicon import lexicon

_SMALL_TALK = Words(
    f"{PLEASANTRY}|{PLEASE}|k|all|right|yes|yeah|yep|yup|no|nope|nah|sure|good|perfect|awesome"
    "|you|there|morning|evening|i'?m|i|am|think|get|got|it'?s?|that'?s?"
    "|this|now|makes?|sense|understand|understood|see"
    "|helped|helps|helpful|clear|was|is|were|those|too|so"
    "|very|really|much|a|lot|ready|done|fine|well|enough"
    "|actually|anyway|let'?s|go|next|then"
    "|first|and|but|easy|hard|fun|of|them|tutor|again|more"
    "|after|finally|also|just|differently|better|bored|up|for|the"
    "|好|行|呀|吧|呢|啦|老师|请|我|都|大概|基本"
    "|差不多|已经|应该|觉得|听?懂|明白|理解|知道|清楚|学?会|了|准备|不错"
    "|很|太|棒|对|是的|可以|那|现在|这些?|简单|难|算|不|的|真|讲得"
    r"|[^\w\s]"
)
_DOUBT = Words(
    "if|when|whenever|once|unless|until|before|after|later"
    "|wait|hold on|not (?:now|yet)|kidding|jk|never mind|nvm"
    "|said|says?|saying|asked|asks?|told|tells?|typed?"
    "|wrote|writes?|translate|means?|phrase|sentence|prompt"
    "|^(?:(?:and|but|also|so) )?(?:what'?s?|why|how|which|who"
    "|where|is|are|does|do|did|should|can|could|will|would)"
    "|cancel|scratch that|don'?t(?! (?:really )?(?:get"
    "|understand|know))|answers?|^[a-e]$|^[0-9]+ [a-e]"
    "|如果|要是|假如|等[我会一下到]|待会|稍后|之前|以后"
    "|[说问叫让]我?:?$|翻译|意思|这句|为什么|怎么|什么|哪|吗|多少"
    '|开玩笑|算了|取消|答案|选 [a-e]|"'
)
_WHEN = (
    "(?:tomorrow|tmrw?|today|tonight|soon|coming up|in (?:[0-9]+|an?|two|three) (?:day|hour|week)s?"
    "|(?:on |this |next )?(?:[a-z]{3,6}day|week)(?: morning)?)"
)
_HAN_WHEN = "(?:明天|后天|今天|下周.?|周.|马上|快|最近|现在|正)"
_BACKGROUND = Words(
    "(?:i(?: have|'?ve got| got)|got|have) (?:an?|my) "
    f"(?:big )?(?:exam|test|quiz|midterm|final)(?: {_WHEN})?"
    f" (?:on|about|over) (?P<a>.+?)(?: {_WHEN})?"
    "|(?:i'?m|i am|we'?re|we are) (?:currently |still |so "
    "|really )?(?:studying|learning|revising|reviewing|doing"
    "|struggling|confused|stuck)(?: (?:about|with|on|by))? (?P<b>(?!\\s?for).+?)"
    f"(?: (?:right now|now|in class|{_WHEN}))?"
    "|(?:i|we) (?:just )?(?:learned|learnt|studied|covered"
    "|finished)(?: about)? (?P<c>.+?)(?: (?:today|in class))*"
    "|(?:i (?:want|need) to )?(?:study|review|revise|practi[cs]e) (?P<h>(?!for).+)"
    "|i (?:still |really )?(?:don'?t|do not) (?:really )?(?:get|understand) (?P<d>.+?)(?: at all)?"
    f"|(?:帮?我们?|{_HAN_WHEN})*(?:[在想要]?(?:学习|复习|巩固|梳理)(?:一下)?|[在想]学"
    "|刚?学[完了]+|要?考(?!试|考|我|一?下)|不太?(?:懂|理解|明白)|搞不懂)(?P<e>.+?)了?"
    "|(?:我对)?(?P<f>.+?)我?(?:还是|一直|完全|有点)?(?:不太?(?:懂|理解|明白|熟)|没听?懂|搞不懂)"
    "|(?:关于|针对|about|regarding|on|topic:|the topic is|主题是|主题:) (?P<g>.+)"
)
_EXAM_AHEAD = Words(
    "(?:(?:i(?: have|'?ve got| got)|got|have) )?(?:an? "
    "|my )?(?:big )?(?:exam|test|quiz|midterm|final)s?"
    f"(?: is| are)? {_WHEN}|(?:我们?|{_HAN_WHEN})+就?[要有]?"
    "(?:考试|期[中末]考?试?|测验|小测|月考)了?"
)


def is_small_talk(words: Reader) -> bool:
    rest = words.part()
    rest.skip(_SMALL_TALK)
    return not rest


def is_harmless(aside: Reader) -> bool:
    """It can name no topic, and changes nothing about a request beside it."""
    if aside.has(wording.VERDICT):  # "thanks for the notes"
        return all(map(is_small_talk, aside.split(lexicon().names)))
    return bool(aside.is_all(_EXAM_AHEAD)) or is_small_talk(aside)


def casts_doubt(aside: Reader) -> bool:
    """It may put off, quote or take back a request beside it, or ask something else as well."""
    return aside.has(_DOUBT)


def subject_of(aside: Reader) -> Reader | None:
    """What the learner is working on: "I have a test on mitosis", "我在学导数"."""
    found = aside.is_all(_BACKGROUND)
    return aside.part(*found.span(found.lastgroup)) if found and found.lastgroup else None
