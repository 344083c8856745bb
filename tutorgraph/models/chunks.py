"""Reading the stream of a chat completion in batches, since an object for each token is costly."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from tutorgraph.models.failures import BrokenStreamError

_SHORTEST_REST, _LONGEST_REST, _REST_PER_STREAM = 0.05, 0.25, 0.002
_DRAIN_SECONDS = 0.003
_streams: set[object] = set()


class _Delta(msgspec.Struct, gc=False):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: Any = None
    tool_calls: list[dict[str, Any]] | None = None


class _Choice(msgspec.Struct, gc=False):
    delta: _Delta | None = None
    finish_reason: str | None = None
    usage: dict[str, Any] | None = None
    """Where Kimi puts it."""


class _Event(msgspec.Struct, gc=False):
    choices: list[_Choice] | None = None
    usage: dict[str, Any] | None = None
    error: Any = None
    prompt_progress: dict[str, Any] | None = None
    """Sent by llama.cpp, if the request has `return_progress`."""


_PAYLOAD = re.compile(rb"\ndata: *(\{.*)")
_EVENTS = msgspec.json.Decoder(list[_Event])


async def batches(body: AsyncIterator[bytes]) -> AsyncIterator[dict[str, Any]]:
    """The stream in merged chunks: at once up to the first words, then several times a second.

    Once a stream has shown itself slow, it is not read between batches. Waking for each token of
    many streams would starve the process's threads.
    """
    events: list[_Event] = []
    unfinished, due, begun = b"", 0.0, False
    _streams.add(body)
    try:
        async for data in body:
            lines, _, unfinished = (unfinished + data).rpartition(b"\n")
            events += _parse(lines)
            if not events or time.monotonic() < due:
                continue
            yield (merged := _merge(events))
            events, (choice,) = [], merged["choices"]
            if begun and not choice["finish_reason"]:
                rest = max(_SHORTEST_REST, len(_streams) * _REST_PER_STREAM)
                await asyncio.sleep(min(rest, _LONGEST_REST))
                due = time.monotonic() + _DRAIN_SECONDS
            elif begun := bool(choice["delta"]["content"]):
                due = time.monotonic() + _SHORTEST_REST
    finally:
        _streams.discard(body)
    if events := events + _parse(unfinished):
        yield _merge(events)


def _parse(lines: bytes) -> list[_Event]:
    joined = b"[%s]" % b",".join(_PAYLOAD.findall(b"\n" + lines))
    try:
        return _EVENTS.decode(joined)
    except ValueError:  # the quick parser refuses half of a surrogate pair
        return msgspec.convert(json.loads(joined), list[_Event])


def _merge(events: list[_Event]) -> dict[str, Any]:
    """Several chunks of a completion as one."""
    if error := next((event.error for event in events if event.error), None):
        raise BrokenStreamError(error.get("message") if isinstance(error, dict) else error)
    choices = [choice for event in events for choice in event.choices or ()]
    deltas = [choice.delta for choice in choices if choice.delta]
    calls = [call for one in deltas if one.tool_calls for call in one.tool_calls]
    delta = {
        "content": "".join([one.content for one in deltas if one.content]),
        "reasoning_content": "".join([d.reasoning_content for d in deltas if d.reasoning_content]),
        "reasoning": "".join([d.reasoning for d in deltas if isinstance(d.reasoning, str)]),
        "tool_calls": [{"index": None, "function": {}, **call} for call in calls],
    }
    finishes = [choice.finish_reason for choice in choices if choice.finish_reason]
    usages = [one.usage for one in events if one.usage] or [c.usage for c in choices if c.usage]
    merged = {"delta": delta, "finish_reason": finishes[-1] if finishes else None}
    reports = [event.prompt_progress for event in events if event.prompt_progress]
    return {
        "choices": [merged],
        "usage": usages[-1] if usages else None,
        "prompt_progress": reports[-1] if reports else None,
    }
