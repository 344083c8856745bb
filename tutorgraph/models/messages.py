"""Reshaping a conversation so that a model other than the one that began it can go on."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.messages.tool import tool_call

from tutorgraph.context.tokens import count_tokens
from tutorgraph.models.contract import Request
from tutorgraph.prompts import render

_FRAMING_TOKENS = 4


def replayable(messages: Sequence[BaseMessage], *, tools: bool) -> list[BaseMessage]:
    """The messages with no malformed tool call, and with tool use as prose if it must be."""
    mended = [_mend(message) for message in messages]
    return mended if tools else [plain for one in mended if (plain := _without_tools(one))]


def _mend(message: BaseMessage) -> BaseMessage:
    # Servers refuse arguments that are not JSON, and Gemini a result that has no call.
    if not (isinstance(message, AIMessage) and message.invalid_tool_calls):
        return message
    emptied = [
        tool_call(name=call["name"] or "unknown", args={}, id=call["id"])
        for call in message.invalid_tool_calls
    ]
    calls = [*message.tool_calls, *emptied]
    return message.model_copy(update={"tool_calls": calls, "invalid_tool_calls": []})


def _without_tools(message: BaseMessage) -> BaseMessage | None:
    if isinstance(message, ToolMessage):
        return HumanMessage(render("tool_result", result=message.text))
    if isinstance(message, AIMessage) and message.tool_calls:
        return AIMessage(message.text) if message.text else None
    return message


def with_schema(messages: list[BaseMessage], schema: dict[str, Any] | None) -> list[BaseMessage]:
    """Ask for the schema in words, of a model that cannot be held to it."""
    if schema is None:
        return messages
    instruction = render("json_reply", schema=_compact(schema))
    if messages and isinstance(messages[0], SystemMessage):
        return [SystemMessage(f"{messages[0].text}\n\n{instruction}"), *messages[1:]]
    return [SystemMessage(instruction), *messages]


def has_images(messages: Sequence[BaseMessage]) -> bool:
    return any(
        isinstance(block, dict) and block.get("type") in ("image", "image_url")
        for message in messages
        if isinstance(message.content, list)
        for block in message.content
    )


def estimate_tokens(message: BaseMessage) -> int:
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    return count_tokens(message.text + "".join(_compact(call["args"]) for call in calls))


def estimate_prompt_tokens(request: Request) -> int:
    schemas = "".join(_compact(one) for one in (*request.tools, request.schema) if one)
    framed = (estimate_tokens(message) + _FRAMING_TOKENS for message in request.messages)
    return sum(framed) + count_tokens(schemas)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
