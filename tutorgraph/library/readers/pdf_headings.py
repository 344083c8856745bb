"""A PDF's headings: from its bookmarks or, without those, from the size of its type."""

import re
from collections.abc import Iterator, Sequence

from tutorgraph.library.readers.headings import CHAPTER, Block, Heading
from tutorgraph.library.readers.layout import Paragraph

_LARGER = 1.1
_LONGEST = 100
_NOT_LETTERS = re.compile(r"[\W_]+")
_NUMBERING = re.compile(r"(?:chapter|appendix) \w{1,4}|第 ?\w{1,3} ?章", re.IGNORECASE)
_SECTION = re.compile(
    r"\d{1,2}((?:\.\d{1,2}){1,3})\s+[A-Z\u3400-\u9fff][^=|]{1,60}(?<![\d.。,，；])"
)
_WORD = re.compile(r"[^\W\d_]{3}|[\u3400-\u9fff]{2}")


def with_bookmarks(page: Sequence[Paragraph], bookmarks: Sequence[Heading]) -> list[Block]:
    """Each bookmark takes the place of the paragraph that prints it, or else opens the page."""
    blocks: list[Block] = []
    rest = [paragraph.text for paragraph in page]
    for bookmark in bookmarks:
        title = _letters(bookmark.text)
        at = next((at for at, text in enumerate(rest) if _prints(text, title)), None)
        if at is None:
            blocks.append(bookmark)
            continue
        # LaTeX leaves the numbers out of its bookmarks, and may print "Chapter 8" a line above.
        start = at - 1 if at and _NUMBERING.fullmatch(rest[at - 1]) else at
        blocks += [*rest[:start], Heading(bookmark.level, " ".join(rest[start : at + 1]))]
        rest = rest[at + 1 :]
    return [*blocks, *rest]


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def _prints(text: str, title: str) -> bool:
    if len(text) > 2 * _LONGEST:
        return False
    letters = _letters(text)
    number = letters.removesuffix(title).removeprefix("chapter")
    return letters.endswith(title) and (not number or number.isdecimal())


def with_headings_by_size(pages: Sequence[Sequence[Paragraph]], body: float) -> list[list[Block]]:
    sizes = {round(each.height) for page in pages for each in page if _is_large(each, body)}
    levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), 2)}
    return [list(_sized(page, levels, body)) for page in pages]


def _sized(page: Sequence[Paragraph], levels: dict[int, int], body: float) -> Iterator[Block]:
    is_contents = sum(_is_chapter(each.text) for each in page) > 3
    for paragraph in page:
        text = paragraph.text
        if _is_chapter(text) and not is_contents:
            yield Heading(1, text)
        elif _is_large(paragraph, body):
            yield Heading(levels[round(paragraph.height)], text)
        elif not is_contents and (section := _SECTION.fullmatch(text)):
            yield Heading(len(levels) + 1 + section[1].count("."), text)
        else:
            yield text


def _is_chapter(text: str) -> bool:
    return bool(CHAPTER.fullmatch(text))


def _is_large(paragraph: Paragraph, body: float) -> bool:
    text = paragraph.text
    return (
        paragraph.height > body * _LARGER
        and len(text) <= _LONGEST
        and text[-1] not in ".,;|。，；"
        and not text[0].islower()
        and "=" not in text
        and "\n" not in text
        and bool(_WORD.search(text))
    )
