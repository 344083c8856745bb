"""A PDF page's lines and where they stand.

Asking PDFium for every character's box would take several times as long as the text, so only the
two ends of a line are asked for, and more only where those suggest a table or a gutter.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tutorgraph.library.readers.layout import BREAK_HYPHEN, Line, in_columns
from tutorgraph.library.readers.pdf_formulas import Formulas
from tutorgraph.library.readers.pdf_glyphs import Glyphs, with_pairs_joined
from tutorgraph.library.readers.tables import markdown_row

_IN_A_FORMULA = "\uffff"
_WORD = re.compile(r"\S+")
_PLAIN = re.compile(r"[\w=+\ud835]")
# In line heights: the width of a letter that means a line has gaps, and a gap between cells.
_SPARSE = 0.56
_CELL_GAP = 0.9

Span = tuple[int, int]


class PageText:
    def __init__(self, glyphs: Glyphs, page_top: float) -> None:
        self._glyphs, self._page_top = glyphs, page_top
        self._formulas = Formulas(glyphs)
        self._text = glyphs.text
        if rewritten := self._formulas.rewritten:
            # A formula is one word, so that no line or cell ends inside it.
            self._text = "".join(
                _IN_A_FORMULA if at in rewritten else letter for at, letter in enumerate(self._text)
            )

    def lines(self) -> list[Line]:
        placed = self._placed_lines()
        if columns := self._untangled(placed):
            return columns
        rows: dict[int, str] = {}
        for at, (span, line) in enumerate(placed):
            letters = (len(line.text) + len(line.text.encode())) / 2  # a Chinese character is two
            sparse = line.right - line.left > letters * line.height * _SPARSE
            if (sparse or at - 1 in rows) and (row := self._as_row(span, line)):
                rows[at] = row
        lines = [line for _, line in placed]
        for at, row in rows.items():
            if rows.keys() & {at - 2, at - 1, at + 1, at + 2}:  # alone, it is a loose line of prose
                lines[at].text, lines[at].kind = row, "row"
        return lines

    def _placed_lines(self) -> list[tuple[Span, Line]]:
        placed: list[tuple[Span, Line]] = []
        above = None
        position = 0
        for piece in self._text.replace(BREAK_HYPHEN, BREAK_HYPHEN + "\n").split("\n"):
            if text := piece.strip():
                start = position + piece.index(text[0])
                span = start, start + len(text)
                line = self._line(*span, text)
                if (
                    above
                    and line.left > above.right - 1
                    and abs(line.top - above.top) < line.height / 2
                ):
                    # PDFium starts a new line wherever the baseline jumps.
                    span = placed.pop()[0][0], span[1]
                    line = replace(above, text=f"{above.text} {line.text}", right=line.right)
                placed.append((span, line))
                above = line
            position += len(piece) + (piece[-1:] != BREAK_HYPHEN)
        return placed

    def _line(self, start: int, end: int, text: str) -> Line:
        box = self._glyphs.box(start)
        left, top = box.left, box.top
        pitch, height = box.right - left, top - box.bottom
        box = self._glyphs.box(end - 1)
        right = box.right
        if _IN_A_FORMULA in text:
            return self._line_of_maths(start, text, left, right)
        last_height = box.top - box.bottom
        # Not the height of a bullet, a drop cap or a font that is merely taller.
        if not text[0].isalpha() or height > last_height * 2 or height > last_height > height * 0.8:
            top, height = box.top, last_height
        line = Line(text, left, right, self._page_top - top, height)
        if not text.isascii():
            line.text = with_pairs_joined(text)
        elif abs(pitch * len(text) - (right - left)) < pitch / 50:
            fixed_pitch = abs(right - box.left - pitch) < pitch / 50 and not text.isdecimal()
            line.kind = "code" if fixed_pitch and len(text) > 2 else "prose"
        return line

    def _line_of_maths(self, start: int, text: str, left: float, right: float) -> Line:
        """Its level and size are those of a character that stands on the baseline."""
        plain = _PLAIN.search(text)
        box = self._glyphs.box(start + (plain.start() if plain else 0))
        written = self._formulas.between(start, start + len(text))
        return Line(written, left, right, self._page_top - box.top, box.top - box.bottom)

    def _gaps(self, start: int, end: int, line: Line) -> Iterator[Span]:
        for before, after in pairwise(_WORD.finditer(self._text, start, end)):
            gap = self._glyphs.box(after.start()).left - self._glyphs.box(before.end() - 1).right
            if gap > line.height * _CELL_GAP:
                yield before.end(), after.start()

    def _as_row(self, span: Span, line: Line) -> str:
        if line.kind == "code":
            return ""
        gaps = list(self._gaps(*span, line))
        if all(self._text[before - 1] in ".?!" for before, _ in gaps):
            return ""  # TeX stretches the space after a sentence
        cuts = [span[0], *(after for _, after in gaps), span[1]]
        cells = [self._formulas.between(*cell) for cell in pairwise(cuts)]
        # A number or a bullet set off from its text is no table.
        is_row = len(cells) > 2 or (len(cells) == 2 and any(map(str.isalpha, cells[0][1:])))
        return markdown_row(cells) if is_row else ""

    def _untangled(self, placed: list[tuple[Span, Line]]) -> list[Line] | None:
        """Most writers store one column after the other, but some store them line by line."""
        if len(placed) < 3:
            return None
        left = min([line.left for _, line in placed])
        middle = (left + max([line.right for _, line in placed])) / 2
        samples = (placed[len(placed) // 3], placed[len(placed) * 2 // 3])
        if all(len(self._halves(*sample, middle)) == 1 for sample in samples):
            return None
        return in_columns([half for each in placed for half in self._halves(*each, middle)])

    def _halves(self, span: Span, line: Line, middle: float) -> list[Line]:
        start, end = span
        if line.left < middle < line.right:
            at = bisect_left(range(end), middle, start, key=lambda at: self._glyphs.box(at).left)
            for before, after in self._gaps(max(at - 5, start), min(at + 7, end), line):
                halves = (start, before), (after, end)
                return [self._line(*half, self._text[slice(*half)]) for half in halves]
        return [line]
