"""What the tutor remembers of the learner."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from tutorgraph.coach.memory import LONGEST_MEMORY, Tag
from tutorgraph.library.memories import keeping
from tutorgraph.library.memories.retraction import forget_memories
from tutorgraph.material import now
from tutorgraph.server.caller import Changing, Reading
from tutorgraph.server.shapes import CLEANED, Asked, Id, Limit, Offset, Page, View, page_of
from tutorgraph.store import memories

router = APIRouter(prefix="/api", tags=["memories"])

Fact = Annotated[str, Field(min_length=1, max_length=LONGEST_MEMORY), CLEANED]


class MemoryView(View):
    id: str
    tag: Tag
    text: str
    quote: str
    """The learner's own words that it rests on."""
    created: datetime
    replaced: tuple[str, ...] = ()
    """The earlier memories that it contradicted, and so replaced."""


class NewMemory(Asked):
    text: Fact
    tag: Tag | None = None
    """Chosen by rule if it is left out."""


class MemoryChange(Asked):
    text: Fact | None = None
    tag: Tag | None = None


@router.get("/memories")
def list_memories(
    caller: Reading, tag: Tag | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[MemoryView]:
    """Newest first."""
    with caller.read() as records:
        found = memories.newest(records, [tag] if tag else [], limit + 1, offset)
    return page_of(list(map(MemoryView.model_validate, found)), limit, offset)


@router.post("/memories")
def add_memory(asked: NewMemory, caller: Changing) -> MemoryView:
    added = caller.write(lambda records: keeping.remember(records, asked.text, now(), asked.tag))
    caller.services.finish_retractions(caller.learner)
    caller.services.upkeep.anticipate(caller.learner)
    return MemoryView.model_validate(added)


@router.patch("/memories/{memory}")
def edit_memory(memory: Id, asked: MemoryChange, caller: Changing) -> MemoryView:
    """A new text also takes the old one out of past conversations, unless it only adds to it."""
    edited = caller.write(lambda records: keeping.edit(records, memory, asked.text, asked.tag))
    caller.services.finish_retractions(caller.learner)
    caller.services.upkeep.anticipate(caller.learner)
    return MemoryView.model_validate(edited)


@router.delete("/memories/{memory}", status_code=204)
def forget_memory(memory: Id, caller: Changing) -> None:
    """It is also taken out of past conversations."""
    caller.write(lambda records: forget_memories(records, [memory]))
    caller.services.finish_retractions(caller.learner)
