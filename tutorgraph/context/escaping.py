"""Putting plain text into Markdown so that it reads as it was written."""

import re

from tutorgraph.context import maths
from tutorgraph.text import rule

_MARKUP = rule(
    r"[`|]|~(?=~)|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|&(?=#?\w{1,32};)"
    r"|\\(?=[!-/:-@\[-`{-~])|(?<=\])[(:]|^(?:#(?=#*(?: |$))|>|=(?==*$)|-(?=-+$))",
    re.MULTILINE,
)
_ESCAPE = rule(r"\\([`|~*_<&\\:#>=-])|&#40;")


def escaped(text: str) -> str:
    """Escape only what Markdown would act on, since learners read and edit the result."""
    # "\(" would open a formula.
    return _MARKUP.sub(lambda mark: "&#40;" if mark[0] == "(" else f"\\{mark[0]}", text)


def literal(text: str) -> str:
    """The text as Markdown in which only its formulas are still markup."""
    return "".join(
        piece.text if piece.kind == "maths" else escaped(piece.text) for piece in maths.split(text)
    )


def as_text(markdown: str) -> str | None:
    """The text that `literal` turns into this Markdown. None if there is other markup in it."""
    text = "".join(
        piece.text if piece.kind == "maths" else _ESCAPE.sub(lambda m: m[1] or "(", piece.text)
        for piece in maths.split(markdown)
    )
    return text if literal(text) == markdown else None


def one_line(text: str, longest: int = 160) -> str:
    """Literal text that fits in a list item or a table's cell."""
    line = " ".join(text.split())
    return literal(line if len(line) <= longest else f"{line[: longest - 1]}…")
