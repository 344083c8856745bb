"""Cutting text into passages: along headings, then paragraphs, then sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from tutorgraph.context.maths import formula_spans
from tutorgraph.text import sentences

# Sizes are in UTF-8 bytes, of which a token takes about four in both Chinese and English.
LONGEST = 1600
SHORTEST = 280
_LONGEST_FORMULA = 4000

ENVIRONMENT = re.compile(
    rf"\\begin\{{([a-z*]{{1,20}})\}}(?:(?!\\begin\{{\1\}}).){{1,{_LONGEST_FORMULA}}}?\\end\{{\1\}}",
    re.DOTALL,
)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n|\n(?=#{1,6} )")
_HEADING = re.compile(r"\s*#{1,6} [^\n]*\s*")
_CLAUSE_BREAK = re.compile(r"[,;:]\s|[，、：]")
_SPACE = re.compile(r"\s+")

Span = tuple[int, int]


def cut(text: str) -> list[str]:
    """The passages of a text. Each is a verbatim slice, and together they hold all of it.

    A paragraph that fits is never split, and short ones go together. A formula stays whole.
    """
    cutter = _Cutter(text)
    spans: list[Span] = []
    for start, end in cutter.pieces():
        if spans and cutter.belong_together(spans[-1], (start, end)):
            start = spans.pop()[0]
        spans.append((start, end))
    return [passage for start, end in spans if (passage := text[start:end].strip())]


class _Cutter:
    def __init__(self, text: str) -> None:
        self._text = text
        marked = formula_spans(text)
        bare = [found.span() for found in ENVIRONMENT.finditer(text)]
        self._formulas: list[Span] = []
        for start, end in sorted(marked + bare):
            inside_the_last = self._formulas and start < self._formulas[-1][1]
            if end - start <= _LONGEST_FORMULA and not inside_the_last:
                self._formulas.append((start, end))

    def pieces(self) -> Iterator[Span]:
        breaks = [found.end() for found in _PARAGRAPH_BREAK.finditer(self._text)]
        for paragraph in pairwise([0, *filter(self._may_cut, breaks), len(self._text)]):
            yield from self._split(paragraph)

    def belong_together(self, first: Span, second: Span) -> bool:
        before, after = self._size(first), self._size(second)
        if before < SHORTEST and _HEADING.fullmatch(self._text, *first):
            return True
        if before + after > LONGEST or _HEADING.match(self._text, *second):
            return False
        return before < SHORTEST or after < SHORTEST // 4

    def _split(self, span: Span) -> Iterator[Span]:
        """A long paragraph in parts of about equal size."""
        start, end = span
        left = self._size(span)
        while left > LONGEST:
            window = self._text[start : min(start + LONGEST, end)].encode()
            reach = len(window[:LONGEST].decode(errors="ignore"))
            even_share = left // -(-left // LONGEST)
            aim = len(window[:even_share].decode(errors="ignore"))
            stop = min(self._best_break(start, start + aim, start + reach), end)
            yield start, stop
            start, left = stop, left - self._size((start, stop))
        if start < end:
            yield start, end

    def _best_break(self, start: int, aim: int, limit: int) -> int:
        for breaks in self._breaks(start, limit):
            if usable := [at for at in breaks if at > (3 * start + aim) // 4 and self._may_cut(at)]:
                return min(usable, key=lambda at: abs(at - aim))
        formula = self._formula_around(limit)
        if formula is None:
            return limit
        return formula[0] if formula[0] > start else formula[1]

    def _breaks(self, start: int, limit: int) -> Iterator[list[int]]:
        """Where the stretch could be cut, the better kinds of place first."""
        window = self._text[start:limit]
        # A line break may be no more than the edge of a page.
        for lines in (window.replace("\n", " "), window):
            ends, at = [], 0
            for sentence in sentences(lines)[:-1]:
                at = lines.index(sentence, at) + len(sentence)
                ends.append(start + at)
            yield ends
        for pattern in (_CLAUSE_BREAK, _SPACE):
            yield [start + found.end() for found in pattern.finditer(window)]

    def _may_cut(self, at: int) -> bool:
        return self._formula_around(at) is None

    def _formula_around(self, at: int) -> Span | None:
        before = bisect_right(self._formulas, (at, 0))
        return self._formulas[before - 1] if before and at < self._formulas[before - 1][1] else None

    def _size(self, span: Span) -> int:
        return len(self._text[span[0] : span[1]].encode())
