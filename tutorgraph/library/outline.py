"""A document as parts, for spreading a quiz over it or planning how to study it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tutorgraph.material import Passage

_PART_TOKENS = 2000
"""The size of a part where there are no headings to go by."""
_FEWEST_PARTS = 4

_SOURCES = (
    r"references?(?: list| cited)?|bibliography|works cited|literature cited|further readings?"
    r"|(?:主要)?[参參]考(?:文[献獻]|[书書]目|[资資]料)|延伸[阅閱][读讀]"
)
_NOT_FOR_STUDY = re.compile(
    rf"[\W\d_]*(?:{_SOURCES}|(?:table of )?contents|(?:subject |name |author )?index|colophon"
    r"|acknowledge?ments?|(?:un)?copyright|imprint|title ?page|about the authors?|external links"
    r"|see also|目\s*[录錄]|索引|致\s*[谢謝]|版[权權][页頁]?)[\W_]*",
    re.IGNORECASE,
)
_SOURCES_LINE = re.compile(rf"^[#*\d. ]*(?:{_SOURCES})[*:： ]*$", re.IGNORECASE | re.MULTILINE)
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")
_CHARACTERS_PER_SOURCE = 500


@dataclass(frozen=True)
class Part:
    title: str
    """Its heading or, where it has none, its range of places. It may have neither."""
    passages: tuple[int, ...]
    tokens: int
    study: bool
    """False for references, a table of contents, an index and the like."""


def outline(passages: Sequence[Passage]) -> list[Part]:
    """The parts of a document, or of some of its passages: those of a chapter give its sections."""
    depth = main_depth([passage.headings for passage in passages])
    keys = [
        (*passage.headings[depth : depth + 1], aside)
        for passage, aside in zip(passages, _asides(passages), strict=True)
    ]
    headed = len({key[0] for key in keys if len(key) > 1}) > 1
    size = min(_PART_TOKENS, sum(passage.tokens for passage in passages) // _FEWEST_PARTS)
    parts = []
    for key, pairs in groupby(zip(keys, passages, strict=True), key=lambda pair: pair[0]):
        run, aside = [passage for _, passage in pairs], key[-1]
        if aside or headed:
            heading = run[0].headings[: depth + 1][-1:]
            parts.append(_part(aside or "".join(heading) or places(run), run, study=not aside))
        else:
            parts += (_part(places(piece), piece, study=True) for piece in _by_size(run, size))
    return parts


def is_for_study(passage: Passage) -> bool:
    """By its headings alone, for a passage that is seen without its neighbours."""
    return not any(map(_NOT_FOR_STUDY.fullmatch, passage.headings))


def main_depth(paths: Sequence[Sequence[str]]) -> int:
    """The first level at which headings differ. Those above it only name the whole."""
    study = [path for path in paths if not any(map(_NOT_FOR_STUDY.fullmatch, path))]
    depth = 0
    while len({path[depth] for path in study if len(path) > depth}) == 1:
        depth += 1
    return depth


def places(run: Sequence[Passage]) -> str:
    """From the first to the last, as in "p. 3 – p. 7". Either may be such a range itself."""
    ends = run[0].place.partition(" – ")[0], run[-1].place.rpartition(" – ")[2]
    return " – ".join(dict.fromkeys(filter(None, ends)))


def _asides(passages: Sequence[Passage]) -> Iterator[str]:
    """For each passage, the heading that sets it apart from the study matter, if one does."""
    listing = ""
    for passage in passages:
        # A PDF may mark its references only by a line of text. They last while years keep coming.
        dated = len(_YEAR.findall(passage.text)) * _CHARACTERS_PER_SOURCE >= len(passage.text)
        line = _SOURCES_LINE.search(passage.text)
        opens = line[0].strip("#*:： ") if line else ""
        if line and line.start() < len(passage.text) / 2:
            listing = opens
        listing = listing if dated else ""
        yield next(filter(_NOT_FOR_STUDY.fullmatch, passage.headings), listing)
        listing = listing or opens


def _by_size(run: list[Passage], size: int) -> Iterator[list[Passage]]:
    piece: list[Passage] = []
    tokens = 0
    for passage in run:
        if piece and tokens >= size and (not passage.place or passage.place != piece[-1].place):
            yield piece
            piece, tokens = [], 0
        piece.append(passage)
        tokens += passage.tokens
    yield piece


def _part(title: str, run: Sequence[Passage], *, study: bool) -> Part:
    numbers = tuple(passage.number for passage in run)
    return Part(title, numbers, sum(passage.tokens for passage in run), study)
