"""Every command, route and screen, in the home of one course and in the home of ten."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.report import Figure
from benchmarks.scale import commands, home, routes, screens, turns
from benchmarks.scale.timing import Call, Cost
from tests.conftest import SETTING_PREFIXES
from tests.web.browsing import what_is_missing

DOORS = (turns, routes, commands, screens)
NOISE_MS = 2


def measure() -> Iterator[Figure]:
    if forgotten := untimed():
        raise RuntimeError(f"These have no timing: {', '.join(forgotten)}.")
    for name, reason in (commands.LEFT_OUT | routes.LEFT_OUT).items():
        yield Figure(f"`{name}`", f"left out: {reason}")
    with TemporaryDirectory() as folder, standin():
        homes = build(Path(folder))
        for door in DOORS:
            if door is screens and (missing := what_is_missing()):
                yield Figure("screens", f"not measured: {missing}")
                continue
            costs = []
            for built in homes:
                with copy_of(built):
                    costs.append(list(door.costs(door.CALLS)))
            yield from map(_figure, door.CALLS, *costs, strict=False)


def untimed() -> list[str]:
    return [*commands.untimed(), *routes.untimed(), *screens.untimed()]


def build(folder: Path) -> tuple[Path, Path]:
    usual, tenfold = folder / "usual", folder / "tenfold"
    with patch.dict(os.environ, TUTOR_HOME=str(tenfold)), chdir(folder):
        home.study(range(1))
        shutil.copytree(tenfold, usual)
        home.study(range(1, 10))
    return usual, tenfold


@contextmanager
def standin() -> Iterator[None]:
    """It answers and embeds in a process of its own, so that its CPU is not counted."""
    command = [sys.executable, "-m", "tests.standin", "--respond", f"{home.__name__}:respond"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        settings = {k: v for k, v in os.environ.items() if not k.startswith(SETTING_PREFIXES)}
        settings |= json.loads(process.stdout.readline())
        settings |= {"TUTOR_EMBEDDING_MODEL": "openai:stand-in", "TUTOR_TIMEZONE": "UTC"}
        with patch.dict(os.environ, settings, clear=True):
            yield


@contextmanager
def copy_of(built: Path) -> Iterator[None]:
    with TemporaryDirectory() as folder, chdir(folder):
        copy = shutil.copytree(built, Path(folder, "home"))
        with patch.dict(os.environ, TUTOR_HOME=str(copy)):
            yield


def _figure(call: Call, usual: Cost, tenfold: Cost) -> Figure:
    times = f"{usual.ms:,.1f} → {tenfold.ms:,.1f} ms, {tenfold.ms / usual.ms:.1f} times"
    return Figure(
        f"`{call.text}`",
        f"{times}; {usual.statements} → {tenfold.statements} SQL statements",
        f"at most {call.growth} times",
        tenfold.ms <= call.growth * usual.ms + NOISE_MS,
    )
