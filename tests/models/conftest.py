import pytest

from tutorgraph.models import chat


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(chat, "PAUSES", (0, 0.01, 0.01))
