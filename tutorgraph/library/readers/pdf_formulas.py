"""Exponents, indices, fractions and roots, which a PDF holds only as characters in places.

Without this, 10⁸ reads as 108. Only digits and lines that look like maths are measured, since
measuring every character would take several times as long as reading the text.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import groupby, islice, takewhile
from operator import itemgetter
from typing import NamedTuple

from tutorgraph.library.readers.pdf_glyphs import Glyph, Glyphs, Rule, with_pairs_joined
from tutorgraph.library.readers.superscripts import lowered, raised

_SIGN = re.compile(r"[=+<>±×÷−√∝≈≠≤≥→⇌α-ω\ud835]")
_LONGEST_FRAGMENT = 8  # PDFium breaks a line wherever the baseline jumps
_NUMBER = re.compile(r"[0-9][0-9]*")  # a pattern that opens with a set is searched far faster
_ATOM = re.compile(r"[\d.]+|\w[²³¹\u1d62-\u1d65\u2070-\u209c]*")
_MOST_RULES = 50  # near one line of text; more are a drawing
_LONGEST_PART = 200
# These are in heights of the text around.
_SMALLEST_SCRIPT, _LARGEST_SCRIPT = 0.5, 0.88
_LEAST_SHIFT = 0.1
_TOUCHING = 0.5
_NARROWEST_SPACE, _WIDEST_SPACE = 0.12, 0.8
_REACH = 2.6

_Run = list[Glyph]


class _Part(NamedTuple):
    start: int
    end: int
    write: Callable[[], None]


class Formulas:
    def __init__(self, glyphs: Glyphs) -> None:
        self._glyphs, self._text = glyphs, glyphs.text
        self.rewritten: dict[int, str] = {}
        """What to write in place of a character. A line break that is listed is none."""
        self._stacked: set[int] = set()
        lines = list(self._lines_of_maths())
        breaks = {at for line in lines for at in (line.start - 1, line.stop)}
        parts = list(map(self._fraction_at, sorted(breaks)))
        for at in {*self._uneven_numbers()}.union(*lines):
            if not self._text[at].isspace():
                parts.append(self._root_at(at) if self._text[at] == "√" else self._scripts_at(at))
        for at in glyphs.large_signs:
            self._run_into(glyphs[at])
            self._run_on(glyphs[at], glyphs[at].right)
        spans = {(part.start, part.end): part for part in reversed(parts) if part}
        inside: set[int] = set()
        for part in sorted(spans.values(), key=lambda part: part.end - part.start):
            # Inner parts go first. One that would cut another in two was misread.
            if inside.isdisjoint((part.start, part.end)):
                part.write()
                inside.update(range(part.start + 1, part.end))

    def between(self, start: int, end: int) -> str:
        written = "".join([self.rewritten.get(at, self._text[at]) for at in range(start, end)])
        return with_pairs_joined(" ".join(written.split()))

    def _lines_of_maths(self) -> Iterator[range]:
        start, has_signs = 0, _SIGN.search(self._text)
        for line in self._text.split("\n"):
            if len(line) <= _LONGEST_FRAGMENT or (has_signs and _SIGN.search(line)):
                yield range(start, start + len(line))
            start += len(line) + 1

    def _uneven_numbers(self) -> Iterator[int]:
        """The digits and sign of each number that ends off the level on which its word began."""
        text, baseline = self._text, self._glyphs.baseline
        for number in _NUMBER.finditer(text):
            start, end = number.span()
            start -= text[start - 1 : start] in ("-", "–")
            joined = start > 0 and not text[start - 1].isspace()
            if baseline(start - joined) != baseline(end - 1):
                yield from range(start, end)
            elif text[start - 1] == "\n":
                yield start

    def _scripts_at(self, at: int) -> _Part | None:
        base, first = self._before(at), self._glyphs[at]
        if base is None or self._text[base.at] == "√" or at in self._stacked:
            return None
        overhang = base.height if self._text[base.at] in "∑∏" else 0  # limits go over and under

        def is_script(glyph: Glyph) -> bool:
            shift = abs(glyph.baseline - base.baseline)
            return (
                glyph.height < base.height * _LARGEST_SCRIPT
                and base.height * _LEAST_SHIFT < shift < base.extent * 0.9
                and glyph.left > base.left - overhang
            )

        touches = abs(first.left - base.right) < base.height * _TOUCHING + overhang * 2
        if not (touches and first.height > base.height * _SMALLEST_SCRIPT and is_script(first)):
            return None
        scripts = self._run(at, is_script)
        return _Part(base.at + 1, scripts[-1].at + 1, partial(self._write_scripts, base, scripts))

    def _write_scripts(self, base: Glyph, scripts: _Run) -> None:
        runs = groupby(scripts, lambda glyph: glyph.baseline > base.baseline)
        read = [(is_raised, self._read(list(run))) for is_raised, run in runs]
        text = "".join(
            raised(script) if is_raised else lowered(unicodedata.normalize("NFKC", script))
            for is_raised, script in sorted(read, key=itemgetter(0))
        )
        self._write(base.at + 1, scripts[-1].at + 1, text)
        self._run_on(base._replace(at=scripts[-1].at), max(glyph.right for glyph in scripts))

    def _root_at(self, at: int) -> _Part | None:
        sign = self._glyphs[at]
        degree = self._run(at + 1, lambda glyph: sign.left < glyph.middle < sign.right)
        for first in islice(self._from((degree or [sign])[-1].at + 1), 1):
            for rule in self._rules_above(first):
                if abs(rule.left - sign.right) < first.height / 2:
                    radicand = self._along(
                        rule, first._replace(height=max(first.height, sign.extent / 2)), 1
                    )
                    write = partial(self._write_root, sign, degree, radicand, rule)
                    return _Part(at, radicand[-1].at + 1, write)
        return None

    def _write_root(self, sign: Glyph, degree: _Run, radicand: _Run, rule: Rule) -> None:
        root = f"{raised(self._read(degree)) if degree else ''}√{_grouped(self._read(radicand))}"
        self._write(sign.at, radicand[-1].at + 1, root)
        self._run_into(radicand[0]._replace(at=sign.at, left=sign.left))
        self._run_on(radicand[0]._replace(at=radicand[-1].at), rule.right)

    def _fraction_at(self, at: int) -> _Part | None:
        """The numerator ends a line and the denominator opens the next, with a rule between."""
        above, below = self._before(at), next(self._from(at + 1), None)
        if not (above and below and below.left < above.right):
            return None
        for rule in self._rules_above(below):
            top, bottom = self._along(rule, above, -1)[::-1], self._along(rule, below, 1)
            if top and self._divides(rule, top, bottom):
                self._stacked |= {top[0].at, below.at}
                write = partial(self._write_fraction, top, bottom, rule)
                return _Part(top[0].at, bottom[-1].at + 1, write)
        return None

    def _divides(self, rule: Rule, top: _Run, bottom: _Run) -> bool:
        """Unlike an underline or a table's rule, it is level with the text beside it."""
        beside = [
            *islice(self._from(top[0].at - 1, -1), 6),
            *islice(self._from(bottom[-1].at + 1), 1),
        ]
        widest = max(run[-1].right - run[0].left for run in (top, bottom))
        return rule.right - rule.left - widest < bottom[0].height * 0.7 and any(
            0 < rule.level - glyph.baseline < glyph.height / 2 and not rule.spans(glyph)
            for glyph in beside
        )

    def _write_fraction(self, top: _Run, bottom: _Run, rule: Rule) -> None:
        fraction = "/".join(_grouped(self._read(run)) for run in (top, bottom))
        self._write(top[0].at, bottom[-1].at + 1, fraction)
        self._run_into(top[0]._replace(left=rule.left), spaced=True)
        self._run_on(bottom[0]._replace(at=bottom[-1].at), rule.right, spaced=True)

    @cached_property
    def _rules(self) -> list[Rule]:
        return sorted(self._glyphs.rules())

    def _rules_above(self, glyph: Glyph) -> Iterator[Rule]:
        first = bisect_left(self._rules, (glyph.baseline,))
        for rule in self._rules[first : first + _MOST_RULES]:
            if rule.spans(glyph) and 0 < rule.level - glyph.baseline < glyph.height * _REACH:
                yield rule

    def _along(self, rule: Rule, first: Glyph, step: int) -> _Run:
        """Forwards under the rule, or backwards over it."""

        def is_along(glyph: Glyph) -> bool:
            distance = (rule.level - glyph.baseline) * step
            return rule.spans(glyph) and 0 < distance < max(first.height, glyph.height) * _REACH

        return self._run(first.at, is_along, step)

    def _from(self, start: int, step: int = 1) -> Iterator[Glyph]:
        places = range(start, len(self._text) if step > 0 else -1, step)
        return (self._glyphs[at] for at in places if not self._text[at].isspace())

    def _before(self, at: int) -> Glyph | None:
        return next(self._from(at - 1, -1), None)

    def _run(self, start: int, belongs: Callable[[Glyph], bool], step: int = 1) -> _Run:
        return list(takewhile(belongs, islice(self._from(start, step), _LONGEST_PART)))

    def _read(self, run: _Run) -> str:
        return self.between(run[0].at, run[-1].at + 1)

    def _write(self, start: int, end: int, text: str) -> None:
        self.rewritten |= dict.fromkeys(range(start, end), "") | {end - 1: text}

    def _run_into(self, first: Glyph, *, spaced: bool = False) -> None:
        if before := self._before(first.at):
            self._join(before, first, spaced=spaced)

    def _run_on(self, last: Glyph, right: float, *, spaced: bool = False) -> None:
        for after in islice(self._from(last.at + 1), 1):
            self._join(last._replace(right=right), after, spaced=spaced)

    def _join(self, before: Glyph, after: Glyph, *, spaced: bool) -> None:
        """Undo a line break between the two, if they stand side by side."""
        height = max(before.height, after.height)
        gap, shift = after.left - before.right, abs(after.baseline - before.baseline)
        beside = -height * _TOUCHING < gap < height * _WIDEST_SPACE and shift < height * _REACH
        if beside and after.at > before.at + 1 and before.at + 1 not in self.rewritten:
            apart = spaced or gap > height * _NARROWEST_SPACE
            hugs = self._text[before.at] in "([" or self._text[after.at] in ")],."
            self._write(before.at + 1, after.at, " " if apart and not hugs else "")


def _grouped(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"
