"""The default checkpoint saver, on the same kind of database as the records."""

from pathlib import Path

from tutorgraph.checkpoints.latest import LatestSaver
from tutorgraph.settings import Settings
from tutorgraph.store.engines import database_url, open_engine, sqlite_file


def open_saver(settings: Settings) -> LatestSaver:
    """Nothing is opened until it is used."""
    if file := checkpoints_file(settings):
        from tutorgraph.checkpoints.sqlite import LatestSqliteSaver

        return LatestSqliteSaver(file)
    from tutorgraph.checkpoints.postgres import LatestPostgresSaver

    return LatestPostgresSaver(open_engine(database_url(settings)))


def checkpoints_file(settings: Settings) -> Path | None:
    """None on Postgres."""
    return sqlite_file(database_url(settings)) and settings.home / "checkpoints.db"
