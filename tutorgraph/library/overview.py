"""Summarising a document that does not fit the window, so that none of it goes unread."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.library.outline import places
from tutorgraph.material import Passage
from tutorgraph.models.asking import condense
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import Progress, Usage
from tutorgraph.prompts import render

_LONGEST_STRETCH = 24_000
_LONGEST_SUMMARY = 600
_AT_ONCE = 4


async def overview(
    models: Models, passages: Sequence[Passage], budget: int, progress: Progress
) -> tuple[list[Passage], list[Usage]]:
    """Passages that each stand for a stretch of the document, and together fit the budget."""
    info = await asyncio.to_thread(models.info, "fast")
    room = min(_LONGEST_STRETCH, info.window // 2)
    slots = asyncio.Semaphore(1 if info.small else _AT_ONCE)
    usage: list[Usage] = []

    async def summarise(stretch: list[Passage], size: int, total: int) -> Passage:
        text = "\n\n".join(passage.text for passage in stretch)
        async with slots:
            reply = await condense(models, render("digest", words=size * 2 // 3), text, size)
        usage.append(reply.usage)
        progress(stretch[0].title, len(usage), total)
        summary = clip(reply.text, size)
        return replace(
            stretch[0], text=summary, tokens=count_tokens(summary), place=places(stretch)
        )

    while sum(passage.tokens for passage in passages) > budget:
        stretches = _stretches(passages, room)
        size = min(_LONGEST_SUMMARY, max(budget // len(stretches), room // 16), budget)
        total = len(usage) + len(stretches)
        calls = [asyncio.ensure_future(summarise(one, size, total)) for one in stretches]
        try:
            passages = await asyncio.gather(*calls)
        finally:
            for call in calls:
                call.cancel()
    return list(passages), usage


def _stretches(passages: Sequence[Passage], room: int) -> list[list[Passage]]:
    """Each document starts a stretch of its own, unless it is down to one passage."""
    stretches: list[list[Passage]] = []
    apart = len({passage.material for passage in passages}) < len(passages)
    used = 0
    for passage in passages:
        other = apart and stretches and stretches[-1][-1].material != passage.material
        if not stretches or other or used + passage.tokens > room:
            stretches.append([])
            used = 0
        stretches[-1].append(passage)
        used += passage.tokens
    return stretches
