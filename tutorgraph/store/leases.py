"""The leases on turns. They are timed by the database's clock, which all machines share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Float, bindparam, select, update
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from tutorgraph.store.database import Records
from tutorgraph.store.tables import turns
from tutorgraph.store.turns import Status

LEASE_SECONDS = 8.0
_GIVEN_UP = 0.0
"""The end of a lease that must not be renewed."""


class _Now(FunctionElement[float]):
    type = Float()
    inherit_cache = True


@compiles(_Now)
def _now_on_sqlite(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400)"


@compiles(_Now, "postgresql")
def _now_on_postgres(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


class Held(NamedTuple):
    session: str
    turn: str
    number: int
    status: Status
    holder: str
    lapsed: bool


class Holding(NamedTuple):
    """Names one run's lease on one turn."""

    whose: str
    within: str
    which: str
    holder: str


_LAPSED = turns.c.lease_until <= _Now()
_EXTENDED = _Now() + LEASE_SECONDS
_OF_LEARNER = turns.c.learner == bindparam("whose")
_IN_SESSION = _OF_LEARNER & (turns.c.session == bindparam("within"))
_NAMED = _IN_SESSION & (turns.c.id == bindparam("which"))
_STILL_HELD = _NAMED & (turns.c.lease_holder == bindparam("holder"))
_HELD = select(*turns.c["session", "id", "number", "status", "lease_holder"], _LAPSED).where(
    turns.c.lease_until >= _GIVEN_UP
)
_HELD_IN_SESSION = _HELD.where(_IN_SESSION)
_TAKE = update(turns).where(_NAMED).values(lease_holder=bindparam("holder"), lease_until=_EXTENDED)
_END = update(turns).where(_STILL_HELD).values(lease_holder=None, lease_until=None)
_ABANDON = update(turns).where(_STILL_HELD).values(lease_until=_GIVEN_UP, status="failed")
# A row that is locked is being ended or taken over, and must not hold up the other renewals.
_UNLOCKED = select(turns.c.id).where(_STILL_HELD, turns.c.lease_until > _GIVEN_UP)
_RENEW = (
    update(turns)
    .where(_IN_SESSION)
    .where(
        turns.c.id == _UNLOCKED.with_for_update(skip_locked=True).correlate(None).scalar_subquery()
    )
    .values(lease_until=_EXTENDED)
)


def held(records: Records, session: str | None = None) -> list[Held]:
    """The leases that have not been ended, in one session or in all."""
    query = _HELD.where(_OF_LEARNER) if session is None else _HELD_IN_SESSION
    rows = records.db.execute(query, {"whose": records.learner, "within": session})
    return list(map(Held._make, rows))


def take(db: Connection, lease: Holding, status: Status) -> None:
    db.execute(_TAKE, lease._asdict() | {"status": status})


def end(db: Connection, lease: Holding, **outcome: object) -> bool:
    return bool(db.execute(_END, lease._asdict() | outcome).rowcount)


def expel(records: Records, lease: Held) -> bool:
    """Take a lease away, so that its run can record nothing."""
    holding = Holding(records.learner, lease.session, lease.turn, lease.holder)
    return end(records.db, holding, status="failed")


def renew(db: Connection, leases: Sequence[Holding]) -> None:
    db.execute(_RENEW, [lease._asdict() for lease in leases])


def abandon(db: Connection, lease: Holding) -> None:
    """The holder stays named, so a run that is resumed can still end a turn that none overtook."""
    db.execute(_ABANDON, lease._asdict())
