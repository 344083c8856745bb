"""The systems that are compared, and how a conversation is held with several at once."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from benchmarks.peers.environments import NotRunError, python_of
from benchmarks.report import Figure
from tests.standin import StandIn
from tutorgraph.context.summary import threshold
from tutorgraph.models.catalog import DEFAULT_WINDOW
from tutorgraph.settings import Settings
from tutorgraph.text import fingerprint
from tutorgraph.tools.declaring import declaration
from tutorgraph.tools.retrieval import LOOKUPS

ROOT = Path(__file__).parents[2]
PROMPT_BUDGET = Settings.model_fields["prompt_budget"].default
RUNNERS = "benchmarks.peers.runners"


@dataclass(frozen=True)
class Scope:
    """What one run takes in."""

    peers: Sequence[str]
    sessions: int
    """At once, over HTTP."""
    short: bool = False
    """A tenth or so of the size, to try the harness. It meets and misses no target."""

    def chosen(self, *systems: System) -> list[System]:
        return [one for one in systems if one.peer is None or one.peer in self.peers]


@dataclass(frozen=True)
class System:
    name: str
    peer: str | None
    command: Sequence[str]
    """A module, and its arguments."""
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def model(self) -> str:
        """Its own name for the stand-in, by which its calls are told from the others'."""
        return f"stand-in-x{fingerprint(self.name)[:8]}x"

    def but(self, how: str, *arguments: str, **settings: object) -> System:
        changed = {**self.settings, **{name: str(value) for name, value in settings.items()}}
        command = [*self.command, *arguments]
        return replace(self, name=f"{self.name} {how}", command=command, settings=changed)


_AGENTS = f"{RUNNERS}.agents"
OURS = System("tutorgraph", None, [f"{RUNNERS}.ours"])
# It summarises where we do.
CREATE_AGENT = System(
    "create_agent", "create_agent", [_AGENTS, f"--summarise-at={threshold(DEFAULT_WINDOW)}"]
)
TRIMMED = CREATE_AGENT.but("trimmed", f"--trim-to={PROMPT_BUDGET}")
DEEPAGENTS = System("deepagents", "deepagents", [_AGENTS, "--deep"])
DEEPTUTOR = System("deeptutor", "deeptutor", [f"{RUNNERS}.deep_tutor"])


class Process:
    """A system at work in an empty home, with nothing of the caller's environment."""

    def __init__(self, system: System, standin: StandIn, stack: ExitStack) -> None:
        self.system, self.home = system, Path(stack.enter_context(TemporaryDirectory()))
        self.cpu_seconds = 0.0
        """Of all its threads, as of its last answer."""
        self.question_waits: list[float] = []
        """Seconds from the last message to each quiz question in its reply."""
        self._log = stack.enter_context(TemporaryFile("w+"))  # noqa: SIM115
        self._child = subprocess.Popen(
            [python_of(system.peer), "-m", *system.command],
            cwd=self.home,
            env=standin.environment() | _environment(system, self.home),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )
        stack.enter_context(self._child)
        stack.callback(self._child.kill)
        self.pid = self._child.pid

    def read_line(self) -> str:
        if line := self._child.stdout.readline():
            return line
        self._log.seek(0)
        raise NotRunError(self.system.name, self._log.read())

    def send(self, message: str | None) -> None:
        """None is a pause in which background work is finished."""
        with suppress(BrokenPipeError):  # `receive` will say why it ended
            os.write(self._child.stdin.fileno(), f"{json.dumps(message)}\n".encode())

    def receive(self) -> str:
        reply, self.cpu_seconds, self.question_waits = json.loads(self.read_line())
        return reply


def _environment(system: System, home: Path) -> dict[str, str]:
    return {
        "HOME": str(home),
        "PYTHONPATH": str(ROOT),
        "LANGSMITH_TRACING": "false",
        "DO_NOT_TRACK": "1",
        "MODEL": system.model,
        "TOOLS": json.dumps([declaration(tool)["function"] for tool in LOOKUPS]),
        "TUTOR_HOME": str(home),
        "TUTOR_MODEL": f"openai:{system.model}",
        "TUTOR_MODEL_CACHE": str(Settings().model_cache),
        **system.settings,
    }


class Field:
    """Systems that take each message in turn. A peer that fails drops out, and is reported."""

    def __init__(self, standin: StandIn, stack: ExitStack) -> None:
        self.running: dict[str, Process] = {}
        self.failures: list[Figure] = []
        self._standin, self._stack = standin, stack

    def start(self, system: System) -> None:
        with self.excusing(system):
            self.running[system.name] = Process(system, self._standin, self._stack)

    def say(self, message: str) -> None:
        for process in list(self.running.values()):
            with self.excusing(process.system):
                process.send(message)
                if not process.receive().strip():
                    raise NotRunError(process.system.name, f"no reply to {message!r}")

    def rest(self) -> None:
        for process in self.running.values():
            process.send(None)
        for process in list(self.running.values()):
            with self.excusing(process.system):
                process.receive()

    @contextmanager
    def excusing(self, system: System) -> Iterator[None]:
        try:
            yield
        except NotRunError as error:
            if system.peer is None:
                raise
            self.running.pop(system.name, None)
            self.failures.append(not_run(system.name, error))


@contextmanager
def field_of(systems: Sequence[System], standin: StandIn) -> Iterator[Field]:
    with ExitStack() as stack:
        started = Field(standin, stack)
        for system in systems:
            started.start(system)
        yield started


def not_run(name: str, error: NotRunError) -> Figure:
    return Figure(name, f"not run ({error})", "to be run", False)


def share(what: str, ours: float, theirs: float, part: int | None, unit: str = "") -> Figure:
    """Our figure as a share of a peer's, which is to be one `part` of it at most."""
    digits = 0 if isinstance(ours, int) else 1
    measured = f"{ours / theirs:.3f} ({ours:,.{digits}f}{unit} against {theirs:,.{digits}f}{unit})"
    if part is None:
        return Figure(what, measured)
    return Figure(what, measured, f"at most 1/{part}", ours * part <= theirs)
