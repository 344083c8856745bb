"""What one server process holds, from start to shutdown."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

from anyio import CapacityLimiter
from starlette.exceptions import HTTPException

from tutorgraph.context.tokens import count_tokens
from tutorgraph.errors import TutorError
from tutorgraph.graph.conversation import Conversations
from tutorgraph.graph.prefill import prefill_next_prompt
from tutorgraph.nodes.subsession import subsessions_of
from tutorgraph.server.authentication import Authenticator
from tutorgraph.server.limits import Quota, RateLimit
from tutorgraph.server.runs import Runs
from tutorgraph.server.settings import ServerSettings
from tutorgraph.server.threads import Relay
from tutorgraph.services import Services
from tutorgraph.store.database import OWNER
from tutorgraph.store.engines import database_url, sqlite_file

_TURN_THREADS = 32
"""For the blocking steps of turns. Routes have a pool of their own, so neither starves."""
_FILES_AT_ONCE = 2
"""Of one learner. Reading or packing a file can take many times its size in memory."""
_CALLS_AT_ONCE = 3
"""Of one learner, since each is paid for by the second."""


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self.authenticator = Authenticator(
            lambda: self.services.store, require_tokens=settings.require_tokens
        )
        self.rate = RateLimit(settings.requests_per_minute)
        self.file_work = defaultdict[str, CapacityLimiter](lambda: CapacityLimiter(_FILES_AT_ONCE))
        self.sockets = Quota(settings.at_once, "sockets")
        self.calls = Quota(_CALLS_AT_ONCE, "calls")
        self._runs: Runs | None = None

    @property
    def ready(self) -> bool:
        return self._runs is not None

    @property
    def runs(self) -> Runs:
        if self._runs is None:
            raise HTTPException(503, "Agent not initialized")
        return self._runs

    @property
    def services(self) -> Services:
        return self.runs.conversations.services

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # Queries to Postgres are mostly waiting, which is best done side by side.
        threads = Relay if sqlite_file(database_url(self.settings)) else ThreadPoolExecutor
        asyncio.get_running_loop().set_default_executor(threads(_TURN_THREADS, "turn"))
        conversations = await asyncio.to_thread(self._open)
        self._runs = runs = Runs(conversations, self.settings.at_once)
        polling = asyncio.create_task(self.authenticator.poll_revocations())
        try:
            yield
        finally:
            polling.cancel()
            self._runs = None
            await runs.drain()
            conversations.services.models.cancel_prefill()
            await asyncio.to_thread(conversations.services.close)

    def _open(self) -> Conversations:
        services = Services(self.settings)
        services.store.learners()  # opens the store now, so that no request has to
        conversations = Conversations(services)
        if self.settings.agent:
            subsessions_of(services).recover()  # queued input goes on after a restart
        threading.Thread(target=_warm, args=[services], name="warming", daemon=True).start()
        return conversations


def _warm(services: Services) -> None:
    """Load what the first turn would wait for. Nothing is downloaded until a turn needs it."""
    count_tokens("warm")
    with suppress(TutorError):  # a turn will meet it again, and report it
        services.models.preload()
    prefill_next_prompt(services, OWNER, session_id="")
