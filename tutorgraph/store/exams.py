"""Exams, and when each of them wants its cards back."""

from collections.abc import Callable, Collection, Sequence
from datetime import date, datetime, tzinfo
from functools import partial
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Row, delete, exists, func, insert, select, update

from tutorgraph.errors import NotFoundError
from tutorgraph.store.card_imports import is_visible
from tutorgraph.store.card_tables import cards, exam_cards, exams, flashcards, reviews
from tutorgraph.store.cards import SCHEDULE, WITH_FLASHCARDS, schedule_in, visible_to
from tutorgraph.store.database import Records, Store
from tutorgraph.study.deck.scheduling import Schedule, recall_on
from tutorgraph.study.exam.goal import Exam, Part
from tutorgraph.study.exam.timing import due_for

_IDS_AT_ONCE = 500
_CARDS_AT_ONCE = 1000
_REMOVED_DAY = date(1970, 1, 1)
_UNFINISHED = (
    select(exams).where(exams.c.timed_through.is_not(None)).order_by(exams.c.serial.desc())
)


def put(records: Records, exam: Exam, zone: tzinfo) -> None:
    """Times the first batch of cards. In a larger deck, `finish_timing` does the rest."""
    remove(records, exam.id)
    row = {
        name: getattr(exam, name) for name in ("id", "title", "day", "minutes", "made", "topics")
    }
    added = insert(exams).values(
        **row, learner=records.learner, parts=_dump_parts(exam), timed_through=0
    )
    records.db.execute(added)
    _time_next_batch(records, zone)


def save_parts(records: Records, exam: Exam) -> None:
    """For progress through the parts, which leaves the cards' times as they are."""
    records.db.execute(
        update(exams).where(_named(records, exam.id)).values(parts=_dump_parts(exam))
    )


def finish_timing(store: Store, learner: str, zone: tzinfo) -> None:
    with store.read(learner) as records:
        has_more = records.db.execute(_UNFINISHED.filter_by(learner=learner)).first() is not None
    while has_more:
        with store.write_batch(learner) as records:
            has_more = _time_next_batch(records, zone)


def list_unfinished_learners(store: Store) -> set[str]:
    with store.connection() as db:
        return {row.learner for row in db.execute(_UNFINISHED)}


def remove(records: Records, exam_id: str) -> None:
    """An exam with many cards is blanked and backdated, and `finish_timing` deletes the rest."""
    blank = {"id": uuid4().hex, "title": "", "parts": [], "topics": [], "day": _REMOVED_DAY}
    blanking = update(exams).where(_named(records, exam_id)).values(**blank, timed_through=0)
    if serial := records.db.scalar(blanking.returning(exams.c.serial)):
        _delete_next_batch(records, serial)


def get(records: Records, exam_id: str) -> Exam:
    row = records.db.execute(select(exams).where(_named(records, exam_id))).first()
    if row is None:
        raise NotFoundError(f"There is no exam {exam_id!r}.")
    return _exam(row)


def ahead(records: Records, today: date) -> dict[int, Exam]:
    """Today's and later exams, soonest first, by a serial that grows with each change."""
    query = select(exams).where(exams.c.learner == records.learner, exams.c.day >= today)
    rows = records.db.execute(query.order_by(exams.c.day, exams.c.serial))
    return {row.serial: _exam(row) for row in rows}


def schedules(records: Records, exam_id: str) -> list[tuple[int, Schedule]]:
    """The position and the schedule of each card that an exam covers, unless it is suspended."""
    query = select(*SCHEDULE, cards.c.serial).select_from(exams.join(exam_cards).join(cards))
    query = query.where(_named(records, exam_id), is_visible(cards, records.learner))
    rows = records.db.execute(query.where(~cards.c.suspended))
    return [(row.serial, schedule_in(row)) for row in rows]


def reviews_since(records: Records, exam_id: str, since: datetime) -> int:
    """How often the cards of an exam have been reviewed since then."""
    serial = select(exams.c.serial).where(_named(records, exam_id)).scalar_subquery()
    covered = exists().where(exam_cards.c.card == cards.c.serial, exam_cards.c.exam == serial)
    query = select(func.count()).join_from(reviews, cards).where(covered, reviews.c.at >= since)
    return (
        records.db.scalar(query.where(reviews.c.learner == records.learner, *visible_to(records)))
        or 0
    )


