"""Flashcards, and the cards that each of them puts in the deck."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, get_args

from tutorgraph.context import maths
from tutorgraph.errors import InputError
from tutorgraph.study.deck.scheduling import Schedule
from tutorgraph.text import HAN, rule, simplified, storable

FlashcardKind = Literal["basic", "reversed", "cloze"]
KINDS: tuple[FlashcardKind, ...] = get_args(FlashcardKind)

MAX_SIDE = 50_000
"""Characters on one side of a flashcard."""
MAX_LABELS = 5_000
"""Characters in its topic, tags and source together."""
MAX_CLOZES = 100
MAX_CLOZE_DEPTH = 10

_CLOZE_MARK = rule(r"\{\{c(\d{1,4}(?:,\d{1,4}){0,20})::|\\[{}]|::|[{}]")
_LABEL_WORD = rule(rf"{HAN.pattern}|(?:(?!{HAN.pattern})[^\W_])+[+#]*")
_FOR_TERMINALS = rule(r"\x1b\[[0-9;]{0,20}m|[\x01-\x08\x0b-\x1f\x7f-\x9f]")
_REVEALED = rule("\ufdd0([^\ufdd0\ufdd1]*)\ufdd1")
_REVEAL_MARKS = {0xFDD0: None, 0xFDD1: None}


@dataclass(frozen=True, kw_only=True)
class Flashcard:
    """What was written. It gives one card, one each way, or one for each cloze number."""

    id: str
    kind: FlashcardKind = "basic"
    front: str
    back: str = ""
    """Markdown, like the front. A cloze may leave it empty."""
    topic: str = ""
    tags: tuple[str, ...] = ()
    source: str = ""
    quote: str = ""
    document: str | None = None
    passage: int | None = None
    artifact: str | None = None
    question: int | None = None
    """Its number in the quiz, for a flashcard made from a missed question."""


@dataclass(frozen=True, kw_only=True)
class Card:
    """One thing to recall, and when."""

    id: str
    flashcard: Flashcard
    number: int
    """1, or 2 for the way back, or the cloze number."""
    question: str
    answer: str
    schedule: Schedule
    suspended: bool


@dataclass(frozen=True)
class Cloze:
    numbers: tuple[int, ...]
    content: list[str | Cloze]
    hint: str


def tidied(flashcard: Flashcard) -> Flashcard:
    """The flashcard as it is kept, or an InputError if it could not be reviewed."""
    tags = (" ".join(_printable(tag).split()) for tag in flashcard.tags)
    tidy = replace(
        flashcard,
        front=_printable(flashcard.front),
        back=_printable(flashcard.back),
        topic=" ".join(_printable(flashcard.topic).split()),
        tags=tuple(dict.fromkeys(filter(None, tags))),
        source=_printable(flashcard.source),
        quote=_printable(flashcard.quote),
    )
    _check(tidy)
    return tidy


def _printable(text: str) -> str:
    return _FOR_TERMINALS.sub("", storable(text)).replace("\xa0", " ").strip()


def _check(flashcard: Flashcard) -> None:
    if flashcard.kind not in KINDS:
        raise InputError(f"A card is basic, reversed or cloze, not {flashcard.kind!r}.")
    if max(len(flashcard.front), len(flashcard.back), len(flashcard.quote)) > MAX_SIDE:
        raise InputError(f"A side of a card holds at most {MAX_SIDE:,} characters: shorten it.")
    if sum(map(len, (flashcard.topic, flashcard.source, *flashcard.tags))) > MAX_LABELS:
        raise InputError(f"A card's topic, tags and source hold at most {MAX_LABELS:,} characters.")
    if not flashcard.front.strip():
        raise InputError("The card has no front: write one.")
    if flashcard.kind != "cloze" and not flashcard.back.strip():
        raise InputError("The card has no back: write one.")
    if not 0 < len(card_numbers(flashcard)) <= MAX_CLOZES:
        raise InputError(f"A cloze card needs 1 to {MAX_CLOZES} gaps, each like {{{{c1::this}}}}.")


def card_numbers(flashcard: Flashcard) -> list[int]:
    if flashcard.kind == "cloze":
        return cloze_numbers(flashcard.front)
    return [1, 2] if flashcard.kind == "reversed" else [1]


def sides(flashcard: Flashcard, number: int) -> tuple[str, str]:
    """The question and the answer of one of a flashcard's cards, as Markdown."""
    front, back = flashcard.front, flashcard.back
    if flashcard.kind != "cloze":
        return (back, front) if number == 2 else (front, back)
    question = rewrite_clozes(
        front, lambda gap, text: f"[{gap.hint or '...'}]" if number in gap.numbers else text
    )
    marked = rewrite_clozes(
        front, lambda gap, text: f"\ufdd0{text}\ufdd1" if number in gap.numbers else text
    )
    answer = "".join(
        _REVEALED.sub(_in_bold, piece.text) if piece.kind == "prose" else piece.text
        for piece in maths.split(marked)
    ).translate(_REVEAL_MARKS)
    return question, f"{answer}\n\n{back}".strip()


