"""Single keys and short texts, from a keyboard or from a pipe. Both raise EOFError at the end."""

from collections import deque
from collections.abc import Callable
from typing import Protocol, TextIO

from tutorgraph.cli.output import tell

_KEYS = frozenset("1234uesdqyn")
_WORDS = {"again": "1", "hard": "2", "good": "3", "easy": "4"} | {
    word: word[0] for word in ("undo", "edit", "suspend", "delete", "quit", "yes")
}


class Keys(Protocol):
    blind: bool
    """Whoever presses them cannot see the card, and may rate it without turning it over."""

    def key(self, hint: str, is_answer: Callable[[str], bool] | None = None) -> str:
        """A piped line that satisfies `is_answer` is the space bar, whatever key it spells."""

    def text(self, label: str, current: str) -> str: ...


class Keyboard:
    blind = False

    def key(self, hint: str, is_answer: Callable[[str], bool] | None = None) -> str:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
        from prompt_toolkit.output import create_output

        pressed = KeyBindings()

        @pressed.add("<any>")
        @pressed.add("enter")
        def take(event: KeyPressEvent) -> None:
            event.app.exit(result=event.data.lower())

        @pressed.add("<bracketed-paste>")
        def ignore(_: KeyPressEvent) -> None:
            """A paste by mistake must not rate or delete."""

        output = create_output(always_prefer_tty=True)
        asking = PromptSession[str](key_bindings=pressed, erase_when_done=True, output=output)
        return asking.prompt([("dim", f"{hint} ")])

    def text(self, label: str, current: str) -> str:
        from prompt_toolkit import PromptSession

        from tutorgraph.cli.chat.prompt import line_keys

        return PromptSession[str](key_bindings=line_keys()).prompt(label, default=current)


class Piped:
    """A line holds keys, or a word such as "good". Any other line is the space bar."""

    blind = True

    def __init__(self, lines: TextIO) -> None:
        self._lines = lines
        self._waiting: deque[str] = deque()
        self._told: set[str] = set()

    def key(self, hint: str, is_answer: Callable[[str], bool] | None = None) -> str:
        if not self._waiting:
            if hint not in self._told:
                self._told.add(hint)
                tell(hint)
            line = self._line().strip().lower()
            if is_answer and is_answer(line):
                return " "
            several = set(line) <= set("1234 uq")
            self._waiting += _WORDS.get(line) or (line if several or line in _KEYS else "") or " "
        return self._waiting.popleft()

    def text(self, label: str, current: str) -> str:
        """An empty line keeps what there is."""
        tell(label + current)
        return self._line().strip() or current

    def _line(self) -> str:
        if line := self._lines.readline():
            return line
        raise EOFError
