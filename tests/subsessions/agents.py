"""Pointing the tutor at the scripted agent, and seeing what became of it."""

import json
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from tests.server.running import eventually

SCRIPTED = shlex.join([sys.executable, "-I", str(Path(__file__).with_name("scripted_agent.py"))])


class Notes:
    def __init__(self, folder):
        self.folder = folder

    def sent(self, method):
        return [one["params"] for one in self._read("messages") if one.get("method") == method]

    @property
    def prompts(self):
        return [params["prompt"][0]["text"] for params in self.sent("session/prompt")]

    @property
    def pids(self):
        return self._read("pids")

    @property
    def alive(self):
        return [pid for pid in self.pids if _is_alive(pid)]

    def let_go(self):
        (self.folder / "go").touch()

    def _read(self, name):
        path = self.folder / name
        return list(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else []


def _is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def agent(tmp_path, monkeypatch):
    """Ask for it before whatever runs the tutor, so that it looks for strays after that closes."""
    (folder := tmp_path / "notes").mkdir()
    monkeypatch.setenv("TUTOR_AGENT", SCRIPTED)
    monkeypatch.setenv("TUTOR_AGENT_ENV", "PATH, AGENT_NOTES")
    monkeypatch.setenv("AGENT_NOTES", str(folder))
    notes = Notes(folder)
    yield notes
    eventually(lambda: not notes.alive, 10)
