"""Checkpoints in Postgres, beside the records."""

from typing import Any, ClassVar, cast

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint, CheckpointMetadata
from langgraph.checkpoint.postgres import PostgresSaver
from sqlalchemy import Connection, text

from tutorgraph.checkpoints.latest import OWNER_KEY, LatestSaver
from tutorgraph.store.engines import lock

_PRUNE = text("""
    WITH latest AS (
        SELECT checkpoint_id AS id, checkpoint -> 'channel_versions' AS versions FROM checkpoints
        WHERE thread_id = :thread AND checkpoint_ns = :ns ORDER BY checkpoint_id DESC LIMIT 1
    ), older AS (
        DELETE FROM checkpoints USING latest
        WHERE thread_id = :thread AND checkpoint_ns = :ns AND checkpoint_id < id
    ), their_writes AS (
        DELETE FROM checkpoint_writes USING latest
        WHERE thread_id = :thread AND checkpoint_ns = :ns AND checkpoint_id < id
    )
    DELETE FROM checkpoint_blobs USING latest
    WHERE thread_id = :thread AND checkpoint_ns = :ns
        AND version IS DISTINCT FROM versions ->> channel
""")


class _InTransaction(PostgresSaver):
    # An index cannot be built concurrently inside a transaction, and these tables start empty.
    MIGRATIONS: ClassVar[list[str]] = [  # type: ignore[misc]
        migration.replace("CONCURRENTLY ", "") for migration in PostgresSaver.MIGRATIONS
    ]


class LatestPostgresSaver(LatestSaver):
    driver_error = psycopg.Error
    owner_sql = f"(metadata ->> '{OWNER_KEY}')"

    def _saver(self, db: Connection) -> PostgresSaver:
        return _InTransaction(cast(Any, db.connection.driver_connection), serde=self.serde)

    def _create_tables(self, db: Connection) -> None:
        lock(db, "checkpoints")
        self._saver(db).setup()
        # IF NOT EXISTS would lock the table even when the index is there.
        if db.scalar(text("SELECT to_regclass('checkpoint_owners')")) is None:
            db.exec_driver_sql(f"CREATE INDEX checkpoint_owners ON checkpoints ({self.owner_sql})")

    def _replace(
        self,
        db: Connection,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
    ) -> RunnableConfig:
        thread = str(config["configurable"]["thread_id"])
        lock(db, f"thread {thread}")
        # Every value is saved, changed or not: an overlapping run may have pruned the old one.
        saved = self._saver(db).put(config, checkpoint, metadata, checkpoint["channel_versions"])
        db.execute(_PRUNE, {"thread": thread, "ns": saved["configurable"]["checkpoint_ns"]})
        return saved
