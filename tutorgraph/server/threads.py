"""The threads on which the server's event loop runs what may block."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

_PATIENCE = 0.05
"""Seconds for which one job may hold up those behind it."""


class Relay(ThreadPoolExecutor):
    """Runs a loop's jobs in a row on one thread. Another takes over if a job proves slow.

    SQLite lets go of Python's lock for every row, and threads side by side spend more on passing
    that lock around than on their queries.
    """

    def __init__(self, threads: int, name: str) -> None:
        super().__init__(threads, name)
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[tuple[Future[Any], Callable[[], Any]]] = deque()
        self._lock = threading.Lock()
        self._baton: object | None = None
        """Names the thread that takes the next job."""
        self._moved_at = 0.0
        self._next_look: asyncio.TimerHandle | None = None

    def submit[**P, T](
        self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        future: Future[T] = Future()
        self._waiting.append((future, partial(work, *args, **kwargs)))
        self._keep_moving()
        return future

    def _keep_moving(self) -> None:
        with self._lock:
            stalled = time.monotonic() - self._moved_at > _PATIENCE
            if self._waiting and (self._baton is None or stalled):
                self._baton, self._moved_at = object(), time.monotonic()
                super().submit(self._run, self._baton)
        if self._waiting and self._next_look is None:
            self._next_look = self._loop.call_later(_PATIENCE, self._look_again)

    def _look_again(self) -> None:
        self._next_look = None
        self._keep_moving()

    def _run(self, baton: object) -> None:
        while job := self._take(baton):
            future, work = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)

    def _take(self, baton: object) -> tuple[Future[Any], Callable[[], Any]] | None:
        with self._lock:
            if self._baton is not baton:
                return None
            if not self._waiting:
                self._baton = None
                return None
            self._moved_at = time.monotonic()
            return self._waiting.popleft()
