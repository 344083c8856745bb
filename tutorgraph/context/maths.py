"""Telling the prose, code and maths of a Markdown text apart."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from tutorgraph.text import HAN, rule

# No formula may hold its own opening mark, so a text of unclosed ones takes linear time.
_SPAN = rule(
    r"""
      (?P<code>
          ^[ ]{0,8}(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:\n[ ]{0,8}(?P=fence)[`~]*[ \t]*$|\Z)
        | (?<!`)(?P<ticks>`{1,8}+)(?!`)(?:(?!\n\n).)+?(?<!`)(?P=ticks)(?!`)
      )
    | \$\$(?P<display_dollars>(?:[^$\\]|\\.)++)\$\$
    | \\\[(?P<display_brackets>(?:[^\\]|\\[^][])++)\\\]
    | \\\((?P<brackets>(?:[^\\]|\\[^()])++)\\\)
    | \$(?P<dollars>(?:[^$\\\n`]|\\[^\n])++)\$(?![0-9])
    | \\.
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_TEX_SIGN = rule(r"\\[A-Za-z]|[\^_=<>]|^\s*[A-Za-z]\s*$|[A-Za-z] ?[-+/] ?\w|\w\(\w\)")
_TEX_WORDS = rule(r"\\[A-Za-z]+(?:\s?\{[^{}]*\})?")
_TWO_WORDS = rule(r"\b[A-Za-z]{3,}[ ,]+[A-Za-z]{2,}\b|\b(?:and|or|to|for|is)\b")


@dataclass(frozen=True)
class Piece:
    kind: Literal["prose", "code", "maths"]
    text: str
    """As it stands in the source, with its marks."""
    tex: str = ""
    """The formula without its marks."""
    display: bool = False


def split(markdown: str) -> list[Piece]:
    """The pieces of a text, in order. Their `text`s join to give it back exactly."""
    pieces: list[Piece] = []
    taken = position = 0
    while match := _SPAN.search(markdown, position):
        position = match.end()
        group = match.lastgroup
        if group is None:  # an escaped character
            continue
        if group == "dollars" and not _is_formula(match[group]):
            position = match.start() + 1  # the second dollar sign may yet open a formula
            continue
        if match.start() > taken:
            pieces.append(Piece("prose", markdown[taken : match.start()]))
        if group == "code":
            pieces.append(Piece("code", match[0]))
        else:
            tex = match[group].strip()
            pieces.append(Piece("maths", match[0], tex, display=group.startswith("display")))
        taken = position
    if taken < len(markdown):
        pieces.append(Piece("prose", markdown[taken:]))
    return pieces


def formula_spans(markdown: str) -> list[tuple[int, int]]:
    pieces = split(markdown) if "$" in markdown or "\\" in markdown else []
    ends = accumulate(len(piece.text) for piece in pieces)
    placed = zip(pieces, ends, strict=True)
    return [(end - len(piece.text), end) for piece, end in placed if piece.kind == "maths"]


def _is_formula(between: str) -> bool:
    """Whether what lies between two dollar signs is maths, and not the text between two prices."""
    bare = _TEX_WORDS.sub(" ", between)
    wordy = bool(HAN.search(bare) or _TWO_WORDS.search(bare))
    if between != between.strip():
        price_then_formula = between[0].isdigit() and "\\" not in between
        return bool(_TEX_SIGN.search(between)) and not wordy and not price_then_formula
    if between[-1] in "/:,;(，、（":
        return between[-2:-1] == "\\"
    return not (wordy and between[0].isdigit() and not _TEX_SIGN.search(between))
