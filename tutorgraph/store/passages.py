"""Passages and their vectors.

A space is the name of an embedding model. Within one, a learner's passages are embedded in the
order of their serials, so the highest serial that has a vector tells how far the work has come.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import batched
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Row, Text, bindparam, delete, false, func, insert, select, update

from tutorgraph.material import Material, Passage
from tutorgraph.store.database import Records, Store
from tutorgraph.store.materials import COLUMNS, from_row
from tutorgraph.store.passage_tables import passages, vectors
from tutorgraph.store.tables import materials

ROWS_AT_ONCE = 5000
UNINDEXED_AT_ONCE = 200
_DELETED_AT_ONCE = 300


class Unindexed(NamedTuple):
    serial: int
    material: Material
    text: bytes | None
    blob: str | None


class NewPassage(NamedTuple):
    tokens: int
    terms: bytes
    place: str
    headings: tuple[str, ...]
    text: str


class PassageRange(NamedTuple):
    """Consecutive passages of one material, the first of which has the number `start`."""

    source: Unindexed
    start: int
    passages: Sequence[NewPassage]
    is_last: bool


class Entry(NamedTuple):
    """What the index keeps of a passage."""

    serial: int
    terms: bytes
    material: str
    kind: str
    type: str
    collection: str | None
    session: str | None


class Vectors(NamedTuple):
    whole: bytes
    sentences: bytes


_FIELDS = [field.name for field in fields(Passage)]
_SOURCES = {**materials.c, **passages.c, "material": materials.c.id}
_PASSAGES = select(*(_SOURCES[name] for name in _FIELDS), passages.c.serial).join_from(
    passages, materials
)
# These run on every search, so they are built once.
_LEARNER, _SPACE = bindparam("learner", type_=Text), bindparam("space", type_=Text)
_AFTER = bindparam("after", type_=BigInteger)
_SERIALS = bindparam("serials", type_=BigInteger, expanding=True)
_UNINDEXED = (
    select(*COLUMNS, materials.c.serial, materials.c.text, materials.c.blob)
    .where(materials.c.learner == _LEARNER, materials.c.indexed == false())
    .where(materials.c.serial > _AFTER)
    .order_by(materials.c.serial)
    .limit(UNINDEXED_AT_ONCE)
)
_ENTRIES = (
    select(*(_SOURCES[name] for name in Entry._fields))
    .join_from(passages, materials)
    .where(passages.c.learner == _LEARNER, passages.c.serial > _AFTER)
    .order_by(passages.c.serial)
    .limit(ROWS_AT_ONCE)
)
_WHOLE_VECTORS = (
    select(vectors.c.passage, vectors.c.whole)
    .where(vectors.c.learner == _LEARNER, vectors.c.space == _SPACE, vectors.c.passage > _AFTER)
    .order_by(vectors.c.passage)
    .limit(ROWS_AT_ONCE)
)
_SENTENCE_VECTORS = select(vectors.c.passage, vectors.c.sentences).where(
    vectors.c.learner == _LEARNER, vectors.c.space == _SPACE, vectors.c.passage.in_(_SERIALS)
)
_NEXT_NUMBER = select(func.coalesce(func.max(passages.c.number) + 1, 0)).where(
    passages.c.material == materials.c.serial
)
_PROGRESS = select(
    *materials.c["serial", "text", "blob", "withheld"],
    _NEXT_NUMBER.scalar_subquery().label("stored"),
).where(materials.c.serial.in_(_SERIALS), materials.c.indexed == false())
_MARK_INDEXED = update(materials).where(materials.c.serial.in_(_SERIALS)).values(indexed=True)
_INSERT = insert(passages)
_NAMED = _PASSAGES.where(passages.c.learner == _LEARNER, passages.c.serial.in_(_SERIALS))


def unindexed(records: Records, after: int) -> list[Unindexed]:
    """The next batch of material that has not been cut into passages."""
    rows = records.db.execute(_UNINDEXED, {"learner": records.learner, "after": after})
    return [Unindexed(row.serial, from_row(row), row.text, row.blob) for row in rows]


def add(records: Records, ranges: Sequence[PassageRange]) -> None:
    """Store passages, except where another process did, or the material has since changed."""
    serials = [one.source.serial for one in ranges]
    waiting = {row.serial: row for row in records.db.execute(_PROGRESS, {"serials": serials})}
    rows, finished = [], []
    for source, start, new_passages, is_last in ranges:
        row = waiting.get(source.serial)
        as_read = (source.text, source.blob, source.material.withheld)
        if row is None or (row.text, row.blob, row.withheld) != as_read or row.stored < start:
            continue
        rows += [
            {"learner": records.learner, "material": row.serial, "number": n, **passage._asdict()}
            for n, passage in enumerate(new_passages, start)
            if n >= row.stored
        ]
        if is_last:
            finished.append(row.serial)
    if rows:
        records.db.execute(_INSERT, rows)
    if finished:
        records.db.execute(_MARK_INDEXED, {"serials": finished})


def unindex(store: Store, learner: str, material_id: str) -> None:
    """Delete a material's passages in batches, from the end, so that indexing can resume."""
    named = (materials.c.learner == learner) & (materials.c.id == material_id)
    query = select(passages.c.serial).join(materials).where(named)
    with store.read(learner) as records:
        stored = records.db.scalars(query.order_by(passages.c.number.desc())).all()
    for batch in batched(stored, _DELETED_AT_ONCE, strict=False):
        with store.write_batch(learner) as records:
            records.db.execute(update(materials).where(named).values(indexed=False))
            # By number, since an indexer may have stored some of them again meanwhile.
            first = select(passages.c.material, passages.c.number).filter_by(serial=batch[-1])
            if row := records.db.execute(first).first():
                removal = delete(passages).filter_by(material=row.material)
                records.db.execute(removal.where(passages.c.number >= row.number))


