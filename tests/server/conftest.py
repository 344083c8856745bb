from contextlib import ExitStack

import pytest

from tests.server.running import Client, in_a_thread
from tests.standin.tutor import Tutor
from tests.subsessions.agents import agent  # noqa: F401


@pytest.fixture(autouse=True)
def model(home, standin, monkeypatch):
    monkeypatch.setenv("TUTOR_EMBEDDING_MODEL", "off")
    standin.use("openai").respond = Tutor(reply_tokens=120)
    return standin


@pytest.fixture
def start(model, monkeypatch):
    """Starts a server, given settings by their names without TUTOR_."""
    with ExitStack() as stack:

        def started(**settings):
            for name, value in settings.items():
                monkeypatch.setenv(f"TUTOR_{name.upper()}", str(value))
            return stack.enter_context(in_a_thread())

        yield started


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def api(server):
    with Client(server.url) as client:
        yield client
