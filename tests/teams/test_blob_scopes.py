"""Databases that share a home and a blob location never delete each other's data."""

import os
import shutil
from contextlib import closing
from uuid import uuid4

import pytest
from sqlalchemy import delete

from tests.backends import execute, on_both
from tests.teams.data import contents, run_agent
from tests.teams.forensics import read_files
from tests.teams.trials import LONG
from tutorgraph.library import documents
from tutorgraph.practice.data_export import export_agent_files
from tutorgraph.settings import Settings
from tutorgraph.store import migrations, subsessions
from tutorgraph.store.database import open_store
from tutorgraph.store.system_tables import database_identity
from tutorgraph.store.workspaces import get_workspace_path
from tutorgraph.text import fingerprint


@pytest.fixture(autouse=True)
def shared_location(home, backend, monkeypatch):
    if backend == "sqlite":
        monkeypatch.setenv("TUTOR_BLOB_URL", str(home / "shared"))
    else:
        monkeypatch.delenv("TUTOR_BLOB_URL")  # the default is one directory for all of Postgres


def read_scoped_files(store):
    return read_files(store.blobs.where("")), read_files(store.workspace_directory)


def read_contents():
    store = open_store(Settings())
    stored = contents(store, "ada")
    store.engine.dispose()
    return stored


@on_both
def test_a_second_database_deletes_nothing_of_the_first(
    granted_agent,
    chat,
    run,
    home,
    backend,
    request,
    monkeypatch,
):
    store = chat.services.store
    chat(f"Why?{LONG}")
    run_agent(chat)
    assert run("backup", "early.zip")[0] == 0
    chat(f"Why later?{LONG}", tutor_session="later")
    chat.services.upkeep.close()
    automatic_backup = store.backups.create(store.blobs, migrations.revisions()[-1])
    expected_files = read_scoped_files(store)
    assert all(expected_files)

    second_url = f"sqlite:///{home}/second.db"
    if backend == "postgres":
        second_url = request.getfixturevalue("servers").new_database()
    monkeypatch.setenv("TUTOR_DATABASE_URL", second_url)
    for command in (
        "check --remove-strays",
        "restore early.zip",
        "check --remove-strays",
        "restore early.zip --replace",
    ):
        assert run(*command.split())[0] == 0
    assert len(list(home.rglob("notes.txt"))) == 2  # the backup holds the agent's file
    assert run("sessions")[0] == run("user", "remove", "ada", "--yes")[0] == 0
    assert len(list(home.rglob("notes.txt"))) == 1
    assert read_scoped_files(store) == expected_files
    assert automatic_backup.exists()


@on_both
def test_a_copy_made_with_other_tools_is_another_database(home, backend, run, request, monkeypatch):
    if backend == "postgres":
        original_url = request.getfixturevalue("servers").new_database()
        monkeypatch.setenv("TUTOR_DATABASE_URL", original_url)
    original = open_store(Settings())
    documents.add_text(original, "ada", LONG)
    expected = contents(original, "ada")
    original.engine.dispose()

    if backend == "sqlite":
        copy_url = f"sqlite:///{shutil.copy(home / 'tutor.db', home / 'copy.db')}"
    else:
        server_url, _, name = original_url.rpartition("/")
        copy_url = f"{server_url}/test_{uuid4().hex}"
        statement = f"CREATE DATABASE {copy_url.rpartition('/')[2]} TEMPLATE {name}"
        execute(os.environ["TEST_POSTGRES_URL"], statement)
        removal = f"DROP DATABASE {copy_url.rpartition('/')[2]} WITH (FORCE)"
        request.addfinalizer(lambda: execute(os.environ["TEST_POSTGRES_URL"], removal))
    monkeypatch.setenv("TUTOR_DATABASE_URL", copy_url)
    assert read_contents() == expected
    assert run("user", "remove", "ada", "--yes")[0] == run("check", "--remove-strays")[0] == 0
    assert contents(original, "ada") == expected
    original.engine.dispose()


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize("moved", ["home", "file"])
def test_a_moved_database_keeps_its_scope(store, home, moved, monkeypatch):
    documents.add_text(store, "ada", LONG)
    expected = contents(store, "ada")
    store.engine.dispose()
    if moved == "home":
        home = home.rename(home.with_name("moved"))
        monkeypatch.setenv("TUTOR_HOME", str(home))
        monkeypatch.setenv("TUTOR_BLOB_URL", str(home / "shared"))
    else:
        monkeypatch.setenv("TUTOR_DATABASE_URL", f"sqlite:///{home}/moved.db")
        (home / "tutor.db").rename(home / "moved.db")
    assert read_contents() == expected
    assert [path.name for path in (home / "shared").iterdir()] == [store.scope]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_workspace_from_release_0_2_is_adopted_then_copied(
    granted_agent, chat, home, monkeypatch
):
    run_agent(chat)
    store = chat.services.store
    with store.write("ada") as records:
        [child] = subsessions.list_all(records)
        records.db.execute(delete(database_identity))
    chat.services.close()
    workspace = get_workspace_path(store.workspace_directory, "ada", child.id)
    workspace.rename(home / "agents" / fingerprint("ada", child.id)[:24])

    for expected_count in (1, 2):
        with closing(open_store(Settings())) as reopened, reopened.read("ada") as records:
            assert list(dict(export_agent_files(records))) == [f"agents/{child.id}/notes.txt"]
        assert len(list(home.rglob("notes.txt"))) == expected_count
        copy = shutil.copy(home / "tutor.db", home / "copy.db")
        monkeypatch.setenv("TUTOR_DATABASE_URL", f"sqlite:///{copy}")
