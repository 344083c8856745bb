"""An import that is written in many short transactions, and still takes effect all at once.

New rows carry the import's id, which hides them. Changes to existing cards are queued. One small
transaction commits both. After a crash, a committed import is finished and any other rolled back.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Table, delete, exists, false, func, insert, select, update

from tutorgraph.errors import TutorError
from tutorgraph.material import now
from tutorgraph.store import images
from tutorgraph.store.batching import split_batches
from tutorgraph.store.card_tables import (
    card_import_updates,
    card_imports,
    cards,
    flashcards,
    reviews,
)
from tutorgraph.store.database import Records, Store

LEASE_DURATION = timedelta(seconds=15)
"""An importer that has written nothing for this long may be replaced by another."""


class ImportInterruptedError(TutorError):
    def __init__(self) -> None:
        super().__init__("The import was interrupted, and nothing was imported: try it again.")


@dataclass(frozen=True)
class ImportLease:
    store: Store
    learner: str
    import_id: str
    holder: str

    @contextmanager
    def write(self) -> Iterator[Records]:
        """One batch. Raises ImportInterruptedError if the lease has passed to another holder."""
        with self.store.write_batch(self.learner) as records:
            renewal = update(card_imports).filter_by(learner=self.learner, lease_holder=self.holder)
            if not records.db.execute(renewal.values(lease_until=now() + LEASE_DURATION)).rowcount:
                raise ImportInterruptedError
            yield records


@lru_cache(256)
def is_visible(table: Table, learner: str) -> ColumnElement[bool]:
    """The first test is constant, so while nothing is being imported an index still suffices."""
    pending = select(card_imports.c.id).filter_by(learner=learner, committed=False)
    return ~pending.exists() | table.c.import_id.is_distinct_from(pending.scalar_subquery())


@lru_cache(256)
def is_review_visible(learner: str) -> ColumnElement[bool]:
    pending = select(card_imports.c.id).filter_by(learner=learner, committed=False)
    card = cards.alias()
    of_review = (card.c.learner == reviews.c.learner) & (card.c.id == reviews.c.card)
    return ~pending.exists() | ~exists().where(of_review, card.c.import_id.in_(pending))


def begin(store: Store, learner: str) -> ImportLease | None:
    """None while the learner has another unfinished import."""
    lease = ImportLease(store, learner, uuid4().hex, uuid4().hex)
    with store.write(learner) as records:
        if records.db.scalar(select(card_imports.c.id).filter_by(learner=learner)):
            return None
        row = {"learner": learner, "id": lease.import_id, "lease_holder": lease.holder}
        expiry = now() + LEASE_DURATION
        records.db.execute(insert(card_imports).values(**row, committed=False, lease_until=expiry))
    return lease


def commit(lease: ImportLease) -> None:
    with lease.write() as records:
        own = update(card_imports).filter_by(learner=lease.learner)
        records.db.execute(own.values(committed=True))


def roll_back(lease: ImportLease) -> None:
    """Delete what an uncommitted import wrote. Does nothing if it was committed."""
    learner = lease.learner
    with lease.write() as records:
        if records.db.scalar(select(card_imports.c.committed).filter_by(learner=learner)):
            return
    review_count = select(func.count()).join_from(cards, reviews)
    review_count = review_count.where(
        cards.c.learner == learner, cards.c.flashcard == flashcards.c.id
    )
    staged = select(*flashcards.c["id", "front", "back"], review_count.scalar_subquery())
    with lease.store.read(learner) as records:
        rows = records.db.execute(
            staged.filter_by(learner=learner, import_id=lease.import_id)
        ).all()
    for batch in split_batches(rows, lambda row: 4 + row[3] + len(row.front + row.back) // 500):
        with lease.write() as records:
            removal = delete(flashcards).filter_by(learner=learner, import_id=lease.import_id)
            records.db.execute(removal.where(flashcards.c.id.in_([row.id for row in batch])))
            names = images.REFERENCE.findall(" ".join(f"{row.front} {row.back}" for row in batch))
            records.released.update(images.get_key(records, name) for name in names)
    while True:
        with lease.write() as records:
            if _pop_updates(records) is None:
                records.db.execute(delete(card_imports).filter_by(learner=learner))
                break
    lease.store.finish_erasures(learner)


def roll_back_abandoned(store: Store, expired_before: datetime, learner: str | None = None) -> None:
    """Take over and roll back the uncommitted imports of `learner`, or of all learners."""
    abandoned = (card_imports.c.committed == false()) & (
        card_imports.c.lease_until < expired_before
    )
    with store.connection() as db:
        rows = db.execute(select(*card_imports.c["learner", "id"]).where(abandoned)).all()
    for owner, import_id in (row for row in rows if learner in (None, row.learner)):
        lease = ImportLease(store, owner, import_id, uuid4().hex)
        takeover = update(card_imports).where(abandoned).filter_by(learner=owner, id=import_id)
        takeover = takeover.values(lease_holder=lease.holder, lease_until=now() + LEASE_DURATION)
        with store.write(owner) as records:
            is_taken = records.db.execute(takeover).rowcount
        if is_taken:
            roll_back(lease)


def list_committed_learners(store: Store) -> Sequence[str]:
    """The learners whose import is committed, but whose queued updates may not all be applied."""
    with store.connection() as db:
        return db.scalars(select(card_imports.c.learner).where(card_imports.c.committed)).all()


def queue_updates(records: Records, number: int, updates: object) -> None:
    row = {"learner": records.learner, "number": number, "updates": updates}
    records.db.execute(insert(card_import_updates), row)


def pop_committed_updates(records: Records) -> Any:
    """The next batch of a committed import, as JSON. After the last, ends it and returns None."""
    own = card_imports.c.learner == records.learner
    if not records.db.scalar(select(card_imports.c.committed).where(own)):
        return None
    if (updates := _pop_updates(records)) is None:
        records.db.execute(delete(card_imports).where(own))
    return updates


def _pop_updates(records: Records) -> Any:
    own = card_import_updates.c.learner == records.learner
    first = select(func.min(card_import_updates.c.number)).where(own).scalar_subquery()
    removal = delete(card_import_updates).where(
        own, card_import_updates.c.number == first.correlate(None)
    )
    return records.db.scalar(removal.returning(card_import_updates.c.updates))
