"""Read, rewrite and withhold the texts of past turns, after a fact is deleted or corrected."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

from sqlalchemy import bindparam, delete, insert, select, update

from tutorgraph.context.digests import chat_digest
from tutorgraph.context.tokens import count_tokens
from tutorgraph.material import Material
from tutorgraph.store.card_tables import attempts
from tutorgraph.store.coach_tables import forgotten
from tutorgraph.store.compression import compress
from tutorgraph.store.database import Records
from tutorgraph.store.failures import CorruptError, MissingBlobError
from tutorgraph.store.materials import COLUMNS, from_row, stored_text
from tutorgraph.store.passage_tables import passages
from tutorgraph.store.tables import materials, turns

_MARKS_PER_QUERY = 5000
_ATTEMPT_TEXTS = ("topic", "concept", "question", "answer", "key")


@dataclass(frozen=True)
class TurnRecord:
    """A turn with its messages and artifacts, withheld or not."""

    id: str
    number: int
    report: dict[str, Any]
    texts: list[tuple[Material, str]]


def read_turns(records: Records, session: str, numbers: Sequence[int]) -> list[TurnRecord]:
    """`numbers` is ascending. Turns that do not exist are left out."""
    first, last = numbers[0], numbers[-1]
    query = (
        select(*COLUMNS, materials.c.text, materials.c.blob)
        .filter_by(learner=records.learner, session=session)
        .where(materials.c.kind.in_(["turn", "artifact"]), materials.c.turn.between(first, last))
        .where(materials.c.turn.in_(numbers))
    )
    texts = defaultdict(list)
    for row in sorted(records.db.execute(query), key=lambda row: row.created):
        texts[row.turn].append((from_row(row), _read_text(records, row.text, row.blob)))
    rows = records.db.execute(
        select(*turns.c["id", "number", "report"])
        .filter_by(learner=records.learner, session=session)
        .where(turns.c.number.in_(numbers))
        .order_by(turns.c.number)
    )
    return [TurnRecord(row.id, row.number, row.report or {}, texts[row.number]) for row in rows]


def _read_text(records: Records, text: bytes | None, blob: str | None) -> str:
    """A lost text discloses nothing, and must not block the turns that wait for a redaction."""
    try:
        return stored_text(records, text, blob)
    except MissingBlobError, CorruptError:
        return ""


def rewrite_text(records: Records, material: Material, text: str) -> None:
    """The text goes in the row, not a blob, so that the change is one commit."""
    named = (materials.c.learner == records.learner) & (materials.c.id == material.id)
    serial, blob = records.db.execute(select(*materials.c["serial", "blob"]).where(named)).one()
    records.released.update(filter(None, [blob]))
    records.db.execute(delete(passages).where(passages.c.material == serial))
    tokens = count_tokens(text)
    changes: dict[str, object] = {"text": compress(text), "blob": None, "tokens": tokens}
    # The digest of a reply that is not searchable only names the artifacts that it shows.
    if material.searchable:
        changes["digest"] = chat_digest(text, tokens)
    records.db.execute(
        update(materials).where(named).values(**changes, indexed=False, wants_digest=False)
    )


def withhold_materials(records: Records, ids: Collection[str]) -> None:
    """Keep these from every model, the embedding model included. The learner can read them."""
    if not ids:
        return
    named = (materials.c.learner == records.learner) & materials.c.id.in_(ids)
    withheld = (
        update(materials).where(named).values(withheld=True, indexed=True, wants_digest=False)
    )
    serials = records.db.scalars(withheld.returning(materials.c.serial)).all()
    records.db.execute(delete(passages).where(passages.c.material.in_(serials)))


def replace_reports(records: Records, session: str, reports: Mapping[int, dict[str, Any]]) -> None:
    """`reports` is keyed by turn number."""
    if reports:
        statement = update(turns).filter_by(learner=records.learner, session=session)
        records.db.execute(
            statement.where(turns.c.number == bindparam("which")),
            [{"which": number, "report": report} for number, report in reports.items()],
        )


def rewrite_attempts(records: Records, artifact: str, rewrite: Callable[[str], str]) -> None:
    query = select(attempts).filter_by(learner=records.learner, artifact=artifact)
    for row in records.db.execute(query).mappings().all():
        changes = {column: rewrite(row[column]) for column in _ATTEMPT_TEXTS}
        records.db.execute(update(attempts).filter_by(serial=row["serial"]).values(changes))


def has_marks(records: Records) -> bool:
    query = select(forgotten.c.mark).filter_by(learner=records.learner).limit(1)
    return records.db.scalar(query) is not None


def find_marks(records: Records, candidates: Collection[str]) -> set[str]:
    query = select(forgotten.c.mark).filter_by(learner=records.learner)
    return {
        mark
        for batch in batched(candidates, _MARKS_PER_QUERY, strict=False)
        for mark in records.db.scalars(query.where(forgotten.c.mark.in_(batch)))
    }


def add_marks(records: Records, marks: Collection[str]) -> None:
    if new := set(marks) - find_marks(records, marks):
        rows = [{"learner": records.learner, "mark": mark} for mark in new]
        records.db.execute(insert(forgotten), rows)
