"""The turns that this process is running. Each runs on whether or not anyone listens."""

import asyncio
from collections.abc import AsyncIterator
from uuid import uuid4

from pydantic_core import to_json
from starlette.exceptions import HTTPException

from tutorgraph.events import Event
from tutorgraph.graph.conversation import Conversations
from tutorgraph.graph.options import Options
from tutorgraph.graph.prefill import prefill_next_prompt
from tutorgraph.server import problems
from tutorgraph.server.turn_views import TurnView, turn_views
from tutorgraph.stopping import Stop

GRACE_SECONDS = 4
"""A shutdown waits this long for requests, then for turns. Docker kills a container after ten."""
MOST_EVENT_BYTES = 2_000_000
"""Kept of one turn. Past this, its listeners hear no more until it is done."""


class Run:
    """Listeners share one list of events, so a slow one costs only its place in the list."""

    outcome: asyncio.Task[TurnView | HTTPException]

    def __init__(self, message: str, options: Options) -> None:
        self.id = uuid4().hex[:12]
        self.message = message
        self.options = options
        self.stop = Stop()
        self._events: list[bytes] = []
        self._size = 0
        self._news = asyncio.Event()

    def emit(self, event: Event) -> None:
        encoded = to_json(event)
        self._size += len(encoded)
        if self._size <= MOST_EVENT_BYTES:
            self._events.append(encoded)
            self.wake()

    def wake(self) -> None:
        self._news.set()
        self._news.clear()

    async def events(self, after: int) -> AsyncIterator[tuple[int, bytes]]:
        """Each as JSON with its number, from 1, until the turn ends."""
        while after < len(self._events) or not self.outcome.done():
            if after < len(self._events):
                after += 1
                yield after, self._events[after - 1]
            else:
                await self._news.wait()

    async def turn(self) -> TurnView:
        await asyncio.wait([self.outcome])  # unlike awaiting it, leaving this does not cancel it
        if self.outcome.cancelled():
            raise HTTPException(503, "The turn was cut off before it finished: send it again.")
        if isinstance(outcome := self.outcome.result(), HTTPException):
            raise outcome
        return outcome


class Runs:
    def __init__(self, conversations: Conversations, at_once: int) -> None:
        self.conversations = conversations
        self._at_once = at_once
        self._running: dict[str, dict[tuple[str, str], Run]] = {}

    def find(self, learner: str, session: str, key: str) -> Run | None:
        return self._running.get(learner, {}).get((session, key))

    def start(self, learner: str, session: str, key: str, message: str, options: Options) -> Run:
        """Or join it, if it is running here. The graph answers a finished one from the records."""
        if run := self.find(learner, session, key):
            if run.message != message.strip():  # as the records, and so a reloaded page, have it
                raise HTTPException(409, "That key was used for another message.")
            if _has_other_attachments(options, run.options):
                raise HTTPException(409, "That key was used with other attachments.")
            return run
        running = self._running.setdefault(learner, {})
        if len(running) >= self._at_once:
            detail = f"{self._at_once} turns are under way, which is the limit: wait for one."
            raise HTTPException(429, detail, {"Retry-After": "1"})

        def finish(_: object) -> None:
            ended = running.pop((session, key))
            if not running:
                del self._running[learner]
            ended.wake()

        run = running[session, key] = Run(message.strip(), options)
        run.outcome = asyncio.create_task(self._answer(run, learner, session, key, options))
        run.outcome.add_done_callback(finish)
        return run

    async def cut_off(self, learner: str, session: str | None = None) -> None:
        """End the turns whose records are about to be deleted."""
        running = self._running.get(learner, {}).items()
        await _cancel([run for (within, _), run in running if session in (None, within)])

    async def drain(self) -> None:
        """A turn that is cut off keeps its message and no half of a reply, so it can be retried."""
        runs = [run for running in self._running.values() for run in running.values()]
        if runs:
            await asyncio.wait([run.outcome for run in runs], timeout=GRACE_SECONDS)
        await _cancel(runs)

    async def _answer(
        self, run: Run, learner: str, session: str, key: str, options: Options
    ) -> TurnView | HTTPException:
        try:
            output = await self.conversations.reply(
                run.message,
                session,
                learner=learner,
                options=options,
                message_id=key,
                emit=run.emit,
                stop=run.stop,
            )
            return await asyncio.to_thread(
                self._finish_turn, learner, session, output["report"]["turn"]
            )
        except Exception as error:
            return problems.diagnose(error)

    def _finish_turn(self, learner: str, session: str, number: int) -> TurnView | HTTPException:
        prefill_next_prompt(self.conversations.services, learner, session)
        with self.conversations.services.store.read(learner) as records:
            found = turn_views(records, session, number, number)
        return found[0] if found else HTTPException(404, "The session was deleted meanwhile.")


def _has_other_attachments(repeat: Options, original: Options) -> bool:
    """A reloaded page repeats `attached_text` as a document id, which cannot be compared here."""
    if repeat.attached_text:
        return repeat.attached_text != original.attached_text
    has_comparable_ids = bool(repeat.attached_ids) and not original.attached_text
    return has_comparable_ids and set(repeat.attached_ids) != set(original.attached_ids)


async def _cancel(runs: list[Run]) -> None:
    if cancelled := [run.outcome for run in runs if run.outcome.cancel()]:
        await asyncio.wait(cancelled)
