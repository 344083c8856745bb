import io
import sys
from dataclasses import dataclass

import pytest

from tests.standin.tutor import Tutor
from tutorgraph.cli.failures import explained
from tutorgraph.cli.program import build_app


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def model(home, standin, monkeypatch, tmp_path_factory):
    if sys.dont_write_bytecode:  # or each process that a test starts would compile everything
        monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "")
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "compiled"))
    monkeypatch.setenv("TUTOR_EMBEDDING_MODEL", "off")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm")
    standin.respond = Tutor(60)
    return standin.use("openai")


@pytest.fixture
def tutor(capsys, monkeypatch):
    """Runs a command in this process, with pipes for its streams."""

    def run(*arguments, stdin=""):
        piped = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped), "utf-8"))
        try:
            build_app()(list(map(str, arguments)), prog_name="tutor")
        except SystemExit as ending:
            return Ran(ending.code, *capsys.readouterr())
        except Exception as error:
            if (failure := explained(error)) is None:
                raise
            out, err = capsys.readouterr()
            return Ran(failure.code, out, err + failure.line)

    return run
