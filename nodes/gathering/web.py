"""The web, when the caller asks for it."""

import asyncio

from tutorgraph.errors import TutorError
from tutorgraph.graph.state import State
from tutorgraph.library.web import web_search_configured
from tutorgraph.material import Passage
from tutorgraph.nodes.speaking import notify
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.study.messages import signals
from tutorgraph.tools.web import web_passages


async def gather_web(state: State, services: Services) -> list[Passage]:
    """A failed search is told, and the answer goes on without it."""
    turn, plan = state["turn"], state["intent"].plan
    if not web_search_configured(services.settings):
        notify(await asyncio.to_thread(say, turn.language, "chat.web_is_off"))
        return []
    if signals.is_small_talk(turn.message):
        return []
    try:
        return await web_passages(services.settings, plan[0].topic if plan else turn.message)
    except TutorError as error:
        notify(str(error))
        return []
