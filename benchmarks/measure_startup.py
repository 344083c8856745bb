"""How long the program takes to start, in CPU time, beside the imports that it cannot avoid."""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.report import Figure
from tests.conftest import SETTING_PREFIXES
from tests.standin import StandIn
from tests.standin.tutor import Tutor

TUTOR = ["-c", "from tutorgraph.cli import main; main()"]
LIBRARIES = "import langgraph.graph, langchain_openai"


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as home, StandIn() as standin:
        standin.respond = Tutor()
        settings = {
            **{k: v for k, v in os.environ.items() if not k.startswith(SETTING_PREFIXES)},
            **standin.environment("openai"),
            "TUTOR_HOME": home,
            "TUTOR_EMBEDDING_MODEL": "off",
            # As after an install, on both sides: compiled. The median leaves out the first run.
            "PYTHONPYCACHEPREFIX": f"{home}/compiled",
            "PYTHONDONTWRITEBYTECODE": "",
        }
        yield _beside(["--help"], "import typer", 2, 21, settings)
        yield _beside(["ask", "Explain osmosis"], LIBRARIES, 1.5, 7, settings)
        for command in (["review"], ["search", "osmosis"]):
            seconds = median(_cpu_seconds([*TUTOR, *command], settings) for _ in range(5))
            yield Figure(f"`tutor {command[0]}`, start to exit", f"{seconds * 1000:.0f} ms")


def _beside(
    command: Sequence[str], baseline: str, most: float, runs: int, settings: Mapping[str, str]
) -> Figure:
    """The two take turns, so that a busy machine slows both alike."""
    pairs = [
        (_cpu_seconds([*TUTOR, *command], settings), _cpu_seconds(["-c", baseline], settings))
        for _ in range(runs)
    ]
    own, bare = (median(times) for times in zip(*pairs, strict=True))
    return Figure(
        f"`tutor {command[0]}`, start to exit, against `{baseline}`",
        f"{own / bare:.2f} times ({own * 1000:.0f} ms, {bare * 1000:.0f} ms)",
        f"under {most} times",
        own < most * bare,
    )


def _cpu_seconds(arguments: Sequence[str], settings: Mapping[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, *arguments],
        env=settings,
        cwd=settings["TUTOR_HOME"],
        input=b"",
        capture_output=True,
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
