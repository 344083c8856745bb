"""Running upkeep in the background, after replies and between them."""

import asyncio
import atexit
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager

from tutorgraph import background
from tutorgraph.library.search import Search
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import Progress
from tutorgraph.settings import Settings
from tutorgraph.store import retractions
from tutorgraph.store.database import Store
from tutorgraph.store.logs import write_log
from tutorgraph.upkeep.digests import write_digests
from tutorgraph.upkeep.extraction import extract_memories
from tutorgraph.upkeep.folding import fold

_QUIET_SECONDS = 0.5
"""How long no turn must have run before indexing and embedding take the processor."""
_LONGEST_WAIT = 10.0
"""After this long, logs are written even if there has been no quiet."""
_REST_SECONDS = 120.0
"""How long work that failed is left alone."""

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        search: Search,
        models: Models,
        maintain_decks: Callable[[], None],
    ) -> None:
        self._maintain_decks = maintain_decks
        self.progress: Progress | None = None
        """Told how embedding is getting on."""
        self._settings, self._store, self._search, self._models = settings, store, search, models
        self._changed = threading.Condition()
        self._unlogged: set[tuple[str, str]] = set()
        self._unindexed: set[str] = set()
        self._model_work: dict[tuple[str, str], Future[None]] = {}
        self._rests_until: dict[str, float] = {}
        self._turns_running, self._last_turn = 0, 0.0
        self._worker: threading.Thread | None = None
        self._logging = threading.Lock()
        self._closed = False

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        with self._changed:
            self._turns_running += 1
        try:
            yield
        finally:
            with self._changed:
                self._turns_running -= 1
                self._last_turn = time.monotonic()

    def anticipate(self, learner: str) -> None:
        """Index, load and embed what the learner's next request is likely to need."""
        with self._changed:
            self._unindexed.add(learner)
            if self._worker is None and not self._closed:
                self._worker = threading.Thread(target=self._work, name="upkeep", daemon=True)
                self._worker.start()
                atexit.register(self.close)

    def after_turn(self, learner: str, session: str, *, needs_model: bool) -> None:
        key = (learner, session)
        with self._changed:
            self._unlogged.add(key)
            self._model_work = {k: work for k, work in self._model_work.items() if not work.done()}
            if needs_model and key not in self._model_work:
                self._model_work[key] = background.start(self.condense(learner, session))
        self.anticipate(learner)

    async def condense(self, learner: str, session: str) -> None:
        """Write the model digests, the summary and the memories that are due."""
        if await asyncio.to_thread(self._has_pending_retraction, learner):
            return
        with self._attempt(f"fold {learner} {session}") as due:
            if due:
                await fold(self._store, self._models, self._settings, learner, session)
        with self._attempt(f"digests {learner}") as due:
            if due and not (await asyncio.to_thread(self._models.info, "fast")).small:
                await write_digests(self._store, self._models, learner)
        with self._attempt(f"memories {learner}") as due:
            if due:
                await extract_memories(self._store, self._models, learner)
        self.anticipate(learner)

    def settle(self, seconds: float = 60) -> None:
        """Wait for the model calls under way, and write the logs."""
        wait(list(self._model_work.values()), seconds)
        self._write_logs()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            worker = self._worker
            self._changed.notify_all()
        for work in self._model_work.values():
            work.cancel()
        self._write_logs()
        if worker:
            worker.join(3)  # long enough to leave llama.cpp, but not to finish a download
        atexit.unregister(self.close)

    def _work(self) -> None:
        while True:
            waited_from = time.monotonic()
            with self._changed:
                self._changed.wait_for(lambda: self._closed, _QUIET_SECONDS)
                while not self._closed and self._busy():
                    if time.monotonic() - waited_from > _LONGEST_WAIT:
                        break
                    self._changed.wait(_QUIET_SECONDS / 2)
                if self._closed or not (self._unlogged or self._unindexed):
                    self._worker = None
                    atexit.unregister(self.close)
                    return
            self._write_logs()
            with self._attempt("purge"):
                self._store.backups.remove_expired()
                self._store.finish_erasures()
                self._maintain_decks()
            self._index()

    def _busy(self) -> bool:
        recent = time.monotonic() - self._last_turn < _QUIET_SECONDS
        return self._closed or self._turns_running > 0 or recent

    def _write_logs(self) -> None:
        with self._logging:
            with self._changed:
                due, self._unlogged = self._unlogged, set()
            for learner, session in due:
                with self._attempt("log"):
                    write_log(self._store, learner, session)

    def _index(self) -> None:
        while self._unindexed and not self._busy():
            with self._changed:
                learner = self._unindexed.pop()
            with self._attempt("index"):
                self._search.warm(learner)
            with self._attempt("embed") as due:
                if due and not self._has_pending_retraction(learner):
                    self._search.embed_pending(learner, self.progress, self._busy)
            if self._busy():
                self.anticipate(learner)

    def _has_pending_retraction(self, learner: str) -> bool:
        """Until it is finished, the history may hold text that no model may read."""
        with self._store.read(learner) as records:
            return retractions.find_pending(records) is not None

    @contextmanager
    def _attempt(self, work: str) -> Iterator[bool]:
        """Yields whether the work is due. A failure only puts it off."""
        try:
            yield time.monotonic() >= self._rests_until.get(work, 0)
        except Exception as error:
            self._rests_until[work] = time.monotonic() + _REST_SECONDS
            log.info("Upkeep (%s) is put off: %s", work.partition(" ")[0], type(error).__name__)
