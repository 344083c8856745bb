"""Remove the remains of deleted rows from a SQLite file and its write-ahead log (WAL).

`secure_delete` zeroes a deleted cell, but not the copies that B-tree rebalancing has left in the
unallocated region of other pages. VACUUM removes those, but blocks writers while it rewrites the
whole file. This module finds them without a lock, and zeroes them in short transactions.
"""

import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import batched
from pathlib import Path

from tutorgraph.store import sqlite_pages

# Other pages start with a page number, whose first byte is no B-tree page type below this count.
_MAX_PAGE_COUNT = 2**25
_PAGES_PER_TRANSACTION = 2000
_BUSY_TIMEOUT_SECONDS = 0.25
_RETRY_INTERVAL_SECONDS = 0.12  # longer than the sleep of SQLite's busy handler
_MAX_ATTEMPTS = 6


def scrub_database(path: Path) -> bool:
    """Return False if it must be run again, as when a long read still uses the WAL."""
    try:
        with closing(_connect(path)) as writer, closing(_connect(path)) as checkpointer:
            _truncate_wal(checkpointer)
            _zero_stale_regions(path, writer, checkpointer)
            _truncate_wal(checkpointer)
    except OSError, sqlite3.Error, subprocess.CalledProcessError:
        return False
    return True


def _zero_stale_regions(
    path: Path, writer: sqlite3.Connection, checkpointer: sqlite3.Connection
) -> None:
    if _read_pragma(writer, "auto_vacuum") or _read_pragma(writer, "page_count") >= _MAX_PAGE_COUNT:
        return  # the first byte of a page would not tell its type
    page_size = str(_read_pragma(writer, "page_size"))
    command = [sys.executable, "-I", "-S", sqlite_pages.__file__, str(path), page_size]
    offsets = subprocess.check_output(command, text=True).split()
    for index, batch in enumerate(batched(offsets, _PAGES_PER_TRANSACTION, strict=False)):
        if index:
            time.sleep(_RETRY_INTERVAL_SECONDS)
        with _lock_file(writer, checkpointer):
            subprocess.run([*command, *batch], check=True)


@contextmanager
def _lock_file(writer: sqlite3.Connection, checkpointer: sqlite3.Connection) -> Iterator[None]:
    """Hold the write lock with the WAL fully checkpointed, so that nothing can write the file."""
    for _ in _attempt_with_backoff():
        try:
            writer.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            continue
        if _checkpoint_within_timeout(checkpointer):
            break
        writer.execute("ROLLBACK")
    yield
    # A commit invalidates the page caches of other connections, which hold the stale bytes.
    writer.execute(f"PRAGMA user_version={_read_pragma(writer, 'user_version')}")
    writer.execute("COMMIT")


def _checkpoint_within_timeout(connection: sqlite3.Connection) -> bool:
    deadline = time.monotonic() + _BUSY_TIMEOUT_SECONDS
    while not (complete := _checkpoint(connection, "PASSIVE")) and time.monotonic() < deadline:
        time.sleep(0.005)
    return complete


def _truncate_wal(connection: sqlite3.Connection) -> None:
    for _ in _attempt_with_backoff():
        _checkpoint(connection, "PASSIVE")  # does most of the copying without blocking writers
        if _checkpoint(connection, "TRUNCATE"):
            return


def _checkpoint(connection: sqlite3.Connection, mode: str) -> bool:
    [(busy, frame_count, copied_count)] = connection.execute(f"PRAGMA wal_checkpoint({mode})")
    return not busy and frame_count == copied_count


def _attempt_with_backoff() -> Iterator[None]:
    for _ in range(_MAX_ATTEMPTS):
        yield
        time.sleep(_RETRY_INTERVAL_SECONDS)
    raise TimeoutError(f"The database was still busy after {_MAX_ATTEMPTS} attempts.")


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level=None)


def _read_pragma(connection: sqlite3.Connection, name: str) -> int:
    [(value,)] = connection.execute(f"PRAGMA {name}")
    return int(value)
