"""The queue of clean-up that follows a deletion. It is written in the deletion's transaction."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from uuid import uuid4

from sqlalchemy import Connection, delete, insert, select, update

from tutorgraph.store.account_tables import receipts
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.system_tables import pending_erasures

REDACTED_REQUEST = "redacted"
"""Replaces a receipt's fingerprint, so that a retry is refused and cannot restore deleted data."""


@dataclass
class PendingErasure:
    """All the queued rows of one learner."""

    row_ids: list[str] = field(default_factory=list)
    blob_keys: set[str] = field(default_factory=set)
    """A key that ends in "/" stands for every key under it."""


def enqueue(db: Connection, learner: str, blob_keys: Collection[str]) -> None:
    row = {"id": uuid4().hex, "learner_prefix": learner_prefix(learner), "blob_keys": [*blob_keys]}
    db.execute(insert(pending_erasures), row)


def list_pending(db: Connection, learner: str | None = None) -> dict[str, PendingErasure]:
    """Return the pending erasures of `learner`, or of all learners, by blob prefix."""
    query = select(pending_erasures)
    if learner is not None:
        query = query.filter_by(learner_prefix=learner_prefix(learner))
    pending: dict[str, PendingErasure] = {}
    for row_id, prefix, blob_keys in db.execute(query):
        erasure = pending.setdefault(prefix, PendingErasure())
        erasure.row_ids.append(row_id)
        erasure.blob_keys.update(blob_keys)
    return pending


def dequeue(db: Connection, erasure: PendingErasure) -> None:
    db.execute(delete(pending_erasures).where(pending_erasures.c.id.in_(erasure.row_ids)))


def redact_receipts(db: Connection, learner: str, erased_ids: set[str]) -> None:
    """Drop each stored response that names one of `erased_ids`."""
    own = receipts.c.learner == learner
    for key, response in db.execute(select(*receipts.c["key", "response"]).where(own)).all():
        if not erased_ids.isdisjoint(_iterate_strings(response)):
            redaction = update(receipts).values(request=REDACTED_REQUEST, response=None)
            db.execute(redaction.where(own, receipts.c.key == key))


def _iterate_strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for element in value.values() if isinstance(value, dict) else value:
            yield from _iterate_strings(element)
