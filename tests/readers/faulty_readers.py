"""Readers for a worker to import. This module stays light, since every new worker loads it."""

import os
import time

from tutorgraph.errors import TutorError
from tutorgraph.library.readers.workers.child import use_picture_limits


def get_pid(name, content):
    print("noise on standard output")
    return os.getpid()


def spin_forever(name, content, started=None):
    if started:
        started(os.getpid())
    while True:
        pass


def allocate_forever(name, content):
    blocks = []
    while True:
        blocks.append(b"x" * 5_000_000)
        time.sleep(0.001)


def crash(name, content):
    os._exit(1)


def transcribe_slowly(name, content):
    with use_picture_limits():
        deadline = time.process_time() + 0.8
        while time.process_time() < deadline:
            pass
    return "text"


def call_back(name, content, callback):
    try:
        return callback(content)
    except TutorError as error:
        return f"caught {error}"
