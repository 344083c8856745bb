"""LangGraph servers that serve `langgraph.json` from a fresh copy of the project."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import httpx

from tests.server.running import eventually
from tests.teams.outages import free_port
from tests.teams.processes import ROOT

_NEEDED = ("tutorgraph", "graph", "nodes", "tools", "prompts", "checkpoints")
_QUICK_AND_QUIET = {"LANGSMITH_TRACING": "false", "PYTHONDONTWRITEBYTECODE": ""}


def fresh_copy(folder):
    """It has no .env file."""
    for name in _NEEDED:
        shutil.copytree(ROOT / name, folder / name, symlinks=True)
    shutil.copy(ROOT / "langgraph.json", folder)
    (folder / "tutorgraph.egg-info").mkdir()  # Aegra's environment has only the dependencies
    (folder / "tutorgraph.egg-info/PKG-INFO").write_text("Name: tutorgraph\nVersion: 0\n")
    return folder


@contextmanager
def langgraph_dev(project, **environment):
    program = Path(sys.executable).with_name("langgraph")
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}
    command = [program, "dev", "--no-browser", "--no-reload"]
    with _running(command, project, quiet | environment) as wait:
        yield wait("/ok")


@contextmanager
def two_aegras(project, database_url):
    environment = {
        "AEGRA_CONFIG": "langgraph.json",
        "DATABASE_URL": database_url,
        "REDIS_BROKER_ENABLED": "true",
        "REDIS_URL": os.environ["TEST_REDIS_URL"],
        "WORKER_QUEUE_KEY": f"jobs-{uuid4().hex}",
        "WORKER_COUNT": "1",
        "PYTHONPATH": str(project),
    }
    command = [os.environ["TEST_AEGRA_PYTHON"], "-m", "uvicorn", "aegra_api.main:app"]
    with ExitStack() as stack:
        # One after the other, since Aegra's own migrations take no lock.
        yield [
            stack.enter_context(_running(command, project, environment))("/health")
            for _ in range(2)
        ]


@contextmanager
def _running(command, project, environment):
    port, log = free_port(), project / f"{uuid4().hex}.log"
    url = f"http://127.0.0.1:{port}"

    def answers(path):
        assert process.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(url + path, verify=False).is_success

    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)],
            cwd=project,
            env=os.environ | _QUICK_AND_QUIET | environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process,
    ):
        try:
            yield lambda path: eventually(lambda: answers(path), 120) and url
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
