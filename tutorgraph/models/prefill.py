"""Let the embedded model process a prompt while it is idle."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from tutorgraph import background
from tutorgraph.models.attempt import attempt
from tutorgraph.models.backend import Backend
from tutorgraph.models.contract import Request

_DELAY_SECONDS = 1.0
"""A message that was typed ahead comes sooner, and would only wait for the prefill."""

log = logging.getLogger(__name__)


class Prefiller:
    """Runs at most one prefill, and none beside a real request. Thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._request_count = 0
        self._prefill: Future[None] | None = None

    def start(self, backend: Backend, request: Request, timeout_seconds: float) -> None:
        """Replace the current prefill. llama.cpp keeps what a cancelled one has processed."""
        with self._lock:
            self.cancel()
            if not self._request_count:
                self._prefill = background.start(_run_prefill(backend, request, timeout_seconds))

    def cancel(self) -> bool:
        """Return whether a prefill was running."""
        prefill = self._prefill
        return prefill is not None and not prefill.done() and prefill.cancel()

    @contextmanager
    def pause(self) -> Iterator[None]:
        """Cancel the current prefill, and start none until the context exits."""
        with self._lock:
            self._request_count += 1
            self.cancel()
        try:
            yield
        finally:
            with self._lock:
                self._request_count -= 1


async def _run_prefill(backend: Backend, request: Request, timeout_seconds: float) -> None:
    await asyncio.sleep(_DELAY_SECONDS)
    try:
        async for _ in attempt(backend, request, frozenset(), timeout_seconds):
            pass
    except Exception as error:  # the next real request meets the same fault, and reports it
        log.info("Prefill failed: %s", type(error).__name__)
