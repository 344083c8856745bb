"""Whether two questions, each with its answer, test the same thing."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from tutorgraph.context.terms import terms, word_list
from tutorgraph.study.deck.cards import searchable
from tutorgraph.study.messages.numerals import NUMBER, read_number
from tutorgraph.text import HAN, fingerprint, rule

_ASKING = (
    "define definition describe explain name state give identify mean meant meaning refer term"
    " called known following best statement true false 定义 解释 简述 描述 说明 指 指的是 叫"
    " 叫做 称为 被称为 含义 意思 下列 以下 哪项 一项 哪一项 选项 正确 说法 判断 名称"
)
# Small things that change what is asked, and that a search for words passes over.
_SIGN = rule(
    r"\d+(?:\.\d+)?|\\[a-z]+|[+×÷=^√∫≤≥≠<>%−]|(?<![a-z]{2})[-/](?=[ ]?[\w(\\])|(?<=\w) ?\* ?(?=\d)"
    r"|\b(?:before|after|above|below|over|under|up|down|more|most)\b|[上下](?![列面述])(?<!以下)"
)
_NEGATION = rule(
    r"\b(?:not|no|never|none|cannot|except|without|incorrect)\b|n['’]t\b"
    r"|不(?![同仅但断过])|没|无(?![论机])|并非|错误|除了"
)
_VERDICT = rule(r"\W*(?:(true|yes|对|是|正确)|false|no|错|否|不是|错误)(?:\W*$|[.,:，。])")
_SOUGHT = rule(r"(?:\bwhich |\bwhat |哪一?[个种位])([a-z]+|\w{2})")
_SPACING = rule(r"[\s`$]|\*\*|(?<![\d.?。])[.?。]+$")


@dataclass(frozen=True)
class _Gist:
    text: str
    words: tuple[str, ...]
    signs: tuple[str, ...]
    negated: bool
    sought: frozenset[str]
    """The kind of thing that a question wants."""


def same_item(
    a_question: str, a_answer: str, b_question: str, b_answer: str, *, loose: bool = False
) -> bool:
    """Whether the second item repeats the first. An answer is its text, not an option's letter.

    The strict test is for a deck, where a card wrongly left out is lost: one changed word keeps
    both. The loose one is for new questions, where another can be written: it also takes a
    rewording that has the same answer, and a definition asked the other way round.
    """
    asked, expected = (_gist(a_question), _gist(b_question)), (_gist(a_answer), _gist(b_answer))
    if asked[0].text == asked[1].text and expected[0].text == expected[1].text:
        return True
    if loose:
        return _reworded(asked, expected) or _turned_round(asked, expected)
    return _restated(asked, expected)


def key(text: str) -> str:
    """Strict duplicates share the key of their questions, or that of their answers."""
    gist = _gist(text)
    return fingerprint(*sorted({*gist.words, *gist.signs} or {gist.text}))[:20]


def _restated(asked: tuple[_Gist, _Gist], expected: tuple[_Gist, _Gist]) -> bool:
    if any(a.signs != b.signs or a.negated != b.negated for a, b in (asked, expected)):
        return False
    a, b = asked
    same_answer = _identical(*expected)
    if _identical(a, b):
        paraphrased = _overlap(*expected) >= 0.5 and not _one_word_swapped(*expected)
        return same_answer or (paraphrased and not _reordered(*expected))
    # "Which organelle makes ATP?" asks no more than "What makes ATP?"
    ours, theirs = set(a.words), set(b.words)
    as_much = ours - a.sought == theirs or theirs - b.sought == ours or ours == theirs
    return same_answer and bool(ours and theirs) and as_much and _telling(expected[0])


def _reworded(asked: tuple[_Gist, _Gist], expected: tuple[_Gist, _Gist]) -> bool:
    if _at_odds(*asked) or _look_alike(*asked):
        return False
    overlap = _overlap(*asked)
    if _identical(*asked) and len(set(asked[0].words) - word_list(_ASKING)) > 1:
        return True
    if _at_odds(*expected) or _look_alike(*expected):
        return False
    if not _telling(expected[0]) or not _telling(expected[1]):
        if _verdict(expected[0]) and _one_word_swapped(*asked):
            return False
        a, b = expected
        agreed = (_verdict(a), a.signs) == (_verdict(b), b.signs)
        return agreed and overlap >= (0.7 if _verdict(a) else 0.5)
    agreement = _overlap(*expected)
    if _one_word_swapped(*expected):
        return overlap >= 0.8 and not _one_word_swapped(*asked) and agreement >= 0.6
    return (agreement >= 0.8 and overlap >= 0.25) or (agreement >= 0.5 and overlap >= 0.7)


def _turned_round(asked: tuple[_Gist, _Gist], expected: tuple[_Gist, _Gist]) -> bool:
    if _overlap(*asked) >= 0.5:
        return False
    crossed = ((asked[0], expected[1]), (asked[1], expected[0]))
    return all(_telling(b) and _overlap(a, b) >= 0.7 and not _at_odds(a, b) for a, b in crossed)


def _identical(a: _Gist, b: _Gist) -> bool:
    return a.text == b.text or (bool(a.words) and (a.words, a.signs) == (b.words, b.signs))


def _reordered(a: _Gist, b: _Gist) -> bool:
    """As "from high to low" and "from low to high"."""
    return a.words != b.words and set(a.words) == set(b.words)


def _at_odds(a: _Gist, b: _Gist) -> bool:
    each_has_its_own = bool(set(a.signs) - set(b.signs) and set(b.signs) - set(a.signs))
    return each_has_its_own or a.negated != b.negated


def _overlap(a: _Gist, b: _Gist) -> float:
    """The share of the shorter text that the longer holds. Chinese is compared by characters."""
    ours, theirs = _units(a), _units(b)
    return len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else 0.0


def _units(gist: _Gist) -> set[str]:
    return {unit for word in gist.words for unit in (word if HAN.match(word) else [word])}


def _differences(a: _Gist, b: _Gist) -> tuple[list[str], list[str]]:
    """The words that only one has, without those that are part of a longer Chinese word."""

    def whole(words: set[str]) -> list[str]:
        longest = sorted(words, key=len, reverse=True)[:20]
        return [w for w in longest if not (HAN.match(w) and any(w in o != w for o in longest))]

    return whole(set(a.words) - set(b.words)), whole(set(b.words) - set(a.words))


def _one_word_swapped(a: _Gist, b: _Gist) -> bool:
    return [*map(len, _differences(a, b))] == [1, 1]


def _look_alike(a: _Gist, b: _Gist) -> bool:
    """Terms spelled nearly alike, as mitosis and meiosis are, are usually a contrast."""
    if not _one_word_swapped(a, b):
        return False
    [ours], [theirs] = _differences(a, b)
    return (
        min(len(ours), len(theirs)) > 2
        and ratio(ours, theirs) >= 50
        and not (ours.startswith(theirs) or theirs.startswith(ours))
    )


def _telling(answer: _Gist) -> bool:
    """Many unrelated questions share "true" or "4", so such an answer shows little."""
    return not _verdict(answer) and any(not word[0].isdigit() for word in answer.words)


def _verdict(answer: _Gist) -> str:
    match = _VERDICT.match(answer.text)
    return "" if match is None else "true" if match[1] else "false"


@lru_cache(maxsize=1024)
def _gist(text: str) -> _Gist:
    plain = searchable(text)
    if len(plain) < 30 and re.fullmatch(NUMBER, plain):
        plain = str(read_number(plain))
    words = terms(plain)
    return _Gist(
        text=_SPACING.sub("", plain),
        words=tuple([word for word in words if word not in word_list(_ASKING)] or words),
        signs=tuple(sign.strip() for sign in _SIGN.findall(plain)),
        negated=bool(_NEGATION.search(plain)),
        sought=frozenset(terms(" ".join(_SOUGHT.findall(plain)[:1]))),
    )
