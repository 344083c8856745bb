"""The language to reply in."""

import re

from tutorgraph.study.messages.reader import Reader, Words
from tutorgraph.text import HAN, Language, rule, simplified, traditional

LONGEST_REQUEST = 200
SHORTEST_PASTE = 80
SAMPLE = 2000
MOST_WORDS_IN_MIX = 60
LONGEST_TERM = 4
LONGEST_HAN_TERM = 7
"""Up to so many words, or characters, may be one term: the answer to a quiz."""

_NAMES = (
    "(?P<en>english|英[文语])|(?P<hant>traditional(?: chinese| characters)?|[繁正]体(?:中文|字)?)"
    "|(?P<hans>simplified(?: chinese| characters)?|简体(?:中文|字)?)"
    "|(?:mandarin )?chinese|mandarin|中文|汉语|普通话|国语"
)
_NAME = Words(_NAMES)
_NAMED = re.sub(r"\?P<\w+>", "?:", _NAMES)
_REPLYING = "answer|reply|respond|explain|speak|talk|write|continue|teach|quiz|give|make|tell|keep"
_WISH = Words(
    rf"(?:(?:{_REPLYING})(?![a-z])|say (?:it|that) again|^(?:now |but "
    rf"|please )?(?=in))[^.?!,\n]{{0,80}}?(?<![a-z])in (?:{_NAMED})"
    rf"(?=\s?(?:$|[.?!,:;\n]|please|pls|from now|only|instead|and|not|thanks|what|why|how))"
    r"|(?:speak|use|switch(?: back)? to|stick to|prefer)(?: only)? "
    rf"(?:{_NAMED})(?=\s?(?:$|[.?!,:;\n]|please|from|with|to|only))"
    rf"|^(?:{_NAMED}),? (?:please|pls|only)"
    rf"|(?:用|[说讲]|[换改][成回用为]|切换[到成回]) (?:{_NAMED})"
    r"(?=\s?(?:$|[.?!,:\n]|来?[回解讲说出给跟和吧好就可答再介交做生帮总整]|写(?![作的])))"
    rf"|^请?(?:{_NAMED}) (?:回答|回复|解释|讲)"
)
_NO_WISH = Words(
    "don'?t|do not|never|stop|can'?t|cannot|how (?:do|to|would|can)|why|^(?:do|did|does|is|are)"
    "|(?<!can )(?<!could )(?:i|he|she|they|we)(?! (?:want|prefer|need|would|'d))(?!'d)|teacher"
    "|[不别没](?<!能不)(?<!可不)|怎么|如何|为什么|[他她]|老师|我(?:们|会|在|平时)"
)
_CLAUSE_END = Words(r"[.?!,;\n]|but")
_ASKS_MEANING = Words("(?:what|how).{1,80}(?:mean|say|is|called)|translate|翻译|怎么[说讲写]")

_NOT_PROSE = rule(
    r"```.*?(?:```|\Z)|`[^`\n]*`|\$\$?[^$\n]*[\\^_=][^$\n]*\$|\\[a-zA-Z]+|https?://[!-~]+|^/[a-z]+",
    re.DOTALL,
)
_QUOTED = rule(r"[\"“「『《][^\"“”「」『』《》\n]{1,200}[\"”」』》]")
_LATIN_WORD = rule(r"[a-z]{2,}(?:['’][a-z]+)?|\bi(?= [a-z]{2})", re.IGNORECASE)
_ENGLISH_LINK = Words("the|an|of|to|on|with|from|for|in|because")
_ENGLISH_SENTENCE = Words(
    "is|are|was|were|do|does|did|don'?t|what'?s?|why"
    "|how|which|who|when|where|can|could|would|should"
    "|i(?=\\s[a-z]{2})|i'm|me|my|you|your|we|it'?s?|this"
    "|that|these|about|please|explain|give|make|tell|teach"
    "|translate|summari[sz]e|more|another|thanks|hello"
    "|quiz me|test me|questions|flash cards|notes|mind map"
)
_CHINESE_SENTENCE = Words(
    "[了吗呢吧啊我你您请这那]|(?<![目有])的(?!$)|什么"
    "|怎么|如何|为啥|是不是|[哪谁]|多少|怎样|何[处时]"
    "|不[懂会对]|讲|解释|介绍|一下|翻译|总结|意思|区别|谢谢|再来|继续"
    "|[0-9一两三四五六七八九十几] [道张]|[出做]题|闪卡|笔记|导图|举个?例"
)
_SENTENCE_OF_ONE_WORD = Words("why|explain|translate|summari[sz]e|hello")
_CHINESE_QUESTION = Words(r"(?:什么|啥|怎么|意思|区别|对吗|对不对).{0,4}")
_REQUEST = Words(
    r"^(?:what|why|how|can you|could you|explain|give|make"
    r"|tell|quiz|translate|summari[sz]e|help|answer|reply)"
    r"|please|(?:this|these|following|above)\s?\w*[.?]?$|[帮给考教]我|请|一下"
    r"|讲讲|解释|翻译|总结|什么意思|这[段篇道]|下面|以下|上面|以上|用[中英]文"
)
# Converters rewrite these, though each is a traditional character too.
_IN_BOTH_SCRIPTS = frozenset("台后里干云余范征准斗丑几于群床峰秘吃才占游岩伙托采郁杰")
_SENTENCE_END = rule(r"[.?!。？！\n]")
_PASTE_STARTS = rule(r"[\n:：]")


