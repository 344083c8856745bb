"""What a request with an idempotency key was answered, so that a repeat gets the same."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, insert, select

from tutorgraph.material import now
from tutorgraph.store.account_tables import receipts
from tutorgraph.store.database import Records

KEPT_FOR = timedelta(days=1)


@dataclass(frozen=True)
class Receipt:
    request: str
    """A fingerprint of what was asked."""
    response: object


def find(records: Records, key: str) -> Receipt | None:
    query = select(receipts.c.request, receipts.c.response).where(
        receipts.c.learner == records.learner, receipts.c.key == key
    )
    row = records.db.execute(query).first()
    return Receipt(*row) if row else None


def add(records: Records, key: str, receipt: Receipt) -> None:
    old = (receipts.c.learner == records.learner) & (receipts.c.created < now() - KEPT_FOR)
    records.db.execute(delete(receipts).where(old))
    row = {"learner": records.learner, "key": key, "created": now()}
    records.db.execute(insert(receipts), row | vars(receipt))
