"""Opening the records, and reading or writing them as one learner."""

import logging
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

from sqlalchemy import Connection, Engine, bindparam, event, select
from sqlalchemy.dialects import postgresql, sqlite

from tutorgraph.errors import TutorError
from tutorgraph.material import now
from tutorgraph.settings import SAVED_MODELS, Settings
from tutorgraph.store import erasures, identity
from tutorgraph.store.automatic_backups import AutomaticBackups
from tutorgraph.store.blobs import Blobs, FolderBlobs, learner_prefix, open_blobs
from tutorgraph.store.engines import database_url, lock, open_engine, sqlite_file
from tutorgraph.store.failures import database_failures
from tutorgraph.store.permissions import restrict_permissions, restrict_tree
from tutorgraph.store.references import unreferenced
from tutorgraph.store.schema import prepare_schema
from tutorgraph.store.scrubbing import scrub_database
from tutorgraph.store.tables import learners
from tutorgraph.store.workspaces import adopt_workspaces

OWNER = "owner"
"""The learner at the terminal."""

_LOCK_LEARNER = select(learners.c.id).where(learners.c.id == bindparam("id")).with_for_update()

_BLOBS_PER_TRANSACTION = 20
_MAX_BATCH_SECONDS = 0.2
_BATCH_PAUSE_SECONDS = 0.12  # longer than the sleep of SQLite's busy handler
_ERASURE_RETRY_SECONDS = 10.0
_HOME_FILES = (SAVED_MODELS, "exported.txt", *(f"checkpoints.db{s}" for s in ("", "-wal", "-shm")))

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Records:
    """One learner's view of the store, inside one transaction."""

    learner: str
    db: Connection
    blobs: Blobs
    workspace_directory: Path
    released: set[str] = field(default_factory=set)
    """Keys, or prefixes ending in "/", of blobs to delete after the commit unless referenced."""
    erased: set[str] = field(default_factory=set)
    """Ids of what was deleted or redacted. Adding one triggers `Store.finish_erasures`."""


