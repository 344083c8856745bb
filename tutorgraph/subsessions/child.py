"""One learner's nested session: its row, its folders and its live stream."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from tutorgraph.store import subsession_inputs, subsessions
from tutorgraph.store.database import Records, Store
from tutorgraph.store.subsessions import Subsession
from tutorgraph.subsessions.feed import Feed
from tutorgraph.subsessions.settings import AgentSettings
from tutorgraph.subsessions.workspace import Workspace

POLL_SECONDS = 0.05
"""Orders come through the records, since the learner may be talking to another process."""


@dataclass(frozen=True)
class Child:
    learner: str
    id: str
    store: Store
    settings: AgentSettings
    workspace: Workspace
    feed: Feed = field(default_factory=Feed)

    async def row(self) -> Subsession:
        return await self.read(lambda records: subsessions.get(records, self.id))

    async def amend(self, **changes: object) -> None:
        await self.write(lambda records: subsessions.amend(records, self.id, **changes))

    async def finish(self, answer: str, *, completed: bool) -> None:
        digest_over = self.settings.digest_over
        await self.write(
            lambda records: subsession_inputs.finish(
                records, self.id, answer, digest_over, completed=completed
            )
        )

    async def read[T](self, query: Callable[[Records], T]) -> T:
        def run() -> T:
            with self.store.read(self.learner) as records:
                return query(records)

        return await asyncio.to_thread(run)

    async def write[T](self, change: Callable[[Records], T]) -> T:
        def run() -> T:
            with self.store.write(self.learner) as records:
                return change(records)

        return await asyncio.to_thread(run)
