"""Memories as material: the tag is the type, and the digest is the whole short text."""

from collections.abc import Collection, Sequence
from typing import cast

from sqlalchemy import delete, func, select

from tutorgraph.coach.memory import STANDING, Memory, Tag
from tutorgraph.context.tokens import count_tokens
from tutorgraph.material import Material
from tutorgraph.store import materials
from tutorgraph.store.database import Records
from tutorgraph.store.tables import materials as table


def put(records: Records, memory: Memory) -> None:
    """Add it, in place of any with the same id."""
    data: dict[str, object] = {"quote": memory.quote}
    if memory.replaced:
        data["replaced"] = memory.replaced
    if select_ever_standing(records, [memory]):  # it stays exposed if its tag changes
        data["was_standing"] = True
    material = Material(
        id=memory.id,
        kind="memory",
        type=memory.tag,
        digest=memory.text,
        tokens=count_tokens(memory.text),
        data=data,
        created=memory.created,
    )
    remove_all(records, [memory.id])
    materials.add(records, material, memory.text)


def remove_all(records: Records, ids: Collection[str]) -> None:
    """This starts no erasure, since `put` uses it too. A finished retraction starts one."""
    removal = delete(table).filter_by(learner=records.learner, kind="memory")
    blobs = records.db.scalars(removal.where(table.c.id.in_(ids)).returning(table.c.blob))
    records.released.update(filter(None, blobs))


def select_ever_standing(records: Records, candidates: Sequence[Memory]) -> list[Memory]:
    """Return those that are stored, and have ever had a tag that puts them in every prompt."""
    query = select(*table.c["id", "type", "data"]).filter_by(learner=records.learner)
    rows = records.db.execute(query.where(table.c.id.in_([one.id for one in candidates])))
    ids = {row.id for row in rows if row.type in STANDING or row.data.get("was_standing")}
    return [memory for memory in candidates if memory.id in ids]


def get(records: Records, memory_id: str) -> Memory:
    return _memory(materials.get(records, memory_id, "memory"))


def among(records: Records, ids: Collection[str]) -> list[Memory]:
    """Those that still exist, in the order given."""
    found = (materials.find(records, memory_id) for memory_id in ids)
    return [_memory(material) for material in found if material]


def newest(
    records: Records, tags: Collection[Tag] = (), limit: int | None = None, offset: int = 0
) -> list[Memory]:
    found = materials.newest(records, "memory", types=tags, limit=limit, offset=offset)
    return list(map(_memory, found))


def count(records: Records) -> int:
    query = select(func.count()).where(table.c.learner == records.learner, table.c.kind == "memory")
    return records.db.scalar(query) or 0


def _memory(material: Material) -> Memory:
    return Memory(
        id=material.id,
        tag=cast(Tag, material.type),
        text=material.digest,
        quote=material.data.get("quote", ""),
        created=material.created,
        replaced=tuple(material.data.get("replaced", ())),
    )
