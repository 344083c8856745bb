"""What every runner shares: a JSON line in, a JSON line out, and no network but loopback."""

import asyncio
import json
import os
import sys
import time
from collections.abc import Awaitable, Callable

Say = Callable[[str, Callable[[], None]], Awaitable[str]]
"""Takes a message and what to call when a quiz question can be shown. Returns the reply."""


def keep_to_loopback() -> None:
    def refuse(event: str, arguments: tuple) -> None:
        if event in ("socket.getaddrinfo", "socket.connect"):
            host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
            if host not in ("127.0.0.1", b"127.0.0.1"):
                raise OSError(f"The benchmark allows no connection to {host}")

    sys.addaudithook(refuse)


async def play(say: Say, rest: Callable[[], None] = lambda: None) -> None:
    """A message is a turn, and null is a pause for background work. Ends when stdin does."""
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints is not an answer
    questions: list[float] = []
    while line := await asyncio.to_thread(sys.stdin.readline):
        began, reply = time.perf_counter(), ""
        questions.clear()
        if (message := json.loads(line)) is None:
            await asyncio.to_thread(rest)
        else:
            reply = await say(message, lambda: questions.append(time.perf_counter()))
        waits = [shown - began for shown in questions]
        print(json.dumps([reply, time.process_time(), waits]), file=answers)
