"""Stopping a reply from outside, so that the turn still ends in order and keeps what it has."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar


class StoppedError(Exception):
    """The learner stopped the reply."""


class Stop:
    """A switch that any thread may pull."""

    def __init__(self) -> None:
        self.pulled = False
        self._lock = threading.Lock()
        self._listeners: set[Callable[[], object]] = set()

    def pull(self) -> None:
        with self._lock:
            self.pulled = True
            for listener in self._listeners:
                listener()

    @contextmanager
    def listening(self, listener: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            if self.pulled:
                raise StoppedError
            self._listeners.add(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.discard(listener)


current_stop: ContextVar[Stop | None] = ContextVar("current_stop", default=None)
"""Set by the door that runs a turn, and inherited by its nodes."""


@asynccontextmanager
async def stoppable() -> AsyncIterator[None]:
    """What is awaited inside ends with StoppedError as soon as the turn's switch is pulled."""
    stop, loop, inside = current_stop.get() or Stop(), asyncio.get_running_loop(), True

    def expire() -> None:
        if inside and not scope.expired():
            scope.reschedule(0)

    try:
        async with asyncio.timeout(None) as scope:
            with stop.listening(lambda: loop.call_soon_threadsafe(expire)):
                yield
    except TimeoutError:
        if scope.expired():
            raise StoppedError from None
        raise
    finally:
        inside = False
