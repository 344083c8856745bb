"""What a failing database or blob store says: one line, with no password in it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from tutorgraph.errors import TutorError

# The rest of the DB-API's errors, such as a broken constraint, are faults in the calling code.
_OUTAGES = {"OperationalError", "InterfaceError", "InternalError"}
_NOT_ALLOWED = "42501"
_BUSY_SIGNS = ("is locked", "lock timeout", "connections are busy")


class StorageError(TutorError):
    """The database or the blob store failed. The same request may work later."""


class BusyError(StorageError):
    """A lock or a connection did not become free in time."""


class CorruptError(StorageError):
    """A SQLite file is not whole."""


class BlobError(StorageError, OSError):
    pass


class MissingBlobError(BlobError, FileNotFoundError):
    def __init__(self, where: str) -> None:
        super().__init__(f"{where} is missing. Run `tutor check` to see what it held.")


def _shown(url: URL) -> str:
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return URL.create("postgresql", None, None, url.host, url.port, url.database).render_as_string()


@contextmanager
def database_failures(url: URL, *raw: type[Exception]) -> Iterator[None]:
    """`raw` are the driver's own errors, for code that goes round SQLAlchemy."""
    failures: tuple[type[Exception], ...] = (DBAPIError, *raw)
    try:
        yield
    except PoolTimeoutError:
        raise _failure(url, "all its connections are busy") from None
    except failures as error:
        cause = getattr(error, "orig", error)
        connecting = isinstance(error, DBAPIError) and error.statement is None
        if not (connecting or _is_outage(cause)):
            raise
        raise _failure(url, str(cause)) from None


def _is_outage(error: Exception) -> bool:
    kinds = [kind.__name__ for kind in type(error).__mro__]
    corrupt = kinds[0] == "DatabaseError"
    return corrupt or bool(_OUTAGES & {*kinds}) or getattr(error, "sqlstate", "") == _NOT_ALLOWED


def _failure(url: URL, reason: str) -> StorageError:
    line = " ".join(reason.partition("\n")[0].split()).rpartition("failed: ")[2].rstrip(".")
    if any(sign in line for sign in _BUSY_SIGNS):
        return BusyError("The database is busy with other work: try again in a moment.")
    failed = f"The database at {_shown(url)} failed: {line}."
    if url.get_backend_name() != "sqlite":
        return StorageError(f"{failed} Check the server and TUTOR_DATABASE_URL, then try again.")
    if "malformed" in line or "not a database" in line:
        return CorruptError(f"{failed} Run `tutor check`, or move it away and `tutor restore`.")
    return StorageError(
        f"{failed} Check that its disk has room and can be written, then try again."
    )
