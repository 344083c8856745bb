"""Drawing memories from what learners say of themselves. Code checks every quote."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, Field, ValidationError

from tutorgraph.coach.contradiction import has_other_attribute
from tutorgraph.coach.disclosure import fact_terms
from tutorgraph.coach.memory import LONGEST_MEMORY, STANDING, TAGS, Memory, Tag
from tutorgraph.coach.requests import facts_told
from tutorgraph.coach.wording import normalize_text
from tutorgraph.library.memories.keeping import COMPARED, edit, remember, replace_memories
from tutorgraph.library.memories.redacting import finish_retractions
from tutorgraph.models.asking import condense
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError
from tutorgraph.prompts import render
from tutorgraph.store import coaching, memories, retractions
from tutorgraph.store.coaching import Told
from tutorgraph.store.database import Records, Store
from tutorgraph.study.drafting.json_items import read_object
from tutorgraph.study.messages.reader import width
from tutorgraph.study.schemas import NUMBER, STRING, list_of, one_of, record, titled

_BATCH = 12
_REPLY_TOKENS = 1000
_KNOWN_PER_STATEMENT = 3
_KNOWN_STANDING = 8
_SHORTEST_QUOTE = 8
_FACT = record(tag=one_of(*TAGS), text=STRING, quote=STRING, replaces=list_of(NUMBER))
_SCHEMA = titled("memories", record(memories=list_of(_FACT)))


class _Fact(BaseModel, str_strip_whitespace=True):
    tag: Tag
    text: str = Field(min_length=1, max_length=LONGEST_MEMORY)
    quote: str
    replaces: list[int] = []


@dataclass(frozen=True)
class _Batch:
    told: list[Told]
    statements: list[str]
    known: list[Memory]


async def extract_memories(store: Store, models: Models, learner: str) -> None:
    """From whatever waits, in any session. A failure changes nothing, and it goes on waiting."""
    while batch := await asyncio.to_thread(_next_batch, store, learner):
        if (await asyncio.to_thread(models.info, "fast")).small:
            return  # it would invent things
        facts = await _ask(models, batch) if batch.statements else []
        await asyncio.to_thread(_keep, store, learner, batch, facts)


def _next_batch(store: Store, learner: str) -> _Batch | None:
    finish_retractions(store, learner)
    with store.read(learner) as records:
        if not (told := coaching.awaiting_extraction(records, _BATCH)):
            return None
        kept = memories.newest(records, limit=COMPARED)
    statements = [statement for one in told for statement in facts_told(one.text)]
    return _Batch(told, statements, _bearing_on(statements, kept))


def _bearing_on(statements: Sequence[str], kept: Sequence[Memory]) -> list[Memory]:
    """The model sees no private memory but those that a statement itself turns to."""
    terms = {memory: fact_terms(memory.text) for memory in kept}
    known = [memory for memory in kept if memory.tag in STANDING][:_KNOWN_STANDING]
    for said in map(fact_terms, statements):
        shared = {memory: len(said & held) for memory, held in terms.items() if said & held}
        known += sorted(shared, key=shared.__getitem__, reverse=True)[:_KNOWN_PER_STATEMENT]
    return list(dict.fromkeys(known))


async def _ask(models: Models, batch: _Batch) -> list[_Fact]:
    known = [f"{number}. {memory.text}" for number, memory in enumerate(batch.known, 1)]
    said = [f"- {statement}" for statement in batch.statements]
    text = "\n".join(["Known facts:", *(known or ["none"]), "", "Statements:", *said])
    reply = await condense(models, render("extract"), text, _REPLY_TOKENS, _SCHEMA)
    listed = (read_object(reply.text, "memories") or {}).get("memories")
    if not isinstance(listed, list):
        raise ModelError("The model's list of memories could not be read.")
    return list(_valid(listed))


def _valid(listed: Sequence[object]) -> Iterator[_Fact]:
    for item in listed:
        with suppress(ValidationError):
            yield _Fact.model_validate(item)


def _keep(store: Store, learner: str, batch: _Batch, facts: Sequence[_Fact]) -> None:
    asked = {one.turn for one in batch.told}
    with store.write(learner) as records:
        if retractions.find_pending(records):
            return  # the messages may be about to lose these facts, so they are read again later
        # Read again: meanwhile the words may have been forgotten, or another process been quicker.
        for told in coaching.awaiting_extraction(records, _BATCH):
            own = list(map(normalize_text, facts_told(told.text))) if told.turn in asked else []
            for fact in facts:
                quote = normalize_text(fact.quote)
                if width(quote) >= _SHORTEST_QUOTE and any(quote in said for said in own):
                    _keep_fact(records, fact, told, batch.known)
        coaching.extracted(records, asked)


def _keep_fact(records: Records, fact: _Fact, told: Told, known: Sequence[Memory]) -> None:
    kept = memories.newest(records, limit=COMPARED)
    # What the learner asked to have remembered stays in their own wording.
    dictated = next((one for one in kept if one.text == one.quote and _covers(one, fact)), None)
    memory = dictated or remember(records, fact.text, told.created, fact.tag, fact.quote)
    if dictated and dictated.tag == "EMO" and dictated.created >= told.created:
        memory = edit(
            records, dictated.id, tag=fact.tag
        )  # by rule, EMO is also "none of the others"
    named = [old.id for number, old in enumerate(known, 1) if number in fact.replaces]
    contradicted = [
        old
        for old in memories.among(records, named)
        if old.id != memory.id
        and old.created <= told.created
        and not has_other_attribute(memory.quote, old.quote)
    ]
    replace_memories(records, memory, contradicted, notifies=True)


def _covers(memory: Memory, fact: _Fact) -> bool:
    return normalize_text(fact.quote) in normalize_text(memory.quote)
