"""One answer while it streams in, with the requests for permission on the way."""

import asyncio
import time
from datetime import timedelta
from functools import partial
from typing import Literal
from uuid import uuid4

from tutorgraph.material import now
from tutorgraph.store import subsessions
from tutorgraph.store.database import Records
from tutorgraph.store.subsessions import Permission
from tutorgraph.subsessions.child import POLL_SECONDS, Child
from tutorgraph.subsessions.feed import Piece

LONGEST_ANSWER = 1_000_000


class Answer:
    def __init__(self, child: Child) -> None:
        self.input = 0
        """The number of the input that will hold it. Zero until the agent has been asked."""
        self.length = 0
        self.cancelled = False
        self._child = child
        self._said: list[str] = []
        self._after_tool = False
        self._asking = asyncio.Lock()
        self._waiting_since = time.monotonic()

    def text(self, note: str = "") -> str:
        """It starts with all that was streamed, so a listener need only be sent the rest."""
        return "\n\n".join(filter(None, ["".join(self._said), note and f"*{note}*"]))

    def silence(self, heard_at: float) -> float:
        """Time that the learner takes to answer is not the agent's."""
        return 0 if self._asking.locked() else time.monotonic() - max(heard_at, self._waiting_since)

    def hear(self, kind: Literal["text", "thinking"], text: str) -> None:
        if kind == "text":
            text = text if self._said else text.lstrip()
            if not text or self.length > LONGEST_ANSWER:
                return
            if self._after_tool:
                text, self._after_tool = f"\n\n{text}", False
            self._said.append(text)
            self.length += len(text)
        self._child.feed.add(Piece(self.input, kind, text))

    def see_tool(self, title: str) -> None:
        self._after_tool = bool(self._said)
        self._child.feed.add(Piece(self.input, "tool", title))

    async def permits(self, title: str, detail: str) -> bool | None:
        """One question at a time. No answer in time is a no."""
        async with self._asking:
            allowed = None if self.cancelled else await self._ask(title, detail)
            self._waiting_since = time.monotonic()
            return None if self.cancelled else bool(allowed)

    async def _ask(self, title: str, detail: str) -> bool | None:
        deadline = now() + timedelta(seconds=self._child.settings.agent_permission_seconds)
        asked = Permission(id=uuid4().hex[:12], title=title, detail=detail, deadline=deadline)
        await self._child.amend(permission=asked)
        try:
            while now() < deadline and not self.cancelled:
                await asyncio.sleep(POLL_SECONDS)
                current = (await self._child.row()).permission
                if current and current.id == asked.id and current.allowed is not None:
                    return current.allowed
            return None
        finally:  # also when the agent takes its request back
            await self._child.write(partial(_withdraw, child_id=self._child.id, asked=asked))


def _withdraw(records: Records, child_id: str, asked: Permission) -> None:
    """By now the next prompt may have a request of its own."""
    current = subsessions.get(records, child_id).permission
    if current and current.id == asked.id:
        subsessions.amend(records, child_id, permission=None)
