"""Running a turn from the terminal: showing it as it comes, and stopping it on Ctrl-C."""

import signal
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from tutorgraph import background
from tutorgraph.cli import adding
from tutorgraph.cli.desk import Desk
from tutorgraph.cli.display.bars import FRAME_SECONDS
from tutorgraph.cli.display.draft import Draft
from tutorgraph.cli.display.screen import keys_unseen
from tutorgraph.cli.display.views import Quiet, Streamed, View
from tutorgraph.cli.output import write
from tutorgraph.cli.usage import usage_line
from tutorgraph.events import Event
from tutorgraph.graph.conversation import Conversations
from tutorgraph.graph.options import FollowAgent, Options
from tutorgraph.prompts import say
from tutorgraph.stopping import Stop

if TYPE_CHECKING:
    from tutorgraph.graph.state import Output

_PATIENCE = 1.5
"""Seconds that a stopped turn has to end in order. One that is fetching a model will not."""


@dataclass(frozen=True)
class Answer:
    reply: str
    """Empty if the turn said nothing."""
    output: Output | None
    """None if the turn had to be abandoned."""
    stopped: bool

    @property
    def failed(self) -> bool:
        return self.output is None or bool(self.output["error"])


class Turns:
    def __init__(self, desk: Desk, follow_agent: FollowAgent = "refusing") -> None:
        self._desk, self._follow_agent = desk, follow_agent
        self._conversations = Conversations(desk.services)

    def take(
        self,
        message: str,
        session: str,
        *,
        deep: bool = False,
        web: bool = False,
        attach: Sequence[Path] = (),
        silent: bool = False,
    ) -> Answer:
        """Run a turn and, unless `silent`, show its reply or its error."""
        desk = self._desk
        options = Options(
            deep_thinking=deep,
            web_search=web,
            attached_ids=adding.attach(desk, attach) if attach else [],
            follow_agent=self._follow_agent,
        )
        streamed = desk.page.styled and not silent
        answer = self._run(
            message, session, options, Streamed(desk.language) if streamed else Quiet()
        )
        if answer.output:
            desk.language = answer.output["report"].get("language", desk.language)
        if answer.reply and not streamed and not silent:
            write(answer.reply)
        if answer.stopped:
            if (stopped := say(desk.language, "chat.stopped")) not in answer.reply:
                desk.page.aside("\n" * streamed + stopped)
        elif answer.output and answer.output["error"]:
            desk.complain(answer.output["error"])
        elif answer.output and streamed and answer.output["usage"]["calls"]:
            desk.page.aside(f"\n{usage_line(answer.output, desk.language)}")
        return answer

    def _run(self, message: str, session: str, options: Options, view: View) -> Answer:
        events: SimpleQueue[Event] = SimpleQueue()
        draft, stop, reply = Draft(self._desk.language), Stop(), ""
        with _stopped_by_ctrl_c(stop), keys_unseen():
            turn = background.start(
                self._conversations.reply(
                    message, session, options=options, emit=events.put, stop=stop
                )
            )
            try:
                for _ in _frames(turn, stop):
                    while not events.empty():
                        draft.take(events.get())
                    view.refresh(draft)
                output = turn.result() if turn.done() else None
                reply = output["messages"][-1].text if output else draft.text
                reply = "" if output and reply == output["error"] else reply
            finally:
                turn.cancel()
                view.finish(draft, reply)
        return Answer(reply, output, stop.pulled)


def _frames(turn: Future[Output], stop: Stop) -> Iterator[None]:
    """One for each moment at which to paint, and one more when the turn has ended."""
    running_at = time.monotonic()
    while not turn.done() and time.monotonic() - running_at < _PATIENCE:
        yield
        wait([turn], FRAME_SECONDS)
        running_at = running_at if stop.pulled else time.monotonic()
    yield


@contextmanager
def _stopped_by_ctrl_c(stop: Stop) -> Iterator[None]:
    def pull(*_: object) -> None:
        if not stop.pulled:  # a second signal may arrive while the first holds the lock
            stop.pull()

    usual = signal.signal(signal.SIGINT, pull)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
