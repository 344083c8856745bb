"""Where long texts, logs and pictures are kept."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Protocol
from urllib.parse import urlsplit

from tutorgraph.errors import InputError
from tutorgraph.settings import Settings
from tutorgraph.store.engines import database_url, sqlite_file
from tutorgraph.store.failures import BlobError, MissingBlobError
from tutorgraph.store.permissions import create_private_directory
from tutorgraph.store.s3 import S3Blobs
from tutorgraph.text import fingerprint

_S3 = re.compile(r"s3://([\w.-]+)(?:/+(.*?))?/*", re.IGNORECASE)


class Blobs(Protocol):
    """Bytes by key. Every failure is a BlobError, and so an OSError."""

    def put(self, key: str, content: bytes, *, derived: bool = False) -> None:
        """What is derived from the records may be left torn by a crash, and is written again."""

    def get(self, key: str) -> bytes: ...

    def delete(self, key: str) -> None: ...

    def under(self, prefix: str) -> Iterator[str]:
        """The keys below a prefix that ends in "/"."""

    def where(self, key: str) -> str:
        """A path or address that a person can open."""

    def with_prefix(self, name: str) -> Blobs:
        """Return a store for the keys under `name`/."""


def learner_prefix(learner: str) -> str:
    """Ids are the caller's own strings, so only their hashes go into a key."""
    return f"{fingerprint(learner)[:32]}/"


def session_prefix(learner: str, session: str) -> str:
    return f"{learner_prefix(learner)}sessions/{fingerprint(session)[:32]}/"


def open_blobs(settings: Settings) -> Blobs:
    """Open the whole blob location. A `Store` uses only its database's scope within it."""
    given = (settings.blob_url or "").strip()
    if not given:
        file = sqlite_file(database_url(settings)) or settings.home / "postgres"
        name = "blobs" if file.name == "tutor.db" else f"{file.stem}-blobs"
        return FolderBlobs(file.with_name(name))
    if named := _S3.fullmatch(given):
        return S3Blobs(named[1], named[2] or "")
    if re.match(r"file:(/(?!/)|//(localhost)?/)", given, re.IGNORECASE):
        from urllib.request import url2pathname

        return FolderBlobs(Path(url2pathname(urlsplit(given).path)))
    if re.match(r"\w{2,}:", given):
        raise InputError(
            "TUTOR_BLOB_URL is not valid: use s3://BUCKET/PREFIX, file:///PATH or a folder's path."
        )
    return FolderBlobs(Path(given).expanduser().absolute())


def stays_inside(key: str) -> bool:
    """Whether a key, taken as a path, names something below the store's root."""
    return all(part.strip(". ") and not {*part} & {*"\\:\0"} for part in key.split("/"))


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """A file, private to its user, that takes this name only once it is whole and on disk."""
    draft = NamedTemporaryFile(dir=path.parent, suffix=".draft", delete=False)  # noqa: SIM115
    try:
        with draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    finally:
        Path(draft.name).unlink(missing_ok=True)
    if os.name == "posix":  # a new name outlives a power cut only once its folder is on disk
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _overwrite(path: Path, content: bytes) -> None:
    """Emptying the file first, or renaming over it, would make ext4 write it out at once."""
    path.touch(0o600)
    with path.open("r+b") as file:
        file.write(content)
        file.truncate()


class FolderBlobs:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, content: bytes, *, derived: bool = False) -> None:
        with self._path(key) as path:
            create_private_directory(path.parent)
            if derived:
                _overwrite(path, content)
            else:
                with written_whole(path) as file:
                    file.write(content)

    def get(self, key: str) -> bytes:
        with self._path(key) as path:
            return path.read_bytes()

    def delete(self, key: str) -> None:
        with self._path(key) as path:
            path.unlink(missing_ok=True)

    def under(self, prefix: str) -> Iterator[str]:
        paths = sorted((self._root / prefix).rglob("*"))
        return (path.relative_to(self._root).as_posix() for path in paths if path.is_file())

    def where(self, key: str) -> str:
        return str(self._root / key)

    def with_prefix(self, name: str) -> FolderBlobs:
        return FolderBlobs(self._root / name)

    @contextmanager
    def _path(self, key: str) -> Iterator[Path]:
        try:
            if not stays_inside(key):
                raise FileNotFoundError
            yield self._root / key
        except FileNotFoundError:
            raise MissingBlobError(self.where(key)) from None
        except OSError as error:
            raise BlobError(
                f"The blob store at {self._root} failed: {error.strerror}. "
                "Check that its disk has room and can be written, then try again."
            ) from None
