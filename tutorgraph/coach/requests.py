"""What a learner asks of the coach itself: to remember, forget, list, or check in."""

from dataclasses import dataclass

from tutorgraph.coach.disclosure import disclosures, fact_terms
from tutorgraph.study.messages.numerals import NUMBER, read_number
from tutorgraph.study.messages.reader import Reader, Words

_LONGEST_REQUEST = 2000
_LATEST_CHECK_IN = 7 * 24 * 60


@dataclass(frozen=True)
class Remember:
    fact: str
    alone: bool = True
    """False where the message goes on to ask for something else."""


@dataclass(frozen=True)
class Forget:
    about: str
    certain: bool = True
    """False for "forget about friction", which is a request only if such a memory exists."""


@dataclass(frozen=True)
class ForgetLast:
    certain: bool = True
    """A bare "forget that" means it only right after a "remember…"."""


@dataclass(frozen=True)
class ForgetAll:
    pass


@dataclass(frozen=True)
class ListMemories:
    pass


@dataclass(frozen=True)
class CheckIn:
    minutes: int
    """Zero calls it off."""
    repeats: bool = False


Request = Remember | Forget | ForgetLast | ForgetAll | ListMemories | CheckIn

_LEAD = Words(
    "[,.!]|hi|hey|ok(?:ay)?|oh|and|also|actually|btw|by the way|please|pls|plz|just|now|so"
    "|no|wait|from now on"
    "|(?:can|could|would|will) you|i (?:want|need|asked|told|'d like|would like) you to"
    "|对了|另外|还有|请你?|麻烦你?|帮我|你要|你?能不能|你?可以|我(?:希望|想让|要)你"
)
_END = Words("[,.!?~]+|please|pls|thanks|thank you|ok(?:ay)?|for me|好吗|好不好|谢谢|[吧啊哦呀吗]")
_LIST = Words(
    "(?:(?:tell|show) me |list )?(?:what|everything) (?:(?:all |else )?(?:do|have) )?(?:you|u)"
    "(?:'ve)? (?:remember(?:ed)?|know|saved|stored|learn(?:ed|t)) (?:about|abt|of|on) me"
    "(?: so far| now)?|do (?:you|u) (?:remember|know) anything about me"
    "|what (?:do|have) (?:you|u) remember(?:ed)?|/memories|what memories do you have(?: of me)?"
    "|(?:show|list|view|see|what are)(?: me)?(?: all)?(?: my| your| the)?(?: saved)? memories"
    "(?: (?:of|about) me)?|你对我(?:了解|知道|记得)(?:多少|些?什么)"
    "|你都?还?(?:记得|记住了?|知道|了解)(?:关于)?我的?(?:些?什么|哪些|多少)(?:事情?|信息)?"
    "|关于我,?你都?(?:记得|记住了|知道)些?什么|你都?(?:记得|记[住下]?了)些?什么"
    "|(?:列出|查看|看看|显示)(?:一下)?(?:[我你]的|所有|全部)*记忆|记忆列表"
)
_VAGUE_WIPE = Words(
    "(?:clear|wipe|reset|erase) (?:your |the )?memory|forget everything|忘[掉记](?:一切|所有)"
)
"""It may mean only "start again", and cannot be undone. The list says how to ask outright."""
_REMEMBER = Words(
    "/?remember|(?:don'?t|do not|never) forget|keep in mind|记住|记一?下来?|别忘[了记]|不要忘[了记]"
    "|记得(?=我|以后|每次)|rmb|(?:make a )?note(?= that (?:i|im|my)(?![a-z]))"
    "|(?:save|add) (?:this )?to (?:your )?memory"
)
_REMEMBER_AFTERWARDS = Words(
    "[,.!;] ?(?:(?:so|please|pls) )*(?:remember|don'?t forget) (?:that|this)"
    "|[,.!; ](?:请|你要|帮我)*(?:记住|记一?下|别忘了)(?:这一?点)?"
)
_OUTRIGHT = Words("(?:this|that)? ?:")
_THAT = Words("that|,")
_OF_SELF = Words(
    "i|im|my|me|我|^(?:以后|每次)|^(?:not )?to (?:always |never )?(?:use|give|keep|explain|answer"
    "|reply"
    "|ask|show|speak|write|be|include)"
)
_REMINISCING = Words(
    "^(?:when|what|how|where|why|the time|me$)|(?:i|we|you) (?:asked|said|did|gave|showed|covered)"
    "|^(?:了|不|这|那)|[吗么呢]$|怎么|什么|方法|技巧|^我(?:们|[问说讲]过)"
)
_SENTENCE_END = Words(r"[.!?;\n](?![a-z0-9])|[.!?;\n](?<=[\u3400-\u9fff].)")
_ASKS_MORE = Words(
    r"[,.!;\n] ?(?:(?:and|so|now|then|please|can you) )*(?:explain|quiz|test me|give me|make|teach"
    "|tell me|what|why|how|(?:现在|然后|请)*(?:讲|解释|给我|帮我|出.{1,3}题|考考))"
)
_FORGET = Words(
    "/?forget|stop remembering|don'?t remember(?= that)|i don'?t want you to remember"
    "|忘[掉记了]|别再?记着?|不要再?记[住得着]"
)
_DELETE = Words("delete|erase|remove|clear|wipe|删[除掉]|清[除空]")
_MEMORY = Words(
    "(?:all )?(?:of )?(?:the|your|my|that|any)? memor(?:y|ies)(?: (?:of|about|that))?"
    "|from (?:your )?memory|的?(?:[那这]条|所有|全部)?记忆"
)
_HAN_OBJECT_FIRST = Words("把(.+?)都?给?(忘[掉记了]|删[除掉了]|清[除空])了?")
_WHAT_I_SAID = Words(
    "(?:what|everything|anything|all)(?: that)? (?:i(?:'ve| have)? (?:just )?(?:said|told you"
    "|mentioned)|you (?:know|remember))(?: about)?|(?:everything|anything|all) about"
    "|(?:that )?i (?:ever )?(?:mentioned|told you(?: about)?|said)|that(?= (?:i|im|my)(?![a-z]))"
    "|我(?:之前|以前|刚才|刚刚)?(?:[跟和对]你)?(?:说|提|告诉你)到?过?的?(?:关于)?|(?:所有)?关于"
)
_EVERYTHING = Words(
    "(?:everything|all)(?: (?:that )?you (?:know|remember))? about me|everything you (?:know"
    "|remember)|everything i(?:'ve| have)? (?:ever )?told you about (?:me|myself)"
    "|(?:关于)?我的(?:一切|所有(?:事情?|信息))"
)
_ALL_MEMORIES = Words(
    "all (?:of )?(?:my |your |the )?memories(?: (?:of|about) me)?|[我你]?的?(?:所有|全部)的?记忆"
)
_EMPTY_MEMORIES = Words("清空(?:[我你]的)?记忆")
_TAKE_BACK = Words(
    "(?:don'?t|do not) (?:remember|save|store) (?:that|this)"
    "|(?:刚[才刚]的?)?[那这][条个句](?:别|不要|不用)记了?"
)
_NEVER_MIND = Words("forget (?:about )?that|忘[了掉][这那]个吧?")
_JUST_SAID = Words("what i just (?:said|told you)|我刚[才刚](?:[跟和]你)?(?:说|告诉你)的话?")
_ABOUT = Words("(?:the (?:thing|one|bit|part|stuff) )?about|the fact that")
_MATTER = Words("的?(?:这件)?事情?|的话")
_MINE = Words("my|i|我")
_STUDY_THINGS = Words("plans?|notes|cards|deck|progress|exam|计划|笔记|卡片|进度|考试")
_IN_PASSING = Words(
    "for (?:now|a (?:moment|second|minute)|the moment|today)|instead|let'?s|instructions?|prompts?"
    "|rules|(?:my|the|that|this) (?:last |previous |first )?(?:answer|question|quiz|message"
    "|request)"
    "|先|暂时|怎么|什么|答案|问题|指令|and (?:use|do|go|start|just)|[吗呢]$|^(?:how|what|why|to)"
)
_NUMBER = f"(half an|{NUMBER}|an?|半)?"
_CHECK_IN = Words(
    f"check (?:(?:in|up)(?: (?:on|with) me)?|on me) (every|in|after) {_NUMBER} (min(?:ute)?s?"
    f"|hours?)"
    f"|(每隔?|过)?{_NUMBER}个?(分钟|小时)[以之]?后?就?来?(?:问问|问候|关心|看看|提醒"
    f"|叫)(?:一下)?我(?:一下|一次)?"
)
_NO_CHECK_IN = Words(
    "(?:stop|no more|cancel(?: the)?|don'?t) check(?:ing)? (?:ins?(?: (?:on|with) me)?|on me)"
    "|(?:别|不要|不用)再?(?:定时)?(?:提醒|问候)我了?|取消定时(?:提醒|问候)"
)


