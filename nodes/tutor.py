"""Tutor: answer in prose, or call a tool first."""

import asyncio
import json
from dataclasses import replace
from functools import cache
from typing import Literal

from langchain_core.messages import HumanMessage

from tutorgraph.context.digests import take_sentences
from tutorgraph.context.packer import pack
from tutorgraph.errors import TutorError
from tutorgraph.events import REPLY
from tutorgraph.graph.state import Loop, State, Update
from tutorgraph.library import recall
from tutorgraph.library.web import web_search_configured
from tutorgraph.models.asking import as_messages
from tutorgraph.models.contract import Request
from tutorgraph.nodes.instructions import render_instructions
from tutorgraph.nodes.speaking import Part
from tutorgraph.services import Services
from tutorgraph.stopping import StoppedError
from tutorgraph.study.messages import signals
from tutorgraph.study.skills.quiz import QUIZ
from tutorgraph.tools.declaring import Arguments, declaration
from tutorgraph.tools.retrieval import LOOKUPS
from tutorgraph.tools.start_skill import StartSkill
from tutorgraph.tools.web import WebSearch

MOST_ROUNDS = 4
_KEPT_OF_A_LOOKUP = 80


async def answer(state: State, services: Services) -> Update:
    effort = state["effort"]
    part = Part(REPLY, state, services)
    if state["thinking"]["small"] and (key := await asyncio.to_thread(_key, state, services)):
        part.write(key)
        return {"outcomes": [part.outcome()]}
    try:
        loop, request = await asyncio.to_thread(_next_request, state, services)
    except TutorError as error:
        return {"outcomes": [part.failed(error)], "loop": None}
    part.usage += loop.usage
    try:
        reply = await part.speak(request, loop.sources)
        calls = reply.message.tool_calls or reply.message.invalid_tool_calls
        if calls and loop.rounds < MOST_ROUNDS:
            part.reset()
            messages = [*loop.messages, reply.message]
            return {
                "loop": replace(loop, messages=messages, usage=part.usage, rounds=loop.rounds + 1)
            }
        if not reply.text.strip() and effort.level:  # reasoning may have used up the output
            reply = await part.speak(replace(request, level=None, tools=()), loop.sources)
        part.close_prose(reply, uncovered=state["context"].uncovered and not loop.rounds)
    except (TutorError, StoppedError) as error:
        return {"outcomes": [part.failed(error, prompt=loop.prompt)], "loop": None}
    results = (m.text for m in loop.messages if m.type == "tool")
    lookups = [take_sentences(text, _KEPT_OF_A_LOOKUP) for text in results]
    return {"outcomes": [part.outcome(prompt=loop.prompt, lookups=lookups[-2:])], "loop": None}


def after_tutor(state: State) -> Literal["retrieval_tools", "compressor"]:
    return "retrieval_tools" if state["loop"] else "compressor"


def offered_tools(state: State, services: Services) -> list[type[Arguments]]:
    if not services.models.info(state["effort"].role).tools:
        return []
    web = state["turn"].options.web_search and web_search_configured(services.settings)
    return [*LOOKUPS, StartSkill, *([WebSearch] if web else [])]


def _next_request(state: State, services: Services) -> tuple[Loop, Request]:
    effort, limits = state["effort"], services.limits(state["effort"].role)
    offered = offered_tools(state, services)
    tools = [declaration(tool) for tool in offered]
    if (loop := state["loop"]) is None:
        prompt = pack(
            render_instructions(
                "tutor", state, state["context"], tools=bool(tools), template=effort.template
            ),
            state["turn"].message,
            state["context"],
            limits,
            _as_json(*offered),
        )
        loop = Loop(prompt=prompt, messages=as_messages(prompt), sources=prompt.sources, usage=[])
    messages = loop.messages
    if loop.rounds >= MOST_ROUNDS:
        # With no call in sight to imitate, the model has to answer.
        *opening, asked = as_messages(loop.prompt)
        results = dict.fromkeys(message.text for message in messages if message.type == "tool")
        messages, tools = [*opening, HumanMessage("\n\n".join([*results, asked.text]))], []
    request = Request(
        role=effort.role,
        messages=messages,
        level=effort.level,
        tools=tools,
        max_tokens=limits.reply_room,
    )
    return loop, request


@cache
def _as_json(*tools: type[Arguments]) -> str:
    return json.dumps([declaration(tool) for tool in tools]) if tools else ""


def _key(state: State, services: Services) -> str:
    """A small model is not asked why a key is right: the source sentence says so."""
    turn, reference = state["turn"], state["intent"].reference
    if not reference or reference.target != QUIZ.name or not signals.asks_for_key(turn.message):
        return ""
    with services.store.read(turn.learner) as records:
        found = recall.referred_items(
            records, turn.session, turn.message, reference, state["focus"]
        )
    if found is None or QUIZ.sitting(found.artifact).holds_back:
        return ""
    questions = QUIZ.items(found.artifact)
    return "".join(QUIZ.reveal(questions[i], i + 1, turn.language) for i in found.indices)
