"""The parent's side of one worker: it sends a job, answers callbacks and enforces the limits."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from tutorgraph.errors import TutorError
from tutorgraph.library.readers.limits import (
    GIGABYTE,
    PICTURE_CPU_SECONDS,
    PICTURE_MEMORY_BYTES,
    WorkerLimits,
)
from tutorgraph.library.readers.reading import UnreadableError
from tutorgraph.library.readers.workers import child
from tutorgraph.library.readers.workers.child import Message, receive_messages, send_message

_POLL_SECONDS = 0.02
_MAX_STALL_SECONDS = 120
"""A job that uses no CPU for this long is deadlocked."""


class Worker:
    def __init__(self) -> None:
        import_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {child.__name__} as c; c.serve_jobs()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": import_path},
            start_new_session=True,  # Ctrl-C is for the parent, which then stops the worker
        )
        self._usage = psutil.Process(self._process.pid)
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        threading.Thread(target=self._receive, name="file-reader", daemon=True).start()

    def run(
        self,
        call: Callable[..., object],
        callbacks: Mapping[str, Callable[..., object]],
        limits: WorkerLimits,
    ) -> Message:
        """Return ("result", value) or ("error", exception) for `call(**callbacks)`.

        Raises UnreadableError past a limit or on a crash. After any exception, call `stop`.
        """
        try:
            meter = _UsageMeter(self._usage, limits)
            self._send("job", (pickle.dumps(call), list(callbacks)))
            while True:
                match self._poll():
                    case ("result" | "error", _) as outcome:
                        return outcome
                    case "callback", (name, arguments):
                        self._send(*_run_callback(callbacks[name], arguments))
                    case "picture_started", _:
                        meter.start_picture()
                    case "picture_finished", _:
                        meter.finish_picture()
                    case "exited", _:
                        raise BrokenPipeError
                meter.check()
        except BrokenPipeError, psutil.NoSuchProcess:
            raise UnreadableError("made its reader crash: save or download it again") from None

    def is_reusable(self) -> bool:
        """Freed memory often stays with the process. The threshold leaves room for OCR's models."""
        with suppress(psutil.NoSuchProcess):
            return self._process.poll() is None and self._usage.memory_info().rss < GIGABYTE
        return False

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def _send(self, kind: str, value: object) -> None:
        assert self._process.stdin
        send_message(self._process.stdin, kind, value)

    def _poll(self) -> Message:
        try:
            return self._inbox.get(timeout=_POLL_SECONDS)
        except Empty:
            return "pending", None

    def _receive(self) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as stream:
                receive_messages(stream, self._inbox)
        finally:
            self._inbox.put(("exited", None))


def _run_callback(callback: Callable[..., object], arguments: tuple[Any, ...]) -> Message:
    try:
        return "result", callback(*arguments)
    except TutorError as error:
        return "error", TutorError(str(error))  # a subclass may not be picklable


class _UsageMeter:
    """Counts CPU time, so that neither a busy machine nor a slow model fails a sound file."""

    def __init__(self, process: psutil.Process, limits: WorkerLimits) -> None:
        self._process, self._limits = process, limits
        self._cpu_seconds = self._read_cpu_seconds()
        self._deadline = self._cpu_seconds + limits.cpu_seconds
        self._initial_bytes = process.memory_info().rss
        self._memory_limit = limits.memory_bytes
        self._remaining_seconds = self._stalled_seconds = 0.0

    def start_picture(self) -> None:
        used = self._read_cpu_seconds()
        self._remaining_seconds, self._deadline = self._deadline - used, used + PICTURE_CPU_SECONDS
        self._memory_limit = self._limits.memory_bytes + PICTURE_MEMORY_BYTES

    def finish_picture(self) -> None:
        self._deadline = self._read_cpu_seconds() + self._remaining_seconds

    def check(self) -> None:
        if self._process.memory_info().rss - self._initial_bytes > self._memory_limit:
            raise UnreadableError(
                f"needs over {self._memory_limit / GIGABYTE:.1f} GB of memory to read: "
                "split it, or save it in another format"
            )
        previous, self._cpu_seconds = self._cpu_seconds, self._read_cpu_seconds()
        is_stalled = self._cpu_seconds == previous
        self._stalled_seconds = self._stalled_seconds + _POLL_SECONDS if is_stalled else 0
        if self._cpu_seconds > self._deadline or self._stalled_seconds > _MAX_STALL_SECONDS:
            raise UnreadableError(
                f"takes over {self._limits.cpu_seconds:.0f} seconds to read: "
                "split it, or save it in another format"
            )

    def _read_cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system
