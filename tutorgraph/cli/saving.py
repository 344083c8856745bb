"""Saving an export without losing a file of the learner's own."""

import hashlib
from itertools import chain, count
from pathlib import Path

from tutorgraph.errors import InputError, TutorError
from tutorgraph.store.blobs import written_whole
from tutorgraph.store.permissions import create_private_directory, create_private_file

_LEDGER = "exported.txt"
"""The checksum of each file that was exported. One that was edited since no longer matches."""


def save(target: Path, content: bytes, home: Path, *, force: bool = False) -> None:
    real = target.resolve()
    if real.exists() and not real.is_file():
        raise InputError(f"{target} is not an ordinary file: give another name, or - for stdout.")
    if not (force or _is_free(real, home)):
        raise InputError(f"{target} already exists: give another name, or pass --force.")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(real) as file:
            file.write(content)
    except OSError as error:
        raise TutorError(f"{target} cannot be written: {error.strerror}.") from None
    create_private_directory(home)  # with Postgres and S3, nothing made it
    create_private_file(home / _LEDGER)
    with (home / _LEDGER).open("a") as checksums:
        print(hashlib.sha256(content).hexdigest(), file=checksums)


def save_here(name: str, content: bytes, home: Path) -> str:
    """In the current folder. The chat has no --force, so a name that is taken gets a number."""
    first = Path.cwd() / name
    numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    target = next(one for one in chain([first], numbered) if _is_free(one, home))
    save(target, content, home)
    return str(target)


def _is_free(file: Path, home: Path) -> bool:
    """Whether nothing is lost by writing there."""
    if not file.is_file():
        return not file.exists()
    with file.open("rb") as content:
        checksum = hashlib.file_digest(content, "sha256").hexdigest()
    ledger = home / _LEDGER
    return not file.stat().st_size or (ledger.exists() and checksum in ledger.read_text().split())
