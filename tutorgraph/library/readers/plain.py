"""Markdown and plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tutorgraph.library.readers.decoding import text_of
from tutorgraph.library.readers.headings import CHAPTER, Block, Heading, sections_by_heading
from tutorgraph.library.readers.limits import check_lines
from tutorgraph.library.readers.reading import Reading, Section, Source

_FRONT_MATTER = re.compile(
    r"--- *\n(?=[\w-]+:)((?:(?:[\w-]+:.*|[ #].*|- .*|)\n){1,100}?)--- *(?:\n|$)"
)
_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
# Chinese is typed with no space after the hashes, or with a wide one.
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?:[\u3000\xa0]|(?=[\u3400-\u9fff]))", re.MULTILINE)
_UNDERLINED = re.compile(r"[^\W_].*\n {0,3}(?:={3,}|-{3,})")


def read_markdown(source: Source) -> Reading:
    text = text_of(source.content)
    front = _FRONT_MATTER.match(text)
    blocks = list(markdown_blocks(text[front.end() :] if front else text))
    stated = front and _TITLE.search(front[1])
    title = stated[1].strip(" \"'") if stated else _opening_title(blocks)
    return Reading("markdown", title, sections_by_heading(blocks))


def _opening_title(blocks: list[Block]) -> str:
    """One of several top headings names only its own chapter."""
    tops = [block for block in blocks if isinstance(block, Heading) and block.level == 1]
    return tops[0].text if tops and tops == blocks[:1] else ""


def read_text(source: Source) -> Reading:
    """Plain text has no markup, so only a line such as "Chapter 8" counts as a heading."""
    chapters: list[tuple[str, list[str]]] = [("", [])]
    for line in text_of(source.content).split("\n"):
        if CHAPTER.fullmatch(line.strip()):
            chapters.append((line.strip(), []))
        chapters[-1][1].append(line)
    sections = [
        Section(name, "\n".join(lines), (name,) if name else ()) for name, lines in chapters
    ]
    return Reading("text", "", sections)


def markdown_blocks(text: str) -> Iterator[Block]:
    """The headings, and the text between them as it is written."""
    check_lines(text.count("\n"))
    lines = [line.rstrip() for line in text.split("\n")]
    end = 0
    for heading, start, stop in _headings(lines):
        if between := "\n".join(lines[end:start]).strip("\n"):
            yield between
        yield heading
        end = stop
    yield "\n".join(lines[end:]).strip("\n")


def _headings(lines: list[str]) -> Iterator[tuple[Heading, int, int]]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero").enable(["heading", "lheading", "fence", "code", "hr"])
    tokens = parser.disable("inline").parse(_TIGHT_HEADING.sub(r"\1 ", "\n".join(lines)))
    for opening, words in pairwise(tokens):
        if opening.type == "heading_open" and opening.map:
            start, stop = opening.map
            # Dashes under a list or several lines are meant as a divider, and "=" as maths.
            if "#" in opening.markup or _UNDERLINED.fullmatch("\n".join(lines[start:stop])):
                yield Heading(int(opening.tag[1]), words.content), start, stop
