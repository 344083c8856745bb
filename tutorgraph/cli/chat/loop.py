"""Reading lines and obeying them, from a keyboard or from a pipe."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import TYPE_CHECKING

from tutorgraph.cli.ending import leave_at_once, settle
from tutorgraph.cli.failures import FAILED, INTERRUPTED, explained
from tutorgraph.cli.output import write

if TYPE_CHECKING:
    from tutorgraph.cli.chat.conversation import Chat

_HEAD_START = 0.5
"""Seconds for which loading holds back, so that it does not slow the drawing of the prompt."""


def chat(session: str | None) -> None:
    (_from_keyboard if sys.stdin.isatty() else _from_pipe)(session)


def _from_keyboard(session: str | None) -> None:
    from tutorgraph.cli.chat.prompt import Prompt

    loader = ThreadPoolExecutor(1)
    shown = Event()
    loader.submit(shown.wait, _HEAD_START)
    opening = loader.submit(_open, session, plain=False)
    loading = loader.submit(lambda: opening.result().turns)
    loader.submit(lambda: opening.result().warm())
    prefilling = loader.submit(lambda: opening.result().prefill())
    prompt = Prompt(opening, shown.set)
    with suppress(EOFError):
        while True:
            with suppress(KeyboardInterrupt):
                if line := prompt.read().strip():
                    loading.result()
                    _obey(opening.result(), line)
                    prefilling = loader.submit(opening.result().prefill)
            write()
    if not loading.done():
        leave_at_once(0)
    _close(opening.result(), 0, busy=not prefilling.done())


def _from_pipe(session: str | None) -> None:
    opened = _open(session, plain=True)
    try:
        with suppress(EOFError):
            for line in filter(None, (line.strip().lstrip("\ufeff") for line in sys.stdin)):
                _obey(opened, line)
                write()
    except KeyboardInterrupt:
        _close(opened, INTERRUPTED)
    _close(opened, FAILED if opened.failed else 0)


def _open(session: str | None, *, plain: bool) -> Chat:
    from tutorgraph.cli.chat.conversation import Chat

    if not plain:  # or the greeting would hold up the keys while this loads
        import tutorgraph.cli.display.markdown  # noqa: F401
    return Chat(session, plain=plain)


def _obey(opened: Chat, line: str) -> None:
    """A failure ends the line, not the chat."""
    from tutorgraph.cli.chat import agent, commands

    try:
        if agent.concerns(opened, line):
            for unread in agent.converse(opened, line):
                _obey(opened, unread)
        else:
            commands.obey(opened, commands.with_slash(opened, line) if sys.stdin.isatty() else line)
    except BrokenPipeError:
        raise
    except Exception as error:
        if (failure := explained(error)) is None:
            raise
        opened.desk.complain(failure.line)
        opened.failed = True


def _close(opened: Chat, code: int, *, busy: bool = False) -> None:
    with opened.desk as desk:
        busy |= desk.services.models.cancel_prefill()
        if code != INTERRUPTED:
            settle(desk.services)
    if busy or opened.ever_stopped:
        leave_at_once(code)
    sys.exit(code)
