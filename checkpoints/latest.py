"""A saver that keeps one checkpoint a thread. The past is in the records."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import contextmanager
from random import random
from typing import Any, ClassVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from sqlalchemy import Connection, Engine, text

from tutorgraph.checkpoints.threads import owner_of, thread_of
from tutorgraph.errors import InputError
from tutorgraph.store.failures import database_failures

OWNER_KEY = "tutor_owner"

_NO_THREAD = 'Name the conversation: pass {"configurable": {"thread_id": ...}} as the config.'


class LatestSaver(BaseCheckpointSaver[str]):
    """Lends each call a pooled connection and one of LangGraph's own savers.

    Its async half runs in threads, so unlike an async saver it is tied to no event loop.
    """

    driver_error: ClassVar[type[Exception]]
    owner_sql: ClassVar[str]
    """A checkpoint's owner, as the index on it spells that."""

    def __init__(self, engine: Engine) -> None:
        # Else whoever could write a row could have this process build any class.
        super().__init__(serde=JsonPlusSerializer(allowed_msgpack_modules=None))
        self.engine = engine
        self._ready = False

    def forget(self, learner: str, sessions: Collection[str]) -> None:
        """Delete the threads on which these sessions last ran, ours and an embedding host's."""
        self.forget_owners([owner_of(learner, session) for session in sessions])
        for session in sessions:  # a run that ended in intake has left no owner
            self.delete_thread(thread_of(learner, session))

    def forget_owners(self, owners: Collection[str]) -> None:
        owned = text(f"SELECT thread_id FROM checkpoints WHERE {self.owner_sql} = :owner")
        with self._connected() as db:
            threads = {one for owner in owners for one in db.scalars(owned, {"owner": owner})}
        for thread in threads:
            self.delete_thread(thread)

    def scrub(self) -> None:
        """Remove the remains of deleted checkpoints from local files, if there are any."""

    def owners(self) -> set[str]:
        with self._connected() as db:
            return set(db.scalars(text(f"SELECT {self.owner_sql} FROM checkpoints"))) - {None}

    def close(self) -> None:
        self.engine.dispose()

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if "thread_id" not in config["configurable"]:
            raise InputError(_NO_THREAD)
        with self._connected() as db:
            return self._saver(db).get_tuple(config)

    def list(self, config: RunnableConfig | None, **filters: Any) -> Iterator[CheckpointTuple]:
        with self._connected() as db:
            return iter([*self._saver(db).list(config, **filters)])

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        if seen := checkpoint["channel_values"].get("seen"):
            metadata = cast(CheckpointMetadata, {**metadata, OWNER_KEY: seen["owner"]})
        with self._connected() as db:
            return self._replace(db, config, checkpoint, metadata)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        with self._connected() as db:
            self._saver(db).put_writes(config, writes, task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        with self._connected() as db:
            self._saver(db).delete_thread(thread_id)

    def get_next_version(self, current: str | None, channel: None) -> str:
        """The random part keeps apart two runs that began from one checkpoint."""
        return f"{int(str(current or 0).partition('.')[0]) + 1:032}.{random():016}"

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(
        self, config: RunnableConfig | None, **filters: Any
    ) -> AsyncIterator[CheckpointTuple]:
        for found in await asyncio.to_thread(self.list, config, **filters):
            yield found

    async def aput(self, *arguments: Any, **named: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *arguments, **named)

    async def aput_writes(self, *arguments: Any, **named: Any) -> None:
        await asyncio.to_thread(self.put_writes, *arguments, **named)

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)

    def _saver(self, db: Connection) -> BaseCheckpointSaver[str]:
        raise NotImplementedError

    def _create_tables(self, db: Connection) -> None:
        raise NotImplementedError

    def _replace(
        self,
        db: Connection,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
    ) -> RunnableConfig:
        """Save a checkpoint and drop those before it, in one transaction."""
        raise NotImplementedError

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with database_failures(self.engine.url, self.driver_error):
            if not self._ready:
                with self.engine.begin() as db:
                    self._create_tables(db)
                self._ready = True
            with self.engine.begin() as db:
                yield db
