"""`tutor serve` under load: many learners, each on a WebSocket, and a stand-in for the model."""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from uuid import uuid4

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.report import Figure
from tests.server.running import as_a_process
from tests.standin import Seen
from tests.standin.tutor import Tutor
from tutorgraph.settings import Settings
from tutorgraph.store import accounts
from tutorgraph.store.database import open_store

LEARNERS = 200
TOKENS_A_SECOND = 50
REPLY_TOKENS = 400
ROUNDS = 3
HURRIED_LEARNERS, HURRIED_ROUNDS = 16, 40
QUESTIONS = ("Why is the sky blue?", "How do tides form?", "为什么铁会生锈？")


@dataclass(frozen=True)
class Load:
    delays: list[float]
    """From sending a message to its first text, in ms, for each turn that was answered."""
    errors: int
    seconds: float
    cpu_ms_a_turn: float

    @property
    def p95(self) -> float:
        return quantiles(self.delays, n=20)[-1]

    def __str__(self) -> str:
        spread = f"p95 {self.p95:.0f} ms, median {median(self.delays):.0f} ms"
        return f"{spread}; {self.errors} errors in {len(self.delays) + self.errors} turns"


def measure() -> Iterator[Figure]:
    """The stand-in's first token comes at once, so the whole wait for it counts as added."""
    with _serving("--tokens-per-second", str(TOKENS_A_SECOND)) as (pid, url, tokens):
        steady = asyncio.run(_load(pid, url, tokens, ROUNDS, REPLY_TOKENS / TOKENS_A_SECOND))
        burst = asyncio.run(_load(pid, url, tokens, 1, 0))
    what = f"{LEARNERS} learners streaming at {TOKENS_A_SECOND} tokens a second"
    met = not steady.errors and steady.p95 < 250
    yield Figure(f"{what}: delay to the first token", str(steady), "no errors; p95 < 250 ms", met)
    yield Figure(f"{what}: the server's CPU", f"{steady.cpu_ms_a_turn:.1f} ms a turn")
    yield Figure(f"{LEARNERS} learners who all send in the same instant: delay", str(burst))

    with _serving() as (pid, url, tokens):
        hurried = asyncio.run(_load(pid, url, tokens[:HURRIED_LEARNERS], HURRIED_ROUNDS, 0))
    rate = f"{len(hurried.delays) / hurried.seconds:.0f}, with {hurried.errors} errors"
    yield Figure("Turns a second on one process, with a model that answers at once", rate)
    yield Figure("The server's CPU for such a turn", f"{hurried.cpu_ms_a_turn:.1f} ms")


def respond(_: Seen) -> str:
    return _reply()


@cache
def _reply() -> str:
    return Tutor(REPLY_TOKENS).prose()


@contextmanager
def _serving(*pace: str) -> Iterator[tuple[int, str, list[str]]]:
    command = [sys.executable, "-m", "tests.standin", "--respond", f"{__name__}:respond", *pace]
    with (
        TemporaryDirectory() as home,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as standin,
    ):
        store, tokens = open_store(Settings(home=Path(home), database_url=None, blob_url=None)), []
        for number in range(LEARNERS):
            with store.write(f"learner-{number}") as records:
                tokens.append(accounts.issue_token(records))
        store.engine.dispose()
        environment = json.loads(standin.stdout.readline()) | {
            "TUTOR_HOME": home,
            "TUTOR_DATABASE_URL": f"sqlite:///{home}/tutor.db",
            "TUTOR_REQUIRE_TOKENS": "true",
            "TUTOR_EMBEDDING_MODEL": "off",
        }
        with as_a_process(Path(home) / "log", environment=environment) as (server, url):
            warming = tokens[: len(QUESTIONS)]
            asyncio.run(_load(server.pid, url, warming, 1, 0))
            yield server.pid, url, tokens


async def _load(pid: int, url: str, tokens: list[str], rounds: int, ramp: float) -> Load:
    """The learners begin evenly over `ramp` seconds, and each asks again as soon as answered."""

    async def study(number: int, socket: ClientConnection) -> list[float | None]:
        await asyncio.sleep(ramp * number / len(tokens))
        asked = (QUESTIONS[(number + turn) % len(QUESTIONS)] for turn in range(rounds))
        return [await _turn(socket, question) for question in asked]

    async with AsyncExitStack() as stack:
        address = f"ws{url.removeprefix('http')}/api/ws"
        bearers = ({"Authorization": f"Bearer {token}"} for token in tokens)
        sockets = [
            await stack.enter_async_context(connect(address, additional_headers=bearer))
            for bearer in bearers
        ]
        began, cpu = time.perf_counter(), _cpu_ms(pid)
        studied = await asyncio.gather(*(study(*learner) for learner in enumerate(sockets)))
        seconds, cpu = time.perf_counter() - began, _cpu_ms(pid) - cpu
    turns = [delay for delays in studied for delay in delays]
    delays = [delay for delay in turns if delay is not None]
    return Load(delays, len(turns) - len(delays), seconds, cpu / len(turns))


async def _turn(socket: ClientConnection, message: str) -> float | None:
    """None unless the whole reply was streamed and recorded."""
    began, delay, text = time.perf_counter(), None, ""
    sent = {"type": "send", "session": "s", "key": uuid4().hex, "message": message}
    await socket.send(json.dumps(sent))
    while (frame := json.loads(await socket.recv()))["type"] not in ("done", "refused"):
        if frame["type"] == "event" and frame["event"]["type"] == "text":
            delay = delay or 1000 * (time.perf_counter() - began)
            text += frame["event"]["text"]
    whole = frame["type"] == "done" and frame["turn"]["reply"] == text.strip() == _reply().strip()
    return delay if whole else None


def _cpu_ms(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 1000 * (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
