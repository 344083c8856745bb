"""The backups made before a migration. They expire, and keep nothing that a learner deleted."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Engine

from tutorgraph.material import now
from tutorgraph.store.blobs import Blobs
from tutorgraph.store.engines import sqlite_file
from tutorgraph.text import fingerprint

RETENTION = timedelta(days=14)
_NAME_PREFIX = "before-migrating-"


@dataclass(frozen=True)
class AutomaticBackups:
    engine: Engine
    directory: Path

    def create(self, blobs: Blobs, revision: str) -> Path:
        from tutorgraph.store.archive import new_path, write_archive

        path = new_path(self.directory, f"{_NAME_PREFIX}{revision}")
        write_archive(self.engine, blobs, path, revision=revision, source=self._get_source())
        return path

    def remove_expired(self) -> None:
        for path in self._list_paths():
            with suppress(FileNotFoundError):  # another process removed it first
                if path.stat().st_mtime < (now() - RETENTION).timestamp():
                    path.unlink()

    def remove_learner(self, prefix: str) -> None:
        """Remove the learner whose blob prefix is `prefix`, from this database's backups."""
        if not self._list_paths():
            return
        from filelock import FileLock

        from tutorgraph.store.archive import remove_from_archive

        with FileLock(self.directory.with_name("backups.lock"), mode=0o600):
            for path in self._list_paths():
                remove_from_archive(path, prefix, self._get_source())

    def _list_paths(self) -> list[Path]:
        return sorted(self.directory.glob(f"{_NAME_PREFIX}*.zip"))

    def _get_source(self) -> str:
        """Tell apart databases that share `directory`, even before they have an id."""
        url = self.engine.url
        if file := sqlite_file(url):
            return fingerprint(os.path.relpath(file, self.directory))
        return fingerprint(str((url.host, url.port, url.database, url.query.get("options"))))
