"""Retrieval tools: run what the model called. A fault goes back to it as a message."""

import asyncio
from dataclasses import replace
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from tutorgraph.context.packer import as_data, show_sources
from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.errors import InputError, TutorError
from tutorgraph.graph.state import Outcome, State, Update
from tutorgraph.nodes.requests import plan_request
from tutorgraph.nodes.speaking import emitter
from tutorgraph.nodes.tutor import offered_tools
from tutorgraph.services import Services
from tutorgraph.tools.declaring import Arguments, read_arguments
from tutorgraph.tools.retrieval import Found, Lookup, Reach
from tutorgraph.tools.start_skill import StartSkill, as_route
from tutorgraph.tools.web import WebSearch, web_passages

_MOST_CALLS = 8
_PRUNED = "<result>Removed to make room.</result>"


async def run_tools(state: State, services: Services) -> Update:
    loop, turn, focus = state["loop"], state["turn"], state["focus"]
    assert loop is not None
    asked = loop.messages[-1]
    assert isinstance(asked, AIMessage)
    calls: list[Any] = [*asked.tool_calls, *asked.invalid_tool_calls]
    tools = {tool.name: tool for tool in offered_tools(state, services)}
    parsed = [_parse(call, tools, number) for number, call in enumerate(calls)]
    if starts := [call for call in parsed if isinstance(call, StartSkill)]:
        planned = await asyncio.to_thread(plan_request, turn, focus, as_route(starts), services)
        return planned | {"loop": None, "outcomes": [Outcome(usage=loop.usage)]}

    reach = Reach(services, turn.learner, [focus.quiz] if focus.quiz else [], turn.session)
    room = services.limits(state["effort"].role).room - loop.prompt.tokens
    sources, results = list(loop.sources), []
    for call, arguments in zip(calls, parsed, strict=True):
        found = await _run(arguments, reach)
        text = f"{as_data(found.text)}\n{show_sources(found.passages, len(sources) + 1)}".strip()
        sources += found.passages
        fitted = clip(text, room * 4 // 5 // len(calls))
        more = "" if fitted == text else "\nCut to fit. Ask for fewer lines."
        result = f"<result>\n{fitted}{more}\n</result>"
        results.append(ToolMessage(result, tool_call_id=call["id"] or "", name=call["name"]))
    messages = _pruned([*loop.messages, *results], room * 9 // 10)
    return {"loop": replace(loop, messages=messages, sources=sources)}


def after_tools(state: State) -> Literal["tutor", "thinking_selector"]:
    """A skill that the model started is weighed and supplied like any other."""
    return "tutor" if state["loop"] else "thinking_selector"


def _parse(
    call: dict[str, Any], tools: dict[str, type[Arguments]], number: int
) -> Arguments | InputError:
    if number >= _MOST_CALLS:
        return InputError(f"Make at most {_MOST_CALLS} calls at a time.")
    if call["name"] not in tools:
        return InputError(f"There is no such tool. There are: {', '.join(tools) or 'none'}.")
    if not isinstance(call["args"], dict):
        return InputError("The arguments were not valid JSON.")
    try:
        arguments = read_arguments(tools[call["name"]], call["args"])
    except InputError as error:
        return error
    emitter()({"type": "tool", "name": arguments.name, "arguments": arguments.model_dump()})
    return arguments


async def _run(arguments: Arguments | InputError, reach: Reach) -> Found:
    try:
        if isinstance(arguments, Lookup):
            return await asyncio.to_thread(arguments.run, reach)
        if isinstance(arguments, WebSearch):
            passages = await web_passages(reach.services.settings, arguments.query)
            return Found("" if passages else "Nothing matches.", passages)
    except TutorError as error:
        return Found(f"Error: {error}")
    return Found(f"Error: {arguments}")


def _pruned(messages: list[BaseMessage], room: int) -> list[BaseMessage]:
    """The oldest results make way, but each call keeps its answer."""
    kept = []
    for message in reversed(messages):
        if message.type == "tool" and (room := room - count_tokens(message.text)) < 0:
            message = message.model_copy(update={"content": _PRUNED})
        kept.append(message)
    return kept[::-1]
