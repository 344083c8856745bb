"""The log of card reviews."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, func, insert, select

from tutorgraph.store.card_imports import is_review_visible, is_visible
from tutorgraph.store.card_tables import cards, flashcards, reviews
from tutorgraph.store.database import Records
from tutorgraph.study.deck.scheduling import Review, Schedule
from tutorgraph.study.mastery import Evidence, review_evidence

_MOMENTS = ("due", "first_review", "last_review")
_REVIEWS = select(reviews.c.id, reviews.c.card, reviews.c.rating, reviews.c.at, reviews.c.before)
_NEWEST_FIRST = (reviews.c.at.desc(), reviews.c.serial.desc())


def add(records: Records, made: Sequence[Review]) -> None:
    rows = [
        vars(review) | {"learner": records.learner, "before": _as_json(review.before)}
        for review in made
    ]
    if rows:
        records.db.execute(insert(reviews), rows)


def remove(records: Records, review_id: str) -> None:
    records.db.execute(delete(reviews).where(_own(records), reviews.c.id == review_id))


def find(records: Records, review_id: str) -> Review | None:
    return _newest(records, reviews.c.id == review_id)


def last_undoable(records: Records) -> Review | None:
    return _newest(records, reviews.c.before.is_not(None))


def last_of(records: Records, card: str) -> Review | None:
    return _newest(records, reviews.c.card == card)


def list_for_cards(records: Records, card_ids: Collection[str]) -> list[Review]:
    """Each card's reviews are in the order in which they were made."""
    query = _REVIEWS.where(_own(records), reviews.c.card.in_(card_ids))
    rows = records.db.execute(query.order_by(reviews.c.card, reviews.c.at, reviews.c.serial))
    return list(map(_parse_row, rows))


def history(records: Records) -> list[Review]:
    """Every review, oldest first."""
    query = _REVIEWS.where(_own(records), is_review_visible(records.learner))
    rows = records.db.execute(query.order_by(reviews.c.at))
    return [Review(id=row.id, card=row.card, rating=row.rating, at=row.at) for row in rows]


def count_since(records: Records, since: datetime) -> int:
    query = select(func.count()).where(_own(records), reviews.c.at >= since)
    return records.db.scalar(query.where(is_review_visible(records.learner))) or 0


def evidence(records: Records, limit: int) -> list[Evidence]:
    """The latest reviews. A second look while a card is still being learned proves nothing."""
    query = (
        select(flashcards.c.topic, reviews.c.card, reviews.c.rating, reviews.c.at)
        .select_from(reviews.join(cards).join(flashcards))
        .where(_own(records), is_visible(cards, records.learner))
        .order_by(reviews.c.at.desc())
        .limit(limit)
    )
    seen: dict[str, datetime] = {}
    found = []
    for topic, card, rating, at in reversed(records.db.execute(query).all()):
        if card not in seen or (at - seen[card]).total_seconds() > 3600:
            found.append(review_evidence(topic, rating, at))
        seen[card] = at
    return found


def _newest(records: Records, condition: ColumnElement[bool]) -> Review | None:
    query = _REVIEWS.where(_own(records), condition).order_by(*_NEWEST_FIRST).limit(1)
    row = records.db.execute(query).first()
    return row and _parse_row(row)


def _parse_row(row: Row[*tuple[Any, ...]]) -> Review:
    return Review(
        id=row.id, card=row.card, rating=row.rating, at=row.at, before=_from_json(row.before)
    )


def _own(records: Records) -> ColumnElement[bool]:
    return reviews.c.learner == records.learner


def _as_json(schedule: Schedule | None) -> dict[str, Any] | None:
    if schedule is None:
        return None
    values = vars(schedule)
    return values | {name: values[name] and values[name].isoformat() for name in _MOMENTS}


def _from_json(values: dict[str, Any] | None) -> Schedule | None:
    if values is None:
        return None
    values |= {name: datetime.fromisoformat(values[name]) for name in _MOMENTS if values[name]}
    return Schedule(**values)
