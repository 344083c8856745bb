"""Markdown as lines for a terminal."""

import re
from collections.abc import Iterator
from functools import cache
from io import StringIO
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, TableElement
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from tutorgraph.cli.output import printable
from tutorgraph.context import maths

_BREAK = "\x1f"
"""White space of no width, at which rich may wrap a line."""
_LETTER = "\ufdd0"
"""Neither space nor punctuation to the parser, and never shown."""
_CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_MAY_BREAK = re.compile(
    rf"(?:(?<=[{_CHINESE}])(?=\S)|(?<=\S)(?=[{_CHINESE}]))"
    r"(?<![（《「『【“‘(\[])(?![，。、；：！？）》」』】”’…,.;:!?)\]%])"
)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_NOT_EMPHASIS = re.compile(r"(?<![\\_])_{3,}|(?<=[0-9A-Za-z)])\*(?=[0-9A-Za-z(])")
_BOLD = re.compile(r"(?<![*\\])\*\*(?=[^\s*])((?:[^*\n\\]|\\.)+)(?<=\S)\*\*")
_NEW_BLOCK = re.compile(r"\n\n(?=\S|\Z)")
_BLANK = re.compile(r"(?:\s|\x1b\[[0-9;]*m)*")
_INDENT = "\xa0" * 4


def blocks(markdown: str) -> list[str]:
    """Parts that can be rendered apart. As the text grows, only the last one changes."""
    found = [""]
    for piece in maths.split(markdown):
        first, *others = _NEW_BLOCK.split(piece.text) if piece.kind == "prose" else [piece.text]
        found[-1] += first
        found += others
    return [block for block in found if block.strip()]


def render(markdown: str, width: int) -> list[str]:
    return [line for block in blocks(markdown) for line in ("", *render_block(block, width))][1:]


def render_block(markdown: str, width: int) -> list[str]:
    lines = drawn(_Markdown(_prepared(printable(markdown))), width)
    filled = [number for number, line in enumerate(lines) if not _BLANK.fullmatch(line)]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def wrap(text: str, width: int) -> list[str]:
    """Plain text, in which nothing is markup."""
    return drawn(Text(breakable(printable(text))), width)


def drawn(renderable: RenderableType, width: int) -> list[str]:
    page = StringIO()
    Console(file=page, width=width, force_terminal=True, color_system="standard").print(renderable)
    return [line.rstrip(" ") for line in page.getvalue().replace(_BREAK, "").split("\n")[:-1]]


def breakable(text: str) -> str:
    """Chinese has no spaces, but a line may end between most of its characters."""
    return _MAY_BREAK.sub(_BREAK, text)


def _prepared(markdown: str) -> str:
    written = ""
    for piece in maths.split(markdown):
        if piece.kind == "maths":
            written += _formula(piece, alone=not written.rpartition("\n")[2].strip(" >"))
        elif piece.kind == "prose":
            written += _NOT_EMPHASIS.sub(lambda marks: _escaped(marks[0]), piece.text)
        else:
            written += piece.text
    # By the rules of Markdown, **注意：**这里 would keep its asterisks.
    return _BOLD.sub(rf"**{_LETTER}\1{_LETTER}**", written)


def _formula(piece: maths.Piece, *, alone: bool) -> str:
    from tutorgraph.cli.display.formulas import readable

    lines = _escaped(readable(piece.tex)).split("\n")
    if piece.display and alone:
        return "\n".join(_LETTER + _INDENT + line for line in lines)
    return "; ".join(lines)


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", text)


@cache
def _parser() -> MarkdownIt:
    """Without HTML or link definitions, since rich would show neither."""
    parser = MarkdownIt(options_update={"html": False})
    return parser.enable(["strikethrough", "table"]).disable("reference")


def _tokens(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _tokens(token.children or [])


class _Heading(Heading):
    LEVEL_ALIGN: ClassVar = {}


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = str(self.text).rstrip()
        yield Syntax(code, self.lexer_name, theme="ansi_dark", word_wrap=True, padding=(0, 2))


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            for column in table.columns:
                column.overflow = "fold"  # a narrow window must not cut a cell short
            yield table


class _Markdown(Markdown):
    elements: ClassVar = Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
    }

    def __init__(self, markdown: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _parser().parse(markdown)
        for token in _tokens(self.parsed):
            # An entity such as &#x202e; has become a character by now.
            token.content = printable(token.content.replace(_LETTER, ""))
            if token.type == "text":
                token.content = breakable(token.content)
            elif token.type == "softbreak":  # options and steps are written a line each
                token.type = "hardbreak"
