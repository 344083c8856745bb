"""What marking returns, and what a question may demand of an answer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Verdict = Literal["right", "wrong", "unsure"]
Reason = Literal[
    "blank", "wrong_form", "missing_unit", "wrong_unit", "rounded", "incomplete", "extra"
]
Form = Literal["expanded", "factored", "lowest terms", "other"]

_BEST_FIRST = ("right", "unsure", "wrong")
_FORM_SPELLINGS: dict[Form, str] = {
    "expanded": r"expan|multipl\w+ out|展[开開]",
    "factored": r"factor|因式|因[数數]",
    "lowest terms": r"lowest|simpl|reduced|最[简簡]|[约約]分|化[简簡]|既[约約]",
}


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    chosen: tuple[int, ...] = ()
    reason: Reason | None = None


RIGHT = Mark("right")
WRONG = Mark("wrong")
UNSURE = Mark("unsure")
WRONG_FORM = Mark("wrong", reason="wrong_form")


@dataclass(frozen=True)
class Demands:
    form: Form | None = None
    tolerance: Fraction | None = None


class UndecidableError(Exception):
    """The text is not mathematics that can be read, or is too large to work out at once."""


def read_form(text: str | None) -> Form | None:
    if not text or text.strip().lower() in ("", "any", "none"):
        return None
    named = (form for form, words in _FORM_SPELLINGS.items() if re.search(words, text.lower()))
    return next(named, "other")


def unanimous(marks: Iterable[Mark]) -> Mark:
    """The mark that every reading of an answer earns, or unsure where readings disagree."""
    first, *rest = marks
    return first if all(other.verdict == first.verdict for other in rest) else UNSURE


def best(marks: Iterable[Mark]) -> Mark:
    """Where any one match will do. Doubt about one outweighs being unlike the rest."""
    return min(marks, key=lambda mark: _BEST_FIRST.index(mark.verdict))


def jointly(marks: Iterable[Mark]) -> Mark:
    """The mark of an answer whose parts must all be right: that of its worst part."""
    return max(marks, key=lambda part: _BEST_FIRST.index(part.verdict))
