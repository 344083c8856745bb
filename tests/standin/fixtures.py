import pytest

from tests.standin import StandIn


@pytest.fixture(scope="session")
def running_standin():
    with StandIn() as running:
        yield running


@pytest.fixture
def standin(running_standin, monkeypatch):
    """A stand-in with a clean script. `standin.use("gemini")` points the settings at it."""

    def use(providers="openai"):
        for name in running_standin.environment("openai+gemini+kimi"):
            monkeypatch.delenv(name, raising=False)
        for name, value in running_standin.environment(providers).items():
            monkeypatch.setenv(name, value)
        return running_standin

    running_standin.reset()
    running_standin.use = use
    return running_standin
