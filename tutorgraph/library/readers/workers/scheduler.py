"""Sharing a fixed number of worker slots between learners."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class _Ticket:
    learner: str


class FairScheduler:
    """Round robin over learners. A second slot is given only while over half of them are free."""

    def __init__(self, slot_count: int) -> None:
        self._slot_count = slot_count
        self._changed = threading.Condition()
        self._running: Counter[str] = Counter()
        self._queue: list[_Ticket] = []

    @property
    def waiting_count(self) -> int:
        return len(self._queue)

    @contextmanager
    def acquire_slot(self, learner: str) -> Iterator[None]:
        ticket = _Ticket(learner)
        with self._changed:
            self._queue.append(ticket)
            try:
                self._changed.wait_for(lambda: self._find_next() is ticket)
            finally:
                self._queue.remove(ticket)
                self._changed.notify_all()
            self._running[learner] += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= Counter([learner])
                self._queue.sort(key=lambda waiting: waiting.learner == learner)  # to the back
                self._changed.notify_all()

    def _find_next(self) -> _Ticket | None:
        free_count = self._slot_count - self._running.total()
        has_spare = free_count > self._slot_count / 2
        eligible = (one for one in self._queue if has_spare or not self._running[one.learner])
        return next(eligible, None) if free_count else None
