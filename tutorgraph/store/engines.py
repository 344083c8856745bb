"""Connecting to SQLite or Postgres."""

import json
import sqlite3
import time
from functools import partial
from pathlib import Path
from typing import Any

from pydantic_core import from_json
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError

from tutorgraph.errors import InputError
from tutorgraph.settings import Settings
from tutorgraph.store.failures import StorageError
from tutorgraph.store.permissions import (
    create_private_directory,
    create_private_file,
    restrict_permissions,
)

_WAIT_SECONDS = 30
_PRAGMAS = ("foreign_keys=ON", "secure_delete=ON")
_ENGINE: dict[str, Any] = {
    "json_serializer": partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
    "json_deserializer": from_json,
    "hide_parameters": True,
    "pool_use_lifo": True,  # the connection that was used last has the warmest caches
}
# A server that has vanished is noticed within about 15 seconds. The URL may say otherwise.
_LIBPQ = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
    "client_encoding": "utf8",
}
_ADVISORY_LOCK = text("SELECT pg_advisory_xact_lock(hashtext(current_schema()), hashtext(:name))")


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return _sqlite_url(settings.home / "tutor.db")
    try:
        url = make_url(settings.database_url.strip())
    except ArgumentError, ValueError:
        url = URL.create("unknown")
    kind = url.get_backend_name().lower()
    if kind == "sqlite" and url.database not in (None, "", ":memory:"):
        return _sqlite_url(Path(str(url.database)).expanduser())
    # A bare @ would put the rest of the password where the host is, and so into messages.
    if kind in ("postgres", "postgresql") and "@" not in f"{url.host}{url.database}":
        return url.set(drivername="postgresql+psycopg", query=_LIBPQ | dict(url.query))
    raise InputError(
        "TUTOR_DATABASE_URL is not valid: use postgresql://USER:PASSWORD@HOST/NAME, "
        "with %40 for an @ in the password, or sqlite:///PATH."
    )


def sqlite_file(url: URL) -> Path | None:
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def open_engine(url: URL) -> Engine:
    """Nothing connects until it is used."""
    if path := sqlite_file(url):
        pragmas = ("synchronous=FULL", "journal_size_limit=2000000")
        return open_sqlite(path, *pragmas, pool_size=8, max_overflow=-1)
    engine = create_engine(
        url,
        pool_size=8,
        max_overflow=12,
        pool_timeout=_WAIT_SECONDS,
        pool_pre_ping=True,
        connect_args={"prepare_threshold": None},  # transaction poolers lose prepared statements
        **_ENGINE,
    )
    event.listen(engine, "connect", _configure_postgres)
    return engine


def open_sqlite(path: Path, *pragmas: str, **pool: int) -> Engine:
    def connect() -> sqlite3.Connection:
        _create_database_file(path)
        # With no isolation level, a transaction begins only where `lock` begins it.
        opened = sqlite3.connect(
            path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        opened.execute("PRAGMA page_size=1024")  # a reply fills about one, so little is wasted
        _use_write_ahead_log(opened)
        opened.executescript("".join(f"PRAGMA {one};" for one in (*_PRAGMAS, *pragmas)))
        return opened

    return create_engine(_sqlite_url(path), creator=connect, **pool, **_ENGINE)


def lock(db: Connection, name: str) -> None:
    """Until its transaction ends, keep out all who lock this name: on SQLite, every writer."""
    if db.dialect.name == "sqlite":
        db.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        db.execute(_ADVISORY_LOCK, {"name": name})


def _sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path.absolute()))


def _create_database_file(path: Path) -> None:
    try:
        create_private_directory(path.parent)
        create_private_file(path)  # SQLite gives a new WAL and its index the same mode
        for suffix in ("-wal", "-shm"):
            restrict_permissions(path.with_name(path.name + suffix))
    except OSError as error:
        raise StorageError(f"{path} cannot be made: {error.strerror}. Check TUTOR_HOME.") from None


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """When two processes open a new file at once, SQLite turns one away without waiting."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _configure_postgres(connection: Any, _record: object) -> None:
    # The keepalives let the server free the locks of a machine that has vanished.
    connection.execute(
        f"SET lock_timeout='{_WAIT_SECONDS}s'; SET statement_timeout='5min';"
        "SET tcp_keepalives_idle=5; SET tcp_keepalives_interval=3; SET tcp_keepalives_count=3"
    )
    connection.commit()
