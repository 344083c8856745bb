"""Folding the oldest part of a long session into its summary. A failure changes nothing."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import groupby

from pydantic import TypeAdapter

from tutorgraph.context import summary
from tutorgraph.context.digests import extract_digest
from tutorgraph.context.tokens import count_tokens
from tutorgraph.models.asking import condense
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError
from tutorgraph.prompts import render
from tutorgraph.settings import Settings
from tutorgraph.store import sessions, transcript
from tutorgraph.store.database import Store
from tutorgraph.store.sessions import Session
from tutorgraph.store.transcript import Message
from tutorgraph.study.drafting.json_items import read_object
from tutorgraph.study.messages import signals
from tutorgraph.study.schemas import STRING, list_of, record, titled

_SCHEMA = titled("summary", record(**dict.fromkeys(summary.SECTIONS, list_of(STRING))))
_POINTS = TypeAdapter(dict[str, list[str]])


async def fold(store: Store, models: Models, settings: Settings, learner: str, name: str) -> None:
    main, fast = [await asyncio.to_thread(models.info, role) for role in ("main", "fast")]
    size = summary.summary_size(settings.prompt_budget, main.window)
    while due := await asyncio.to_thread(_due, store, learner, name, main.window):
        session, oldest = due
        if fast.small:
            written = summary.as_xml(_by_rule(oldest, session.summary), size)
        else:
            written = session.summary
            for stretch in await asyncio.to_thread(list, _stretches(oldest, fast.window * 2 // 3)):
                written = await _by_model(models, f"{written}\n\n{stretch}".strip(), size)
        await asyncio.to_thread(_keep, store, learner, session, oldest, written)


def _due(
    store: Store, learner: str, name: str, window: int
) -> tuple[Session, list[Message]] | None:
    with store.read(learner) as records:
        session = sessions.find(records, name)
        if session is None or session.live_tokens <= summary.threshold(window):
            return None
        live = transcript.messages(records, name, session.folded_through + 1, session.turns)
    turns = [list(said) for _, said in groupby(live, lambda message: message.turn)]
    if turns and turns[-1][-1].speaker == "learner":
        turns.pop()  # it is still being answered
    count = summary.turns_to_fold([sum(message.tokens for message in turn) for turn in turns])
    oldest = [message for turn in turns[:count] for message in turn]
    return (session, oldest) if oldest else None


def _stretches(said: Sequence[Message], room: int) -> Iterator[str]:
    lines: list[str] = []
    used = 0
    for message in said:
        size = min(message.tokens, room) + 5
        if lines and used + size > room:
            yield "\n".join(lines)
            lines, used = [], 0
        text = message.text if message.tokens <= room else extract_digest(message.text, room)
        lines.append(f"{message.speaker}: {text}")
        used += size
    yield "\n".join(lines)


async def _by_model(models: Models, text: str, size: int) -> str:
    reply = await condense(models, render("fold", words=size * 3 // 5), text, size, _SCHEMA)
    points = _POINTS.validate_python(read_object(reply.text, "goals"))
    if written := summary.as_xml(points, size):
        return written
    raise ModelError("The model's summary was empty.")


def _by_rule(said: Sequence[Message], earlier: str) -> dict[str, list[str]]:
    """A small model would invent things, and would hold up replies while it did."""
    asked = [message.text for message in reversed(said) if message.speaker == "learner"]
    topics = [message.topic for message in reversed(said) if message.topic]
    before = summary.from_xml(earlier)
    unclear = [text for text in asked if signals.voices_confusion(text)]
    return before | {
        "open_questions": [*unclear, *before.get("open_questions", [])],
        "covered": list(dict.fromkeys([*(topics or asked), *before.get("covered", [])])),
    }


def _keep(store: Store, learner: str, before: Session, folded: list[Message], written: str) -> None:
    with store.write(learner) as records:
        session = sessions.find(records, before.id)
        # Another process may have folded meanwhile, or the learner asked to forget something.
        still = transcript.messages(records, before.id, folded[0].turn, folded[-1].turn) == folded
        unfolded = (before.folded_through, before.summary)
        if session and still and (session.folded_through, session.summary) == unfolded:
            gone = sum(message.tokens for message in folded) + count_tokens(session.summary)
            sessions.amend(
                records,
                session.id,
                summary=written,
                folded_through=folded[-1].turn,
                live_tokens=max(0, session.live_tokens - gone) + count_tokens(written),
                live_messages=session.live_messages - len(folded),
            )
