"""One call to one model, turned into pieces."""

import asyncio
import json
import re
import time
import uuid
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Literal, cast

from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import UsageMetadata, add_ai_message_chunks
from langchain_core.messages.tool import ToolCallChunk, invalid_tool_call, tool_call
from langchain_core.utils._merge import merge_lists

from tutorgraph.context.tokens import count_tokens
from tutorgraph.models.backend import Backend
from tutorgraph.models.contract import (
    ModelInfo,
    Piece,
    PromptProgress,
    Reply,
    Request,
    Thinking,
    Usage,
)
from tutorgraph.models.failures import BrokenStreamError
from tutorgraph.models.messages import estimate_prompt_tokens, estimate_tokens
from tutorgraph.models.reasoning import REASONING_FIELDS, ThinkSplitter
from tutorgraph.text import storable

_SILENCES_IN_ALL = 10
_BLOCKED = re.compile(
    r"safety|filter|refusal|recitation|blocklist|prohibited|spii|language|escalation|armor|pup_"
    r"|sensitive"
)
_BROKEN = re.compile(r"malformed|unexpected|error|abort|^other$|too_many|missing|insufficient")
_CUT_OFF = re.compile(r"length|max_tokens|window")


async def attempt(
    backend: Backend, request: Request, without: frozenset[str], timeout_seconds: float
) -> AsyncGenerator[Piece]:
    call = backend.translate(await backend.client(), request, without)
    silence = timeout_seconds * backend.patience
    started = time.monotonic()
    deadline = started + silence * _SILENCES_IN_ALL
    splitter = ThinkSplitter(hold=backend.omits_think_opener)
    chunks: list[AIMessage] = []
    # The tag keeps raw JSON, keys and all, out of LangGraph's "messages" stream.
    stream = call.model.astream(call.messages, {"tags": ["nostream"]}, **call.options)
    async with aclosing(cast("AsyncGenerator[AIMessage]", stream)) as opened:
        while True:
            async with asyncio.timeout(min(silence, deadline - time.monotonic())):
                chunk = await anext(opened, None)
            if chunk is None:
                break
            chunks.append(chunk)
            for report in chunk.response_metadata.get("prompt_progress", ()):
                cached = report["cache"]
                yield PromptProgress(report["processed"] - cached, report["total"] - cached)
            if reasoning := _reasoning(chunk):
                yield Thinking(reasoning)
            for piece in splitter.feed(storable(chunk.text)):
                yield piece
    finish = _finish(chunks, required=backend.reports_finish)
    for piece in splitter.close():
        yield piece
    backend.omits_think_opener = splitter.lacked_opener
    message = _message(chunks, splitter.text)
    if finish == "stop" and not (splitter.text or message.tool_calls or message.invalid_tool_calls):
        raise BrokenStreamError("its answer was empty")
    usage = _usage(backend.info(), request, chunks, message, time.monotonic() - started)
    yield Reply(splitter.text, message, finish, usage)


def _reasoning(chunk: AIMessage) -> str:
    blocks = [] if isinstance(chunk.content, str) else chunk.content
    fields = filter(None, map(chunk.additional_kwargs.get, REASONING_FIELDS))
    found = [next(fields, None)]  # some servers send the same text in both
    found += [b.get("thinking") or b.get("reasoning") for b in blocks if isinstance(b, dict)]
    return "".join(text for text in found if isinstance(text, str))


def _finish(chunks: Sequence[AIMessage], *, required: bool) -> Literal["stop", "length", "blocked"]:
    reason = ""
    for chunk in chunks:
        facts = chunk.response_metadata
        if (facts.get("prompt_feedback") or {}).get("block_reason"):
            return "blocked"
        reason = str(facts.get("finish_reason") or facts.get("stop_reason") or reason).lower()
    if _BLOCKED.search(reason):
        return "blocked"
    if _BROKEN.search(reason) or (required and not reason):
        raise BrokenStreamError(reason or "its answer stopped short")
    return "length" if _CUT_OFF.search(reason) else "stop"


def _message(chunks: Sequence[AIMessage], text: str) -> AIMessage:
    """A message with tool calls keeps all that its provider wants back: signatures, reasoning."""
    streamed = [chunk for chunk in chunks if isinstance(chunk, AIMessageChunk)]
    if not any(chunk.tool_call_chunks for chunk in streamed):
        whole = (one for one in chunks if one.tool_calls or one.invalid_tool_calls)
        return next(whole, AIMessage(text))
    merged = add_ai_message_chunks(*streamed)
    merged.additional_kwargs.pop("function_call", None)  # Gemini's garbled copy of the calls
    message = AIMessage(
        text if isinstance(merged.content, str) else merged.content,
        additional_kwargs=merged.additional_kwargs,
        response_metadata=merged.response_metadata,
    )
    # LangChain joins the fragments of a call across chunks, but not within one.
    fragments = ([fragment] for chunk in streamed for fragment in chunk.tool_call_chunks)
    for call in merge_lists([], *fragments) or ():
        _add_call(message, call)
    return message


def _add_call(message: AIMessage, call: ToolCallChunk) -> None:
    # LangChain would complete arguments that were cut off, and so guess at them.
    name, call_id = call["name"] or "", call["id"] or f"call_{uuid.uuid4().hex[:12]}"
    try:
        arguments = json.loads(call["args"] or "{}", strict=False)
    except ValueError:
        arguments = None
    if isinstance(arguments, dict):
        message.tool_calls.append(tool_call(name=name, args=arguments, id=call_id))
    else:
        problem = "the arguments are not a JSON object"
        message.invalid_tool_calls.append(
            invalid_tool_call(name=name, args=call["args"], id=call_id, error=problem)
        )


def _usage(
    info: ModelInfo, request: Request, chunks: list[AIMessage], message: AIMessage, seconds: float
) -> Usage:
    counts: list[UsageMetadata] = [one.usage_metadata for one in chunks if one.usage_metadata]
    read = sum(one["input_tokens"] for one in counts) or estimate_prompt_tokens(request)
    cached = sum(one.get("input_token_details", {}).get("cache_read") or 0 for one in counts)
    written = sum(one["output_tokens"] for one in counts) or (
        estimate_tokens(message) + count_tokens("".join(map(_reasoning, chunks)))
    )
    cost = None
    if price := info.price:
        cost = (
            (read - cached) * price.input + cached * price.cached + written * price.output
        ) / 1e6
    return Usage(info.name, read, cached, written, cost, seconds)
