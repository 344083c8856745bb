"""Turns a second over HTTP, from many learners at once, with a model that answers at once."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path

import psutil

from benchmarks.peers.answers import Answers, standing_in
from benchmarks.peers.environments import NotRunError
from benchmarks.peers.systems import CREATE_AGENT, OURS, Process, Scope, field_of
from benchmarks.report import Figure
from benchmarks.studying import script
from tests.standin import Answer, Seen
from tutorgraph.settings import Settings
from tutorgraph.store import accounts
from tutorgraph.store.database import open_store

TURNS, ROUND = 200, 10
_WATCHED_SECONDS, _LONGEST_WAIT = 10, 120
_CHARACTERS_A_TOKEN = 5
SERVER = replace(
    OURS, command=["tutorgraph", "serve", "--port=0"], settings={"TUTOR_REQUIRE_TOKENS": "true"}
)
ROUTE = CREATE_AGENT.but("behind FastAPI", "--serve")


class _Hurried(Answers):
    def __call__(self, seen: Seen) -> Answer:
        # To count a peer's long prompts exactly would make the stand-in what holds it back.
        seen.prompt_tokens = len(seen.prompt) // _CHARACTERS_A_TOKEN
        return super().__call__(seen)


class _Server:
    """It is paused outside its own rounds, so that its background work slows no other."""

    def __init__(self, process: Process, sessions: int) -> None:
        self.address = process.read_line().split("http://")[-1].strip()
        self.system, self.process = process.system, psutil.Process(process.pid)
        self.seconds = self.cpu_seconds = 0.0
        self._tokens = [""] * sessions if process.system.peer else _sign_up(process.home, sessions)
        self._study(0, script(2), "warming")
        self.process.suspend()

    def play(self, messages: Sequence[str]) -> None:
        self.process.resume()
        began, cpu = time.perf_counter(), sum(self.process.cpu_times()[:2])
        with ThreadPoolExecutor(len(self._tokens)) as pool:
            list(pool.map(lambda n: self._study(n, messages, f"s{n}"), range(len(self._tokens))))
        self.seconds += time.perf_counter() - began
        self.cpu_seconds += sum(self.process.cpu_times()[:2]) - cpu
        self.process.suspend()

    def _study(self, learner: int, messages: Sequence[str], session: str) -> None:
        bearer = f"Bearer {self._tokens[learner]}"
        headers = {"Authorization": bearer, "Content-Type": "application/json"}
        with closing(HTTPConnection(self.address, timeout=300)) as connection:
            for message in messages:
                body = json.dumps({"session": session, "message": message}).encode()
                try:
                    connection.request("POST", "/api/turns", body, headers)
                    response = connection.getresponse()
                except OSError as error:
                    raise NotRunError(self.system.name, str(error)) from None
                text = response.read().decode()
                turn = json.loads(text) if response.status == 200 else {}
                if turn.get("error") or not turn.get("reply"):
                    raise NotRunError(self.system.name, text)


def turns_a_second(scope: Scope) -> Iterator[Figure]:
    sessions, messages = scope.sessions, script(ROUND if scope.short else TURNS)
    servers: dict[str, _Server] = {}
    with standing_in() as standin, field_of(scope.chosen(SERVER, ROUTE), standin) as field:
        standin.respond, standin.recording = _Hurried(), False
        for start in range(0, len(messages), ROUND):
            for name, process in list(field.running.items()):
                with field.excusing(process.system):
                    servers[name] = servers.get(name) or _Server(process, sessions)
                    servers[name].play(messages[start : start + ROUND])
        servers[SERVER.name].process.resume()
        catching_up = _catch_up(field.running[SERVER.name].home, sessions)
    yield from field.failures
    what, turns = f"{sessions} sessions of {len(messages)} turns", sessions * len(messages)
    for name in field.running:
        seconds, cpu = servers[name].seconds, servers[name].cpu_seconds
        measured = (
            f"{turns / seconds:.1f} turns a second; {1000 * cpu / turns:.1f} ms of CPU a turn"
        )
        yield Figure(f"{what}, {name}", measured)
    if ROUTE.name in field.running:
        ratio = servers[ROUTE.name].seconds / servers[SERVER.name].seconds
        yield Figure(f"{what}: our rate over theirs", f"{ratio:.2f}", "at least 2", ratio >= 2)
    yield Figure(f"{what}: embedding catches up in", catching_up)


def _sign_up(home: Path, learners: int) -> list[str]:
    store, tokens = open_store(Settings(home=home, database_url=None, blob_url=None)), []
    for number in range(learners):
        with store.write(f"learner-{number}") as records:
            tokens.append(accounts.issue_token(records))
    store.engine.dispose()
    return tokens


def _catch_up(home: Path, learners: int) -> str:
    """All of it takes too long to wait for, so its start is watched. The learners are alike."""
    with closing(sqlite3.connect(home / "tutor.db")) as database:

        def count(query: str) -> int:
            return database.execute(query).fetchone()[0] or 0

        embedded = "SELECT count(*) FROM vectors"
        paused_at, deadline = count(embedded), time.monotonic() + _LONGEST_WAIT
        while (before := count(embedded)) == paused_at and time.monotonic() < deadline:
            time.sleep(0.1)  # the model is loading
        time.sleep(_WATCHED_SECONDS)
        done = count(embedded) - before
        each = count("SELECT count(*) FROM passages GROUP BY learner ORDER BY 1 DESC")
    if not done:
        return "unknown: nothing was embedded while it was watched"
    backlog, rate = each * learners - before, done / _WATCHED_SECONDS
    return (
        f"{backlog / rate:,.0f} s, projected: {backlog:,} passages at the first {rate:.1f} a second"
    )
