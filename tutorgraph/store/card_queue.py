"""The order in which cards are shown. Each lane of the queue is one walk along an index."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, exists, false, func, select, true

from tutorgraph.store import exams, reviews
from tutorgraph.store.card_imports import is_visible
from tutorgraph.store.card_tables import cards, exam_cards
from tutorgraph.store.cards import on_topic, visible_to
from tutorgraph.store.database import Records
from tutorgraph.study.deck.scheduling import day_of, start_of
from tutorgraph.study.exam.timing import SURE_ENOUGH, cards_a_day, final_round

LEARN_AHEAD = timedelta(minutes=20)
"""With nothing else to do, nobody is made to wait this long for a card that they just missed."""

_siblings = cards.alias("siblings")
_sooner = exam_cards.alias("sooner")
_SHOWN = select(cards.c.serial, cards.c.flashcard, cards.c.stage)
_JUST_MISSED = (cards.c.stage == "learning") & (
    cards.c.last_review.is_(None) | (cards.c.due <= cards.c.last_review)
)
"""Made due by a quiz, and not by a rating, which always sets a wait."""
_LONGEST_WAITING = (cards.c.due, cards.c.serial.desc())
_WEAKEST = (exam_cards.c.recall, exam_cards.c.number, exam_cards.c.card)


@dataclass(frozen=True)
class Asked:
    """When the queue is asked for, and for what."""

    now: datetime
    zone: tzinfo
    topic: str | None
    new_per_day: int


@dataclass(frozen=True)
class _Lane:
    query: Select[*tuple[Any, ...]]
    one_sibling: bool = False
    is_spare: bool = False
    most: int | None = None

    def room(self, before: int) -> int | None:
        """The cards that it may add to those before it. Spare minutes are what those leave."""
        if self.most is None:
            return None
        return max(0, self.most - before if self.is_spare else self.most)


def first(records: Records, asked: Asked, limit: int) -> list[int]:
    """The serials of the cards at the head of the queue."""
    serials: list[int] = []
    taken: set[str] = set()
    for lane in _lanes(records, asked):
        room = lane.room(len(serials))
        end = limit if room is None else min(limit, len(serials) + room)
        offset, page = 0, 2 * limit
        while len(serials) < end:
            rows = records.db.execute(lane.query.limit(page).offset(offset)).all()
            for serial, flashcard, _stage in rows:
                if (
                    len(serials) < end
                    and serial not in serials
                    and not (lane.one_sibling and flashcard in taken)
                ):
                    serials.append(serial)
                    taken.add(flashcard)
            if len(rows) < page:
                break
            offset += page
        if len(serials) == limit:
            break
    return serials


def count(records: Records, asked: Asked) -> Counter[str]:
    """The cards in the queue by stage, with those that only fill spare minutes as "ahead"."""
    counts: Counter[str] = Counter()
    for lane in _lanes(records, asked):
        rows = lane.query.order_by(None).subquery()
        unit = func.count(rows.c.flashcard.distinct()) if lane.one_sibling else func.count()
        for stage, number in records.db.execute(select(rows.c.stage, unit).group_by(rows.c.stage)):
            room = lane.room(counts.total())
            counts["ahead" if lane.is_spare else stage] += min(
                number, number if room is None else room
            )
    return counts


def due_days(records: Records, asked: Asked, until: date) -> Counter[date]:
    """How many cards, new ones aside, fall due on each day before `until`."""
    today = day_of(asked.now, asked.zone)
    coming = list(exams.ahead(records, today))
    for_exam = select(func.min(exam_cards.c.due)).where(
        exam_cards.c.card == cards.c.serial, exam_cards.c.exam.in_(coming)
    )
    due = func.coalesce(for_exam.scalar_subquery(), cards.c.due) if coming else cards.c.due
    dues = (
        select(due.label("due"))
        .where(*_in_play(records, asked), cards.c.stage.in_(["learning", "review"]))
        .subquery()
    )
    query = select(dues.c.due, func.count()).group_by(dues.c.due)
    query = query.where(dues.c.due < start_of(until, asked.zone))
    days: Counter[date] = Counter()
    for moment, number in records.db.execute(query):
        days[max(today, day_of(moment, asked.zone))] += number
    return days


def unseen(records: Records, asked: Asked) -> int:
    query = select(func.count()).where(*_in_play(records, asked), cards.c.stage == "new")
    return records.db.scalar(query) or 0


def _lanes(records: Records, asked: Asked) -> Iterator[_Lane]:
    now, today = asked.now, day_of(asked.now, asked.zone)
    dawn = start_of(today, asked.zone)
    coming = exams.ahead(records, today)
    playing = _SHOWN.where(*_in_play(records, asked))
    learning = playing.where(cards.c.stage == "learning").order_by(*_LONGEST_WAITING)
    # Before an exam, a first look at one card is worth more than a second look at another.
    first_in_line = _JUST_MISSED | and_(true(), *_not_for(list(coming)))
    yield _Lane(learning.where(cards.c.due <= now, first_in_line))

    # Seeing one card of a flashcard gives its siblings away for the rest of the day.
    unspoiled = ~exists().where(
        _siblings.c.learner == cards.c.learner,
        _siblings.c.flashcard == cards.c.flashcard,
        _siblings.c.last_review >= dawn,
    )
    spare: list[tuple[Select[*tuple[Any, ...]], int]] = []
    for position, (serial, exam) in enumerate(coming.items()):
        covered = (
            _SHOWN.join_from(exam_cards, cards)
            .where(exam_cards.c.exam == serial, *_not_for(list(coming)[:position]))
            .where(~cards.c.suspended, ~_JUST_MISSED, *on_topic(asked.topic))
            .where(is_visible(cards, records.learner))
            .order_by(*_WEAKEST)
        )
        due = covered.where(exam_cards.c.due <= now)
        if today < final_round(exam):
            yield _Lane(due.where(unspoiled | (cards.c.stage == "learning")), one_sibling=True)
        else:
            yield _Lane(due)
        unsure = covered.where(exam_cards.c.due > now, exam_cards.c.recall < SURE_ENOUGH, unspoiled)
        spare.append((unsure, cards_a_day(exam)))

    others = playing.where(unspoiled, *_not_for(list(coming)))
    waiting = others.where(cards.c.stage == "review", cards.c.due <= now)
    yield _Lane(waiting.order_by(*_LONGEST_WAITING), one_sibling=True)

    begun = select(func.count()).where(
        *visible_to(records), cards.c.first_review >= dawn, *on_topic(asked.topic)
    )
    room = asked.new_per_day - (records.db.scalar(begun) or 0)
    new = others.where(cards.c.stage == "new").order_by(cards.c.due.desc(), cards.c.serial)
    yield _Lane(new, one_sibling=True, most=room)

    allowed = -reviews.count_since(records, dawn) if spare else 0
    for unsure, allowance in spare:
        allowed += allowance
        yield _Lane(unsure, one_sibling=True, is_spare=True, most=allowed)
    yield _Lane(learning.where(cards.c.due > now, cards.c.due <= now + LEARN_AHEAD))


def _in_play(records: Records, asked: Asked) -> list[ColumnElement[bool]]:
    return [
        *visible_to(records),
        cards.c.suspended == false(),
        *on_topic(asked.topic),
    ]


def _not_for(exam_serials: list[int]) -> list[ColumnElement[bool]]:
    covered = exists().where(_sooner.c.card == cards.c.serial, _sooner.c.exam.in_(exam_serials))
    return [~covered] if exam_serials else []
