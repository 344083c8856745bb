"""Where learners speak of their own lives, and the words in which they do."""

import re
from functools import cache

from tutorgraph.coach.lexicon import phrase, word_tables
from tutorgraph.coach.memory import TAG_WORDS
from tutorgraph.coach.own_words import defused, own_sentences, remarks
from tutorgraph.context.terms import terms
from tutorgraph.study.messages.reader import Reader, Words
from tutorgraph.text import HAN, rule, simplified

_ME = Words("i|im|ive|me|my|myself|我")
_SOMEONE = phrase(
    "(my|i have an?|i'?ve got an?) ([a-z]+ )?(<people>|teacher|professor|boss|coach|therapist)s?"
    "|我(有一?[个只位]|的|们|家|[和跟])?(<han_people>|老师|导师)"
)
_LIFE = Words(
    "i (?:always|usually|often|never|tend to|normally|live|moved|work (?:at|as|part|nights)|play"
    "|was diagnosed|suffer|broke up|struggle with|no longer|used to|stopped|quit)|every (?:day"
    "|night|morning|time) i|my (?:job|birthday|home town|anxiety|depression|hobby)|when(?:ever)? i"
    " (?:study|revise)|i (?:get|feel) (?:[a-z]+ ){1,2}(?:when|before|after|during)"
    "|我(?:平时|通常|一般|总是|老是|经常|每[天次晚]|从来|习惯|住在|搬|在.{1,8}(?:打工|上班|兼职)"
    "|被诊断"
    "|一.{1,8}就|不再)|我的(?:生日|工作|爱好|老家)|分手|吵架"
)
_STUDY_TALK = Words(
    "^(?:(?:please|now|ok|so|and|can you|could you),? )*(?:explain|quiz|test|give|show|tell|teach"
    "|make|help|solve|summari[sz]e|what|why|how|is|are|does|do|can|should|if)"
    "|i (?:think|thought|guess|mean|don'?t (?:get|understand|see))|i'?d like|i would like"
    "|(?:like|love) (?:this|that|it|to know)|that (?:really )?help(?:s|ed)"
    "|^(?:请|帮我|给我|讲|解释|为什么|什么|怎么|如何|如果)|我(?:想(?:知道|了解|问|学)|认为"
    "|不太?(?:懂|明白))"
)

_FRAME = (
    "call learner user student really thing fact said told stuff always usually often take see get"
)
_HAN_FRAME = frozenset(["叫", "名叫", "事", "事情", "说", "说过", "用户", "总是", "经常", "有个"])
_EMPTY = frozenset(terms(_FRAME)) | _HAN_FRAME
_SLEEPLESS = rule(
    "(?:can['’]?t|cannot|trouble|hard to) (?:fall(?:ing)? a)?sleep(?:ing)?|睡不[着好]"
)
_NUMBERS = terms("one two three four five six seven eight nine ten eleven twelve")
_SHORT_FORMS = {word: str(at) for at, word in enumerate(_NUMBERS, 1)} | {"hrs": "hour"}


def disclosures(message: str) -> list[str]:
    """The sentences that may hold something worth remembering."""
    return [
        sentence.typed
        for sentence in own_sentences(remarks(message))
        if sentence.has(_ME) and _discloses(sentence) and defused(sentence.typed) == sentence.typed
    ]


def is_personal(text: str) -> bool:
    """It is about the speaker, and not about what they are studying."""
    return any(
        _SOMEONE.search(sentence.text) or (sentence.has(_ME) and not sentence.has(_STUDY_TALK))
        for sentence in own_sentences(remarks(text))
    )


def names_someone(text: str) -> bool:
    return bool(_SOMEONE.search(Reader.of(text).text))


def counterparts(text: str) -> list[str]:
    """The usual word, in each language, for the people and troubles that a text names."""
    glossed, usual = _glossary()
    named = glossed.findall(simplified(text).casefold())
    return list(dict.fromkeys(word for one in named for word in usual[one]))


def fact_terms(text: str) -> frozenset[str]:
    """The terms that carry a fact, the same in any wording as far as the glossary goes."""
    glossed, usual = _glossary()
    folded = _SLEEPLESS.sub(" sleep insomnia ", simplified(text).casefold())
    said = terms(glossed.sub(lambda found: f" {usual[found[0]][0]} ", folded))
    return frozenset(_SHORT_FORMS.get(term, term) for term in said) - _EMPTY


def fact_words(text: str) -> set[str]:
    """The stretches of a text that no term spans: its words, and phrases such as "passed away"."""
    folded = text.casefold()
    phrases = (one for one in _spaced() if one in folded)
    return {*folded.split(), *phrases, *_SLEEPLESS.findall(folded)}


@cache
def _spaced() -> list[str]:
    return [words for words in _glossary()[1] if " " in words]


@cache
def _glossary() -> tuple[re.Pattern[str], dict[str, tuple[str, str]]]:
    """A pattern for its words, and the usual English and Chinese for each."""
    usual: dict[str, tuple[str, str]] = {}
    for name, listed in word_tables("glossary").items():
        words = listed.split("; ")
        usual |= dict.fromkeys([name, *words], (name, next(filter(HAN.search, words))))
    words = sorted(usual, key=len, reverse=True)
    english, chinese = filter(str.isascii, words), filter(HAN.search, words)
    return re.compile(f"(?<![a-z])(?:{'|'.join(english)})(?![a-z])|{'|'.join(chinese)}"), usual


def _discloses(sentence: Reader) -> bool:
    if sentence.has(_STUDY_TALK):
        return False
    return names_someone(sentence.text) or any(map(sentence.has, (_LIFE, *TAG_WORDS.values())))
