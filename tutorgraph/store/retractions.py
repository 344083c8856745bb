"""The journal of deleted and corrected facts, by which an interrupted redaction is resumed."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, insert, select, update

from tutorgraph.material import now
from tutorgraph.store.coach_tables import retractions as table
from tutorgraph.store.database import Records
from tutorgraph.store.tables import Moment

_OWN = table.c.learner == bindparam("whose")
_UNFINISHED = table.c.finished.is_(None)
_FIRST_PENDING = (
    select(*table.c["serial", "request", "plan"])
    .where(_OWN, _UNFINISHED)
    .order_by(table.c.serial)
    .limit(1)
)
_UNANNOUNCED = select(table.c.unannounced_memory).where(
    _OWN, table.c.unannounced_memory.is_not(None)
)
_FINISHED_SINCE = table.c.finished > bindparam("since", type_=Moment)
_ANY_SINCE = select(table.c.serial).where(_OWN, _UNFINISHED | _FINISHED_SINCE).limit(1)
_ANY_FINISHED_SINCE = select(table.c.serial).where(_OWN, _FINISHED_SINCE).limit(1)


@dataclass(frozen=True)
class JournalEntry:
    serial: int
    request: dict[str, Any]
    plan: dict[str, Any] | None


def add_entry(
    records: Records, request: dict[str, Any], unannounced_memory: str | None = None
) -> None:
    row = {"learner": records.learner, "unannounced_memory": unannounced_memory}
    records.db.execute(insert(table), row | {"request": request})


def list_unannounced(records: Records) -> list[str]:
    return list(dict.fromkeys(records.db.scalars(_UNANNOUNCED, {"whose": records.learner})))


def mark_announced(records: Records, memory_ids: Collection[str]) -> None:
    entries = update(table).filter_by(learner=records.learner)
    announced = entries.where(table.c.unannounced_memory.in_(memory_ids))
    records.db.execute(announced.values(unannounced_memory=None))


def find_pending(records: Records) -> JournalEntry | None:
    row = records.db.execute(_FIRST_PENDING, {"whose": records.learner}).first()
    return JournalEntry(*row) if row else None


def save_plan(records: Records, serial: int, plan: dict[str, Any]) -> None:
    """The first plan wins: a later one may have been computed from partly redacted text."""
    unplanned = update(table).where(table.c.serial == serial, table.c.plan.is_(None), _UNFINISHED)
    records.db.execute(unplanned.values(plan=plan))


def finish_entry(records: Records, serial: int) -> None:
    entry = update(table).where(table.c.serial == serial, _UNFINISHED)
    records.db.execute(entry.values(request=None, plan=None, finished=now()))


def has_finished_since(records: Records, since: datetime) -> bool:
    named = {"whose": records.learner, "since": since}
    return records.db.scalar(_ANY_FINISHED_SINCE, named) is not None


def has_any_since(records: Records, since: datetime) -> bool:
    """Whether text that was read at `since` may hold a fact that is now retracted."""
    return records.db.scalar(_ANY_SINCE, {"whose": records.learner, "since": since}) is not None
