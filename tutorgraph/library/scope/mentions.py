"""Spotting where a message, a heading or a file name speaks of a chapter, a page or a document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tutorgraph.study.messages.numerals import NUMBER, ORDINALS, read_number, read_place

Unit = Literal["chapter", "section", "lecture", "week", "unit", "page", "slide"]
Span = tuple[int, int]
Number = tuple[int, ...]
"""Section 8.2 is (8, 2)."""

_ENGLISH: dict[Unit, str] = {
    "chapter": r"chapters?|chaps?\.?|chs?\.?",
    "section": r"(?:sub)?sections?|sect?\b\.?|§§?",
    "lecture": r"lectures?|lec\.?|lessons?",
    "week": r"weeks?|wk",
    "unit": r"units?|modules?",
    "page": r"pages?|pp\.?|pgs?\.?|p\.",
    "slide": r"slides?",
}
_CHINESE: dict[Unit, str] = {
    "chapter": "章",
    "lecture": "[节節堂]?[课課]|[讲講]",
    "section": "小?[节節]",
    "week": "[周週](?!期)",
    "unit": "[单單]元",
    "slide": "[张張页頁] ?(?:幻[灯燈]片|投影片|ppt|[课課]件)",
    "page": "[页頁]",
}
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}

_DOTTED = r"\d{1,3}(?:\.\d{1,3}){1,3}"
# "The chapter I read" names none.
_ROMAN_NUMBER = r"(?-i:(?<= )(?!I(?:['’]| (?!and\b|to\b)[a-z]))[IVXL]{1,7}\b)"
_ONE = rf"(?:{_DOTTED}|\d{{1,5}}(?!\d)|{_ROMAN_NUMBER}|(?!\d){NUMBER})"
_TO = r" ?(?:[-–—~至到]|to\b|through\b|thru\b) ?"
_AND = r" ?(?:,? ?(?:and\b|or\b|&)|[,、和与與及跟]) ?"
# In "chapter 8, 5 questions", the 5 counts questions.
_COUNTS = (
    r" ?[道个個张張题題分天]| ?小[时時]|(?:[ -][a-z/-]{1,14}){0,3}?[ -]"
    r"(?:questions?|problems?|(?:flash ?)?cards?|mcqs?|items?|points?|words?|more"
    r"|min(?:ute)?s?|hours?|hrs?|days?)\b"
)
_RANGE = rf"{_ONE}(?:{_TO}第?{_ONE}(?!{_COUNTS}))?"
_LIST = rf"{_RANGE}(?:{_AND}第?(?>{_RANGE})(?!{_COUNTS})){{0,40}}"
_ANY_ENGLISH = "|".join(_ENGLISH.values())
_ANY_CHINESE = "|".join(_CHINESE.values())

_CUE = re.compile(rf"(?<![a-z])(?:{_ANY_ENGLISH})(?![a-z])|{_ANY_CHINESE}|幻[灯燈]片", re.I)
_FORMS = (
    r"(?<![a-z])(?!(?-i:CH[2-4](?![\d_-])))"  # methane is no chapter
    rf"(?P<unit>{_ANY_ENGLISH}|幻[灯燈]片)(?![a-z])[ _-]?#?(?P<list>{_LIST})",
    rf"(?<![a-z\d])(?P<list>{ORDINALS}|\d{{1,3}}(?:st|nd|rd|th))"
    r" (?P<unit>chapter|section|lecture|slide|page)\b(?! of an? )",
    # Without 第, "3页" is an amount; "10-20页" and "8.2节" are not.
    rf"(?:第 ?|(?<![\d.])(?={_DOTTED} ?小?[节節]|\d{{1,5}}(?:{_TO}|、)[\d、和]{{1,30}} ?[章页頁]))"
    rf"(?P<list>{_RANGE}(?:{_AND}第?{_RANGE}){{0,40}}) ?(?P<unit>{_ANY_CHINESE})",
)
# With no word for it, "8.2" is a section only where it is all that is asked about.
_BARE_SECTION = re.compile(
    rf"(?:^|\b(?:on|from|explain|summari[sz]e|review) |讲讲 ?|总结 ?)({_DOTTED})[ .?!。]{{0,3}}$",
    re.I,
)
_NUMBERED = re.compile(rf"({_DOTTED}|\d{{1,2}})(?![\d.]\d|\d)(?:[.、):_ -]|(?=[^\x00-\x7f])|$)")
_JOINS_A_RANGE = re.compile(_TO, re.I)

_WORK = r"lecture|talk|video|slides|slide deck|presentation|notes|paper|article|handout|reading"
_WORK += r"|chapter|section|(?:text)?book|document|doc|file|pdf|transcript"
_WORK_ZH = (
    "[讲講][座义義]|[课課]件|[笔筆][记記]|[论論]文|文章|文[档檔件]|教材|[视視][频頻]|幻[灯燈]片"
)
_WORK_ZH += "|章[节節]?|ppt|pdf|[课課]|[书書]"
_SUBJECT = r"(?P<subject>[^\n,.;:?!，。；：？！、]{1,80}?)"
_DESCRIPTIONS = (
    rf"\b(?:the|my|our|th(?:is|at|ese|ose)) (?P<work>{_WORK}) (?:on|about|called|titled|named) "
    rf"{_SUBJECT}(?=$|[\n,.;:?!]"
    r"| (?:in|into|with|for|please|then|that|using|says?|is|was|as|to)\b)",
    r"\b(?:the|my|our|th(?:is|at|ese|ose)) (?P<subject>(?:(?!the |my )[\w'-]{1,30} ){1,4}?)"
    rf"(?P<work>{_WORK})\b",
    rf"[关關][于於]{_SUBJECT}的(?:[那这這]一?[篇份本个個节節堂]?)?(?P<work>{_WORK_ZH})",
    r"《(?P<subject>[^《》\n]{1,80})》(?P<work>)",
)
_ANY_WORK = re.compile(rf"\b(?:{_WORK})\b|[关關][于於]|《", re.I)


@dataclass(frozen=True)
class Mention:
    """One number or range: "chapters 3 and 6-8" is two mentions."""

    unit: Unit
    first: Number
    last: Number
    span: Span
    bare: bool = False

    @property
    def is_paging(self) -> bool:
        return self.unit in ("page", "slide")

    @property
    def is_surely_a_reference(self) -> bool:
        """False for what is also everyday speech: "week 12 of pregnancy", "Section 230"."""
        everyday = self.unit in ("week", "unit", "section") and len(self.first) == 1
        return not (everyday or self.bare)

    def numbers(self) -> list[Number]:
        *above, first = self.first
        between = range(first, min(self.last[-1], first + 100) + 1)
        return [(*above, number) for number in between] or [self.first]

    def covers(self, number: Number) -> bool:
        return self.first <= number and number[: len(self.last)] <= self.last

    def __str__(self) -> str:
        ends = dict.fromkeys(".".join(map(str, end)) for end in (self.first, self.last))
        return f"{self.unit} {'-'.join(ends)}"


@dataclass(frozen=True)
class Description:
    """In "the lecture on osmosis", the work is "lecture" and the subject is "osmosis"."""

    work: str
    subject: str
    span: Span


def mentions(text: str) -> list[Mention]:
    """The numbered parts that a text in NFKC speaks of, in order."""
    if not _CUE.search(text):
        bare = _BARE_SECTION.search(text)
        number = _number(bare[1]) if bare else ()
        return [Mention("section", number, number, bare.span(1), bare=True)] if bare else []
    found = [
        Mention(_unit(match["unit"]), first, last, match.span())
        for form in _FORMS
        for match in re.finditer(form, text, re.I)
        for first, last in _ranges(match["list"])
    ]
    joined: list[Mention] = []
    for mention in sorted(found, key=lambda mention: mention.span):
        both = _as_one(joined[-1], mention, text) if joined else None
        joined[len(joined) - bool(both) :] = [both or mention]
    return joined


def descriptions(text: str) -> list[Description]:
    if not _ANY_WORK.search(text):
        return []
    return [
        Description(match["work"].casefold(), match["subject"].strip(), match.span())
        for form in _DESCRIPTIONS
        for match in re.finditer(form, text, re.I)
    ]


def leading_number(name: str) -> Number:
    """The number of "8.2 Recall" or "03-probability". Empty where there is none."""
    found = _NUMBERED.match(name)
    return _number(found[1]) if found else ()


def _as_one(left: Mention, right: Mention, text: str) -> Mention | None:
    between, span = text[left.span[1] : right.span[0]], (left.span[0], right.span[1])
    if left.unit == right.unit and _JOINS_A_RANGE.fullmatch(between):
        return Mention(left.unit, left.first, right.last, span)
    chapter, section = (left, right) if left.unit == "chapter" else (right, left)
    if (
        (chapter.unit, section.unit) == ("chapter", "section")
        and between.strip(" ,的") in ("", "of", "in")
        and chapter.first == chapter.last
    ):
        above = chapter.first if len(section.first) == 1 else ()
        return Mention("section", above + section.first, above + section.last, span)
    return None


def _unit(word: str) -> Unit:
    words = [*_ENGLISH.items(), *_CHINESE.items()]
    return next((unit for unit, form in words if re.fullmatch(form, word, re.I)), "slide")


def _ranges(listed: str) -> Iterator[tuple[Number, Number]]:
    if re.fullmatch(ORDINALS, listed, re.I):
        listed = str(read_place(listed.casefold()))
    item = rf"({_ONE})(?:{_TO}第?({_ONE}))?"
    for first, last in re.findall(item, f" {listed}", re.I):
        start, end = _number(first), _number(last or first)
        end = start[: max(len(start) - len(end), 0)] + end  # "8.1-3"
        yield start, max(start, end)


def _number(text: str) -> Number:
    if text[0].isdecimal():
        return tuple(map(int, text.split(".")))
    if set(text) <= set(_ROMAN):
        values = [_ROMAN[letter] for letter in text]
        pairs = zip(values, [*values[1:], 0], strict=True)
        return (sum(-value if value < following else value for value, following in pairs),)
    return (read_number(text) or 0,)
