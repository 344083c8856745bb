"""Context builder: fetch ahead what the turn will need, so that one call is enough."""

import asyncio
from dataclasses import replace
from typing import Literal

from tutorgraph.context.packer import Context
from tutorgraph.errors import TutorError
from tutorgraph.graph.state import Outcome, State, Update
from tutorgraph.library.overview import overview
from tutorgraph.nodes.gathering.excerpts import gather_excerpts
from tutorgraph.nodes.gathering.past import gather_past
from tutorgraph.nodes.gathering.sources import gather_sources, source_room
from tutorgraph.nodes.gathering.web import gather_web
from tutorgraph.nodes.speaking import failure, show_progress
from tutorgraph.services import Services
from tutorgraph.stopping import StoppedError, stoppable

Branch = Literal["tutor", "plan_executor", "marker", "practice", "subsession", "compressor"]
_NEXT: dict[str, Branch] = {
    "talk": "tutor",
    "skills": "plan_executor",
    "quiz": "marker",
    "practice": "practice",
    "subsession": "subsession",
}


async def build_context(state: State, services: Services) -> Update:
    if state["intent"].kind not in ("talk", "skills") or _has_failed(state):
        return {}
    context, room = await asyncio.to_thread(_gather, state, services)
    if state["turn"].options.web_search:
        context = replace(context, sources=[*await gather_web(state, services), *context.sources])
    if state["intent"].kind == "talk" and context.sources:
        query = state["intent"].named.subject or state["turn"].message
        context = await asyncio.to_thread(gather_excerpts, context, query, state, services)
    if not context.whole or sum(passage.tokens for passage in context.sources) <= room:
        return {"context": context}
    try:
        async with stoppable():
            summaries, usage = await overview(
                services.models, context.sources, room, show_progress()
            )
    except (TutorError, StoppedError) as error:
        return {"outcomes": [failure(error, state["turn"].language)]}
    return {"context": replace(context, sources=summaries), "outcomes": [Outcome(usage=usage)]}


def after_context(state: State) -> Branch:
    return "compressor" if _has_failed(state) else _NEXT.get(state["intent"].kind, "compressor")


def _gather(state: State, services: Services) -> tuple[Context, int]:
    return gather_sources(gather_past(state, services), state, services), source_room(
        state, services
    )


def _has_failed(state: State) -> bool:
    return any(outcome.error for outcome in state["outcomes"])
