"""Scope blobs by database, so that databases sharing a blob location cannot delete each other's.

Each database keeps its blobs under `db-<id>/`. Releases up to 0.2.0 kept them at the root.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, Engine, delete, insert, inspect, select, text, update

from tutorgraph.store.blobs import Blobs, FolderBlobs, learner_prefix, session_prefix
from tutorgraph.store.engines import sqlite_file
from tutorgraph.store.failures import MissingBlobError
from tutorgraph.store.references import EXPORT, LOG, OF_A_LEARNER, referenced
from tutorgraph.store.schema import lock_schema
from tutorgraph.store.system_tables import database_identity
from tutorgraph.store.tables import learners, sessions

SCOPE_PREFIX = "db-"
_ORIGINALS_KEY = "originals.json"
"""Lists the keys that were left at the root in case another database uses them."""
# A dump and restore changes the table's OID, and a copy from a template the database's.
_POSTGRES_LOCATION = text(
    "SELECT oid || '/' || CAST(CAST('learners' AS regclass) AS oid) FROM pg_database"
    " WHERE datname = current_database()"
)


class _Identity(NamedTuple):
    id: str
    location: str
    """Where the database was when it got `id`. A copy holds the same row somewhere else."""
    initialized: bool


def identify_database(
    engine: Engine, root: Blobs, initialize: Callable[[Connection, str], None]
) -> str:
    """Return the name of the database's scope. A new, upgraded or copied database first gets an id.

    `initialize` is then called with that name, and again on the next start if it fails.
    """
    with engine.connect() as db:
        identity, location = _read_identity(db), _get_location(db, root)
    if identity and identity.initialized and identity.location == location:
        return SCOPE_PREFIX + identity.id
    with lock_schema(engine) as db:
        identity = _read_identity(db)
        if identity is None or _is_copy(db, root, identity.location, location):
            identity = _Identity(uuid4().hex[:16], location, initialized=False)
        db.execute(delete(database_identity))
        db.execute(insert(database_identity), identity._replace(location=location)._asdict())
    if not identity.initialized and sqlite_file(engine.url):
        _vacuum(engine)
    with lock_schema(engine) as db:
        if not db.scalar(select(database_identity.c.initialized)):
            initialize(db, SCOPE_PREFIX + identity.id)
            db.execute(update(database_identity).values(initialized=True))
    return SCOPE_PREFIX + identity.id


def find_blobs_before_migration(db: Connection, root: Blobs) -> Blobs:
    identity = _read_identity(db) if inspect(db).has_table(database_identity.name) else None
    return root.with_prefix(SCOPE_PREFIX + identity.id) if identity else root


def adopt_blobs(db: Connection, root: Blobs, scoped: Blobs, *, shared: bool) -> None:
    """Copy the blobs that `db` refers to into `scoped`, from the root or another database's scope.

    Texts and pictures stay at a `shared` root, where an older release may still be using them.
    """
    if not (names := db.scalars(select(learners.c.id)).all()):
        return
    all_keys = set(root.under(""))
    sources = {key.partition("/")[2]: key for key in all_keys if key.startswith(SCOPE_PREFIX)}
    sources |= {key: key for key in all_keys if OF_A_LEARNER.fullmatch(key)}
    required = {key for name in names for key in referenced(db, name)} & sources.keys()
    derived = _select_derived_keys(db, all_keys)
    for key in (required | derived) - set(scoped.under("")):
        with suppress(MissingBlobError):  # `tutor check` reports it
            scoped.put(key, root.get(sources[key]), derived=key in derived)
    originals = required & all_keys
    moved = derived if shared else derived | originals
    leftovers = originals if shared else set(filter(OF_A_LEARNER.fullmatch, all_keys)) - moved
    if leftovers:
        scoped.put(_ORIGINALS_KEY, json.dumps(sorted(leftovers)).encode())
    for key in moved:
        root.delete(key)


def list_originals(scoped: Blobs) -> list[str]:
    """Return the keys that `adopt_blobs` left at the root."""
    try:
        return list(json.loads(scoped.get(_ORIGINALS_KEY)))
    except MissingBlobError:
        return []


def remove_originals(root: Blobs, scoped: Blobs) -> None:
    for key in list_originals(scoped):
        root.delete(key)
    scoped.delete(_ORIGINALS_KEY)


def _select_derived_keys(db: Connection, keys: set[str]) -> set[str]:
    """Logs and chat exports, which any database can write again from its rows."""
    own_learners = set(map(learner_prefix, db.scalars(select(learners.c.id))))
    own_sessions = {
        session_prefix(*row) for row in db.execute(select(*sessions.c["learner", "id"]))
    }
    return {
        key
        for key in keys
        if (LOG.fullmatch(key) and f"{key.rpartition('/')[0]}/" in own_sessions)
        or (EXPORT.fullmatch(key) and f"{key.partition('/')[0]}/" in own_learners)
    }


def _vacuum(engine: Engine) -> None:
    """Drop the free pages, in which releases up to 0.2.0 left deleted text."""
    with engine.connect() as db:
        if db.scalar(select(learners.c.id).limit(1)) or db.scalar(text("PRAGMA freelist_count")):
            db.exec_driver_sql("VACUUM")
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _read_identity(db: Connection) -> _Identity | None:
    row = db.execute(select(database_identity)).first()
    return _Identity(*row) if row else None


def _get_location(db: Connection, root: Blobs) -> str:
    """A SQLite path is relative to the blob directory, so that the two can move together."""
    if (file := sqlite_file(db.engine.url)) is None:
        return str(db.scalar(_POSTGRES_LOCATION))
    if isinstance(root, FolderBlobs):
        with suppress(ValueError):  # on Windows, they are on different drives
            return os.path.relpath(file, root.where(""))
    return str(file)


def _is_copy(db: Connection, root: Blobs, stored_location: str, location: str) -> bool:
    """A SQLite file was moved if none is left at `stored_location`. Postgres cannot tell."""
    if stored_location == location:
        return False
    if (file := sqlite_file(db.engine.url)) is None:
        return True
    original = Path(os.path.normpath(Path(root.where(""), stored_location)))
    return original.exists() and not original.samefile(file)