class Store:
    """A failure of the database or the blobs is a StorageError, and needs no restart."""

    def __init__(
        self,
        engine: Engine,
        scope: str,
        blob_root: Blobs,
        agents_directory: Path,
        backups: AutomaticBackups,
    ) -> None:
        self.engine = engine
        self.scope = scope
        self.blob_root = blob_root
        """The whole blob location, which other databases may share."""
        self.blobs = blob_root.with_prefix(scope)
        self.workspace_directory = agents_directory / scope
        self.backups = backups
        self._batch_seconds = 0.0
        self._retry_timer: threading.Timer | None = None
        event.listen(engine, "engine_disposed", lambda _: self._cancel_retry())
        self._sqlite = engine.dialect.name == "sqlite"
        # SQLite has one writer, and waits for it by sleeping. Threads queue here instead.
        self._one_writer: AbstractContextManager[object] = (
            threading.Lock() if self._sqlite else nullcontext()
        )

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """For reading what is not one learner's."""
        with database_failures(self.engine.url), self.engine.connect() as db:
            yield db

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """For writing what is not one learner's. Do not nest."""
        with database_failures(self.engine.url), self._one_writer, self.engine.begin() as db:
            if self._sqlite:
                lock(db, "records")
            yield db

    @contextmanager
    def read(self, learner: str) -> Iterator[Records]:
        with self.connection() as db:
            yield Records(learner, db, self.blobs, self.workspace_directory)

    @contextmanager
    def write(self, learner: str) -> Iterator[Records]:
        """A transaction. A learner's writes run one at a time, across processes. Do not nest."""
        with self._write(learner) as records:
            yield records
        if records.erased or records.released:
            self.finish_erasures(learner)

    @contextmanager
    def write_batch(self, learner: str) -> Iterator[Records]:
        """One of a long series of writes. Its erasures wait for the next `finish_erasures`."""
        with self._write(learner) as records:
            start_time = time.monotonic()
            yield records
        self._batch_seconds += time.monotonic() - start_time
        if self._sqlite and self._batch_seconds > _MAX_BATCH_SECONDS:
            self._batch_seconds = 0.0
            time.sleep(_BATCH_PAUSE_SECONDS)  # neither lock is fair, so waiting writers need a gap

    def claim(self, db: Connection, learner: str) -> Records:
        """Keep a learner, who is added if new, to this transaction."""
        while db.scalar(_LOCK_LEARNER, {"id": learner}) is None:
            insert = sqlite.insert if self._sqlite else postgresql.insert
            row = {"id": learner, "profile": {}, "created": now()}
            db.execute(insert(learners).on_conflict_do_nothing(), row)
        return Records(learner, db, self.blobs, self.workspace_directory)

    def delete_unreferenced(self, learner: str, keys: Collection[str]) -> int:
        """A blob is put in the transaction that adds its row, so none is caught between them."""
        with self.read(learner) as records:
            candidates = unreferenced(records.db, learner, keys)
        deleted_count = 0
        for batch in batched(sorted(candidates), _BLOBS_PER_TRANSACTION, strict=False):
            with self.write_batch(learner) as records:
                for key in unreferenced(records.db, learner, batch):
                    self.blobs.delete(key)
                    deleted_count += 1
        return deleted_count

    def finish_erasures(self, learner: str | None = None) -> bool:
        """Remove deleted data from blobs, chat exports, automatic backups and the SQLite file.

        Covers `learner`, or all learners. Return False if a failure put the work off for a retry.
        """
        try:
            with self.connection() as db:
                pending = erasures.list_pending(db, learner)
            # Local files come first, so that an outage of the blob store does not delay them.
            scrubbed = not pending or self.scrub()
            for prefix, erasure in pending.items():
                self.backups.remove_learner(prefix)
                self._delete_blobs(prefix, {*erasure.blob_keys, f"{prefix}exports/"})
                if scrubbed:
                    with self.transaction() as db:
                        erasures.dequeue(db, erasure)
            if scrubbed:
                return True
        except (TutorError, OSError) as error:  # the deletion itself is committed
            log.warning("The clean-up after a deletion will be retried. %s", error)
        self._cancel_retry()
        self._retry_timer = threading.Timer(_ERASURE_RETRY_SECONDS, self.finish_erasures)
        self._retry_timer.daemon = True
        self._retry_timer.start()
        return False

    def scrub(self) -> bool:
        """See `scrub_database`. Postgres manages its own files."""
        file = sqlite_file(self.engine.url)
        return file is None or scrub_database(file)

    def close(self) -> None:
        self.engine.dispose()

    def learners(self) -> list[str]:
        with self.connection() as db:
            return list(db.scalars(select(learners.c.id).order_by(learners.c.id)))

    @contextmanager
    def _write(self, learner: str) -> Iterator[Records]:
        with self.transaction() as db:
            records = self.claim(db, learner)
            yield records
            if records.erased:
                erasures.redact_receipts(db, learner, records.erased)
            if records.erased or records.released:
                erasures.enqueue(db, learner, records.released)

    def _delete_blobs(self, prefix: str, keys: set[str]) -> None:
        listed = {key for one in keys if one.endswith("/") for key in self.blobs.under(one)}
        if not (keys := listed | {key for key in keys if not key.endswith("/")}):
            return
        if owners := [name for name in self.learners() if learner_prefix(name) == prefix]:
            self.delete_unreferenced(owners[0], keys)
        else:
            for key in keys:
                self.blobs.delete(key)

    def _cancel_retry(self) -> None:
        if self._retry_timer:
            self._retry_timer.cancel()


def open_store(settings: Settings) -> Store:
    engine, blob_root = open_engine(database_url(settings)), open_blobs(settings)
    backups = AutomaticBackups(engine, settings.home / "backups")
    file = sqlite_file(engine.url)
    # Only the default directory beside tutor.db is known to serve a single database.
    shared = bool(settings.blob_url) or file is None or file.name != "tutor.db"
    agents_directory = settings.home.resolve() / "agents"

    def back_up(revision: str) -> None:
        with engine.connect() as db:
            blobs = identity.find_blobs_before_migration(db, blob_root)
        path = backups.create(blobs, revision)
        log.warning("The database is being migrated. Its backup is %s.", path)

    def initialize(db: Connection, scope: str) -> None:
        identity.adopt_blobs(db, blob_root, blob_root.with_prefix(scope), shared=shared)
        adopt_workspaces(db, agents_directory / scope)
        _restrict_existing_files(settings, db, blob_root)

    try:
        with database_failures(engine.url):
            prepare_schema(engine, back_up)
            scope = identity.identify_database(engine, blob_root, initialize)
        backups.remove_expired()
    except BaseException:
        engine.dispose()
        raise
    return Store(engine, scope, blob_root, agents_directory, backups)


def _restrict_existing_files(settings: Settings, db: Connection, blob_root: Blobs) -> None:
    """Releases up to 0.2.0 followed the umask. The home itself may hold others' files."""
    for name in _HOME_FILES:
        restrict_permissions(settings.home / name)
    for name in ("backups", "agents"):
        restrict_tree(settings.home / name)
    subdirectories = map(learner_prefix, db.scalars(select(learners.c.id)))
    if isinstance(blob_root, FolderBlobs):
        for name in subdirectories if settings.blob_url else [""]:
            restrict_tree(Path(blob_root.where(name)))
