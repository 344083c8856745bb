"""Lines at the foot of a terminal that can be painted again, and that scroll away as usual."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from tutorgraph.cli.output import printable_line

_WIDEST = 110
_ERASE_LINE = "\x1b[2K"


def is_screen(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def dim(text: str) -> str:
    return f"\x1b[2m{text}\x1b[0m"


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lines: list[str] = []
        self._gone = 0
        """How many of the lines have scrolled out of reach."""

    @property
    def width(self) -> int:
        """One short of the edge, where terminals differ in how they wrap."""
        return max(min((self._size().columns or 80) - 1, _WIDEST), 8)

    def paint(self, settled: Sequence[str], moving: Sequence[str] = (), *, void: str = "") -> None:
        """Of the moving lines only a screenful shows, so that they all stay within reach.

        If settled lines that are out of reach have changed, `void` is written below them.
        """
        reach = max((self._size().lines or 24) - 1, 1)
        lines, gone = [*settled, *moving[-reach:]], self._lines[: self._gone]
        if lines[: self._gone] != gone:
            self._replace([*gone, void, ""], reach)
            self._lines, self._gone = [], 0
        self._replace(lines, reach)

    def agrees_with(self, settled: Sequence[str]) -> bool:
        """Whether these lines are the start of those that are out of reach."""
        return len(settled) < self._gone and self._lines[: len(settled)] == settled

    def status(self, text: str) -> str:
        from rich.cells import cell_len, set_cell_size

        line = printable_line(text)
        if cell_len(line) > self.width:
            line = f"{set_cell_size(line, self.width - 1)}…"
        return dim(line)

    def _replace(self, lines: list[str], reach: int) -> None:
        pairs = enumerate(zip(self._lines, lines, strict=False))
        same = next((n for n, (old, new) in pairs if old != new), min(len(self._lines), len(lines)))
        spare = max(len(self._lines) - len(lines), 0)
        # Line by line, since some terminals keep a copy of a screen that is erased whole.
        written = "".join(f"{_ERASE_LINE}{line}\n" for line in [*lines[same:], *[""] * spare])
        self._stream.write(_up(len(self._lines) - same) + written + _up(spare))
        self._stream.flush()
        self._lines, self._gone = lines, max(self._gone, len(lines) - reach)

    def _size(self) -> os.terminal_size:
        return os.get_terminal_size(self._stream.fileno())


def _up(lines: int) -> str:
    return f"\r\x1b[{lines}A" if lines else ""


@contextmanager
def keys_unseen() -> Iterator[None]:
    """What is typed meanwhile waits for the next prompt, and does not land among the lines."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios

    usual, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    # By lines, Ctrl-D would be lost; and without NOFLSH, Ctrl-C would drop half a frame.
    quiet[3] = quiet[3] & ~(termios.ECHO | termios.ICANON) | termios.NOFLSH
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)
