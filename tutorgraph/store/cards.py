"""Flashcards and their cards."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, delete, func, insert, select, update

from tutorgraph.errors import NotFoundError
from tutorgraph.store import images
from tutorgraph.store.card_imports import is_visible
from tutorgraph.store.card_tables import cards, exam_cards, flashcards
from tutorgraph.store.database import Records
from tutorgraph.study.deck import duplicates
from tutorgraph.study.deck.cards import (
    Card,
    Flashcard,
    as_item,
    card_numbers,
    label,
    labels,
    searchable,
    sides,
)
from tutorgraph.study.deck.scheduling import Schedule, Stage
from tutorgraph.text import fingerprint

type Rows = list[dict[str, Any]]

MOST_LOOKALIKES = 25
"""How many flashcards with the same question, and with the same answer, are compared."""

_FLASHCARD_FIELDS = [field.name for field in fields(Flashcard)]
_FLASHCARD = [flashcards.c[name] for name in _FLASHCARD_FIELDS]
_SCHEDULE_FIELDS = [field.name for field in fields(Schedule)]
SCHEDULE = [cards.c[name] for name in _SCHEDULE_FIELDS]
WITH_FLASHCARDS = cards.join(flashcards)
_CARDS = select(*_FLASHCARD, *SCHEDULE, cards.c.number, cards.c.suspended).select_from(
    WITH_FLASHCARDS
)


@dataclass(frozen=True)
class Entry:
    """A flashcard with what Anki knows it by."""

    flashcard: Flashcard
    guid: str
    edited: datetime


@dataclass(frozen=True)
class Identity:
    """Enough of a flashcard to know it again in a file."""

    id: str
    guid: str
    wording_key: str


def card_id(flashcard_id: str, number: int) -> str:
    return f"{flashcard_id}-{number}"


def own_guid(records: Records, flashcard_id: str) -> str:
    return fingerprint(records.learner, flashcard_id)[:20]


def wording_key(flashcard: Flashcard) -> str:
    """The same for flashcards that differ in nothing but spacing."""
    return fingerprint(*(" ".join(side.split()) for side in (flashcard.front, flashcard.back)))[:20]


def add(records: Records, entries: Sequence[Entry], now: datetime) -> None:
    _insert_rows(records, *build_rows(records.learner, entries, now))


def build_rows(
    learner: str, entries: Sequence[Entry], now: datetime, import_id: str | None = None
) -> tuple[Rows, Rows]:
    """The rows of new flashcards, and of their cards. It needs no transaction."""
    shared = {"learner": learner, "import_id": import_id}
    flashcard_rows = [_row(e.flashcard, e.edited) | shared | {"guid": e.guid} for e in entries]
    card_rows = [
        row | shared
        for entry in entries
        for row in _build_card_rows(entry.flashcard, card_numbers(entry.flashcard), now)
    ]
    return flashcard_rows, card_rows


def insert_absent(records: Records, flashcard_rows: Rows, card_rows: Rows) -> list[str]:
    """Skips a flashcard whose id or GUID is taken. Returns the ids of the others."""
    for column in flashcards.c["id", "guid"]:
        values = [row[column.name] for row in flashcard_rows]
        query = select(column).filter_by(learner=records.learner).where(column.in_(values))
        taken = set(records.db.scalars(query))
        flashcard_rows = [row for row in flashcard_rows if row[column.name] not in taken]
    ids = dict.fromkeys(row["id"] for row in flashcard_rows)
    _insert_rows(records, flashcard_rows, [row for row in card_rows if row["flashcard"] in ids])
    return list(ids)


def _insert_rows(records: Records, flashcard_rows: Rows, card_rows: Rows) -> None:
    for table, rows in ((flashcards, flashcard_rows), (cards, card_rows)):
        if rows:
            records.db.execute(insert(table), rows)


def rewrite(records: Records, flashcard: Flashcard, now: datetime) -> None:
    """Change a flashcard. Its cards keep their schedules, but for those that it no longer gives."""
    named = _own_flashcard(records, flashcard.id)
    former = records.db.execute(select(*_FLASHCARD, flashcards.c.edited).where(named)).one()
    edited = max(now, former.edited + timedelta(seconds=1))  # Anki tells edits apart by the second
    records.db.execute(update(flashcards).where(named).values(_row(flashcard, edited)))
    images.release(records, _flashcard(former))
    own, numbers = _cards_of(records, flashcard.id), card_numbers(flashcard)
    records.db.execute(delete(cards).where(own, cards.c.number.not_in(numbers)))
    relabel = update(cards).where(own).values(labels=labels(flashcard)).returning(cards.c.number)
    kept = set(records.db.scalars(relabel))
    added = _build_card_rows(flashcard, [number for number in numbers if number not in kept], now)
    _insert_rows(records, [], [row | {"learner": records.learner} for row in added])


def _row(flashcard: Flashcard, edited: datetime) -> dict[str, object]:
    question, answer = as_item(flashcard)
    texts = (flashcard.front, flashcard.back, flashcard.topic, flashcard.source, *flashcard.tags)
    return vars(flashcard) | {
        "edited": edited,
        "search": searchable(" ".join(texts)),
        "wording_key": wording_key(flashcard),
        "question_key": duplicates.key(question),
        "answer_key": duplicates.key(answer),
    }


def _build_card_rows(flashcard: Flashcard, numbers: Sequence[int], now: datetime) -> Rows:
    shared = {"flashcard": flashcard.id, "labels": labels(flashcard), "suspended": False}
    shared |= vars(Schedule(due=now))
    return [shared | {"id": card_id(flashcard.id, number), "number": number} for number in numbers]


def set_schedules(records: Records, schedules: dict[str, Schedule]) -> None:
    if schedules:
        change = update(cards).where(_own_card(records, bindparam("card")))
        records.db.execute(change, [vars(new) | {"card": key} for key, new in schedules.items()])


def set_suspended(records: Records, card_ids: Collection[str], suspended: bool) -> None:
    if card_ids:
        change = update(cards).where(_own_card(records, bindparam("card")))
        records.db.execute(change, [{"card": key, "suspended": suspended} for key in card_ids])


def remove(records: Records, flashcard: Flashcard) -> None:
    records.db.execute(delete(flashcards).where(_own_flashcard(records, flashcard.id)))
    images.release(records, flashcard)


def set_serial(records: Records, card: str, serial: int) -> None:
    """The card's `exam_cards` rows are dropped, so call `exams.retime` afterwards."""
    current = select(cards.c.serial).where(_own_card(records, card))
    records.db.execute(delete(exam_cards).where(exam_cards.c.card.in_(current)))
    records.db.execute(update(cards).where(_own_card(records, card)).values(serial=serial))


