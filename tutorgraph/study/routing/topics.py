"""Telling a topic from a pointer to one, and from words that are neither."""

from enum import Enum, auto

from tutorgraph.study.messages.numerals import NUMBER
from tutorgraph.study.messages.reader import Reader, Words, width
from tutorgraph.study.messages.vocabulary import INTERJECTION, PLEASE
from tutorgraph.study.routing import wording
from tutorgraph.study.routing.asides import is_small_talk
from tutorgraph.study.routing.lexicon import lexicon

LONGEST_TOPIC = 140
LONGEST_REPLY = 70

_OWN_SOURCE = Words(f"(?:{wording.OWN_SOURCE})(?: on [a-z ]+)?")
POINTER = Words(
    "(?:all (?:of )?)?(?:it|this|that|these|those|them"
    "|everything|(?:the )?(?:above|following|same))"
    "(?: (?:topic|subject|concept|stuff|one|text|passage"
    "|paragraph|material|content|list|words|terms"
    "|explanation|thing))?(?: (?:above|below))?|the (?:topic|text|passage)(?: (?:above|below))?"
    "|(?:what|everything|the stuff) (?:we|you|i)(?:'ve| have)? (?:just )?"
    "(?:covered|learned|learnt|discussed|did|explained"
    "|said|taught me|went over|talked about|studied"
    "|fixed|built|wrote|made|changed|ran|found|solved|worked on)"
    "(?: today| so far)?|(?:我们|你)?刚[才刚]?(?:修好?|改|写|做|跑)的(?:问题|代码|程序|东西)?|"
    "它们?|此|相关|[这那](?:个|些|部分|方面"
    "|块|段|篇)?(?:话题|主题|知识点|内容|概念|话|文字|文章|单词)?"
    "|(?:我们|你)?(?:刚才|刚刚|刚|上面|以上|上述|下面|以下"
    "|前面|今天)(?:[讲学说]过?)?的?(?:这[个些段]?|那[个些])?"
    "(?:话题|主题|知识点?|内容|概念|话|文字|文章|材料|单词)?"
)
_EARLIER_ITEM = Words(
    r"(?:questions?|q|problems?|steps?|cards?|answers?"
    rf"|options?|number|no\.|exercise|item|point|#) #?{NUMBER}"
    "|(?:option|answer|choice|part) [a-f]|(?:why|not|is"
    "|it'?s) (?:not )?[b-f](?= is| was|$)|why a (?:is|was)"
    "|(?:(?P<the>the)|that|this|each|last|previous) "
    "(?:(?:first|second|third|fourth|fifth|last|previous|next"
    "|correct|right|wrong|[0-9](?:st|nd|rd|th)) )?"
    "(?:questions?|answers?|steps?|ones?|parts?|cards?|options?"
    "|problems?|solution|examples?|points?|bit|sentence|line|quiz|difference|mistakes?|reasoning)"
    "(?(the)(?! (?:of|between|in|for) (?!this|that|the (?:quiz|question))))|^(?:is|are|was|were)"
    "|^(?:why|how|what)(?: not| so)?$|(?:it|this|that)(?:'s| is| was| works| means)"
    f"|第 {NUMBER} [个道张小]*[题步问张点个条句行]"
    "|[这那上下该本此每]一?[道个]?(?:题|步|问题|句)|选项|选 [a-f]|答案"
    "|^(?:its|them|their|that|these|those)|it|this|^[这那它]"
    "|最后一|为什么[错不对]*$|上次|刚才|刚刚|上一|这里|那里"
)
HANDLED_ELSEWHERE = Words(
    "due(?! process)|overdue|export(?:ed)?(?= (?:to|as|them|it|my|the))|(?:to|into) anki"
    "|mock (?:exam|test|paper)s?|(?:study|exam|revision) (?:plan|schedule)|got wrong|missed"
    "|到期|导出|汇出|模拟(?:考|试|卷|测)|模考|(?:复习|学习|备考)计划|错题|做错|答错|薄弱"
)
_PERSONAL = Words(
    "me|my|myself|you|your|yours|yourself|u(?![.-])|ur|we|our|i'(?:m|ve|d|ll)|im"
    "|(?:^"
    "|(?<=[a-z]\\s))(?<!war )(?<!type )(?<!phase )(?<!sis )(?<!class )i(?=\\s(?!and|vs|of)[a-z])"
    "|(?<![自本超])我(?!国)|(?<!迷)你|您"
)
_NOT_NOW = Words(
    "(?:later|tomorrow|tmrw?|tonight|yesterday|today|afterwards"
    "|sometime|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:next|last|every|each) (?:time|week|day|morning|night)"
    r"|in (?:\d+|an?) (?:min(?:ute)?|hour|day)s?"
    r"|at \d+ (?:[ap]m)?)(?![a-z ]*[a-z]{3})|明天|后天"
    r"|昨天|今天|下周|下次|等会|待会|稍后|以后|每天|的时候"
)
_SENTENCE = Words(
    "is|are|was|were|isn'?t|aren'?t|wasn'?t|has|have|had|do|does|did|don'?t|doesn'?t|didn'?t|won'?t"
    "|would|should|can'?t|took|went|got|sucks?|sucked"
    "|seems?|looks?|helps?|helped|left|wrong|done|never"
    "|了(?!解)|[太很都挺真好][难多简好烦累错]|不[会懂对好想要是]"
    "|没有?|[是吗]|为什么|怎么|多[少久]|什么|哪"
)
_NOT_A_LABEL = Words(
    "^(?:the|this|that|these|those|his|her|their|its|no"
    "|any|all|to|of|in|for|with|on|at|about|from|up|back"
    "|off|rid|how|what|which|why|where|who|when|better"
    "|than|fewer|less|same|last|old|previous|next|sure|it|them"
    "|out|through|over|down|bad|great|love|show|open"
    "|delete|remove|edit|save|print|share|read|see|view"
    "|close|cancel|export|check|update|fix|sticky|music(?:al)?|doctor'?s?|release|meeting)"
    "|(?:research|survey|interview|discussion|or|vs|versus)$|^(?:根据|按照|基于)"
    "|to|for|with|on|in|about|from|the|a|an"
    "|^[这那完过得的看把在不别]|^(?:删|打[开印]|查看|保存"
    "|修改|关闭|取消|复习|检查|喜欢|谢谢|感谢|如何|一下|下一)"
    "|[这那][个道些张份]|[做写出画解答]$|[道张]$|[几两][个本道张份套]|推荐"
    "|[批修]改|解[答决]|讲|^[找发查搜](?![展现酵育电热动])|老师|同学|作业"
)
_ONLY_A_MANNER = Words(
    "(?:(?:again|but|and|more|less|much|a (?:little )?(?:bit|little)|once|better|differently"
    "|simpl(?:er?|y)|easier|slow(?:er|ly)|short(?:er)?|clear(?:er|ly)|in|with(?:out)?|using|an?"
    "|(?:an)?other|different|details?|ways?|words|terms|examples?|analogy|jargon"
    "|得?再?更?(?:简单|详细|清楚|通俗|具体|慢)一?[点些]?|换[个一]种?(?:说法|方式|角度)|,) )+"
)
_AN_OCCASION = Words("homework|class|school")
_FRAME = Words("the (?:topic|concept|subject|idea) of|(?:关于|有关|一下|下(?![丘降列面雨载])|:)")
_FRAME_END = Words(
    "的?(?:相关|有关|方面)的?(?:知识点?|内容)?|的(?:知识点?|内容)"
    "|这[个一](?:概念|知识点|话题|主题)|是(?:什么|啥)(?:意思)?|的"
    f"|那[篇份]|{wording.FROM_SOURCE}"
)
_WHAT_IS = Words("什么是|什么叫做?|啥是")
_QUOTES = ('""', "''", "《》", "<>", "[]", "【】")
_REPLY_LEAD = Words(
    f"{INTERJECTION}|{PLEASE}|maybe|just|(?:how|what) about|(?:let'?s|can we) (?:do|try|go with)"
    "|do|i(?: want| think|'?d like)|the topic is|topic:|,"
    "|那就|我想?要|我想学|就(?!业)|来点"
)
_NO_REPLY = Words(
    "never mind|nvm|forget it|cancel|stop|skip|quit|exit"
    "|nothing|whatever|anything|idk|dunno|help|wait|no"
    "|^(?:what|why|how|who|when|where|which|can|could|tell|show|give|make)"
    "|^/|什么|啥|算了|取消|随便|不用|不知道|再说|等等|都行|都可以"
)


