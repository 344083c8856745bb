"""The process-wide pool. Workers start on demand and are reused, so a small file costs little."""

import atexit
import os
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from tutorgraph.errors import InputError
from tutorgraph.library.readers.limits import WORKER_COUNT, get_worker_limits
from tutorgraph.library.readers.reading import UnreadableError
from tutorgraph.library.readers.workers.process import Worker
from tutorgraph.library.readers.workers.scheduler import FairScheduler

_IDLE_TIMEOUT_SECONDS = 120


class _Pool:
    def __init__(self) -> None:
        self.scheduler = FairScheduler(WORKER_COUNT)
        self._idle: dict[Worker, threading.Timer] = {}
        self._lock = threading.Lock()

    def take_worker(self) -> Worker:
        with self._lock:
            worker, timer = self._idle.popitem() if self._idle else (None, None)
        if worker and timer:
            timer.cancel()
            if worker.is_reusable():
                return worker
            worker.stop()
        return Worker()

    def return_worker(self, worker: Worker) -> None:
        if not worker.is_reusable():
            worker.stop()
            return
        timer = threading.Timer(_IDLE_TIMEOUT_SECONDS, self._stop_if_idle, [worker])
        timer.daemon = True
        with self._lock:
            self._idle[worker] = timer
        timer.start()

    def stop_idle_workers(self) -> None:
        for worker in list(self._idle):
            self._stop_if_idle(worker)

    def _stop_if_idle(self, worker: Worker) -> None:
        with self._lock:
            timer = self._idle.pop(worker, None)
        if timer:
            timer.cancel()
            worker.stop()


_pools: dict[int, _Pool] = {}
"""By process id, since a forked host must not share its parent's workers."""


def _get_pool() -> _Pool:
    return _pools.setdefault(os.getpid(), _Pool())


atexit.register(lambda: _get_pool().stop_idle_workers())


def run_in_worker[T](
    learner: str, reader: Callable[..., T], name: str, content: bytes, **options: Any
) -> T:
    """Return `reader(name, content, **options)`, run in a worker. Blocks until it is done.

    `reader` must be importable. A callable in `options` runs in the calling thread.
    """
    callbacks = {key: value for key, value in options.items() if callable(value)}
    values = {key: value for key, value in options.items() if key not in callbacks}
    call, pool = partial(reader, name, content, **values), _get_pool()
    with pool.scheduler.acquire_slot(learner):
        worker = pool.take_worker()
        try:
            kind, value = worker.run(call, callbacks, get_worker_limits(len(content)))
        except BaseException as error:
            worker.stop()
            if isinstance(error, UnreadableError):
                raise InputError(f"{name} {error}") from None
            raise
        pool.return_worker(worker)
    if kind == "error":
        raise value
    return cast(T, value)
