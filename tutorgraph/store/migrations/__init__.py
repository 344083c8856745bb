"""Alembic's revisions, numbered in order. `python -m tutorgraph.store.migrations` writes one."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

if TYPE_CHECKING:
    from alembic.config import Config

VERSIONS = Path(__file__).with_name("versions")
VERSION_TABLE = "tutor_revision"
"""Not Alembic's usual name, which a LangGraph server in the same database may have taken."""


def revisions() -> list[str]:
    """Read from the names of the files, since Alembic is slow to import."""
    return sorted(path.name[:4] for path in VERSIONS.glob("[0-9][0-9][0-9][0-9]_*.py"))


def configuration(db: Connection) -> Config:
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("path_separator", "newline")
    for name, path in {
        "script_location": Path(__file__).parent,
        "version_locations": VERSIONS,
    }.items():
        config.set_main_option(name, str(path).replace("%", "%%"))
    return config


def upgrade(db: Connection, revision: str = "head") -> None:
    """Within the caller's transaction."""
    from alembic import command

    command.upgrade(configuration(db), revision)