def clear(records: Records) -> None:
    """Drop the learner's index, which leaves all their material waiting to be indexed."""
    records.db.execute(delete(passages).where(passages.c.learner == records.learner))
    records.db.execute(
        update(materials).where(materials.c.learner == records.learner).values(indexed=False)
    )


def entries(records: Records, after: int) -> list[Entry]:
    """The next batch of passages, in the order in which they were added."""
    rows = records.db.execute(_ENTRIES, {"learner": records.learner, "after": after})
    return list(map(Entry._make, rows.all()))


def serials(records: Records) -> Sequence[int]:
    query = select(passages.c.serial).where(passages.c.learner == records.learner)
    return records.db.scalars(query).all()


def named(records: Records, wanted: Sequence[int]) -> dict[int, Passage]:
    """Those of these passages that still exist, by serial."""
    asked = ({"learner": records.learner, "serials": batch} for batch in _batches(wanted))
    return {
        row[-1]: _passage(row) for one in asked for row in records.db.execute(_NAMED, one).all()
    }


def of_material(records: Records, material_id: str) -> list[Passage]:
    query = _PASSAGES.where(materials.c.learner == records.learner, materials.c.id == material_id)
    return [_passage(row) for row in records.db.execute(query.order_by(passages.c.number))]


def embedded_through(records: Records, space: str) -> int:
    query = select(func.max(vectors.c.passage)).where(
        vectors.c.learner == records.learner, vectors.c.space == space
    )
    return records.db.scalar(query) or 0


def count_after(records: Records, serial: int) -> int:
    query = select(func.count()).where(
        passages.c.learner == records.learner, passages.c.serial > serial
    )
    return records.db.scalar(query) or 0


def first_after(records: Records, serial: int, limit: int) -> dict[int, Passage]:
    query = _PASSAGES.where(passages.c.learner == records.learner, passages.c.serial > serial)
    rows = records.db.execute(query.order_by(passages.c.serial).limit(limit))
    return {row.serial: _passage(row) for row in rows}


def add_vectors(records: Records, space: str, embedded: Mapping[int, Vectors]) -> None:
    """Store vectors by their passage's serial, unless it is gone."""
    existing = records.db.scalars(select(passages.c.serial).where(passages.c.serial.in_(embedded)))
    rows = [
        {"learner": records.learner, "space": space, "passage": at, **embedded[at]._asdict()}
        for at in existing
    ]
    if rows:
        records.db.execute(insert(vectors), rows)


def drop_other_spaces(store: Store, learner: str, space: str) -> None:
    for other in (vectors.c.space < space, vectors.c.space > space):  # "!=" would read every row
        with store.read(learner) as records:
            query = select(vectors.c.passage).where(vectors.c.learner == learner, other)
            outdated = records.db.scalars(query).all()
        for batch in batched(outdated, _DELETED_AT_ONCE, strict=False):
            with store.write_batch(learner) as records:
                records.db.execute(delete(vectors).where(vectors.c.passage.in_(batch), other))


def whole_vectors(records: Records, space: str, after: int) -> dict[int, bytes]:
    """The next batch of vectors, by the serial of their passage."""
    values = {"learner": records.learner, "space": space, "after": after}
    return dict(records.db.execute(_WHOLE_VECTORS, values).all())


def sentence_vectors(records: Records, space: str, wanted: Sequence[int]) -> dict[int, bytes]:
    found: dict[int, bytes] = {}
    for batch in _batches(wanted):
        values = {"learner": records.learner, "space": space, "serials": batch}
        found.update(records.db.execute(_SENTENCE_VECTORS, values).all())
    return found


def load_sentence_vectors(
    records: Records, space: str, found: Sequence[Passage]
) -> dict[str, bytes]:
    """By passage text, the packed sentence vectors of those in `found` that are embedded."""
    query = (
        select(passages.c.text, vectors.c.sentences)
        .join_from(passages, materials)
        .join(vectors, vectors.c.passage == passages.c.serial)
        .where(materials.c.learner == records.learner, vectors.c.learner == records.learner)
        .where(vectors.c.space == space)
        .where(materials.c.id.in_({passage.material for passage in found}))
        .where(passages.c.number.in_({passage.number for passage in found}))
    )
    texts = {passage.text for passage in found}
    return {text: packed for text, packed in records.db.execute(query) if text in texts}


def _batches(wanted: Sequence[int]) -> Iterator[Sequence[int]]:
    return (wanted[at : at + ROWS_AT_ONCE] for at in range(0, len(wanted), ROWS_AT_ONCE))


def _passage(row: Row[*tuple[Any, ...]]) -> Passage:
    values = dict(zip(_FIELDS, row, strict=False))
    values["headings"] = tuple(values["headings"])
    return Passage(**values)