def language_of(text: str, previous: Language | None) -> Language:
    """The language of the learner's own words. Words that could be either keep `previous`."""
    own = _own_words(text.strip())
    wished = wished_language(_ends(own), previous)
    return wished or _written_in(own[:SAMPLE], previous) or previous or "en"


def wished_language(text: str, previous: Language | None) -> Language | None:
    """The language that a short text asks to be answered in."""
    for part in reversed(Reader.of(_QUOTED.sub(" ", text)).split(_CLAUSE_END)):
        clause = Reader.of(part.typed)
        wish = clause.find(_WISH) if clause.has(_NAME) else None
        if not wish or clause.part(end=wish.start()).has(_NO_WISH) or clause.has(_ASKS_MEANING):
            continue
        name = clause.part(*wish.span()).find_all(_NAME)[-1].lastgroup
        scripts: dict[str | None, Language] = {"en": "en", "hant": "zh-Hant", "hans": "zh"}
        return scripts.get(name) or _script(text, previous)
    return None


def _own_words(text: str) -> str:
    """The request above or below a paste, or else the whole text."""
    cut = _PASTE_STARTS.search(text, 0, LONGEST_REQUEST)
    first = text[: cut.start()] if cut else ""
    last = text[-LONGEST_REQUEST:].rpartition("\n")[2] if "\n" in text[-LONGEST_REQUEST:] else ""
    ends = [
        end for end in (first, last) if len(text) - len(end) >= min(SHORTEST_PASTE, 2 * len(end))
    ]
    return next((end for end in ends if Reader.of(end).has(_REQUEST)), text)


def _ends(text: str) -> str:
    """A wish in the middle of a long text is part of what was pasted."""
    if len(text) <= LONGEST_REQUEST:
        return text
    first = _SENTENCE_END.split(text[:LONGEST_REQUEST])[0]
    last = _SENTENCE_END.split(text[-LONGEST_REQUEST:-1])[-1] + text[-1]
    return f"{first}\n{last}"


def _written_in(text: str, previous: Language | None) -> Language | None:
    prose = _NOT_PROSE.sub(" ", text)
    unquoted = _QUOTED.sub(" ", prose)
    prose = unquoted if any(map(str.isalpha, unquoted)) else prose
    words = Reader.of(prose)
    characters, latin_words = len(HAN.findall(prose)), len(_LATIN_WORD.findall(words.text))
    if previous and characters + latin_words == 1 and not words.has(_SENTENCE_OF_ONE_WORD):
        return None  # "were" or "了" answers a question on grammar
    if characters + latin_words > MOST_WORDS_IN_MIX:
        return _script(prose, previous) if characters > latin_words else "en"
    # In a mix, the grammar is the learner's own and the other language supplies the terms.
    if words.sees(_ENGLISH_SENTENCE) and not words.part().take_last(_CHINESE_QUESTION):
        return "en"
    if words.has(_CHINESE_SENTENCE):
        return _script(prose, previous)
    if words.has(_ENGLISH_SENTENCE) or (latin_words > LONGEST_TERM and words.has(_ENGLISH_LINK)):
        return "en"
    is_sentence = characters > LONGEST_HAN_TERM
    return _script(prose, previous) if is_sentence or (characters and not previous) else None


def _script(text: str, previous: Language | None) -> Language:
    characters = set(HAN.findall(text))
    only_traditional = sum(simplified(each) != each for each in characters)
    only_simplified = sum(traditional(each) != each for each in characters - _IN_BOTH_SCRIPTS)
    if only_traditional != only_simplified:
        return "zh-Hant" if only_traditional > only_simplified else "zh"
    return "zh-Hant" if previous == "zh-Hant" else "zh"
