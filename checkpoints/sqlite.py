"""Checkpoints in a SQLite file of their own."""

import logging
import sqlite3
from collections.abc import Collection
from pathlib import Path
from typing import cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint, CheckpointMetadata
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import Connection

from tutorgraph.checkpoints.latest import OWNER_KEY, LatestSaver
from tutorgraph.store.engines import lock, open_sqlite
from tutorgraph.store.scrubbing import scrub_database

_OLDER = "WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id < ?"

log = logging.getLogger(__name__)


class LatestSqliteSaver(LatestSaver):
    driver_error = sqlite3.Error
    owner_sql = f"json_extract(CAST(metadata AS TEXT), '$.{OWNER_KEY}')"

    def __init__(self, path: Path) -> None:
        # No finished work is only in a checkpoint, so none waits for the disk. Threads queue for
        # the one connection, which is quicker than SQLite's way of sleeping until it may write.
        pragmas = ("synchronous=NORMAL", "wal_autocheckpoint=64")
        super().__init__(open_sqlite(path, *pragmas, pool_size=1, max_overflow=0))
        self._path = path

    def forget(self, learner: str, sessions: Collection[str]) -> None:
        if sessions and self._path.exists():
            super().forget(learner, sessions)
            self.scrub()

    def scrub(self) -> None:
        if not scrub_database(self._path):
            log.warning("%s is busy: run `tutor check` to scrub deleted text from it.", self._path)

    def _saver(self, db: Connection) -> SqliteSaver:
        connection = cast(sqlite3.Connection, db.connection.driver_connection)
        saver = SqliteSaver(connection, serde=self.serde)
        saver.is_setup = self._ready
        return saver

    def _create_tables(self, db: Connection) -> None:
        self._saver(db).setup()
        db.exec_driver_sql(f"CREATE INDEX IF NOT EXISTS owners ON checkpoints ({self.owner_sql})")

    def _replace(
        self,
        db: Connection,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
    ) -> RunnableConfig:
        named = config["configurable"]
        this = (str(named["thread_id"]), named["checkpoint_ns"], checkpoint["id"])
        lock(db, "checkpoints")
        db.exec_driver_sql(f"DELETE FROM checkpoints {_OLDER}", this)
        db.exec_driver_sql(f"DELETE FROM writes {_OLDER}", this)
        return self._saver(db).put(config, checkpoint, metadata, {})  # this commits
