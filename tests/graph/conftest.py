import pytest

from tests.chat import chat, open_chat, tutor  # noqa: F401
from tutorgraph.models import chat as models


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(models, "PAUSES", (0, 0.01, 0.01))
