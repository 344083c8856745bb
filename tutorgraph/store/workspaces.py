"""Where coding agents' workspaces are: one directory per database, learner and nested session."""

import shutil
from pathlib import Path

from sqlalchemy import Connection, select

from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.permissions import create_private_directory
from tutorgraph.store.subsession_tables import subsessions
from tutorgraph.text import fingerprint


def get_workspace_path(directory: Path, learner: str, child_id: str) -> Path:
    """`directory` is the database's own, within `TUTOR_HOME/agents`."""
    return directory / learner_prefix(learner) / fingerprint(child_id)[:24]


def adopt_workspaces(db: Connection, directory: Path) -> None:
    """Bring the workspaces of an upgraded or copied database into its own `directory`."""
    for learner, child_id in db.execute(select(*subsessions.c["learner", "session"])).all():
        target = get_workspace_path(directory, learner, child_id)
        unscoped = directory.parent / fingerprint(learner, child_id)[:24]  # up to release 0.2.0
        in_other_scopes = directory.parent.glob(f"*/{target.relative_to(directory).as_posix()}")
        source = unscoped if unscoped.exists() else next(in_other_scopes, None)
        if source is None or target.exists():
            continue
        create_private_directory(target.parent)
        if source == unscoped:
            source.rename(target)
        else:
            partial_copy = target.with_suffix(".draft")
            shutil.rmtree(partial_copy, ignore_errors=True)
            shutil.copytree(source, partial_copy, symlinks=True, ignore=_list_special_files)
            partial_copy.rename(target)


def _list_special_files(directory: str, names: list[str]) -> list[str]:
    """Sockets and named pipes cannot be copied."""
    return [n for n in names if Path(directory, n).is_socket() or Path(directory, n).is_fifo()]
