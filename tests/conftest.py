"""Every test gets an empty store, and none of the developer's own settings.

With `--backend postgres`, the store is on Postgres and S3. A test that wants the real embedding
model says so: `Settings(embedding_model="embedded")`.
"""

import gc
import os
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from tests.backends import Servers
from tutorgraph.env_file import EnvFile
from tutorgraph.settings import Settings
from tutorgraph.store.database import open_store

pytest_plugins = ["tests.standin.fixtures", "tests.standin.live"]

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
SETTING_PREFIXES = (
    "TUTOR_",
    "GOOGLE_",
    "GEMINI_",
    "MOONSHOT_",
    "OPENAI_",
    "TAVILY_",
    "LANGSMITH_",
    "AWS_",
)

gc.set_threshold(100_000)  # as the program does: the default costs a sixth of the time

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that a test can need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr[-1]}"
    return report


def pytest_addoption(parser):
    parser.addoption("--backend", choices=["sqlite", "postgres"], default="sqlite")


@pytest.fixture
def backend(request):
    """Parametrize it to run a test on a chosen back end."""
    return request.config.getoption("--backend")


@pytest.fixture(scope="session")
def servers():
    if "TEST_POSTGRES_URL" not in os.environ:
        pytest.skip('needs Postgres and S3: run eval "$(.ci/services start)"')
    started = Servers()
    yield started
    started.close()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, backend, request):
    for name in list(os.environ):
        if name.startswith(SETTING_PREFIXES) and name != "TUTOR_MODEL_CACHE":
            monkeypatch.delenv(name)
    monkeypatch.setenv("TUTOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TUTOR_EMBEDDING_MODEL", "off")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.chdir(tmp_path)  # away from any .env
    on_servers = backend == "postgres"
    with request.getfixturevalue("servers").place() if on_servers else nullcontext({}) as place:
        for name, value in place.items():
            monkeypatch.setenv(name, value)
        yield tmp_path / "home"


@pytest.fixture
def approve_env_file(tmp_path, monkeypatch):
    """A function that approves ./.env. The record is kept out of the developer's directory."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return lambda: EnvFile.read().approve()


@pytest.fixture
def store(home):
    opened = open_store(Settings())
    yield opened
    opened.engine.dispose()


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return SHARED
