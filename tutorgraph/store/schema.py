"""The tables, whose each row is, and bringing a database to this release's revision."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pkgutil import iter_modules

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Engine,
    MetaData,
    String,
    Table,
    insert,
    inspect,
    select,
    tuple_,
)
from sqlalchemy.exc import DBAPIError

import tutorgraph.store
from tutorgraph.errors import TutorError
from tutorgraph.store import migrations
from tutorgraph.store.engines import lock
from tutorgraph.store.system_tables import SYSTEM_TABLE_NAMES
from tutorgraph.store.tables import learners, metadata

_REVISION = Table(
    migrations.VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True)
)


class NewerReleaseError(TutorError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} is from a newer release, and was left as it is. Upgrade tutorgraph."
        )


def all_tables() -> list[Table]:
    """The tables that hold learners' rows, parents first."""
    for module in iter_modules(tutorgraph.store.__path__):
        if module.name.endswith("_tables"):
            import_module(f"tutorgraph.store.{module.name}")
    return [table for table in metadata.sorted_tables if table.name not in SYSTEM_TABLE_NAMES]


def is_derived(table: Table) -> bool:
    """Whether its rows can be rebuilt or done without, and so stay out of a backup."""
    return bool(table.info.get("derived"))


def owner_column(table: Table) -> Column[str] | None:
    return table.c.get("id" if table.name == learners.name else "learner")


def owned_by(table: Table, learner: str) -> ColumnElement[bool]:
    """A row that names no learner belongs to the owner of its parent."""
    if (owner := owner_column(table)) is not None:
        return owner == learner
    link = min(table.foreign_key_constraints, key=lambda link: link.referred_table.name)
    parents = select(*(key.column for key in link.elements))
    return tuple_(*link.columns).in_(parents.where(owned_by(link.referred_table, learner)))


def prepare_schema(engine: Engine, before_migrating: Callable[[str], object]) -> None:
    """One query if the database is up to date. `before_migrating` is told its old revision."""
    all_tables()
    latest = migrations.revisions()[-1]
    with engine.connect() as db, suppress(DBAPIError):  # a new database has no such table
        if db.scalar(select(_REVISION)) == latest:
            return
    with lock_schema(engine) as db:
        found = db.scalar(select(_REVISION)) if inspect(db).has_table(_REVISION.name) else None
        if found is None:
            create_tables(db, latest)
        elif found not in migrations.revisions():
            raise NewerReleaseError("The database")
        elif found != latest:
            before_migrating(found)
            migrations.upgrade(db)


def create_tables(db: Connection, revision: str) -> list[Table]:
    """Give an empty database the tables of a revision, and return them, parents first."""
    if revision == migrations.revisions()[-1]:
        tables = all_tables()
        metadata.create_all(db)
        _REVISION.create(db)
        db.execute(insert(_REVISION).values(version_num=revision))
        return tables
    migrations.upgrade(db, revision)
    former = MetaData()
    former.reflect(db, only=lambda name, _: name not in {_REVISION.name, *SYSTEM_TABLE_NAMES})
    for column in (column for table in former.tables.values() for column in table.c):
        column.type = column.type.as_generic()
    return former.sorted_tables


@contextmanager
def lock_schema(engine: Engine) -> Iterator[Connection]:
    """One transaction, in one process at a time. The others wait, however long it takes."""
    with engine.connect() as db:
        db.detach()  # with these settings, it must not go back to the pool
        if db.dialect.name == "sqlite":
            # SQLite alters a table by dropping it, which would cascade to its children.
            db.exec_driver_sql("PRAGMA foreign_keys=OFF")
            db.exec_driver_sql("PRAGMA busy_timeout=86400000")
        else:
            db.exec_driver_sql("SET LOCAL lock_timeout=0; SET LOCAL statement_timeout=0")
        lock(db, "schema")
        yield db
        db.commit()
