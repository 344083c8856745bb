"""The chat while a coding agent has it: its answers stream in above a prompt that stays open."""

import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tutorgraph import background
from tutorgraph.cli.chat.commands import is_local
from tutorgraph.cli.chat.conversation import Chat
from tutorgraph.cli.display.screen import dim
from tutorgraph.cli.output import printable, printable_line, tell, write
from tutorgraph.errors import TutorError
from tutorgraph.events import Event
from tutorgraph.prompts import say
from tutorgraph.store.database import OWNER
from tutorgraph.subsessions.commands import read_command

if TYPE_CHECKING:
    from prompt_toolkit.formatted_text import StyleAndTextTuples

    from tutorgraph.store.subsessions import Subsession
    from tutorgraph.subsessions.service import Subsessions

_VERDICTS = {
    **dict.fromkeys(["y", "yes", "是", "允许", "允許"], True),
    **dict.fromkeys(["n", "no", "否", "拒绝", "拒絕"], False),
}
_FRAME_SECONDS = 0.2


def concerns(chat: Chat, line: str) -> bool:
    command = read_command(line)
    if command and command.name in ("geek", "evolution"):
        return True
    return not _is_the_chats(line) and _open_child(chat) is not None


def converse(chat: Chat, line: str) -> list[str]:
    """Until the child closes; from a pipe, until this line has its answer.

    Returns the lines that were read meanwhile and are still to be obeyed.
    """
    if child := _open_child(chat):
        stay = _Stay(chat, child)
        stay.send(line)
    else:
        chat.send(line)
        if (child := _open_child(chat)) is None:
            return []
        stay = _Stay(chat, child, first=1)
    return stay.from_keyboard() if sys.stdin.isatty() else stay.from_pipe()


def _is_the_chats(line: str) -> bool:
    """Such as /new and /quit. While an agent is there, /exit is its own."""
    return is_local(line) and read_command(line) is None


def _is_exit(line: str) -> bool:
    command = read_command(line)
    return command is not None and command.name == "exit"


def _children(chat: Chat) -> Subsessions:
    from tutorgraph.nodes.subsession import subsessions_of

    return subsessions_of(chat.desk.services)


def _open_child(chat: Chat) -> Subsession | None:
    agent = chat.desk.services.settings.agent
    return _children(chat).open_under(OWNER, chat.session) if agent else None


