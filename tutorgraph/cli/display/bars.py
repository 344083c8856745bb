"""Progress bars. They are drawn on stderr, and only on a terminal."""

import sys
import time
from typing import Self

from tutorgraph.cli.display.screen import Screen, is_screen
from tutorgraph.prompts import say
from tutorgraph.text import Language

FRAME_SECONDS = 0.05
_LENGTH = 12
_MEGABYTE = 10**6


def bar(what: str, done: int, total: int, language: Language) -> str:
    """The bar comes first, so that a narrow window cuts the name."""
    name = say(language, "terminal.embedding") if what == "Embedding" else what
    if total <= 0:
        return name
    filled = min(_LENGTH * done // total, _LENGTH)
    size = f" ({total // _MEGABYTE:,} MB)" if total > 10 * _MEGABYTE else ""
    return f"{'█' * filled}{'░' * (_LENGTH - filled)} {100 * done // total:3}% {name}{size}"


class Bar:
    """One line that is gone afterwards. Without a total, it only says what is going on."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._screen = Screen(sys.stderr) if is_screen(sys.stderr) else None
        self._painted = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, what: str, done: int = 0, total: int = 0) -> None:
        if self._screen and time.monotonic() - self._painted > FRAME_SECONDS:
            self._screen.paint([], [self._screen.status(bar(what, done, total, self._language))])
            self._painted = time.monotonic()

    def clear(self) -> None:
        if self._screen:
            self._screen.paint([])
        self._painted = 0.0
