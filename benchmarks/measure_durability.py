"""Kills under load, and overlapping messages, on each back end. It takes about ten minutes.

Postgres and S3 are those of `eval "$(.ci/services start)"`.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.report import Figure
from tests.backends import Servers
from tests.standin import StandIn
from tests.teams import trials

KILLS, MESSAGES = 200, 20


def measure() -> Iterator[Figure]:
    for backend in ("SQLite", "Postgres and S3"):
        if backend != "SQLite" and "TEST_POSTGRES_URL" not in os.environ:
            yield Figure(backend, "not run: start .ci/services", met=False)
            continue
        with _empty_store(backend) as standin:
            tally = trials.kill_under_load(standin, KILLS, seed=14)
        yield Figure(
            f"{tally.kills} kills under load on {backend}: {len(tally.accepted):,} messages "
            f"accepted, {len(tally.acknowledged):,} acknowledged, {tally.cut_off} requests cut off",
            _listed(tally.faults),
            "none lost or doubled; check clean",
            not tally.faults,
        )
        with _empty_store(backend) as standin:
            faults = trials.overlap(standin, MESSAGES)
        yield Figure(
            f"{MESSAGES} overlapping messages to one session through two processes on {backend}",
            _listed(faults),
            "all answered and recorded once, in order",
            not faults,
        )


def _listed(faults: list[str]) -> str:
    return "; ".join([f"{len(faults)} faults", *faults[:3]])


@contextmanager
def _empty_store(backend: str) -> Iterator[StandIn]:
    with ExitStack() as stack:
        home, standin = stack.enter_context(TemporaryDirectory()), stack.enter_context(StandIn())
        settings = {name: "" for name in os.environ if name.startswith("TUTOR_")}
        settings |= standin.environment() | {"TUTOR_HOME": home, "TUTOR_EMBEDDING_MODEL": "off"}
        if backend != "SQLite":
            settings |= stack.enter_context(stack.enter_context(closing(Servers())).place())
        with chdir(home), patch.dict(os.environ, settings):
            yield standin
