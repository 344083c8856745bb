import tempfile
from contextlib import ExitStack

import pytest

from tests.chat import LEARNER, chat, open_chat, tutor  # noqa: F401
from tests.subsessions.agents import agent  # noqa: F401
from tutorgraph.cli.failures import explained
from tutorgraph.cli.program import build_app
from tutorgraph.errors import TutorError
from tutorgraph.settings import Settings
from tutorgraph.store.database import open_store


@pytest.fixture
def model(home, standin, tutor):  # noqa: F811
    return standin.use("openai")


@pytest.fixture
def granted_agent(agent, monkeypatch):  # noqa: F811
    monkeypatch.setenv("TUTOR_AGENT_LEARNERS", LEARNER)


@pytest.fixture
def move_to(monkeypatch, tmp_path, request):
    """Points the settings at another, empty store, and opens it."""
    with ExitStack() as stack:

        def moved(backend):
            monkeypatch.setenv("TUTOR_HOME", tempfile.mkdtemp(dir=tmp_path))
            for name in ("TUTOR_DATABASE_URL", "TUTOR_BLOB_URL"):
                monkeypatch.delenv(name, raising=False)
            if backend == "postgres":
                place = stack.enter_context(request.getfixturevalue("servers").place())
                for name, value in place.items():
                    monkeypatch.setenv(name, value)
            store = open_store(Settings())
            stack.callback(store.engine.dispose)
            return store

        yield moved


@pytest.fixture
def run(capsys):
    """The `tutor` program. Returns its exit code, and all that it said."""

    def ran(*arguments):
        try:
            build_app()(list(map(str, arguments)), prog_name="tutor")
        except SystemExit as ending:
            return ending.code, "".join(capsys.readouterr())
        except TutorError as error:
            return explained(error).code, "".join(capsys.readouterr()) + str(error)

    return ran