class Pointer(Enum):
    """The learner said "it" or "this": the topic is the current one, or is pasted."""

    BACK = auto()


def read_topic(words: Reader, *, in_command: bool = True) -> str | Pointer | None:
    """None where the words name no topic. Outside a command, a topic may not hold a verb."""
    words = unframed(words)
    if not words or words.is_all(POINTER):
        return Pointer.BACK
    if words.is_all(_OWN_SOURCE):
        return words.typed
    unfit = (_PERSONAL, _EARLIER_ITEM, HANDLED_ELSEWHERE, _NOT_NOW)
    if width(words.text) > LONGEST_TOPIC or any(map(words.has, unfit)) or is_small_talk(words):
        return None
    if words.is_all(_ONLY_A_MANNER) or words.is_all(_AN_OCCASION):
        return None
    return words.typed if in_command or not words.has(_SENTENCE) else None


def read_label(words: Reader) -> str | Pointer | None:
    """The topic in front of a noun, as in "5 biology questions", where far less can be one."""
    words = words.part()
    introduced = words.take(wording.FRONTED) if words.sees(_FRAME) else ""
    topic = read_topic(words, in_command=bool(introduced))
    if isinstance(topic, str) and not introduced and unframed(words).has(_NOT_A_LABEL):
        return topic if unframed(words).is_all(_OWN_SOURCE) and not topic.isascii() else None
    return topic


def unframed(words: Reader) -> Reader:
    words = words.part()
    words.skip(_FRAME)
    words.take(_WHAT_IS)
    words.skip_last(_FRAME_END)
    text = words.text
    if len(text) > 2 and text[0] + text[-1] in _QUOTES and text[0] not in text[1:-1]:
        return words.part(words.start + 1, words.end - 1)
    return words


def as_topic(text: str) -> str | None:
    """The topic in a reply to "on what topic?", or None if the reply is something else."""
    if len(text) > 2 * LONGEST_TOPIC:
        return None
    words = Reader.of(text)
    words.skip(_REPLY_LEAD)
    if words.has(_NO_REPLY) or is_small_talk(words):
        return None
    words.take(wording.ABOUT)
    words.skip_last(wording.TRAIL)
    if width(words.text) > LONGEST_REPLY or words.sees(lexicon().verbs):
        return None
    topic = read_topic(words, in_command=False)
    return topic if isinstance(topic, str) and any(map(str.isalnum, topic)) else None
