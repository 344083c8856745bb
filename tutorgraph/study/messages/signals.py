"""What a message is like, whatever skill it asks for: the signs that effort and context go by."""

import re
from collections.abc import Callable
from functools import cache

from tutorgraph.context.terms import terms, topic_terms
from tutorgraph.context.tokens import clip
from tutorgraph.study.messages.reader import Words
from tutorgraph.study.messages.vocabulary import ONLY_A_SOURCE, PLEASANTRY, SOURCE, WITH_KEYS, curt
from tutorgraph.text import HAN, rule, sentences, simplified

_ENDS = 400
_LONGEST_TOPIC = 120
_MAX_TOPIC_TOKENS = 24


def ends(message: str) -> str:
    """Where a request stands, even around a long paste: lower case, in simplified Chinese."""
    text = message if len(message) <= 2 * _ENDS else f"{message[:_ENDS]}\n{message[-_ENDS:]}"
    return simplified(text).casefold().replace("’", "'").strip()


def _sign(pattern: str) -> Callable[[str], bool]:
    compiled = rule(pattern)
    return lambda message: bool(compiled.search(ends(message)))


_SMALL_TALK = Words(
    f"{PLEASANTRY}|cheers|perfect|awesome|i get it|i understand|there|now|again|tutor|later"
    "|that(?:'s| was| is)? (?:helped|helps|helpful|clear|great)|that|tomorrow"
    "|你们好|[好早行啦呀]|老师"
)
is_small_talk = _sign(rf"\A(?:\W*+(?>{_SMALL_TALK.source})){{1,6}}\W*\Z")