def _in_bold(revealed: re.Match[str]) -> str:
    text = revealed[1]
    markdown_can = text[:1].isalnum() and text[-1:].isalnum() and "\n" not in text
    return f"**{text}**" if markdown_can else text


def as_item(flashcard: Flashcard) -> tuple[str, str]:
    """What a whole flashcard asks and what it expects, for comparing it with others."""
    if flashcard.kind != "cloze":
        return flashcard.front, flashcard.back
    hidden: list[str] = []

    def hide(_gap: Cloze, text: str) -> str:
        hidden.append(text)
        return " … "

    return rewrite_clozes(flashcard.front, hide), "; ".join(hidden)


def get_expected_answer(flashcard: Flashcard, number: int) -> str:
    """What a typed answer is compared with: no sentence around a gap, no rationale below a key."""
    if flashcard.kind != "cloze":
        return sides(flashcard, number)[1].partition("\n\n")[0]
    hidden: list[str] = []

    def collect(gap: Cloze, text: str) -> str:
        if number in gap.numbers:
            hidden.append(text)
        return text

    rewrite_clozes(flashcard.front, collect)
    return "; ".join(hidden)


def cloze_numbers(text: str) -> list[int]:
    return sorted({number for gap in _gaps(_parse(text)) for number in gap.numbers} - {0})


def rewrite_clozes(text: str, rewrite: Callable[[Cloze, str], str]) -> str:
    """Put `rewrite(gap, its text)` in the place of each gap, the innermost first."""

    def written(parts: list[str | Cloze]) -> str:
        return "".join(
            part if isinstance(part, str) else rewrite(part, written(part.content))
            for part in parts
        )

    return written(_parse(text))


def _gaps(parts: list[str | Cloze]) -> Iterator[Cloze]:
    for part in parts:
        if isinstance(part, Cloze):
            yield part
            yield from _gaps(part.content)


@dataclass
class _Opened:
    numbers: str
    parts: list[str | Cloze]
    braces: int = 0
    hint_at: int | None = None

    def closed(self) -> Cloze:
        cut = len(self.parts) if self.hint_at is None else self.hint_at
        hint = "".join(part for part in self.parts[cut + 1 :] if isinstance(part, str))
        return Cloze(tuple(map(int, self.numbers.split(","))), self.parts[:cut], hint)


def _parse(text: str) -> list[str | Cloze]:
    """Anki's syntax, except that braces are counted: the `}}` of a formula ends no gap."""
    stack, position = [_Opened("", [])], 0
    while mark := _CLOZE_MARK.search(text, position):
        top = stack[-1]
        top.parts.append(text[position : mark.start()])
        position = mark.end()
        if mark[1] and len(stack) <= MAX_CLOZE_DEPTH:
            stack.append(_Opened(mark[1], []))
        elif top.numbers and not top.braces and text.startswith("}}", mark.start()):
            stack[-2].parts.append(top.closed())
            stack.pop()
            position += 1
        else:
            if mark[0] == "::" and top.hint_at is None and not top.braces:
                top.hint_at = len(top.parts)
            top.braces = max(0, top.braces + {"{": 1, "}": -1}.get(mark[0], 0))
            top.parts.append(mark[0])
    parts = stack[0].parts
    for unclosed in stack[1:]:
        parts += [f"{{{{c{unclosed.numbers}::", *unclosed.parts]
    return [*parts, text[position:]]


@lru_cache(10_000)  # every review asks again for those of all the exams' parts
def label(topic: str) -> str:
    """A topic or tag in the form in which one is found inside another, by whole words.

    The label of "cell" is part of the label of "Biology::Cells", and that of "art" is no part of
    that of "Heart".
    """
    words = _LABEL_WORD.findall(searchable(topic))
    return f" {' '.join(word.removesuffix('s') if len(word) > 3 else word for word in words)} "


def labels(flashcard: Flashcard) -> str:
    return "|".join(map(label, (flashcard.topic, *flashcard.tags)))


def searchable(text: str) -> str:
    """The text without its differences of case, width, spacing and Chinese script."""
    return " ".join(simplified(unicodedata.normalize("NFKC", storable(text))).casefold().split())
