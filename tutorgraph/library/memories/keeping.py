"""Adding and changing memories. After either, the caller runs `finish_retractions`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from tutorgraph.coach.contradiction import contradicts
from tutorgraph.coach.disclosure import names_someone
from tutorgraph.coach.memory import LONGEST_MEMORY, TAGS, Memory, Tag, tag_of
from tutorgraph.errors import InputError
from tutorgraph.library.memories.retraction import extends_fact, retract_facts
from tutorgraph.store import memories
from tutorgraph.store.database import Records
from tutorgraph.text import fingerprint, storable

COMPARED = 500
"""How many of the newest memories a new one is checked against."""


def read_tag(name: str) -> Tag:
    if tag := next((tag for tag in TAGS if tag == name.strip().upper()), None):
        return tag
    raise InputError(f"{name[:40]!r} is not a tag. Use one of {', '.join(TAGS)}.")


def remember(
    records: Records, text: str, when: datetime, tag: Tag | None = None, quote: str | None = None
) -> Memory:
    """Store a fact in place of those that it contradicts, which `Memory.replaced` then names.

    A `quote` means that a model extracted the fact, and so that the learner is told later.
    """
    text = _checked(text)
    memory = Memory(
        id=f"memory-{fingerprint(text, when.isoformat())[:12]}",
        tag=tag or tag_of(text, about_people=names_someone(text)),
        text=text,
        quote=quote or text,
        created=when,
    )
    known = memories.newest(records, limit=COMPARED)
    key = _get_identity(text)
    if same := next((old for old in known if _get_identity(old.text) == key), None):
        # Its id and date stay, since the turns that it was sent in are found by them.
        memory = replace(same, tag=tag or same.tag, replaced=())
    memories.put(records, memory)
    contradicted = [old for old in known if old.created <= when and contradicts(text, old.text)]
    return replace_memories(records, memory, contradicted, notifies=quote is not None)


def replace_memories(
    records: Records, memory: Memory, contradicted: Sequence[Memory], *, notifies: bool = False
) -> Memory:
    """With `notifies`, the learner is told in their next turn."""
    if not contradicted:
        return memory
    memory = replace(memory, replaced=(*memory.replaced, *(old.text for old in contradicted)))
    memories.put(records, memory)
    retract_facts(
        records,
        contradicted,
        corrections=[memory.text],
        erases=False,
        unannounced_memory=memory.id if notifies else None,
    )
    return memory


def edit(
    records: Records, memory_id: str, text: str | None = None, tag: Tag | None = None
) -> Memory:
    """A new text retracts the old one, unless it only adds to it."""
    old = memories.get(records, memory_id)
    memory = replace(old, text=old.text if text is None else _checked(text), tag=tag or old.tag)
    if not extends_fact(memory.text, old.text):
        memory = replace(memory, quote=memory.text, replaced=())
        retract_facts(records, [old], corrections=[memory.text])
    memories.put(records, memory)
    return memory


def _get_identity(text: str) -> str:
    return text.casefold().rstrip(".!。！")


def _checked(text: str) -> str:
    text = " ".join(storable(text).split())
    if not 0 < len(text) <= LONGEST_MEMORY:
        raise InputError(f"A memory holds 1 to {LONGEST_MEMORY} characters, not {len(text):,}.")
    return text
