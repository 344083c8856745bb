"""What every door does with the graph: run a turn, and open or delete a session."""

import asyncio
from typing import cast

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig

from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.checkpoints.threads import thread_of
from tutorgraph.events import Emit, Event, current_emit
from tutorgraph.graph.build import compile_graph
from tutorgraph.graph.options import Options
from tutorgraph.graph.state import Input, Output
from tutorgraph.nodes.subsession import delete_subsessions
from tutorgraph.services import Services
from tutorgraph.stopping import Stop, current_stop
from tutorgraph.store import sessions
from tutorgraph.store.database import OWNER
from tutorgraph.store.deletion import delete_session
from tutorgraph.text import storable


class Conversations:
    def __init__(self, services: Services) -> None:
        self.services = services
        # A door sends one message and reads the rest from the records, so it saves no checkpoint.
        self.graph = compile_graph(services, None)
        # An app that embeds the graph may have saved some for the same sessions.
        services.drop_checkpoints = open_saver(services.settings).forget

    async def reply(
        self,
        message: str,
        session: str,
        *,
        learner: str = OWNER,
        options: Options | None = None,
        message_id: str | None = None,
        emit: Emit = lambda _: None,
        stop: Stop | None = None,
    ) -> Output:
        """One turn. Sent again with the same `message_id`, it is recorded and answered once."""
        named = {"learner_id": learner, "tutor_session": session}
        # A door cannot resume an interrupt.
        context = Options.read(options, {"follow_agent": "refusing"}).model_copy(update=named)
        config: RunnableConfig = {"configurable": {"thread_id": thread_of(learner, session)}}
        asked = Input(messages=[HumanMessage(storable(message), id=message_id)])
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()

        def send(event: Event | None) -> None:
            loop.call_soon_threadsafe(events.put_nowait, event)

        async def run() -> Output:
            current_stop.set(stop)
            current_emit.set(send)
            return cast(Output, await self.graph.ainvoke(asked, config, context=context))

        running = asyncio.create_task(run())
        running.add_done_callback(lambda _: send(None))
        try:
            while event := await events.get():
                emit(event)
        finally:
            if running.cancel():
                await asyncio.wait([running])
        return running.result()

    def delete(self, session: str, learner: str = OWNER) -> None:
        with self.services.store.read(learner) as records:
            sessions.get(records, session)
        delete_subsessions(self.services, learner, session)
        changed_sessions = delete_session(self.services.store, learner, session)
        self.services.drop_checkpoints(learner, changed_sessions)