def read_request(message: str) -> Request | None:
    if len(message) > _LONGEST_REQUEST:
        return None
    said = Reader.of(message)
    asks = said.text.endswith("?")
    polite = said.skip(_LEAD)
    said.skip_last(_END)
    if said.is_all(_LIST) or said.is_all(_VAGUE_WIPE):
        return ListMemories()
    if said.is_all(_EMPTY_MEMORIES):
        return ForgetAll()
    if said.is_all(_TAKE_BACK):
        return ForgetLast()
    if said.is_all(_NEVER_MIND):
        return ForgetLast(certain=False)
    if said.is_all(_NO_CHECK_IN):
        return CheckIn(0)
    if timed := said.is_all(_CHECK_IN):
        return _check_in(*(timed.groups()[:3] if timed[3] else timed.groups()[3:]))
    if verb := said.take(_REMEMBER):
        wonders = (asks or message.rstrip("?？").endswith(("吗", "嗎"))) and not polite
        return _remember(said, outright=verb.startswith("/"), wonders=wonders)
    if not asks and said.take_last(_REMEMBER_AFTERWARDS):
        return _remember(said, outright=False, wonders=False)
    return _forget(said)


def facts_told(message: str) -> list[str]:
    """What a message says of the learner, whether or not it asks to have that remembered."""
    request = read_request(message)
    return [request.fact] if isinstance(request, Remember) else disclosures(message)


