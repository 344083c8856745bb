"""A child's folders, and reading what the agent left there without being led out of them."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from tutorgraph.errors import NotFoundError
from tutorgraph.store.blobs import written_whole
from tutorgraph.store.permissions import create_private_directory
from tutorgraph.store.subsessions import Mode, Subsession
from tutorgraph.store.workspaces import get_workspace_path
from tutorgraph.text import storable

MOST_FILES = 200
_DEEPEST = 20
_NOT_PRODUCED = frozenset({"__pycache__", "node_modules", "venv"})


@dataclass(frozen=True)
class File:
    path: str
    size: int


class Workspace:
    def __init__(self, directory: Path, learner: str, child: Subsession) -> None:
        self.mode: Mode = child.mode
        self.root = get_workspace_path(directory, learner, child.id)
        self.work = self.root / "work"
        """Where the agent runs."""
        self.products = self.work if self.mode == "geek" else self.root / "result"

    def lock(self) -> FileLock:
        """Held by the process that runs the agent. The system frees it if that process dies."""
        create_private_directory(self.root)
        return FileLock(self.root / "lock", mode=0o600, blocking=False, thread_local=False)

    def files(self) -> list[File]:
        return list(islice(self.iterate_files(), MOST_FILES))

    def open(self, path: str) -> BinaryIO:
        """Each step is opened within the one before, so no link can be swapped in meanwhile."""
        *folders, name = steps = [self.products.name, *path.split("/")]
        missing = NotFoundError(f"There is no file {path!r} to download.")
        if any(step in ("", ".", "..") for step in steps):
            raise missing
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # a named pipe would block
        try:
            with ExitStack() as opened:
                within = None
                for folder in (str(self.root), *folders):
                    within = os.open(folder, flags | os.O_DIRECTORY, dir_fd=within)
                    opened.callback(os.close, within)
                descriptor = os.open(name, flags, dir_fd=within)
        except OSError, ValueError:
            raise missing from None
        if not _is_own_file(os.fstat(descriptor)):
            os.close(descriptor)
            raise missing
        return os.fdopen(descriptor, "rb")

    def restore_file(self, path: str, content: bytes) -> None:
        """Write a file from a backup, unless `path` or a link on it leads out of the workspace."""
        target = self.products / path
        if target.resolve() == target and target.is_relative_to(self.products):
            create_private_directory(target.parent)
            with written_whole(target) as file:
                file.write(content)

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def iterate_files(self) -> Iterator[File]:
        if self.products.is_symlink():
            return
        for folder, folders, names in os.walk(self.products):
            place = Path(folder).relative_to(self.products)
            folders[:] = (
                sorted(filter(_is_produced, folders)) if len(place.parts) < _DEEPEST else []
            )
            for name in sorted(filter(_is_produced, names)):
                try:
                    status = Path(folder, name).lstat()
                except OSError:  # the agent has just removed it
                    continue
                if _is_own_file(status):
                    yield File((place / name).as_posix(), status.st_size)


def _is_produced(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_PRODUCED and storable(name) == name


def _is_own_file(status: os.stat_result) -> bool:
    """A file with two names may have its other one anywhere."""
    return stat.S_ISREG(status.st_mode) and status.st_nlink == 1
