"""Offline OCR of Chinese and English, with the models that ship in RapidOCR's wheel."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from statistics import median
from threading import Lock

import numpy as np
from PIL.Image import Image, Resampling, Transform
from rapidocr import RapidOCR
from rapidocr.utils.output import RapidOCROutput

from tutorgraph.library.readers.layout import (
    BREAK_HYPHEN,
    Line,
    compounds_in,
    dehyphenated,
    in_columns,
    paragraphs,
    unwrapped,
)
from tutorgraph.library.readers.limits import LONGEST_SCREENSHOT
from tutorgraph.library.readers.tables import markdown_row

_ENGINE = Lock()
_SURE = 0.9
_LEGIBLE = 0.5
_LEAST_INK = 80  # the contrast, of 255, that tells letters from paper


@dataclass(frozen=True)
class _Attempt:
    image: Image
    pieces: list[Line]
    confidence: float
    slope: float = 0


@cache
def _engine() -> RapidOCR:
    # ONNX Runtime, not yet imported at this point, reports to Microsoft by default.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.max_side_len": LONGEST_SCREENSHOT,
            "Global.text_score": 0.0,  # what is illegible shows that a page is the wrong way up
            "Global.use_cls": False,  # it turns single lines, often wrongly
        }
    )


def recognise(image: Image) -> str:
    attempts = []
    for angle in (0, 90, 270, 180):
        attempts.append(_attempt(image.rotate(angle, expand=True)))
        if attempts[-1].confidence > _SURE:
            break
    best = max(attempts, key=lambda attempt: attempt.confidence)
    if not best.pieces:
        return ""
    height = median(piece.height for piece in best.pieces)
    pieces = in_columns(list(_cut_at_gutter(best))) or best.pieces
    text = "\n\n".join(paragraph.text for paragraph in paragraphs(list(_rows(pieces, height))))
    return dehyphenated(text, compounds_in(text))


def _attempt(image: Image) -> _Attempt:
    with _ENGINE:
        result = _engine()(image, use_det=True)
    if not isinstance(result, RapidOCROutput) or result.boxes is None or not result.txts:
        return _Attempt(image, [], 0)
    boxes, scores = result.boxes, np.array(result.scores)
    along = boxes[:, 1] - boxes[:, 0]
    widths = np.linalg.norm(along, axis=1)
    heights = np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1)
    slope = float(along[:, 1].sum() / max(along[:, 0].sum(), 1))  # a photo is never quite straight
    pieces = [
        Line(
            text.strip(),
            left=float(corners[:, 0].min() + slope * corners[:, 1].mean()),
            right=float(corners[:, 0].max() + slope * corners[:, 1].mean()),
            top=float(corners[:, 1].mean() - slope * corners[:, 0].mean()),  # really its middle
            height=float(height),
        )
        for corners, height, text, score in zip(boxes, heights, result.txts, scores, strict=True)
        if text.strip() and score >= _LEGIBLE
    ]
    upright = heights < widths * 1.5
    confidence = float(np.average(scores * upright, weights=widths * heights + 1))
    return _Attempt(image, sorted(pieces, key=lambda piece: piece.top), confidence, slope)


def _cut_at_gutter(page: _Attempt) -> Iterator[Line]:
    """Where the gutter is narrow, the detector often takes a line of each column for one."""
    left = min(piece.left for piece in page.pieces)
    middle = (left + max(piece.right for piece in page.pieces)) / 2
    for piece in page.pieces:
        reach = piece.height * 0.3
        gutter = replace(piece, left=middle - reach, right=middle + reach)
        spans = piece.left + piece.height < middle < piece.right - piece.height
        if spans and np.ptp(np.asarray(_crop(page, gutter).convert("L"))) < _LEAST_INK:
            for half in (replace(piece, right=middle), replace(piece, left=middle)):
                if text := _line_in(_crop(page, half)):
                    yield replace(half, text=text)
        else:
            yield piece


def _crop(page: _Attempt, piece: Line) -> Image:
    """The piece's own pixels, straightened."""
    top, slope = piece.top - piece.height / 2, page.slope
    size = max(round(piece.right - piece.left), 1), max(round(piece.height), 1)
    to_page = (1, -slope, piece.left - slope * top, slope, 1, top + slope * piece.left)
    return page.image.transform(
        size, Transform.AFFINE, to_page, Resampling.BICUBIC, fillcolor="white"
    )


def _line_in(image: Image) -> str:
    with _ENGINE:
        result = _engine()(image, use_det=False)
    return "".join(getattr(result, "txts", None) or ()).strip()


def _rows(pieces: list[Line], height: float) -> Iterator[Line]:
    """Pieces at one level are a line, or a table's row if they stand well apart."""
    rows: list[list[Line]] = []
    for piece in pieces:
        if rows and abs(piece.top - rows[-1][0].top) < height / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    for row in rows:
        row.sort(key=lambda piece: piece.left)
        texts = [piece.text for piece in row]
        line = Line(unwrapped(texts), row[0].left, row[-1].right, row[0].top, height)
        if any(after.left - before.right > height for before, after in pairwise(row)):
            line.text, line.kind = markdown_row(texts), "row"
        elif line.text.endswith("-") and line.text[-2:-1].isalpha():
            line.text = line.text[:-1] + BREAK_HYPHEN
        yield line