def get_serials(records: Records, flashcard_id: str) -> dict[int, int]:
    """By card number."""
    query = select(cards.c.number, cards.c.serial).where(_cards_of(records, flashcard_id))
    return dict(records.db.execute(query).all())


def find_entries(records: Records, flashcard_ids: Sequence[str]) -> list[Entry]:
    return _select_entries(records, flashcards.c.id.in_(flashcard_ids))


def find_entry(records: Records, flashcard_id: str, guid: str | None = None) -> Entry | None:
    """The flashcard with this id or, failing that, this GUID."""
    found = find_entries(records, [flashcard_id])
    if not found and guid is not None:
        found = _select_entries(records, flashcards.c.guid == guid)
    return next(iter(found), None)


def remove_hidden(records: Records, flashcard_id: str, guid: str) -> None:
    """Drop an uncommitted import's flashcard with this id or GUID, so that both are free."""
    hidden = delete(flashcards).filter_by(learner=records.learner)
    hidden = hidden.where(~is_visible(flashcards, records.learner))
    for condition in (flashcards.c.id == flashcard_id, flashcards.c.guid == guid):
        records.db.execute(hidden.where(condition))


def _select_entries(records: Records, condition: ColumnElement[bool]) -> list[Entry]:
    query = select(*_FLASHCARD, flashcards.c.guid, flashcards.c.edited)
    rows = records.db.execute(query.where(flashcards.c.learner == records.learner, condition))
    return [Entry(_flashcard(row), row.guid, row.edited) for row in rows]


def list_made_from(records: Records, artifact: str, question: int) -> list[Flashcard]:
    query = select(*_FLASHCARD).filter_by(learner=records.learner, artifact=artifact)
    return list(map(_flashcard, records.db.execute(query.filter_by(question=question))))


def get(records: Records, card: str) -> Card:
    query = _CARDS.where(_own_card(records, card), is_visible(cards, records.learner))
    row = records.db.execute(query).first()
    if row is None:
        raise NotFoundError(f"There is no card {card!r}.")
    return _card(row)


def of_flashcard(records: Records, flashcard_id: str) -> list[Card]:
    rows = records.db.execute(_CARDS.where(_cards_of(records, flashcard_id)))
    return sorted(map(_card, rows), key=lambda card: card.number)


def by_serial(records: Records, serials: Sequence[int]) -> list[Card]:
    """The cards in the order given."""
    rows = records.db.execute(_CARDS.add_columns(cards.c.serial).where(cards.c.serial.in_(serials)))
    found = {row[-1]: _card(row) for row in rows}
    return [found[serial] for serial in serials if serial in found]


def lookalikes(records: Records, flashcard: Flashcard) -> Iterator[Flashcard]:
    """The few flashcards that could be duplicates of this one, found by index."""
    question, answer = map(duplicates.key, as_item(flashcard))
    own = select(*_FLASHCARD).where(flashcards.c.learner == records.learner)
    own = own.where(is_visible(flashcards, records.learner))
    newest = own.order_by(flashcards.c.edited.desc()).limit(MOST_LOOKALIKES)
    for query in (
        own.where(flashcards.c.id == flashcard.id),
        own.where(flashcards.c.wording_key == wording_key(flashcard)).limit(1),
        newest.where(flashcards.c.question_key == question),
        newest.where(flashcards.c.answer_key == answer),
        newest.where(flashcards.c.question_key == answer, flashcards.c.kind == "reversed"),
    ):
        yield from map(_flashcard, records.db.execute(query).all())


