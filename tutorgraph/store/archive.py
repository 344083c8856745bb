"""Writing a backup: one zip of a manifest, the rows as a SQLite file, and the blobs."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel
from sqlalchemy import Connection, Engine, Table, select

from tutorgraph.errors import TutorError
from tutorgraph.material import now
from tutorgraph.store import migrations
from tutorgraph.store.blobs import Blobs, learner_prefix, written_whole
from tutorgraph.store.copying import copy_learner
from tutorgraph.store.engines import open_sqlite
from tutorgraph.store.failures import CorruptError, MissingBlobError, database_failures
from tutorgraph.store.permissions import create_private_directory
from tutorgraph.store.references import DRAFT, EXPORT, LOG, referenced
from tutorgraph.store.schema import create_tables
from tutorgraph.store.tables import learners

FORMAT = "tutorgraph backup"
MANIFEST, RECORDS, BLOBS = "manifest.json", "records.db", "blobs/"
_LEARNERS = select(learners.c.id).order_by(learners.c.id)


class Manifest(BaseModel):
    format: str = FORMAT
    revision: str
    created: datetime
    source: str | None = None
    """Identifies the database, in an automatic backup."""
    learners: list[str] = []
    blobs: list[str] = []
    lost: list[str] = []
    """Blobs that rows refer to, and that the store no longer had."""


def new_path(folder: Path, name: str = "tutor") -> Path:
    stem = f"{name}-{now():%Y%m%d-%H%M%S}"
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.zip" for n in count(1))
    return next(path for path in paths if not path.exists())


def write_archive(
    engine: Engine,
    blobs: Blobs,
    path: Path,
    *,
    only: str | None = None,
    revision: str | None = None,
    source: str | None = None,
    read_files: Callable[[str], Iterable[tuple[str, bytes]]] = lambda _: (),
) -> Manifest:
    """Each learner is copied as of one moment, and no writer waits for it.

    `read_files` gives the names and contents of a learner's files that are not blobs.
    """
    with database_failures(engine.url), engine.connect() as db:
        named = [only] if only else list(db.scalars(_LEARNERS))
    revision = revision or migrations.revisions()[-1]
    manifest = Manifest(revision=revision, created=now(), source=source)
    with _new_archive(path) as (archive, copy):
        tables = create_tables(copy, revision)
        for learner in named:
            kept, lost = _add_learner(engine, blobs, archive, copy, tables, learner)
            manifest.blobs += sorted(kept)
            manifest.lost += sorted(lost)
            for name, content in read_files(learner):
                archive.writestr(learner_prefix(learner) + name, content)
        manifest.learners = list(copy.scalars(_LEARNERS))  # one may have been deleted meanwhile
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def remove_from_archive(path: Path, prefix: str, source: str) -> None:
    """Rewrite a backup of `source` without the learner whose blob prefix is `prefix`.

    A backup with no other learner is deleted, and so is one too damaged to rewrite.
    """
    status = path.stat()
    rewritten = path.with_name(f"{path.name}.draft")
    rewritten.unlink(missing_ok=True)
    with (
        suppress(BadZipFile, zlib.error, KeyError, ValueError, CorruptError),
        ZipFile(path) as original,
    ):
        manifest = Manifest.model_validate_json(original.read(MANIFEST))
        remaining = [name for name in manifest.learners if learner_prefix(name) != prefix]
        if manifest.source not in (source, None) or remaining == manifest.learners:
            return
        if remaining:
            manifest.learners = remaining
            manifest.blobs = [key for key in manifest.blobs if not key.startswith(prefix)]
            manifest.lost = [key for key in manifest.lost if not key.startswith(prefix)]
            _copy_archive(original, rewritten, manifest)
    if rewritten.exists():
        os.utime(rewritten, ns=(status.st_atime_ns, status.st_mtime_ns))  # keeps its expiry
        rewritten.replace(path)
    else:
        path.unlink()


def _copy_archive(original: ZipFile, path: Path, manifest: Manifest) -> None:
    """Copy only the learners and blobs that `manifest` lists."""
    with (
        TemporaryDirectory(dir=path.parent) as directory,
        scratch_database(Path(original.extract(RECORDS, directory))) as engine,
        database_failures(engine.url),
        engine.connect() as source,
        _new_archive(path) as (archive, copy),
    ):
        tables = create_tables(copy, manifest.revision)
        copy.exec_driver_sql("BEGIN")
        for learner in manifest.learners:
            copy_learner(source, copy, tables, learner, learner)
        for key in manifest.blobs:
            archive.writestr(BLOBS + key, original.read(BLOBS + key))
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))


@contextmanager
def scratch_database(file: Path) -> Iterator[Engine]:
    engine = open_sqlite(file, "synchronous=OFF", "trusted_schema=OFF")
    try:
        yield engine
    finally:
        engine.dispose()


@contextmanager
def _new_archive(path: Path) -> Iterator[tuple[ZipFile, Connection]]:
    try:
        create_private_directory(path.parent)
        with (
            TemporaryDirectory(dir=path.parent) as folder,
            written_whole(path) as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive,
        ):
            with (
                scratch_database(Path(folder, RECORDS)) as engine,
                database_failures(engine.url),
                engine.begin() as copy,
            ):
                yield archive, copy
            archive.write(Path(folder, RECORDS), RECORDS)
    except OSError as error:
        if isinstance(error, TutorError):
            raise
        raise TutorError(f"{path} cannot be written: {error.strerror}.") from None


def _add_learner(
    engine: Engine,
    blobs: Blobs,
    archive: ZipFile,
    copy: Connection,
    tables: Sequence[Table],
    learner: str,
) -> tuple[set[str], set[str]]:
    """Returns the blobs that were kept, and those that are lost."""
    kept: set[str] = set()
    missed: set[str] = set()
    while True:
        copy.exec_driver_sql("BEGIN")
        with database_failures(engine.url), _snapshot(engine) as source:
            copy_learner(source, copy, tables, learner, learner)
        for key in {*blobs.under(learner_prefix(learner))} - kept:
            if not any(kind.fullmatch(key) for kind in (LOG, EXPORT, DRAFT)):
                with suppress(MissingBlobError):
                    archive.writestr(BLOBS + key, blobs.get(key))
                    kept.add(key)
        lost = referenced(copy, learner).keys() - kept
        if lost <= missed:
            copy.exec_driver_sql("COMMIT")
            return kept, lost
        # A blob may have gone, with its row, since the rows were read. So read them again.
        copy.exec_driver_sql("ROLLBACK")
        missed = lost


@contextmanager
def _snapshot(engine: Engine) -> Iterator[Connection]:
    with engine.connect() as db:
        sqlite = db.dialect.name == "sqlite"
        db.exec_driver_sql("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield db
