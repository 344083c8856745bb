"""What the learner thought of replies."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, func, insert, select

from tutorgraph.store.account_tables import ratings
from tutorgraph.store.database import Records


@dataclass(frozen=True)
class RatingTotal:
    mode: str
    """The thinking mode of the replies: deep, light, or code where no model ran."""
    helpful: int
    unhelpful: int


def put(records: Records, session: str, turn: int, mode: str, helpful: bool | None) -> None:
    """None takes a rating back."""
    records.db.execute(delete(ratings).where(_within(records, session), ratings.c.turn == turn))
    if helpful is not None:
        row = {"learner": records.learner, "session": session, "turn": turn}
        records.db.execute(insert(ratings), row | {"mode": mode, "helpful": helpful})


def totals(records: Records) -> list[RatingTotal]:
    counts = (func.count().filter(ratings.c.helpful), func.count().filter(~ratings.c.helpful))
    query = select(ratings.c.mode, *counts).where(ratings.c.learner == records.learner)
    rows = records.db.execute(query.group_by(ratings.c.mode).order_by(ratings.c.mode))
    return [RatingTotal(*row) for row in rows]


def _within(records: Records, session: str) -> ColumnElement[bool]:
    return (ratings.c.learner == records.learner) & (ratings.c.session == session)
