"""A home that an earlier release wrote gets the same guarantees as a new one."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.released.homes import RELEASES, install_database, install_home
from tests.teams.conftest import run  # noqa: F401
from tests.teams.forensics import Snapshot, read_files
from tests.teams.test_permissions import list_accessible_to_others
from tutorgraph.settings import Settings
from tutorgraph.store.database import open_store
from tutorgraph.store.references import REFERRED

pytestmark = [
    pytest.mark.parametrize("backend", ["sqlite"]),
    pytest.mark.parametrize("release", RELEASES, ids=lambda directory: directory.name),
]


def take_snapshot(home):
    store = open_store(Settings())
    snapshot = Snapshot(store, home)
    store.engine.dispose()
    return snapshot


def test_existing_files_become_private(release, home, run):  # noqa: F811
    install_home(release, home)
    for name in ("backups/old.zip", "agents/old/work/a.txt", "exported.txt", "unrelated.txt"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    for path in home.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)
    assert run("sessions")[0] == 0
    assert list_accessible_to_others(home) == ["unrelated.txt"]


def test_text_deleted_before_or_after_the_upgrade_is_gone(release, home, run):  # noqa: F811
    install_home(release, home)
    with closing(sqlite3.connect(home / "tutor.db")) as db:
        db.executescript(
            f"PRAGMA secure_delete=FAST; CREATE TABLE old AS SELECT '{'zanzibar ' * 9000}' AS text;"
            "DROP TABLE old"
        )
    assert b"zanzibar" in read_files(home)["tutor.db"]
    before = take_snapshot(home)
    assert not before.find("zanzibar")
    for word in ("月相", "on day 30"):
        assert any(name.startswith("backups/") for name in before.find(word))
    assert run("user", "remove", "owner", "--yes")[0] == 0
    after = take_snapshot(home)
    assert after.find("月相") | after.find("on day 30") == set()


def test_databases_sharing_a_location_keep_their_blobs(release, home, run, monkeypatch):  # noqa: F811
    shutil.copytree(release / "blobs", home / "shared")
    monkeypatch.setenv("TUTOR_BLOB_URL", str(home / "shared"))
    for name in ("first", "second"):
        install_database(release / "tutor.sql", home / f"{name}.db")

    monkeypatch.setenv("TUTOR_DATABASE_URL", f"sqlite:///{home}/first.db")
    assert run("check")[0] == run("user", "remove", "owner", "--yes")[0] == run("check")[0] == 0

    monkeypatch.setenv("TUTOR_DATABASE_URL", f"sqlite:///{home}/second.db")
    code, output = run("check")
    assert code == 0 and "--remove-strays" in output
    assert run("check", "--remove-strays")[0] == run("check")[0] == 0
    assert not any(map(REFERRED.fullmatch, read_files(home / "shared")))  # no unscoped original