asks_calculation = _sign(
    r"\b(?:calculate|compute|solve|simplify|factori[sz]e|differentiate|integrate|work out"
    r"|convert \d"
    r"|balance (?:the|this)|(?:derivative|integral|square root|determinant|inverse) of (?:\S*[\d^(]"
    r"|x\b)"
    r"|(?:sin|cos|tan|ln|log) ?[(x\d])|\d ?(?:[+*×÷^=]|[/x-] |times|plus|minus|divided by"
    r"|% of) ?[\d(a-z]"
    r"|\b[a-z)] ?[\^=²³]|\\(?:frac|int|sum|sqrt|lim)|\d.{0,200}\b(?:how (?:many|much|long|far|fast)"
    r"|find the)\b"
    r"|\b(?:how (?:many|much|long|far|fast)|find the|probability)\b.{0,200}\d"
    r"|(?<![子云缘行])计算(?![机器])|算[一出下算]|求(?:解|出|导|值|.{0,20}的.?[值解根导积面体概])"
    r"|解(?:一?下)?(?:方程|不等式)|化简"
    r"|因式分解|配平|\d.{0,100}(?:多少|几[个米秒倍]|求)|\d ?(?:[加减乘除]以?) ?\d"
)
asks_proof = _sign(
    r"\b(?:prove|disprove|proof|derive|derivation|show that)\b|证明|求证|推导|证一下"
)
disputes = _sign(
    r"\b(?:you(?:'re| are| were| got (?:it|that|this))|that(?:'s| is| seems| looks)|this is"
    r"|(?:key|your \w+|the answer)(?: \w+){0,3} (?:is|seems|looks)) (?:wrong|incorrect|mistaken"
    r"|not (?:right|correct|true))|\bare you sure|\bi disagree|\bshouldn't (?:it|that"
    r"|the answer) be"
    r"|\b(?:can't|doesn't (?:seem|look|sound)) (?:be )?right|\byou made a mistake"
    r"|\bi (?:don't )?think "
    r"(?:it should be|that's right)|\bbut my (?:teacher|textbook|book)"
    r"|[你案][^，。]{0,4}(?:错了|不对|有误|有问题)|不对吧|错了吧|你确定|我不同意|不应该是"
    r"|应该[是选].{1,12}(?:吧|才对)"
)
is_still_lost = _sign(
    r"\bstill (?:do ?n[o']?t|can'?t|not|confus|lost|unclear|stuck|makes no)"
    r"|(?:还|仍|依)(?:是|然|旧)?[^，。]{0,4}(?:[不没][太很]?[听看搞弄]?(?:懂|明白|会|理解|清楚)"
    r"|糊涂|迷糊)"
)
voices_confusion = _sign(
    r"\b(?:do ?n[o']?t|can'?t) (?:really |quite )?(?:get|understand|follow|see)|\bconfus"
    r"|\bi'?m lost"
    r"|\bmix(?:ing)? .{0,20}up|[不没][太很]?[听看搞弄]?(?:懂|明白|理解)|[搞分]不清|困惑|搞混"
)
compares = _sign(
    r"\b(?:compare|contrast|differ(?:s|ent|ences?)?|versus|vs)\b|区别|差别|差异|不同|对比|比较一?下"
    r"|异同"
)
_mentions_the_key = _sign(
    r"\bwhy\b|\b(?:the|correct|right) (?:answer|key|option)\b|\b(?:solution|solve)\b"
    r"|为什么|为啥|为何|答案|选(?:什么|哪|[a-d])|怎么[做解算]"
)
_wants_no_spoiler = _sign(
    r"\b(?:don'?t|do not|without|not|no) (?:\w+ ){0,3}(?:answer|key|solution)|spoil"
    r"|[不别][^，。]{0,6}答案|剧透"
)
wants_keys_shown = _sign(rf"{WITH_KEYS}|\band (?:the |their )?(?:answers|answer key|solutions)\b")
wants_the_like = _sign(r"\b(?:similar|like (?:it|this|that))\b|类似|同类|相似|这种|这样的")
wants_summary = _sign(
    r"\b(?:summar(?:y|i[sz]e)|overview|tl;?dr|recap|(?:main|key) (?:points|ideas|takeaways)"
    r"|what(?:'s| is) (?:it|this|the \w+) about)\b|总结|概括|摘要|概述|归纳|主要(?:内容|讲)"
    r"|讲了(?:些)?什么"
)
looks_back = _sign(
    r"\b(?:earlier|previous(?:ly)?|last (?:time|week|night|month)|yesterday|the other day"
    r"|a while (?:ago|back)"
    r"|remind me|(?:do|can) you (?:remember|recall)|did (?:i|we|you)|have (?:i|we)|(?:was|is|are"
    r"|'s) my"
    r"|(?:you|i|we) (?:said|told|mentioned|explained|gave|showed|asked|did|discussed|covered"
    r"|solved)"
    r"|(?:go|going|come) back to|at the (?:start|beginning))\b"
    r"|上次|上回|之前|先前|前面|刚才|昨天|前天|上周|那[道次天]|记得|[说讲提问做]过|一?开始的?时"
    r"|我(?:叫|的.{1,8}(?:是|叫))"
)
points_at_a_problem = _sign(
    r"\b(?:that|the) (?:\w+ ){0,3}(?:problem|question|exercise|example|proof|explanation)\b.{0,30}"
    r"\b(?:earlier|before|last (?:time|week)|yesterday|(?:you|we|i) (?:gave|did|showed|solved"
    r"|asked))"
    r"|\b(?:earlier|previous) (?:\w+ ){0,2}(?:problem|exercise|example|proof|explanation)"
    r"|(?:上次|上回|之前|前面|刚才|昨天|那[道个]).{0,12}(?:题|例子|证明|讲解)"
)
is_personal = _sign(r"\bmy\b|我的")
names_material = _sign(
    rf"(?:\b(?:my|the|this|that|these) |我的|[这那][份本篇]?)(?:{SOURCE}|text)s?(?![a-z])"
    rf"|{ONLY_A_SOURCE}|文中|书[上里中]|[这本]一?[份章篇]"
)
leans_on_the_last_turn = _sign(
    r"\b(?:it|its|it's|that|this|these|those|they|them|their|there|then|example|another|more|else"
    r"|again|simpl(?:er|y)|shorter|elaborate|continue|go on|analogy|you mean|step|so far|above"
    r"|instead|the (?:problem|question|exercise)(?! of))\b|题目"
    r"|\A\W*(?:and|but|so|also|ok|okay|wait|what about|how about|what if|why not)\b"
    r"|[它这那其此]|他们|举.?例|例子|比如|继续|再[说讲]|详细|简单|通俗|展开|然后|还有|所以"
    r"|换[个一种]|打个比方|呢\W*\Z"
)


