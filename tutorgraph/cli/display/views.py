"""Two ways to show a turn: streamed on a terminal, or plain for a pipe."""

import sys
import time
from functools import lru_cache
from typing import Protocol

from tutorgraph.cli.display.draft import Draft, Notice
from tutorgraph.cli.display.screen import Screen, dim, is_screen
from tutorgraph.cli.output import tell
from tutorgraph.prompts import say
from tutorgraph.text import Language

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class View(Protocol):
    def refresh(self, draft: Draft) -> None: ...

    def finish(self, draft: Draft, reply: str) -> None: ...


class Streamed:
    """The reply on stdout as it is written, with a status line below it."""

    def __init__(self, language: Language) -> None:
        self._screen = Screen(sys.stdout)
        self._void = self._screen.status(say(language, "terminal.withdrawn"))
        self._rendered: dict[str, list[str]] = {}
        self._begun = False
        self._above = 0
        """The notices that came before the text. Later ones wait until it is whole."""

    def refresh(self, draft: Draft) -> None:
        *settled, growing = self._blocks(draft, draft.text)
        lines, status = [line for block in settled for line in block], _status(self._screen, draft)
        # After a reset, the text that has scrolled away may well be written again as it was.
        if not self._screen.agrees_with(lines):
            self._screen.paint(lines, [*growing, status], void=self._void)

    def finish(self, draft: Draft, reply: str) -> None:
        lines = [line for block in self._blocks(draft, reply) for line in block]
        later = self._notices(draft.notices[self._above :])
        self._screen.paint([*lines, *later], void=self._void)

    def _blocks(self, draft: Draft, text: str) -> list[list[str]]:
        """A block is rendered once, so it keeps its lines even if the window is resized."""
        from tutorgraph.cli.display import markdown

        if not self._begun:
            self._above, self._begun = len(draft.notices), bool(text)
        width, texts = self._screen.width, markdown.blocks(text)
        self._rendered = {
            block: self._rendered.get(block) or ["", *markdown.render_block(block, width)]
            for block in texts
        }
        notices = self._notices(draft.notices[: self._above])
        return [notices, *([self._rendered[block] for block in texts] or [[]])]

    def _notices(self, notices: list[Notice]) -> list[str]:
        return [line for notice in notices for line in _render_notice(notice, self._screen.width)]


class Quiet:
    """Nothing on stdout, since a pipe cannot take text back. Notices and status go to stderr."""

    def __init__(self) -> None:
        self._screen = Screen(sys.stderr) if is_screen(sys.stderr) else None
        self._told = 0

    def refresh(self, draft: Draft) -> None:
        self._tell_notices(draft)
        if self._screen:
            self._screen.paint([], [_status(self._screen, draft)])

    def finish(self, draft: Draft, reply: str) -> None:
        self._tell_notices(draft)
        self._clear()

    def _tell_notices(self, draft: Draft) -> None:
        for notice in draft.notices[self._told :]:
            self._clear()
            tell(f"{notice.text}\n{notice.quotation}".rstrip())
        self._told = len(draft.notices)

    def _clear(self) -> None:
        if self._screen:
            self._screen.paint([])


@lru_cache(16)  # every frame draws it again
def _render_notice(notice: Notice, width: int) -> list[str]:
    from tutorgraph.cli.display import markdown

    quotation = markdown.render(notice.quotation, width - 2)
    return [
        *map(dim, markdown.wrap(notice.text, width)),
        *(f"{dim('│')} {line}" for line in quotation),
    ]


def _status(screen: Screen, draft: Draft) -> str:
    return screen.status(f"{_SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]} {draft.status}")