def identities(records: Records) -> list[Identity]:
    query = select(*(flashcards.c[field.name] for field in fields(Identity)))
    rows = records.db.execute(query.where(flashcards.c.learner == records.learner))
    return [Identity(*row) for row in rows]


def get_stages(records: Records, flashcard_ids: Sequence[str]) -> dict[str, Stage]:
    """The stage of each card of these flashcards, by its id."""
    query = select(cards.c.id, cards.c.stage).filter_by(learner=records.learner)
    return dict(records.db.execute(query.where(cards.c.flashcard.in_(flashcard_ids))).all())


def get_progress(records: Records) -> dict[str, tuple[Schedule, bool]]:
    """By card id: its schedule, and whether it is suspended. Untouched cards are left out."""
    query = select(*SCHEDULE, cards.c.id, cards.c.suspended).where(*visible_to(records))
    rows = records.db.execute(query.where(cards.c.last_review.is_not(None) | cards.c.suspended))
    return {row.id: (schedule_in(row), row.suspended) for row in rows}


def entries(records: Records, topic: str | None, artifact: str | None) -> list[Entry]:
    """Flashcards in the order in which they were added."""
    query = select(*_FLASHCARD, flashcards.c.guid, flashcards.c.edited).select_from(WITH_FLASHCARDS)
    rows = records.db.execute(
        query.where(*matching(records, "", topic, artifact, None)).order_by(cards.c.serial)
    )
    return list({row.id: Entry(_flashcard(row), row.guid, row.edited) for row in rows}.values())


def page(
    records: Records, conditions: list[ColumnElement[bool]], limit: int, offset: int
) -> tuple[list[Card], int]:
    """Some of the cards that are `matching`, newest first, and how many there are."""
    some = _CARDS.where(*conditions).order_by(cards.c.serial.desc()).limit(limit).offset(offset)
    found = [_card(row) for row in records.db.execute(some)]
    if not offset and len(found) < limit:
        return found, len(found)
    counting = select(func.count()).select_from(WITH_FLASHCARDS).where(*conditions)
    return found, records.db.scalar(counting) or 0


def count(records: Records, topic: str | None = None) -> int:
    """The cards that are not suspended."""
    query = select(func.count()).where(*matching(records, "", topic, None, False))
    return records.db.scalar(query) or 0


def visible_to(records: Records) -> list[ColumnElement[bool]]:
    """The learner's cards, without those of an uncommitted import."""
    return [cards.c.learner == records.learner, is_visible(cards, records.learner)]


def on_topic(topic: str | None) -> list[ColumnElement[bool]]:
    return [cards.c.labels.contains(label(topic), autoescape=True)] if topic else []


def schedule_in(row: Sequence[Any]) -> Schedule:
    """The schedule in a row that starts with `SCHEDULE`."""
    return Schedule(**dict(zip(_SCHEDULE_FIELDS, row, strict=False)))


def matching(
    records: Records, query: str, topic: str | None, artifact: str | None, suspended: bool | None
) -> list[ColumnElement[bool]]:
    conditions = [*visible_to(records), *on_topic(topic)]
    words = searchable(query).split()
    conditions += [flashcards.c.search.contains(word, autoescape=True) for word in words]
    if artifact is not None:
        conditions.append(_made_by(records, artifact))
    if suspended is not None:
        conditions.append(cards.c.suspended == suspended)
    return conditions


def _made_by(records: Records, artifact: str) -> ColumnElement[bool]:
    """As a condition on the join, SQLite would walk the whole deck to test it."""
    made = select(flashcards.c.id).filter_by(learner=records.learner, artifact=artifact)
    own = select(cards.c.serial).filter_by(learner=records.learner)
    return cards.c.serial.in_(own.where(cards.c.flashcard.in_(made)))


def _flashcard(row: Row[*tuple[Any, ...]]) -> Flashcard:
    values = dict(zip(_FLASHCARD_FIELDS, row, strict=False))
    values["tags"] = tuple(values["tags"])
    return Flashcard(**values)


def _card(row: Row[*tuple[Any, ...]]) -> Card:
    flashcard = _flashcard(row)
    question, answer = sides(flashcard, row.number)
    return Card(
        id=card_id(flashcard.id, row.number),
        flashcard=flashcard,
        number=row.number,
        question=question,
        answer=answer,
        schedule=schedule_in(row[len(_FLASHCARD) :]),
        suspended=row.suspended,
    )


def _own_card(records: Records, card: object) -> ColumnElement[bool]:
    return (cards.c.learner == records.learner) & (cards.c.id == card)


def _cards_of(records: Records, flashcard_id: str) -> ColumnElement[bool]:
    return (cards.c.learner == records.learner) & (cards.c.flashcard == flashcard_id)


def _own_flashcard(records: Records, flashcard_id: str) -> ColumnElement[bool]:
    return (flashcards.c.learner == records.learner) & (flashcards.c.id == flashcard_id)