class _Stay:
    """The time from entering a nested session to leaving it."""

    def __init__(self, chat: Chat, child: Subsession, first: int | None = None) -> None:
        from tutorgraph.subsessions.following import Follower

        self._chat, self._child, self._children = chat, child, _children(chat)
        first = first or self._children.first_unanswered(OWNER, child.id)
        self._follower = Follower(self._children, OWNER, child.id, first)
        self._statuses: dict[int, str] = {}
        self._asked = ""
        """The request for permission that was last put on the screen."""
        self._line = ""
        self._thinking = self._leaving = False

    def send(self, line: str) -> None:
        if _is_exit(line):
            self._leaving = True
            self._chat.failed |= self._chat.turns.take(line, self._chat.session).failed
            self._child = self._children.get(OWNER, self._child.id)
            self._show_folder()
            return
        answer = self._chat.turns.take(line, self._chat.session, silent=True)
        self._chat.failed |= answer.failed

    def from_pipe(self) -> list[str]:
        """The line after a request for permission answers it. Any but a yes or no is obeyed too."""
        unread = []
        while not self._leaving:
            for _ in self._show_news():
                line = sys.stdin.readline().strip()
                self._decide(_VERDICTS.get(line.lower(), False))
                unread += [line] * bool(line and line.lower() not in _VERDICTS)
            self._leaving = self._child.state != "active"
        self._chat.failed |= "interrupted" in self._statuses.values()
        return unread

    def from_keyboard(self) -> list[str]:
        if self._leaving:
            return []
        self._chat.desk.page.aside(self._say("keys"))
        last = self._read_until_leaving()
        return [last] if last else []

    def _read_until_leaving(self) -> str:
        """Returns the line that ends the stay, if one does."""
        from prompt_toolkit import PromptSession
        from prompt_toolkit.patch_stdout import patch_stdout

        from tutorgraph.cli.chat.prompt import line_keys

        prompt = PromptSession[str](
            self._sign, key_bindings=line_keys(), refresh_interval=_FRAME_SECONDS
        )
        watcher = threading.Thread(target=self._watch, name="agent", daemon=True)
        with patch_stdout(raw=True):
            watcher.start()
            try:
                while True:
                    try:
                        line = prompt.prompt().strip()
                    except KeyboardInterrupt:
                        self._children.cancel(OWNER, self._child.id)
                        continue
                    if _is_exit(line) or _is_the_chats(line) or not watcher.is_alive():
                        return line
                    if self._asked and line.lower() in _VERDICTS:
                        self._decide(_VERDICTS[line.lower()])
                    elif line:
                        self._asked = self._asked if self._child.question else ""
                        self.send(line)
            finally:
                self._leaving = True
                watcher.join()

    def _watch(self) -> None:
        try:
            while not self._leaving and self._child.state != "closed":
                for _ in self._show_news():
                    pass
        except TutorError as error:  # it broke off, or was deleted from elsewhere
            self._chat.desk.complain(str(error))
        self._end_line()
        if self._child.result:
            self._chat.desk.page.markdown(self._child.result.digest)
            self._show_folder()

    def _sign(self) -> StyleAndTextTuples:
        if self._child.state == "closed":
            return [("bold ansicyan", "› ")]
        queued = list(self._statuses.values()).count("queued")
        doing = [self._say("thinking" if self._thinking else "working")]
        doing += [self._say("waiting", count=queued)] * bool(queued)
        busy = f"{' · '.join(doing)}\n" * (self._child.state == "active")
        unfinished = f"{printable(self._line)}\n" * bool(self._line)
        if self._child.question:
            return [("dim", busy), ("bold ansiyellow", f"{self._say('allow')} › ")]
        name = "geek" if self._child.mode == "geek" else "evolve"
        return [("", unfinished), ("dim", busy), ("bold ansimagenta", f"{name} › ")]

    def _show_news(self) -> Iterator[None]:
        """Pauses after each request for permission."""
        self._child, events = background.wait_for(self._follower.next(_FRAME_SECONDS))
        for event in events:
            self._show(event)
            if event["type"] == "subsession_permission":
                yield

    def _show(self, event: Event) -> None:
        self._thinking = event["type"] == "thinking"
        if event["type"] == "text":
            *whole, self._line = (self._line + event["text"]).split("\n")
            if whole:
                write("\n".join(whole))
        elif event["type"] == "tool":
            self._aside(f"· {printable_line(event['name'])}")
        elif event["type"] == "subsession_input":
            self._statuses[event["number"]] = event["status"]
            if event["status"] in ("completed", "interrupted"):
                self._end_line()
        elif event["type"] == "subsession_permission":
            self._asked = event["id"]
            self._end_line()
            asks = self._say("asks", title=printable_line(event["title"]))
            tell(f"{asks}\n{event['detail']}".strip())

    def _decide(self, allowed: bool) -> None:
        asked, self._asked = self._asked, ""
        if not self._children.decide(OWNER, self._child.id, asked, allowed=allowed):
            self._aside(self._say("too_late"))

    def _show_folder(self) -> None:
        if self._child.result and self._child.result.files:
            folder = self._children.workspace(OWNER, self._child).products
            self._aside(self._say("saved_in", folder=folder))

    def _end_line(self) -> None:
        if line := self._line:
            self._line = ""
            write(line)

    def _aside(self, text: str) -> None:
        self._end_line()
        styled = self._chat.desk.page.styled
        print(dim(printable(text)) if styled else printable(text), file=sys.stderr, flush=True)

    def _say(self, phrase: str, **values: object) -> str:
        return say(self._chat.desk.language, f"subsession.{phrase}", **values)
