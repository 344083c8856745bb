"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tutorgraph.library.readers.layout import Line

_MARGIN = 0.14
_PAGE_NUMBER = re.compile(
    r"^\W*(\d{1,4})\b(?![.:)])|(?<![\d.])(\d{1,4})\W*$|(?:page|p\.|第) ?(\d{1,4})", re.IGNORECASE
)
_NUMBERED_TITLE = re.compile(r"(?!page)[a-z]+ \d+", re.IGNORECASE)  # "Question 3", on page 3


@dataclass
class Page:
    lines: list[Line]
    height: float


def drop_running_lines(pages: list[Page], body_height: float) -> None:
    """A line goes if it stands apart in a margin, and recurs there or counts the pages."""
    marks = [
        [(line, set(_marks(line, number))) for line in _in_margins(page, body_height)]
        for number, page in enumerate(pages)
    ]
    seen = Counter(mark for page in marks for _, line_marks in page for mark in line_marks)
    often = 2 if len(pages) <= 4 else 3
    recurring = {mark for mark, count in seen.items() if count >= (often if mark[2] is None else 2)}
    for page, candidates in zip(pages, marks, strict=True):
        running = {id(line) for line, own in candidates if own & recurring}
        if running:
            page.lines = [line for line in page.lines if id(line) not in running]


def _in_margins(page: Page, body_height: float) -> Iterator[Line]:
    down = sorted(page.lines, key=lambda line: line.top)
    for inwards, edge in ((down[:4], 0), (down[:-5:-1], page.height)):
        for count in range(len(inwards) - 1, 0, -1):
            last, body = inwards[count - 1 : count + 1]
            apart = abs(body.top - last.top) > last.height * 1.7
            if apart and abs(last.top - edge) < page.height * _MARGIN:
                yield from (line for line in inwards[:count] if line.height < body_height * 1.15)
                break


def _marks(line: Line, page: int) -> Iterator[tuple[str, int, int | None]]:
    """What is the same on each page: the text, its height on the page, and the numbering."""
    level = round(line.top / 10)
    yield line.text, level, None
    if not _NUMBERED_TITLE.fullmatch(line.text):
        for found in _PAGE_NUMBER.finditer(line.text):
            start, end = found.span(found.lastindex or 0)
            yield line.text[:start] + line.text[end:], level, int(line.text[start:end]) - page
