"""Finding the files that a learner means by some paths."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tutorgraph.errors import InputError
from tutorgraph.library.readers import MAX_BYTES, SUFFIXES

# Hidden files, Office's lock files, and what a Mac leaves in a zip file.
_CLUTTER = (".", "~$", "__MACOSX")


@dataclass(frozen=True)
class LeftOut:
    cause: str
    """One line that names the file."""
    status: Literal["failed", "skipped"] = "failed"
    """Skipped: it lay in a folder, and is of no type that can be read."""


def files_under(paths: Iterable[Path]) -> Iterator[tuple[Path, LeftOut | None]]:
    """Each file once, however many links lead to it, with any reason not to read it."""
    seen: set[str] = set()
    for given in paths:
        waiting = [given]
        found_any = False
        while waiting:
            path = waiting.pop()
            if (real := os.path.realpath(path)) in seen:
                found_any = True
                continue
            seen.add(real)
            try:
                if path.is_dir():
                    inside = [one for one in path.iterdir() if not one.name.startswith(_CLUTTER)]
                    waiting += sorted(inside, reverse=True)
                    continue
                problem = None if path is given else _unsupported(path)
            except OSError as error:
                problem = LeftOut(_cannot_open(path, error))
            found_any = True
            yield path, problem
        if not found_any:
            yield given, LeftOut(f"{given} holds no files")


def content_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is over {MAX_BYTES // 10**6} MB: split it")
        if not path.is_file():  # reading a pipe would wait for ever
            raise InputError(f"{path.name} is not an ordinary file")
        return path.read_bytes()
    except OSError as error:
        raise InputError(_cannot_open(path, error)) from None


def _unsupported(path: Path) -> LeftOut | None:
    if path.suffix.lower() in SUFFIXES:
        return None
    return LeftOut(f"{path.name} is of a type that cannot be read", "skipped")


def _cannot_open(path: Path, error: OSError) -> str:
    return f"{path} cannot be opened: {error.strerror}"
