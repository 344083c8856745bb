"""The worker's side. Messages are pickled `(kind, value)` pairs on standard input and output."""

import os
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any

type Message = tuple[str, Any]

_inbox: SimpleQueue[Message] = SimpleQueue()
_output: IO[bytes] | None = None


def send_message(stream: IO[bytes], kind: str, value: object = None) -> None:
    stream.write(pickle.dumps((kind, value)))
    stream.flush()


def receive_messages(stream: IO[bytes], inbox: SimpleQueue[Message]) -> None:
    """Move messages from `stream` to `inbox` until the other process exits."""
    with suppress(EOFError, pickle.UnpicklingError, OSError):
        while True:
            inbox.put(pickle.load(stream))


@contextmanager
def use_picture_limits() -> Iterator[None]:
    """Give one picture its own limits, so that a scanned book does not exhaust the file's."""
    if _output:
        send_message(_output, "picture_started")
    try:
        yield
    finally:
        if _output:
            send_message(_output, "picture_finished")


def serve_jobs() -> None:
    global _output
    _output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a parser prints must not corrupt the messages
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        _run_job(_output, *_inbox.get()[1])


def _run_job(output: IO[bytes], pickled_call: bytes, callback_names: list[str]) -> None:
    callbacks = {name: partial(_call_parent, output, name) for name in callback_names}
    try:
        result = pickle.loads(pickled_call)(**callbacks)
    except Exception as error:
        send_message(output, "error", error)
    else:
        send_message(output, "result", result)


def _call_parent(output: IO[bytes], name: str, *arguments: object) -> object:
    send_message(output, "callback", (name, arguments))
    kind, value = _inbox.get()
    if kind == "error":
        raise value
    return value


def _exit_with_parent() -> None:
    """Standard input closes even if the parent is killed, so no worker outlives its limits."""
    receive_messages(sys.stdin.buffer, _inbox)
    os._exit(0)
