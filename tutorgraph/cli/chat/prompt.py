"""The prompt. It takes keys at once, and gains history and completion when the chat has opened."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output

if TYPE_CHECKING:
    from tutorgraph.cli.chat.conversation import Chat

_REDRAW_SECONDS = 0.5


class Prompt:
    def __init__(self, opening: Future[Chat], on_shown: Callable[[], None]) -> None:
        self._opening, self._on_shown = opening, on_shown
        self._greeted = False
        output = create_output(always_prefer_tty=True)
        self._session: PromptSession[str] = PromptSession(
            self._sign,
            prompt_continuation="  ",
            history=_History(opening),
            completer=_Commands(self._chat),
            reserve_space_for_menu=4,
            key_bindings=line_keys(),
            enable_suspend=True,
            output=output,
        )

    def read(self) -> str:
        """Raises KeyboardInterrupt on Ctrl-C, and EOFError on Ctrl-D."""
        app = self._session.app

        def begin() -> None:
            app.create_background_task(self._greet())
            app.create_background_task(self._follow_embedding())

        try:
            return self._session.prompt(pre_run=begin)
        finally:
            self._greeted = True

    async def _greet(self) -> None:
        self._on_shown()
        await _finished(self._opening)
        if error := self._opening.exception():
            self._session.app.exit(exception=error)
        elif not self._greeted:
            # Not `run_in_terminal`, which leaves raw mode and so garbles what is being typed.
            chat, app = self._opening.result(), self._session.app
            app.renderer.erase()
            chat.greet()
            app.renderer.request_absolute_cursor_position()
            app.invalidate()

    async def _follow_embedding(self) -> None:
        """Only a change is drawn, since output throws some terminals back to their last line."""
        drawn = self._sign()
        while True:
            await asyncio.sleep(_REDRAW_SECONDS)
            if drawn != (drawn := self._sign()):
                self._session.app.invalidate()

    def _chat(self) -> Chat | None:
        opened = self._opening.done() and not self._opening.exception()
        return self._opening.result() if opened else None

    def _sign(self) -> StyleAndTextTuples:
        chat = self._chat()
        bar = chat.embedding if chat and not self._session.app.is_done else ""
        return [("dim", f"{bar}\n" if bar else ""), ("bold ansicyan", "› ")]


async def _finished(opening: Future[Chat]) -> None:
    """Polled, because each prompt has an event loop of its own that may close first."""
    while not opening.done():  # noqa: ASYNC110
        await asyncio.sleep(0.02)


class _History(History):
    def __init__(self, opening: Future[Chat]) -> None:
        super().__init__()
        self._opening = opening

    async def load(self) -> AsyncGenerator[str]:
        await _finished(self._opening)
        async for line in super().load():
            yield line

    def load_history_strings(self) -> Iterable[str]:
        return [] if self._opening.exception() else self._opening.result().history()

    def store_string(self, string: str) -> None:
        """The turn records it."""


class _Commands(Completer):
    def __init__(self, chat: Callable[[], Chat | None]) -> None:
        self._chat = chat

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if typed.startswith(("/add ", "/attach ")):
            path = Document(typed.partition(" ")[2])
            yield from PathCompleter(expanduser=True).get_completions(path, complete_event)
        elif typed.startswith("/") and (chat := self._chat()):
            from tutorgraph.cli.chat.commands import described

            for name, (_, purpose) in described(chat).items():
                if name.startswith(typed[1:].lower()):
                    yield Completion(f"/{name}", -len(typed), display_meta=purpose)


def line_keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    @keys.add("enter")
    def send(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        before = buffer.document.text_before_cursor
        if before.endswith("\\") and not before.endswith("\\\\"):  # two end a row in TeX
            buffer.delete_before_cursor()
            new_line(event)
        else:
            buffer.validate_and_handle()

    return keys
