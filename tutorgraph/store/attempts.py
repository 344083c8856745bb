"""Answers to quiz questions."""

from collections.abc import Collection
from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, insert, select, update

from tutorgraph.store.card_tables import attempts, cards, flashcards
from tutorgraph.store.database import Records
from tutorgraph.study.mastery import Attempt

_FIELDS = [field.name for field in fields(Attempt)]
_ATTEMPTS = select(*(attempts.c[name] for name in _FIELDS))
_COUNTING = _ATTEMPTS.where(~attempts.c.withdrawn)


def put(records: Records, attempt: Attempt) -> None:
    records.db.execute(delete(attempts).where(_own(records), attempts.c.id == attempt.id))
    records.db.execute(insert(attempts), vars(attempt) | {"learner": records.learner})


def withdraw(records: Records, artifact: str, number: int) -> None:
    question = _question(records, artifact, number)
    records.db.execute(update(attempts).where(question).values(withdrawn=True))


def is_withdrawn(records: Records, artifact: str, number: int) -> bool:
    query = select(attempts.c.id).where(_question(records, artifact, number), attempts.c.withdrawn)
    return records.db.execute(query).first() is not None


def newest(records: Records, limit: int) -> list[Attempt]:
    """The attempts that count, newest first."""
    query = _COUNTING.order_by(attempts.c.at.desc(), attempts.c.serial.desc())
    return _read(records, query.limit(limit))


def since(records: Records, moment: datetime, documents: Collection[str | None]) -> list[Attempt]:
    """The attempts that count, oldest first: on these documents or, with None among them, all."""
    query = _COUNTING.where(attempts.c.at >= moment).order_by(attempts.c.at)
    if None not in documents:
        query = query.where(attempts.c.document.in_(documents))
    return _read(records, query)


def practised(records: Records) -> set[tuple[str, int]]:
    """The documents and passages from which a question was answered or a card reviewed."""
    answered = select(attempts.c.document, attempts.c.passage).where(
        _own(records), ~attempts.c.withdrawn, attempts.c.passage.is_not(None)
    )
    reviewed = (
        select(flashcards.c.document, flashcards.c.passage)
        .join_from(cards, flashcards)
        .where(cards.c.learner == records.learner, cards.c.first_review.is_not(None))
        .where(flashcards.c.passage.is_not(None))
    )
    return {(row.document, row.passage) for row in records.db.execute(answered.union(reviewed))}


def _read(records: Records, query: Select[*tuple[Any, ...]]) -> list[Attempt]:
    rows = records.db.execute(query.where(_own(records)))
    return [Attempt(**dict(zip(_FIELDS, row, strict=True))) for row in rows]


def _own(records: Records) -> ColumnElement[bool]:
    return attempts.c.learner == records.learner


def _question(records: Records, artifact: str, number: int) -> ColumnElement[bool]:
    return _own(records) & (attempts.c.artifact == artifact) & (attempts.c.number == number)
