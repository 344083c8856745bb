"""Making a backup, and opening one without trusting it."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel
from sqlalchemy import Connection, select
from sqlalchemy.exc import StatementError

from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.practice.data_export import export_agent_files
from tutorgraph.safety.soundness import database_damage, unreadable_tables
from tutorgraph.store import migrations
from tutorgraph.store.archive import (
    BLOBS,
    FORMAT,
    MANIFEST,
    RECORDS,
    Manifest,
    scratch_database,
    write_archive,
)
from tutorgraph.store.blobs import learner_prefix, stays_inside
from tutorgraph.store.database import Store
from tutorgraph.store.references import referenced
from tutorgraph.store.schema import NewerReleaseError, prepare_schema
from tutorgraph.store.tables import learners

_UNREADABLE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, KeyError, ValueError)


def back_up(store: Store, path: Path, learner: str | None = None) -> Manifest:
    if path.exists():
        raise InputError(f"{path} exists, and a backup never replaces a file: choose another name.")
    if learner is not None and learner not in store.learners():
        raise NotFoundError(f"There is no learner {learner!r}.")

    def read_agent_files(name: str) -> Iterator[tuple[str, bytes]]:
        with store.read(name) as records:
            yield from export_agent_files(records)

    return write_archive(store.engine, store.blobs, path, only=learner, read_files=read_agent_files)


@dataclass(frozen=True)
class Backup:
    """One that was found sound, with its rows at this release's revision."""

    manifest: Manifest
    db: Connection
    archive: ZipFile

    def blob(self, key: str) -> bytes:
        return self.archive.read(BLOBS + key)


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    with _open_zip(path) as archive, TemporaryDirectory() as folder:
        manifest = _manifest(path, archive)
        with scratch_database(Path(folder, RECORDS)) as engine:
            try:
                _verify_files(archive, manifest)
                archive.extract(RECORDS, folder)
                prepare_schema(engine, lambda _: None)
                with engine.connect() as db:
                    _verify_rows(db, manifest)
            except (*_UNREADABLE, StatementError):
                raise _damaged(path) from None
            with engine.connect() as db:
                yield Backup(manifest, db, archive)


def _open_zip(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    except _UNREADABLE:
        raise InputError(
            f"{path} is not a backup made by `tutor backup`, or is cut short."
        ) from None


class _Label(BaseModel):
    """The part of a manifest that every release will write alike."""

    format: object = None
    revision: object = None


def _manifest(path: Path, archive: ZipFile) -> Manifest:
    try:
        written = archive.read(MANIFEST) if MANIFEST in archive.namelist() else b"{}"
        label = _Label.model_validate_json(written)
        if label.format == FORMAT and label.revision in migrations.revisions():
            return Manifest.model_validate_json(written)
    except (*_UNREADABLE, OSError):
        raise _damaged(path) from None
    if label.format != FORMAT:
        raise InputError(f"{path} is not a backup made by `tutor backup`.")
    raise NewerReleaseError(str(path))


def _verify_files(archive: ZipFile, manifest: Manifest) -> None:
    absent = {BLOBS + key for key in manifest.blobs}.difference(archive.namelist())
    try:
        if absent or archive.testzip() or not all(map(stays_inside, manifest.blobs)):
            raise BadZipFile
    except OSError:  # an offset that points before the start of the file
        raise BadZipFile from None


def _verify_rows(db: Connection, manifest: Manifest) -> None:
    known = {*manifest.blobs, *manifest.lost}
    if database_damage(db) or {*db.scalars(select(learners.c.id))} != {*manifest.learners}:
        raise ValueError
    for learner in manifest.learners:
        keys = referenced(db, learner).keys()
        own = all(key.startswith(learner_prefix(learner)) and key in known for key in keys)
        if not own or unreadable_tables(db, learner):
            raise ValueError


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged, and nothing was restored: use another backup.")
