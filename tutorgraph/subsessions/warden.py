"""A program that runs the agent, and ends all that the agent started once either side is gone.

The tutor holds the other end of the lifeline, a pipe, so it closes however the tutor ends.
Usage: warden.py LIFELINE_FD COMMAND...
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_LOOK_EVERY = 0.1
_GRACE_SECONDS = 1.0


def watch(lifeline: int, command: list[str]) -> None:
    if sys.platform == "linux":  # what detaches itself then becomes our child, and not init's
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        agent = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    try:
        while agent.poll() is None and not select.select([lifeline], [], [], _LOOK_EVERY)[0]:
            pass
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _signal_all(signal.SIGTERM)
        with suppress(OSError):
            os.killpg(agent.pid, signal.SIGKILL)
        while _signal_all(signal.SIGKILL):
            pass


def _signal_all(number: signal.Signals) -> bool:
    """False if there was nothing left that may be signalled."""
    signalled = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.send_signal(number)
            signalled.append(process)
    psutil.wait_procs(signalled, _GRACE_SECONDS)
    return bool(signalled)


if __name__ == "__main__":
    watch(int(sys.argv[1]), sys.argv[2:])