def timers(
    records: Records, serials: Collection[int], today: date, zone: tzinfo
) -> dict[str, list[Callable[[Schedule], datetime]]]:
    """By card id: when each exam that covers the card would have it due, given a schedule."""
    found: dict[str, list[Callable[[Schedule], datetime]]] = {}
    if coming := ahead(records, today):
        query = select(cards.c.id, cards.c.serial, exam_cards.c.exam).join_from(exam_cards, cards)
        for card, position, exam in records.db.execute(query.where(exam_cards.c.card.in_(serials))):
            if exam in coming:
                timer = partial(due_for, coming[exam], position=position, zone=zone)
                found.setdefault(card, []).append(timer)
    return found


def retime(records: Records, flashcard_ids: Sequence[str], today: date, zone: tzinfo) -> None:
    """Bring the exams ahead up to date with a change to these flashcards."""
    if coming := ahead(records, today):
        for start in range(0, len(flashcard_ids), _IDS_AT_ONCE):
            only = cards.c.flashcard.in_(flashcard_ids[start : start + _IDS_AT_ONCE])
            changed = select(cards.c.serial).where(cards.c.learner == records.learner, only)
            records.db.execute(delete(exam_cards).where(exam_cards.c.card.in_(changed)))
            _time_cards(records, coming, zone, only)


def _time_next_batch(records: Records, zone: tzinfo) -> bool:
    """Returns False if no exam had cards left to time."""
    exam = records.db.execute(_UNFINISHED.filter_by(learner=records.learner)).first()
    if exam is None:
        return False
    if exam.day == _REMOVED_DAY:
        _delete_next_batch(records, exam.serial)
        return True
    following = select(cards.c.serial).filter_by(learner=records.learner).order_by(cards.c.serial)
    following = following.where(cards.c.serial > exam.timed_through).limit(_CARDS_AT_ONCE)
    if serials := records.db.scalars(following).all():
        _delete_times(records, exam.serial, serials)  # a card reviewed meanwhile is timed already
        _time_cards(
            records,
            {exam.serial: _exam(exam)},
            zone,
            cards.c.serial.between(serials[0], serials[-1]),
        )
    last = serials[-1] if len(serials) == _CARDS_AT_ONCE else None
    records.db.execute(update(exams).filter_by(serial=exam.serial).values(timed_through=last))
    return True


def _delete_next_batch(records: Records, exam_serial: int) -> None:
    of_exam = exam_cards.c.exam == exam_serial
    query = select(exam_cards.c.card).where(of_exam).limit(_CARDS_AT_ONCE)
    if len(serials := records.db.scalars(query).all()) < _CARDS_AT_ONCE:
        records.db.execute(delete(exams).filter_by(serial=exam_serial))
    else:
        _delete_times(records, exam_serial, serials)


def _delete_times(records: Records, exam_serial: int, card_serials: Sequence[int]) -> None:
    # "+ 0" makes SQLite search by card, and not walk all the cards of the exam.
    of_exam = exam_cards.c.exam + 0 == exam_serial
    records.db.execute(delete(exam_cards).where(exam_cards.c.card.in_(card_serials), of_exam))


def _dump_parts(exam: Exam) -> list[dict[str, object]]:
    return [vars(part) | {"ticked": part.ticked and part.ticked.isoformat()} for part in exam.parts]


def _time_cards(
    records: Records, coming: dict[int, Exam], zone: tzinfo, *only: ColumnElement[bool]
) -> None:
    origin = (cards.c.labels, flashcards.c.document, flashcards.c.passage)
    query = select(*SCHEDULE, cards.c.serial, cards.c.number, *origin).select_from(WITH_FLASHCARDS)
    rows = []
    for row in records.db.execute(query.where(cards.c.learner == records.learner, *only)):
        schedule = schedule_in(row)
        rows += [
            {
                "exam": serial,
                "card": row.serial,
                "number": row.number,
                "due": due_for(exam, schedule, row.serial, zone),
                "recall": recall_on(schedule, exam.day, zone),
            }
            for serial, exam in coming.items()
            if exam.covers(row.labels, row.document, row.passage)
        ]
    if rows:
        records.db.execute(insert(exam_cards), rows)


def _exam(row: Row[*tuple[Any, ...]]) -> Exam:
    return Exam(
        id=row.id,
        title=row.title,
        day=row.day,
        minutes=row.minutes,
        made=row.made,
        parts=tuple(
            Part(**part | {"ticked": part["ticked"] and date.fromisoformat(part["ticked"])})
            for part in row.parts
        ),
        topics=tuple(row.topics),
    )


def _named(records: Records, exam_id: str) -> ColumnElement[bool]:
    return (exams.c.learner == records.learner) & (exams.c.id == exam_id)
