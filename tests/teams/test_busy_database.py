import sqlite3
from contextlib import closing

import pytest

from tutorgraph.prompts.errors import translated
from tutorgraph.settings import Settings
from tutorgraph.store import engines
from tutorgraph.store.database import open_store
from tutorgraph.store.failures import BusyError


def test_a_locked_database_is_reported_as_busy(tmp_path, monkeypatch):
    monkeypatch.setattr(engines, "_WAIT_SECONDS", 0.05)
    store = open_store(Settings(home=tmp_path, database_url=None, blob_url=None))
    with closing(sqlite3.connect(tmp_path / "tutor.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(BusyError) as raised, store.write("ada"):
            pass
    store.engine.dispose()
    assert "disk" not in str(raised.value)
    assert "繁忙" in translated("zh", str(raised.value))
