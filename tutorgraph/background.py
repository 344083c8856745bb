"""The process's one background event loop: for upkeep, and for async nodes in a sync run."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any

_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="tutorgraph", daemon=True).start()
    return loop


def start[T](work: Coroutine[Any, Any, T]) -> Future[T]:
    """Run it in the caller's context, which carries LangGraph's config."""
    with _starting:
        loop = _loop()
    return asyncio.run_coroutine_threadsafe(work, loop)


def wait_for[T](work: Coroutine[Any, Any, T]) -> T:
    future = start(work)
    try:
        return future.result()
    finally:
        future.cancel()  # Ctrl-C must end the work too
