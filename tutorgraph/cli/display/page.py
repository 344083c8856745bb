"""Finished text: styled on a terminal, and plain in a pipe."""

import sys
from collections.abc import Sequence

from tutorgraph.cli.display.screen import Screen, dim, is_screen
from tutorgraph.cli.output import printable_line, tell, write


class Page:
    def __init__(self, *, plain: bool = False) -> None:
        self.styled = not plain and is_screen(sys.stdout)

    def markdown(self, text: str) -> None:
        if not self.styled:
            return write(text)
        from tutorgraph.cli.display.markdown import render

        return _print(render(text, Screen(sys.stdout).width))

    def aside(self, text: str) -> None:
        """A line that is no part of the result."""
        (self.label if self.styled else tell)(text)

    def label(self, text: str) -> None:
        """A quiet line within the result."""
        if not self.styled:
            return write(text)
        from tutorgraph.cli.display.markdown import wrap

        return _print([dim(line) for line in wrap(text, Screen(sys.stdout).width)])

    def table(self, heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """In a pipe, a line a row with tabs between the cells, and no heads."""
        cells = [[printable_line(str(cell)) for cell in row] for row in rows]
        if not self.styled:
            return write("\n".join("\t".join(row) for row in cells))
        from rich.table import Column, Table
        from rich.text import Text

        from tutorgraph.cli.display.markdown import breakable, drawn

        width = Screen(sys.stdout).width
        columns = [Column(head, overflow="fold") for head in heads]
        # The first column holds what is to be copied into another command.
        columns[0].no_wrap = max(len(row[0]) for row in cells) < width // 2
        table = Table(*columns, box=None, pad_edge=False, show_header=any(heads))
        for row in cells:
            table.add_row(*(Text(breakable(cell)) for cell in row))
        return _print(drawn(table, width))


def _print(lines: Sequence[str]) -> None:
    print("\n".join(lines), flush=True)
