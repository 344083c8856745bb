"""The embedded model's time to its first word, beside another checkout, in one run.

    python -m benchmarks.measure_embedded CHECKOUT_OR_REVISION [--baseline-cache DIRECTORY]

Each side runs its own `tutor serve` on this interpreter, and is asked over the WebSocket.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from websockets.sync.client import ClientConnection, connect

from benchmarks.report import Figure
from benchmarks.search_sets import PSYCHOLOGY
from tests.conftest import SETTING_PREFIXES
from tutorgraph.settings import load_settings

ROOT = Path(__file__).parent.parent
RELEASE_REVISION = "841df66"
"""Release 0.2.0."""
CHAPTER = PSYCHOLOGY / "ch06-learning.md"
QUESTION = "What is negative reinforcement?"
FOLLOW_UP = "How is that different from punishment?"
TYPING_SECONDS, READING_SECONDS = 8, 15
"""The pauses before the question and before the follow-up, in the scenario that has pauses."""
TUTOR = ["-c", "from tutorgraph.cli import main; main()"]
FETCH_MODELS = """
from tutorgraph.models.chat import Models
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import Settings
Embedder(Settings()).prepare()
Models(Settings()).prepare(lambda *_: None)
"""


@dataclass(frozen=True)
class Installation:
    checkout: Path
    model_cache: Path

    def start_python(self, home: Path, *arguments: str) -> subprocess.Popen[str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(SETTING_PREFIXES)}
        environment = inherited | {
            "PYTHONPATH": str(self.checkout.resolve()),
            "TUTOR_HOME": str(home),
            "TUTOR_MODEL_CACHE": str(self.model_cache.resolve()),
        }
        command = [sys.executable, *arguments]
        return subprocess.Popen(
            command, env=environment, cwd=home.parent, stdout=subprocess.PIPE, text=True
        )

    def run_python(self, home: Path, *arguments: str) -> None:
        with self.start_python(home, *arguments) as process:
            process.communicate()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)


@dataclass(frozen=True)
class Timing:
    seconds: float
    usage: str
    """How many prompt tokens were processed, if the server said so."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s{self.usage}"


def measure(
    baseline: str = RELEASE_REVISION, baseline_cache: Path | None = None
) -> Iterator[Figure]:
    current = Installation(ROOT, load_settings().model_cache)
    with TemporaryDirectory() as temporary:
        directory = Path(temporary)
        checkout = (
            Path(baseline) if Path(baseline).is_dir() else export_revision(baseline, directory)
        )
        # A cache of its own, since this checkout replaces 8-bit files.
        previous = Installation(checkout, baseline_cache or current.model_cache / "baseline")
        library = directory / "library"
        previous.run_python(library, *TUTOR, "add", str(CHAPTER))
        for installation in (previous, current):
            installation.run_python(library, "-c", FETCH_MODELS)
        # Release 0.2.0 does nothing in a pause, so one conversation serves for both scenarios.
        baseline_timings = time_conversation(previous, library, 0, 0)
        for pauses in ((0, 0), (TYPING_SECONDS, READING_SECONDS)):
            timings = time_conversation(current, library, *pauses)
            rows = zip(
                ("question", "follow-up"), pauses, timings, baseline_timings, (4, 15), strict=True
            )
            for name, pause, timing, baseline_timing, target in rows:
                ratio = baseline_timing.seconds / timing.seconds
                yield Figure(
                    f"First word of the {name}, after a pause of {pause} s",
                    f"{ratio:.1f} times sooner: {timing}, against {baseline_timing}",
                    f"{target} times",
                    ratio >= target,
                )


def export_revision(revision: str, directory: Path) -> Path:
    archive, checkout = directory / "baseline.tar", directory / "baseline"
    subprocess.run(["git", "archive", "--output", archive, revision], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, checkout)
    return checkout


def time_conversation(
    installation: Installation, library: Path, typing_seconds: float, reading_seconds: float
) -> tuple[Timing, Timing]:
    """The clock of the first pause starts when a new server first accepts a connection."""
    home = shutil.copytree(library, library.with_name(uuid4().hex))
    with open_socket(installation, home) as socket:
        time.sleep(typing_seconds)
        question = time_turn(socket, QUESTION, wait_for_reply=True)
        time.sleep(reading_seconds)
        return question, time_turn(socket, FOLLOW_UP, wait_for_reply=False)


@contextmanager
def open_socket(installation: Installation, home: Path) -> Iterator[ClientConnection]:
    with installation.start_python(home, *TUTOR, "serve", "--port", "0") as server:
        try:
            assert server.stdout
            [address, *_] = re.findall(r"127\.0\.0\.1:\d+", server.stdout.readline())
            with connect(f"ws://{address}/api/ws", proxy=None, ping_interval=None) as socket:
                yield socket
        finally:
            server.kill()


def time_turn(socket: ClientConnection, message: str, *, wait_for_reply: bool) -> Timing:
    started, seconds, usage = time.monotonic(), None, ""
    socket.send(
        json.dumps({"type": "send", "session": "s", "key": uuid4().hex, "message": message})
    )
    for frame in map(json.loads, socket):
        event = frame.get("event", {"type": None})
        if event["type"] == "progress":
            usage = f" ({event['total']:,} uncached tokens)"
        elif event["type"] == "text" and seconds is None:
            seconds = time.monotonic() - started
        elif event["type"] == "usage":
            uncached_count = event["usage"]["input_tokens"] - event["usage"]["cached_tokens"]
            usage = f" ({uncached_count:,} uncached tokens)"
        elif event["type"] == "error" or frame["type"] == "refused":
            raise RuntimeError(f"The turn {message!r} failed: {frame}")
        if seconds is not None and (frame["type"] == "done" or not wait_for_reply):
            return Timing(seconds, usage)
    raise RuntimeError(f"The server closed the socket during the turn {message!r}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="the path of a checkout, or a git revision")
    parser.add_argument("--baseline-cache", type=Path, help="the model cache of the baseline")
    figures = []
    for figure in measure(**vars(parser.parse_args())):
        print(f"{figure.what}: {figure.measured}. Target: {figure.target}.", flush=True)
        figures.append(figure)
    sys.exit(not all(figure.met for figure in figures))
