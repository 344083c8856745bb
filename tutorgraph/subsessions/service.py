"""The nested sessions as one process sees them. Any process can use a child; one runs it."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from filelock import BaseFileLock, Timeout

from tutorgraph import background
from tutorgraph.errors import InputError, NotFoundError, TutorError
from tutorgraph.material import now
from tutorgraph.prompts import say
from tutorgraph.store import sessions, subsession_inputs, subsessions
from tutorgraph.store.database import Records, Store
from tutorgraph.store.deletion import delete_session
from tutorgraph.store.subsessions import Order, Subsession
from tutorgraph.subsessions import worktree
from tutorgraph.subsessions.child import POLL_SECONDS, Child
from tutorgraph.subsessions.feed import Piece
from tutorgraph.subsessions.runner import Runner, expire
from tutorgraph.subsessions.settings import AgentSettings
from tutorgraph.subsessions.workspace import Workspace

if TYPE_CHECKING:
    from tutorgraph.subsessions.agent import ServeTools

MOST_QUEUED = 1000
_TRIES = 2
_STOP_SECONDS = 10.0
_CLOSE_SECONDS = 120.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class News:
    row: Subsession
    pieces: list[Piece]
    cursor: int


class Subsessions:
    """Every method blocks, but `news`."""

    def __init__(
        self,
        settings: AgentSettings,
        store: Store,
        tools_for: Callable[[str, str], ServeTools],
        on_saved: Callable[[str, str], None],
    ) -> None:
        self.settings, self.store = settings, store
        self.followed: set[tuple[str, str]] = set()
        """The children whose answers some turn is waiting for."""
        self._tools_for, self._on_saved = tools_for, on_saved
        self._running: dict[tuple[str, str], tuple[Runner, Future[None]]] = {}
        self._breakdowns: dict[tuple[str, str], list[Exception]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def workspace(self, learner: str, row: Subsession) -> Workspace:
        return Workspace(self.store.workspace_directory, learner, row)

    def get(self, learner: str, child_id: str) -> Subsession:
        with self.store.read(learner) as records:
            return subsessions.get(records, child_id)

    def open_under(self, learner: str, parent: str) -> Subsession | None:
        """One that is closing, or that lay idle while no process ran, is closed first."""
        with self.store.read(learner) as records:
            row = subsessions.open_under(records, parent)
        if row and now() - row.active > self.settings.idle:
            with self.store.write(learner) as records:
                row = expire(records, row.id, self.settings.idle)
        if row and not row.takes_input:
            self.exit(learner, row.id)
            return None
        return row

    def enter(self, learner: str, row: Subsession) -> None:
        settings, workspace = self.settings, self.workspace(learner, row)
        with self.store.write(learner) as records:
            if subsessions.count_live(records, now() - settings.idle) >= settings.agent_limit:
                raise InputError(say(row.language, "subsession.full", limit=settings.agent_limit))
            subsessions.add(records, row)
        try:
            if row.mode == "evolution" and settings.agent_repository:
                worktree.create(workspace, settings.agent_repository, f"tutor/{row.id}")
        except BaseException:
            self.delete(learner, row)
            raise
        self._wake(learner, row)

    def append(self, learner: str, child_id: str, key: str, text: str) -> int:
        """Returns the input's number."""
        with self.store.write(learner) as records:
            row = subsessions.get(records, child_id)
            self.settings.admit(learner, row.mode, row.language)
            if not row.takes_input:
                raise InputError(say(row.language, "subsession.just_closed"))
            queued = subsession_inputs.with_status(records, child_id, "waiting")
            if len(queued) >= MOST_QUEUED:
                raise InputError(say(row.language, "subsession.queue_full", limit=MOST_QUEUED))
            digest_over = self.settings.digest_over
            number = subsession_inputs.append(records, child_id, key, text, digest_over)
        self._wake(learner, row)
        return number

    def first_unanswered(self, learner: str, child_id: str) -> int:
        """The number from which a new listener has anything to hear."""
        with self.store.read(learner) as records:
            ahead = subsession_inputs.with_status(records, child_id, "waiting", "running")
            return ahead[0].number if ahead else sessions.get(records, child_id).turns + 1

    def decide(self, learner: str, child_id: str, permission: str, *, allowed: bool) -> bool:
        """False if that request is no longer waiting."""
        with self.store.write(learner) as records:
            asked = subsessions.get(records, child_id).question
            if asked is None or asked.id != permission or now() > asked.deadline:
                return False
            decided = asked.model_copy(update={"allowed": allowed})
            subsessions.amend(records, child_id, permission=decided)
            return True

    def cancel(self, learner: str, child_id: str) -> None:
        """Stop the answer under way. What is queued behind it goes in next."""
        with self.store.write(learner) as records:
            if subsessions.get(records, child_id).state == "active":
                _order(records, child_id, "cancel")

    def exit(self, learner: str, child_id: str) -> Subsession:
        """Returns when its processes have ended and its result is on record."""
        with self.store.write(learner) as records:
            _order(records, child_id, "exit")
        deadline = time.monotonic() + _CLOSE_SECONDS
        while (row := self.get(learner, child_id)).state != "closed":
            if time.monotonic() > deadline or self._closed:
                raise TutorError(say(row.language, "subsession.still_closing"))
            self._keep_running(learner, row)
            time.sleep(POLL_SECONDS)
        return row

    async def news(
        self, learner: str, child_id: str, revision: int, cursor: int, seconds: float
    ) -> News:
        """As soon as the row or the stream has moved on, or else after that long."""
        deadline = time.monotonic() + seconds
        while True:
            news = await asyncio.to_thread(self._look, learner, child_id, cursor)
            if news.pieces or news.row.revision != revision or time.monotonic() >= deadline:
                return news
            await asyncio.sleep(POLL_SECONDS)

    def recover(self) -> None:
        """Go on with the children that an earlier process left open."""
        for learner, child_id in subsessions.all_open(self.store):
            self._wake(learner, self.get(learner, child_id))

    def delete(self, learner: str, row: Subsession) -> None:
        delete_session(self.store, learner, row.id)
        workspace = self.workspace(learner, row)
        # Whichever process runs the agent finds the row gone, ends the agent and lets go.
        with suppress(Timeout), workspace.lock().acquire(_STOP_SECONDS, blocking=True):
            pass
        if tree := worktree.find(workspace):
            worktree.remove(workspace, tree)
        workspace.remove()

    def close(self) -> None:
        with self._lock:
            self._closed, running = True, list(self._running.values())
        for runner, _ in running:
            runner.stopping = True
        wait([future for _, future in running], _STOP_SECONDS)

    def _look(self, learner: str, child_id: str, cursor: int) -> News:
        if self._closed:
            raise TutorError("The tutor is shutting down. What is queued for the agent is kept.")
        # The row first: an answer that it shows as finished then has no pieces still to come.
        row = self.get(learner, child_id)
        runner = self._keep_running(learner, row)
        return News(row, *(runner.child.feed.after(cursor) if runner else ([], cursor)))

    def _keep_running(self, learner: str, row: Subsession) -> Runner | None:
        """For one who waits. A runner that keeps breaking off is left until they ask again."""
        with self._lock:
            if len(self._breakdowns.get((learner, row.id), [])) >= _TRIES:
                error = self._breakdowns.pop((learner, row.id))[-1]
                # Another error's message could quote the learner or a password.
                cause = error if isinstance(error, TutorError) else type(error).__name__
                raise TutorError(say(row.language, "subsession.broke_off", cause=cause))
        return self._wake(learner, row)

    def _wake(self, learner: str, row: Subsession) -> Runner | None:
        """Run the child here, unless it is closed or another process has it."""
        with self._lock:
            if known := self._running.get((learner, row.id)):
                return known[0]
            if self._closed or row.state == "closed" or not self.settings.agent:
                return None
            workspace = self.workspace(learner, row)
            try:
                (held := workspace.lock()).acquire()
            except Timeout:
                return None
            child = Child(learner, row.id, self.store, self.settings, workspace)
            on_saved = partial(self._on_saved, learner, row.id)
            runner = Runner(child, self._tools_for(learner, row.parent), on_saved)
            # It outlives the turn, so it must not inherit the turn's context.
            future = Context().run(background.start, self._run(runner, held))
            self._running[learner, row.id] = runner, future
            return runner

    async def _run(self, runner: Runner, held: BaseFileLock) -> None:
        try:
            await runner.run()
        except NotFoundError:
            pass  # it was deleted
        except Exception as error:
            log.warning("A nested session broke off: %s", type(error).__name__)
            with self._lock:
                self._breakdowns.setdefault((runner.child.learner, runner.child.id), []).append(
                    error
                )
        finally:
            await asyncio.to_thread(self._let_go, runner.child, held)

    def _let_go(self, child: Child, held: BaseFileLock) -> None:
        with self._lock:
            del self._running[child.learner, child.id]
            held.release()


def _order(records: Records, child_id: str, order: Order) -> None:
    if subsessions.get(records, child_id).takes_input:
        subsessions.amend(records, child_id, order=order)