def _check_in(when: str | None, amount: str | None, unit: str) -> CheckIn | None:
    count = 0.5 if amount in ("half an", "半") else read_number(amount or "") or 1
    minutes = count * (60 if unit.startswith(("hour", "小时")) else 1)
    if minutes > _LATEST_CHECK_IN:
        return None
    return CheckIn(max(1, round(minutes)), repeats=(when or "").startswith(("every", "每")))


def _remember(said: Reader, *, outright: bool, wonders: bool) -> Remember | None:
    outright = bool(said.take(_OUTRIGHT)) or outright
    said.skip(_THAT)
    more = said.find(_ASKS_MORE)
    fact = said.part(end=more.start()) if more else said
    if not fact or (wonders and not more) or "?" in fact.text:
        return None
    if outright or (fact.has(_OF_SELF) and not fact.has(_REMINISCING)):
        return Remember(fact.typed, alone=not more)
    return None


def _forget(said: Reader) -> Request | None:
    if turned := said.is_all(_HAN_OBJECT_FIRST):
        verb, said = turned[2], said.part(*turned.span(1))
        deletes = not verb.startswith("忘")
    else:
        deletes = bool(said.take(_DELETE))
        verb = "" if deletes else said.take(_FORGET)
    if not (verb or deletes):
        return None
    if said.is_all(_ALL_MEMORIES) or said.is_all(_EVERYTHING):
        return ForgetAll()
    if said.is_all(_JUST_SAID):
        return ForgetLast()
    certain = bool(said.take(_MEMORY) or said.take_last(_MEMORY)) or verb.startswith("/")
    certain = bool(said.take(_WHAT_I_SAID)) or certain
    if deletes and not certain:
        return None
    said.skip(_ABOUT)
    of_a_matter = bool(said.take_last(_MATTER))
    if more := said.find(_ASKS_MORE) or said.find(_SENTENCE_END):
        said = said.part(end=more.start())
    mine = bool(said.sees(_MINE)) and (of_a_matter or verb not in ("忘了", "忘记"))
    if said.has(_IN_PASSING) or not fact_terms(said.typed) or (more and not (certain or mine)):
        return None
    if verb in ("忘了", "忘记") and not (certain or mine or of_a_matter or turned):
        return None  # "忘了公式" reports a lapse
    return Forget(said.typed, certain=certain or (mine and not said.has(_STUDY_THINGS)))
