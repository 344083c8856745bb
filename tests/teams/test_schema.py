import multiprocessing
import shutil
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import Engine, event, inspect, select, text

from tests.backends import on_both
from tests.teams.data import contents, study
from tests.teams.preloaded import write_at_once
from tests.teams.processes import in_a_fork
from tutorgraph.settings import Settings
from tutorgraph.store import migrations
from tutorgraph.store.database import open_store
from tutorgraph.store.engines import database_url, open_engine
from tutorgraph.store.schema import NewerReleaseError, all_tables, owned_by
from tutorgraph.store.tables import metadata

LATER = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", {latest!r}

def upgrade():
    with op.batch_alter_table("sessions") as sessions:  # SQLite drops the table to do this
        sessions.alter_column("title", nullable=True)
    op.execute("UPDATE sessions SET title = 'migrated'")
    {then}
"""


@pytest.fixture
def later_release(tmp_path, monkeypatch):
    def install(then=""):
        folder = shutil.copytree(migrations.VERSIONS, tmp_path / "versions")
        written = LATER.format(latest=migrations.revisions()[-1], then=then)
        (folder / "9000_later.py").write_text(written)
        monkeypatch.setattr(migrations, "VERSIONS", folder)
        return folder / "9000_later.py"

    return install


@on_both
def test_the_migrations_lead_to_the_models():
    """If not, run `python -m tutorgraph.store.migrations "what changed"`."""
    counting = {t.name for t in all_tables() if t.dialect_options["sqlite"]["autoincrement"]}
    engine = open_engine(database_url(Settings()))
    with engine.begin() as db:
        migrations.upgrade(db)
        options = {"version_table": migrations.VERSION_TABLE, "compare_server_default": True}
        assert compare_metadata(MigrationContext.configure(db, opts=options), metadata) == []
        for table in all_tables():  # Alembic compares neither of these
            key = inspect(db).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
        if engine.name == "sqlite":
            query = text("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
            assert set(db.scalars(query)) == counting
    engine.dispose()


def test_every_row_has_an_owner(store):
    """Backups and checks find rows by their learner, and could not renumber a table's own links."""
    with store.connection() as db:
        for table in all_tables():
            assert db.execute(select(table).where(owned_by(table, "ada"))).all() == []
            assert table not in {key.column.table for key in table.foreign_keys}


@on_both
def test_opening_a_current_database_is_three_queries_at_most(store):
    statements = []

    def note(connection, cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    open_store(Settings()).engine.dispose()
    event.remove(Engine, "before_cursor_execute", note)
    assert len(statements) <= 3  # the revision, the identity and, on Postgres, the location


@pytest.mark.parametrize("backend", ["sqlite"])
def test_nothing_heavy_loads_for_a_new_or_a_current_database():
    script = """if True:
        import sys
        from tutorgraph.settings import Settings
        from tutorgraph.store.database import open_store
        open_store(Settings()), open_store(Settings())
        print({"alembic", "boto3", "psycopg"} & sys.modules.keys())"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@on_both
def test_processes_that_start_at_once_do_not_race():
    start = multiprocessing.get_context("forkserver").Barrier(4)
    processes = [in_a_fork(write_at_once, start, f"learner {n}") for n in range(4)]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 4
    assert len(open_store(Settings()).learners()) == 4


@on_both
def test_a_migration_is_backed_up_and_an_older_release_then_refuses(
    chat, home, later_release, run, move_to
):
    study(chat)
    before, revision = contents(chat.services.store, "ada"), later_release()
    migrated = before | {"sessions": [row | {"title": "migrated"} for row in before["sessions"]]}
    assert contents(open_store(Settings()), "ada") == migrated
    assert run("backup", "newer.zip")[0] == 0
    [backup] = (home / "backups").iterdir()

    written = revision.read_text()
    revision.unlink()
    with pytest.raises(NewerReleaseError):
        open_store(Settings())
    assert contents(chat.services.store, "ada") == migrated
    older = move_to("sqlite")
    assert "newer release" in run("restore", "newer.zip")[1]
    assert run("restore", backup)[0] == 0
    assert contents(older, "ada") == before

    revision.write_text(written)
    newer = move_to("sqlite")
    assert run("restore", backup)[0] == 0
    assert contents(newer, "ada") == migrated


@on_both
def test_a_migration_that_fails_changes_nothing(chat, later_release):
    chat("Why is it so?")
    before, revision = contents(chat.services.store, "ada"), later_release("1 / 0")
    with pytest.raises(ZeroDivisionError):
        open_store(Settings())
    revision.unlink()
    assert contents(open_store(Settings()), "ada") == before
