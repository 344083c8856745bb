"""Real server processes, cheap enough to kill by the hundred."""

import multiprocessing
import multiprocessing.forkserver
import os
import socket
from functools import cache
from pathlib import Path
from unittest.mock import patch

from tests.server.running import Client
from tests.teams.preloaded import serve, within

ROOT = Path(__file__).parents[2]


@cache
def _forks():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.teams.preloaded"])
    with patch.dict(os.environ, PYTHONPATH=str(ROOT), TEST_PRELOAD="1"):
        multiprocessing.forkserver.ensure_running()
    return context


def in_a_fork(work, *arguments, **environment):
    given = (os.environ | environment, Path.cwd(), work, *arguments)
    process = _forks().Process(target=within, args=given, daemon=True)
    process.start()
    return process


class ServerProcess:
    """It keeps its port when it is killed and started again."""

    def __init__(self, **environment):
        self._environment = environment
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.start()

    def start(self):
        self.process = in_a_fork(serve, self._listener, **self._environment)

    def kill(self):
        self.process.kill()
        self.process.join()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._listener.close()


class Learner(Client):
    def ask(self, message, session="s", key=None):
        headers = {"Idempotency-Key": key} if key else {}
        body = {"user_query": message, "session_id": session}
        return self.post("/query", json=body, headers=headers)

    def answer(self, message, session="s", key=None):
        response = self.ask(message, session, key)
        assert response.status_code == 200, response.text
        return response.json()["final_answer"]

    def conversation(self, session="s"):
        return [message["content"] for message in self.read(f"/conversation/{session}")["messages"]]
