"""What PDFium knows of a page: its characters, where each stands, and its horizontal rules."""

import re
from collections.abc import Callable, Iterator
from ctypes import (
    PYFUNCTYPE,
    addressof,
    byref,
    c_double,
    c_float,
    c_int,
    c_void_p,
    cast,
    create_string_buffer,
)
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from tutorgraph.library.readers.layout import BREAK_HYPHEN

_SURROGATE = re.compile(r"[\ud800-\udfff]")
# TeX's font of large signs says nothing of what it draws. PDFium breaks the line beside each.
_TEX_EXTENSION = re.compile(rb"CMEX|MathExtension")
_LARGE_SIGNS = dict(
    zip(
        "\x00\x01\x02\x03\x10\x11\x12\x13\x14\x15hipqrsPXQYRZ",
        "()[]()()[][]√√√√∑∑∏∏∫∫",
        strict=True,
    )
)
_ONE = f"([{''.join(_LARGE_SIGNS)}])"
_BESIDE_A_BREAK = [
    re.compile(rf"\n{_ONE}(?!(?<=\w)[a-z]{{2}})"),
    re.compile(rf"\r(?<=[^a-z]{_ONE}\r)"),
]
_THICKEST_RULE = 3  # points


def _keeping_the_gil(function: Any, *types: Any) -> Callable[..., int]:
    """Beside a busy thread, each of some 100,000 calls would wait milliseconds to get it back."""
    return PYFUNCTYPE(*types)(cast(function, c_void_p).value or 0)


_get_box = _keeping_the_gil(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_get_origin = _keeping_the_gil(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, *[c_void_p] * 2)
_get_object = _keeping_the_gil(raw.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
_get_type = _keeping_the_gil(raw.FPDFPageObj_GetType, c_int, c_void_p)
_get_bounds = _keeping_the_gil(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)


class Glyph(NamedTuple):
    at: int
    left: float
    right: float
    baseline: float
    height: float
    extent: float
    """More than its height if it is a sign that TeX has enlarged."""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Rule(NamedTuple):
    level: float
    left: float
    right: float

    def spans(self, glyph: Glyph) -> bool:
        return self.left < glyph.middle < self.right


class Glyphs:
    """Positions are those of `text`. Levels rise from the foot of the page."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self._characters = page, page.get_textpage()
        self._handle = cast(self._characters.raw, c_void_p).value
        self._box = raw.FS_RECTF()
        self._box_address = addressof(self._box)
        self._level = c_double()
        self._origin = byref(c_double()), byref(self._level)
        text: str = self._characters.get_text_range()
        count = self._characters.count_chars()
        if len(text) != count:  # it left some out, so positions would not match
            codes = (raw.FPDFText_GetUnicode(self._characters.raw, at) for at in range(count))
            text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        suspects = (one.start(1) for pattern in _BESIDE_A_BREAK for one in pattern.finditer(text))
        self.large_signs = set(filter(self._is_tex_extension, suspects))
        if self.large_signs:
            text = "".join(
                _LARGE_SIGNS[letter] if at in self.large_signs else letter
                for at, letter in enumerate(text)
            )
        self.text = text.replace("\x02", BREAK_HYPHEN)

    def _is_tex_extension(self, at: int) -> bool:
        name = create_string_buffer(64)
        raw.FPDFText_GetFontInfo(self._characters.raw, at, name, len(name), None)
        return bool(_TEX_EXTENSION.search(name.value))

    def __getitem__(self, at: int) -> Glyph:
        box = self.box(at)
        extent = box.top - box.bottom
        if at not in self.large_signs:
            return Glyph(at, box.left, box.right, self.baseline(at), extent, extent)
        # It hangs from its origin, and is centred a little above the baseline of its line.
        size = raw.FPDFText_GetFontSize(self._characters.raw, at)
        return Glyph(at, box.left, box.right, box.bottom + extent / 2 - size / 4, size, extent)

    def box(self, at: int) -> raw.FS_RECTF:
        """As tall as the character's font. The next call overwrites it."""
        _get_box(self._handle, at, self._box_address)
        return self._box

    def baseline(self, at: int) -> float:
        _get_origin(self._handle, at, *self._origin)
        return self._level.value

    def rules(self) -> Iterator[Rule]:
        left, bottom, right, top = edges = [c_float() for _ in range(4)]
        for number in range(raw.FPDFPage_CountObjects(self._page.raw)):
            drawn = _get_object(self._page.raw, number)
            if _get_type(drawn) == raw.FPDF_PAGEOBJ_PATH:
                _get_bounds(drawn, *map(byref, edges))
                if top.value - bottom.value < _THICKEST_RULE:
                    yield Rule((top.value + bottom.value) / 2, left.value, right.value)


def with_pairs_joined(text: str) -> str:
    """PDFium counts in UTF-16, where a letter such as 𝑥 is two characters."""
    if not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
