"""Naming who holds a lease, so that a process on the same machine can tell that it has died."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from tutorgraph.text import fingerprint


def _machine() -> str:
    """Alike only for processes that see the same process ids, which two containers do not."""
    marks = [socket.gethostname()]
    with suppress(OSError):  # only Linux has these
        marks.append(Path("/proc/sys/kernel/random/boot_id").read_text())
        marks.append(str(Path("/proc/self/ns/pid").readlink()))
    return fingerprint(*marks)[:16]


_MACHINE = _machine()


def new_holder() -> str:
    return f"{_MACHINE}:{os.getpid()}:{uuid4().hex[:16]}"


def has_died(holder: str) -> bool:
    """False where that cannot be told."""
    machine, _, process = holder.rpartition(":")[0].partition(":")
    if machine != _MACHINE or os.name != "posix":  # on Windows, signal 0 is Ctrl-C
        return False
    try:
        os.kill(int(process), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
