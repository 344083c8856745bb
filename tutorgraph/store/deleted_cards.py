"""Snapshots of deleted or edited flashcards, kept for `RETENTION` so that they can be restored."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row, Select, delete, insert, select

from tutorgraph.store.card_tables import deleted_cards
from tutorgraph.store.cards import Entry
from tutorgraph.store.database import Records, Store
from tutorgraph.study.deck.scheduling import Review, Schedule

RETENTION = timedelta(days=7)
_PURGE_BATCH_SIZE = 200


@dataclass(frozen=True)
class CardSnapshot:
    serial: int
    number: int
    suspended: bool
    schedule: Schedule
    reviews: list[Review]


@dataclass(frozen=True)
class Snapshot:
    entry: Entry
    cards: list[CardSnapshot]
    """The cards that were removed. Empty for an edit that removed none."""
    images: dict[str, str]
    """Base64 content by name. The blobs are released, so that no download includes them."""
    replacement_key: str | None
    """The `wording_key` of the text after the edit. None if the flashcard was deleted."""


@dataclass(frozen=True)
class Deletion:
    id: str
    deleted: datetime
    snapshot: Snapshot


def add(records: Records, deletion: Deletion) -> None:
    snapshot = deletion.snapshot
    row = {"flashcard": snapshot.entry.flashcard.id, "card_count": len(snapshot.cards)}
    remove(records, deletion.id)  # a retried turn uses the same id
    records.db.execute(insert(deleted_cards), vars(deletion) | row | {"learner": records.learner})
    if snapshot.cards:
        records.erased.add(deletion.id)


def remove(records: Records, deletion_id: str) -> None:
    records.db.execute(delete(deleted_cards).filter_by(learner=records.learner, id=deletion_id))


def find(records: Records, deletion_id: str, now: datetime) -> Deletion | None:
    query = _select_unexpired(records, now).where(deleted_cards.c.id == deletion_id)
    return next(map(_parse_row, records.db.execute(query)), None)


def list_newest(
    records: Records,
    now: datetime,
    *,
    flashcard_id: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Deletion]:
    """Deletions that removed at least one card, newest first."""
    query = _select_unexpired(records, now).where(deleted_cards.c.card_count > 0)
    if flashcard_id is not None:
        query = query.where(deleted_cards.c.flashcard == flashcard_id)
    query = query.order_by(deleted_cards.c.deleted.desc(), deleted_cards.c.id)
    return list(map(_parse_row, records.db.execute(query.limit(limit).offset(offset))))


def purge(store: Store, cutoff: datetime, learner: str | None = None) -> int:
    """Permanently delete the snapshots taken up to `cutoff`. Returns how many cards they held."""
    query = select(*deleted_cards.c["learner", "id", "card_count"])
    if learner is not None:
        query = query.where(deleted_cards.c.learner == learner)
    with store.connection() as db:
        rows = db.execute(query.where(deleted_cards.c.deleted <= cutoff)).all()
    for owner in {row.learner for row in rows}:
        ids = [row.id for row in rows if row.learner == owner]
        for start in range(0, len(ids), _PURGE_BATCH_SIZE):
            in_batch = deleted_cards.c.id.in_(ids[start : start + _PURGE_BATCH_SIZE])
            with store.write_batch(owner) as records:
                records.db.execute(delete(deleted_cards).filter_by(learner=owner).where(in_batch))
                records.erased.update(ids[start : start + _PURGE_BATCH_SIZE])
        store.finish_erasures(owner)
    return sum(row.card_count for row in rows)


def purge_expired(store: Store, now: datetime) -> int:
    return purge(store, now - RETENTION)


def _select_unexpired(records: Records, now: datetime) -> Select[*tuple[Any, ...]]:
    return select(*deleted_cards.c["id", "deleted", "snapshot"]).where(
        deleted_cards.c.learner == records.learner, deleted_cards.c.deleted > now - RETENTION
    )


def _parse_row(row: Row[*tuple[Any, ...]]) -> Deletion:
    return Deletion(row.id, row.deleted, _get_adapter().validate_python(row.snapshot))


@cache
def _get_adapter() -> TypeAdapter[Snapshot]:
    return TypeAdapter(Snapshot)
