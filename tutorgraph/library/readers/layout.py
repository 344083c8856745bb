"""From lines on a page, printed or recognised, back to paragraphs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

BREAK_HYPHEN = "\ufffe"
"""What PDFium puts for a hyphen at the end of a line."""

_CHINESE = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef“”]")
_LIST_ITEM = re.compile(
    r"[•◦▪■●○‣·\uf0a7\uf0b7]|[-–*] |\(?(?:\d{1,2}|[a-hA-H])[.)] |\[\d+\] "
    r"|(?:\d{1,2}|[A-H]|[一二三四五六七八九十]+)[、．]|（(?:\d{1,2}|[一二三四五六七八九十]+)）"
)
_COMPOUND = re.compile(r"-(?<=[a-zA-Z]-)([a-zA-Z]{2,40})")
_BROKEN = re.compile(BREAK_HYPHEN + r"([a-zA-Z]{0,40})")
_ALWAYS_HYPHENATED = frozenset(["self", "well", "half", "cross", "long", "short"])
_FULL_STOPS = ".!?:。！？：”"
# These are in line heights.
_DEEPEST_INDENT = 4
_NARROWEST_COLUMN = 11
_PARAGRAPH_GAP = 0.3
_WIDEST_SPACING = 2.6

Kind = Literal["prose", "row", "code"]


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    top: float
    """From the top of the page."""
    height: float
    kind: Kind = "prose"


@dataclass(slots=True)
class Paragraph:
    text: str
    height: float
    """Of its first line, which is how a heading is told."""


def unwrapped(lines: Iterable[str]) -> str:
    """Lines as one, with no space inside a word or between Chinese characters."""
    pieces: list[str] = []
    for line in lines:
        if pieces and not _runs_on(pieces[-1], line):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


def _runs_on(before: str, after: str) -> bool:
    last = before[-1]
    if last < "\x80":
        return last == "-" and before[-2:-1].isalnum()
    return last == BREAK_HYPHEN or bool(_CHINESE.match(last) and _CHINESE.match(after))


def compounds_in(text: str) -> set[str]:
    """The words that a document hyphenates even in the middle of a line."""
    return {f"{_word_before(found)}-{found[1]}".lower() for found in _COMPOUND.finditer(text)}


def dehyphenated(text: str, compounds: set[str]) -> str:
    def mend(found: re.Match[str]) -> str:
        head, tail = _word_before(found).lower(), found[1]
        belongs = head in _ALWAYS_HYPHENATED or f"{head}-{tail}" in compounds
        return tail if tail.islower() and not belongs else f"-{tail}"

    return _BROKEN.sub(mend, text)


def _word_before(found: re.Match[str]) -> str:
    start = found.start()
    return found.string[max(start - 40, 0) : start].rpartition(" ")[2].lstrip('("“\n')


def in_columns(lines: Sequence[Line]) -> list[Line] | None:
    """Lines that run across two columns of prose, put in reading order. None for other pages."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    middle, slack = (left + right) / 2, (right - left) / 25

    def side(line: Line) -> int:
        return 1 if line.left > middle - slack else -1 if line.right < middle + slack else 0

    for wanted in (-1, 1):
        widths = [line.right - line.left for line in lines if side(line) == wanted]
        full = sum(width > (right - left) / 3 for width in widths)
        if full < max(3, len(widths) * 0.6, len(lines) / 8):
            return None  # such as a table, whose cells belong with their rows
    bands = groupby(lines, lambda line: side(line) == 0)
    return [line for _, band in bands for line in sorted(band, key=side)]


def paragraphs(lines: Sequence[Line]) -> list[Paragraph]:
    found: list[Paragraph] = []
    above = None
    for block in _blocks(lines):
        first = block[0]
        texts = list(_texts(block))
        if above and _continues(above, first):
            found[-1].text = unwrapped([found[-1].text, texts.pop(0)])
        found += [Paragraph(text, first.height) for text in texts]
        above = block[-1]
    return found


def _blocks(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Runs of lines of one kind and size, evenly spaced down one column."""
    steps = [below.top - above.top for above, below in pairwise(lines)]
    usual = _usual_step(lines, steps)
    start = 0
    for at, step in enumerate(steps, 1):
        above, below = lines[at - 1], lines[at]
        height = above.height
        widest = min(max(usual, height * 1.2) + height * _PARAGRAPH_GAP, height * _WIDEST_SPACING)
        even = -height < step <= widest and 0.87 * height <= below.height <= 1.15 * height
        if above.kind != below.kind or not (even or below.kind == "row"):
            yield lines[start:at]
            start = at
    if lines:
        yield lines[start:]


def _usual_step(lines: Sequence[Line], steps: list[float]) -> float:
    """The step after a full line, since one after a short line may be a paragraph's."""
    full = 0.85 * max([line.right - line.left for line in lines], default=0)
    after_full = [
        step for line, step in zip(lines, steps, strict=False) if line.right - line.left >= full
    ]
    return sorted(after_full)[len(after_full) // 3] if after_full else 0


def _texts(block: Sequence[Line]) -> Iterator[str]:
    if block[0].kind == "row":
        yield "\n".join(line.text for line in block)
    elif len(block) == 1:
        yield block[0].text
    elif block[0].kind == "code":
        margin = min(line.left for line in block)
        yield "\n".join(" " * _indent(line, margin) + line.text for line in block)
    else:
        edge = max([line.right for line in block])
        texts = [block[0].text]
        for above, below in pairwise(block):
            if not _wraps(above, below, edge):
                yield unwrapped(texts)
                texts = []
            texts.append(below.text)
        yield unwrapped(texts)


def _indent(line: Line, margin: float) -> int:
    return min(round((line.left - margin) * len(line.text) / (line.right - line.left)), 80)


def _wraps(above: Line, below: Line, edge: float) -> bool:
    """Whether the upper line ended only because the next word would not fit."""
    if _LIST_ITEM.match(below.text):
        return False
    if _reads_on(above, below):
        return True
    if above.right - above.left < _NARROWEST_COLUMN * above.height:
        return False
    indent = (below.left - above.left) / above.height
    if indent < -_DEEPEST_INDENT or (indent > 0.5 and above.text[-1] in _FULL_STOPS):
        return False
    word = 3 if _CHINESE.match(below.text) else len(below.text.partition(" ")[0]) + 4
    return above.right + word * (below.right - below.left) / len(below.text) > edge


def _reads_on(above: Line, below: Line) -> bool:
    last = above.text[-1]
    return last == BREAK_HYPHEN or (
        below.text[0].islower()
        and last not in _FULL_STOPS
        and above.right - above.left > _NARROWEST_COLUMN * above.height
    )


def _continues(above: Line, below: Line) -> bool:
    """Whether a sentence goes on past a gap, or from one column to the next."""
    if above.kind != "prose" or below.kind != "prose" or _LIST_ITEM.match(below.text):
        return False
    if not 0.75 * above.height <= below.height <= 1.33 * above.height:
        return above.text[-1] == BREAK_HYPHEN
    next_column = below.top < above.top and below.left > above.right
    wide = above.right - above.left > _NARROWEST_COLUMN * above.height
    return _reads_on(above, below) or (next_column and wide and above.text[-1] not in _FULL_STOPS)
