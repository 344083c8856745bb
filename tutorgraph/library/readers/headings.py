"""Cutting a run of paragraphs into sections at its headings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tutorgraph.library.readers.reading import Section

CHAPTER = re.compile(
    r"(?:(?:Chapter|CHAPTER|Unit|UNIT|Lecture|LECTURE) (?:\d+|[IVXL]+)(?:[.:]? +[^a-z ].{0,70})?"
    r"|第[\d一二三四五六七八九十百零]+(?:[章讲講课課回]|单元"
    r"|單元)(?:[\s:：、].{0,40})?)(?<![.。,，])"
)
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class Heading:
    level: int
    text: str

    def __str__(self) -> str:
        return f"{'#' * min(self.level, 6)} {self.text}"


Block = Heading | str
Trail = tuple[Heading, ...]


def _descend(path: Trail, heading: Heading) -> Trail:
    """The path of headings once this one has been passed."""
    return (*(above for above in path if above.level < heading.level), heading)


def names(path: Trail) -> tuple[str, ...]:
    return tuple(heading.text[:_LONGEST_HEADING] for heading in path)


def sections_by_heading(blocks: Iterable[Block]) -> list[Section]:
    return [
        Section(names(path)[-1] if path else "", text, names(path))
        for path, text in cut_at_headings(blocks)
    ]


def cut_at_headings(blocks: Iterable[Block], under: Trail = ()) -> list[tuple[Trail, str]]:
    """A heading with no text of its own opens the section of the subheading that follows it."""
    runs: list[tuple[Trail, list[str]]] = [(under, [])]
    has_body = False
    for block in blocks:
        path, texts = runs[-1]
        if isinstance(block, str):
            if block.strip():
                texts.append(block)
                has_body = True
        elif block.text:
            only_opens = not has_body and path and path[-1].level < block.level
            opening = runs.pop()[1] if only_opens else []
            runs.append((_descend(path, block), [*opening, str(block)]))
            has_body = False
    return [(path, "\n\n".join(texts)) for path, texts in runs if texts]