_RESUMES = rule(
    r"(?:/?resume|continue|(?:go |get )?back to|return to|finish) (?:with )?(?:the|my|that|our)"
    r" (?:[\w'-]+ ){0,4}(?:quiz|exam)|(?:继续|回到|接着)[做答]?.{0,12}(?:测验|考试|[做答]题)"
)
_DEFINITION = rule(
    r"(?:what(?:'s| is| are| was| were)|who (?:is|was|were)|define) (?:an? "
    r"|the )?(.+?)(?: (?:used )?for)?"
    r"|(?:什[么麼]是|什[么麼]叫|啥是)(.+)|(.+?)是(?:什[么麼]|啥)(?:意思)?",
    re.IGNORECASE,
)
_SWITCH = rule(
    r"(?:(?:ok|okay|now|let'?s|can we|i want to)[, ]+)*(?:switch to|move on to|change to|talk about"
    r"|study) (.+?)(?: now| instead)?"
    r"|(?:我们|我想)?(?:[换換]成|[换換]到|改[学學]|[来來][学學]"
    r"|[换換][个個][话話][题題][，,])(.+?)吧?",
    re.IGNORECASE,
)
_CLAUSE_BREAK = rule(
    r"[,.;?!](?= )|[，。；？！\n]|\b(?=and (?:why|how|what|when|where|is|are|does|do|can)\b)"
    r"|\b(?=(?:its|their) )",
    re.IGNORECASE,
)
_QUESTION_WORD = rule(r"^(?:why|how|what|when|where|who)\b|什[么麼]|怎[么麼]|如何", re.IGNORECASE)
_FILLER = (
    "mean say detail elaborate part step little one still right work happen thing make think way"
    " exactly actually shorter longer 意思 点 通俗 展开 问题"
)
_ABOUT_A_SOURCE = "text attached uploaded added whole entire content 内容 这份 这篇 这本 这章 上传"


@cache
def _without_subject(chinese: bool) -> frozenset[str]:
    words = [*f"{_FILLER} {_ABOUT_A_SOURCE}".split(), *SOURCE.split("|")]
    return frozenset(terms(" ".join(word for word in words if chinese or word.isascii())))


def subjects(text: str) -> set[str]:
    """The terms that say what a message is about."""
    return set(topic_terms(ends(text))) - _without_subject(bool(HAN.search(text)))


def resumes_a_quiz(message: str) -> bool:
    return len(message) <= _LONGEST_TOPIC and bool(_RESUMES.fullmatch(curt(message)))


def asks_for_key(message: str) -> bool:
    return _mentions_the_key(message) and not _wants_no_spoiler(message)


def topics_meant(topic: str, most: int) -> int:
    """How many of the latest topics these words stand for: "both", "everything so far"."""
    if re.fullmatch(
        r"both(?: of (?:them|these|those)| topics)?|这?两[个者](?:主题|话题)?", ends(topic)
    ):
        return 2
    everything = (
        r"(?:everything|all(?: the)?(?: topics)?) (?:so far|from today)|all(?: the)? topics"
        r"|(?:所有|全部)的?(?:内容|主题)"
    )
    return most if re.fullmatch(everything, ends(topic)) else 0


def is_question(message: str) -> bool:
    return message.rstrip().endswith(("?", "？")) or bool(_QUESTION_WORD.search(ends(message)))


def is_brief_follow_up(message: str) -> bool:
    """It has hardly any subject of its own, and means little without the last turn."""
    count = len(subjects(message))
    return count == 0 or (
        count <= 2 and leans_on_the_last_turn(message) and not is_personal(message)
    )


def is_follow_up(message: str, recent: str) -> bool:
    """It refers to what was just said, or at least half of its subjects come from there."""
    known, asked = set(terms(recent)), subjects(message)
    if _refers_to_last_turn(message, known):
        return True
    return 2 * len(asked & known) >= len(asked)


def _refers_to_last_turn(message: str, known: set[str]) -> bool:
    """False where a pronoun has its antecedent in the message: "What is X, and why is it Y?"."""
    for clause in _CLAUSE_BREAK.split(ends(message)):
        if leans_on_the_last_turn(clause):
            return True
        if subjects(clause) - known:
            return False
    return leans_on_the_last_turn(message)


def new_topic(message: str, reply: str, topic: str | None, *, follow_up: bool) -> str | None:
    """What the message was about, if the conversation has left `topic` for it."""
    said, asked = message.strip().rstrip("?？.。!！ "), subjects(message)
    if not asked:
        return None
    is_short = len(message) <= _LONGEST_TOPIC
    if is_short and (switched := _SWITCH.fullmatch(said)):
        return switched[1] or switched[2]
    if looks_back(message):
        return None
    answered = set(terms(reply[:2000]))
    if topic and answered >= set(terms(topic)) > set():
        return None
    is_answered = not answered.isdisjoint(asked)
    opening = _CLAUSE_BREAK.split(said, maxsplit=1)[0].strip()
    defined = is_short and not leans_on_the_last_turn(opening) and _DEFINITION.fullmatch(opening)
    if defined and (is_answered or not follow_up):
        return next(filter(None, defined.groups()))
    is_request = is_question(message) or asks_calculation(message) or len(answered & asked) > 2
    if follow_up or not is_request or not (is_answered or topic):
        return None
    main = max(sentences(said[:_ENDS]), key=lambda sentence: len(subjects(sentence)))
    return clip(main.rstrip("?？.。!！ "), _MAX_TOPIC_TOKENS)
