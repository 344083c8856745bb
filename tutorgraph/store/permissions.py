"""Owner-only permissions for data files and directories."""

import stat
import threading
from contextlib import suppress
from pathlib import Path

_GROUP_AND_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_creation_lock = threading.Lock()


def create_private_directory(path: Path) -> None:
    """Unlike `Path.mkdir`, this applies mode 700 to missing parents too."""
    if not path.is_dir():
        create_private_directory(path.parent)
        path.mkdir(0o700, exist_ok=True)


def create_private_file(path: Path) -> None:
    """Create `path` with mode 600, or restrict it if it exists."""
    # Closing any descriptor drops this process's SQLite locks on the file. So an existing file is
    # never opened, and no other thread proceeds until the new one is closed.
    with _creation_lock, suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    restrict_permissions(path)


def restrict_permissions(path: Path) -> None:
    """Skip a `path` that is missing or belongs to another user."""
    with suppress(FileNotFoundError, PermissionError):
        if (mode := path.stat().st_mode) & _GROUP_AND_OTHERS:
            path.chmod(stat.S_IMODE(mode) & ~_GROUP_AND_OTHERS)


def restrict_tree(root: Path) -> None:
    """Restrict `root` and its contents, except links, whose targets may be anywhere."""
    restrict_permissions(root)
    for path in root.rglob("*"):
        with suppress(FileNotFoundError):
            status = path.lstat()
            if path.is_dir(follow_symlinks=False) or (
                stat.S_ISREG(status.st_mode) and status.st_nlink == 1
            ):
                restrict_permissions(path)
