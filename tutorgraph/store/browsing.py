"""Reading the records a page at a time, for a learner who looks through them."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select

from tutorgraph.store.account_tables import ratings
from tutorgraph.store.database import Records
from tutorgraph.store.passage_tables import passages
from tutorgraph.store.tables import materials, sessions, turns
from tutorgraph.store.turns import Status

_RATED = (
    (ratings.c.learner == turns.c.learner)
    & (ratings.c.session == turns.c.session)
    & (ratings.c.turn == turns.c.number)
)
_TURNS = (
    select(*turns.c["number", "status", "lease_until", "request", "report"], ratings.c.helpful)
    .select_from(turns.outerjoin(ratings, _RATED))
    .where(turns.c.learner == bindparam("whose"), turns.c.session == bindparam("within"))
    .where(turns.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(turns.c.number)
)


@dataclass(frozen=True)
class StoredTurn:
    number: int
    status: Status
    lease_until: float | None
    request: dict[str, Any] | None
    """The key and the options that it was sent with."""
    report: dict[str, Any] | None
    helpful: bool | None


@dataclass(frozen=True)
class Collection:
    name: str
    documents: int


def turns_between(records: Records, session: str, first: int, last: int) -> list[StoredTurn]:
    span = {"whose": records.learner, "within": session, "first": first, "last": last}
    return [StoredTurn(**row._asdict()) for row in records.db.execute(_TURNS, span)]


def sessions_titled(records: Records, words: str, limit: int) -> list[str]:
    """The ids of the latest sessions whose title holds these words."""
    query = select(sessions.c.id).where(
        sessions.c.learner == records.learner, sessions.c.title.icontains(words, autoescape=True)
    )
    return list(records.db.scalars(query.order_by(sessions.c.active.desc()).limit(limit)))


def passages_holding(records: Records, character: str) -> dict[int, int]:
    """By a passage's serial, how often it holds the character. This reads every passage."""
    text = passages.c.text
    uses = func.length(text) - func.length(func.replace(text, character, ""))
    query = select(passages.c.serial, uses).where(
        passages.c.learner == records.learner, text.contains(character, autoescape=True)
    )
    return dict(records.db.execute(query).all())


def collections(records: Records) -> list[Collection]:
    query = select(materials.c.collection, func.count()).where(
        materials.c.learner == records.learner, materials.c.kind == "document"
    )
    rows = records.db.execute(query.group_by(materials.c.collection))
    return [Collection(name, count) for name, count in sorted(rows)]
