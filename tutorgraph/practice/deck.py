"""The learner's deck: adding cards, reviewing them and looking after them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo
from uuid import uuid4

from tutorgraph.errors import InputError
from tutorgraph.practice import trash
from tutorgraph.store import attempts, card_queue, cards, exams, reviews
from tutorgraph.store.card_queue import Asked
from tutorgraph.store.database import Records
from tutorgraph.study.deck import scheduling
from tutorgraph.study.deck.cards import Card, Flashcard, FlashcardKind, as_item, tidied
from tutorgraph.study.deck.duplicates import same_item
from tutorgraph.study.deck.scheduling import RATINGS, Rating, Review, Schedule, day_of
from tutorgraph.text import storable

NEW_PER_DAY = 20
LONGEST_PAGE = 500
LONGEST_FORECAST = 366
LONGEST_QUERY = 200


@dataclass(frozen=True)
class Added:
    added: tuple[str, ...]
    """The ids of the flashcards that are now in the deck, from this call or from an earlier one."""
    duplicates: tuple[str, ...]
    """The ids of those left out, because the deck holds the same thing in other words."""


@dataclass(frozen=True)
class DueCard:
    card: Card
    intervals: dict[Rating, timedelta]
    """How long each rating would put the card away: minutes, or whole days."""


@dataclass(frozen=True, kw_only=True)
class Counts:
    """What the queue holds now."""

    learning: int
    review: int
    new: int
    ahead: int
    """Not due, but worth the minutes that an exam plan has to spare."""
    new_waiting: int
    """New cards that are kept for later days."""
    reviewed_today: int

    @property
    def total(self) -> int:
        return self.learning + self.review + self.new + self.ahead


@dataclass(frozen=True)
class DueDay:
    day: date
    cards: int


@dataclass(frozen=True)
class Page:
    cards: list[Card]
    total: int


def add(records: Records, flashcards: Iterable[Flashcard], now: datetime, zone: tzinfo) -> Added:
    """Add all but the duplicates. One that `study.cards.tidied` refuses stops the whole call."""
    added, duplicates = [], []
    for flashcard in [tidied(flashcard) for flashcard in flashcards]:
        if _place(records, flashcard, now) == flashcard.id:
            added.append(flashcard.id)
        else:
            duplicates.append(flashcard.id)
    exams.retime(records, added, day_of(now, zone), zone)
    return Added(tuple(added), tuple(duplicates))


def add_missed(records: Records, flashcard: Flashcard, now: datetime, zone: tzinfo) -> None:
    """Make a missed question due now, as a new card or as the one that already asks it."""
    artifact, number = flashcard.artifact, flashcard.question
    if artifact and number is not None and attempts.is_withdrawn(records, artifact, number):
        return
    card = cards.of_flashcard(records, _place(records, tidied(flashcard), now))[0]
    _reschedule(records, card, scheduling.missed(card.schedule, now, zone), now, zone)


def _place(records: Records, flashcard: Flashcard, now: datetime) -> str:
    """The id under which the deck holds this flashcard, once it does."""
    question, answer = as_item(flashcard)
    for other in cards.lookalikes(records, flashcard):
        asks, expects = as_item(other)
        if (
            other.id == flashcard.id
            or same_item(question, answer, asks, expects)
            or (other.kind == "reversed" and same_item(question, answer, expects, asks))
        ):
            return other.id
    cards.add(records, [cards.Entry(flashcard, cards.own_guid(records, flashcard.id), now)], now)
    return flashcard.id


def due_cards(
    records: Records,
    now: datetime,
    zone: tzinfo,
    *,
    limit: int = 20,
    topic: str | None = None,
    new_per_day: int = NEW_PER_DAY,
) -> list[DueCard]:
    """The head of the queue. A topic matches whole words of a card's topic or of a tag."""
    _require_within(limit, LONGEST_PAGE, "cards")
    serials = card_queue.first(records, Asked(now, zone, topic, new_per_day), limit)
    today = day_of(now, zone)
    timers = exams.timers(records, serials, today, zone)

    def interval(card: Card, rating: Rating) -> timedelta:
        schedule = scheduling.reviewed(card.schedule, rating, now, zone)
        due = min((timer(schedule) for timer in timers.get(card.id, [])), default=schedule.due)
        return day_of(due, zone) - today if schedule.stage == "review" else due - now

    return [
        DueCard(card, {rating: interval(card, rating) for rating in RATINGS})
        for card in cards.by_serial(records, serials)
    ]


def next_card(
    records: Records,
    now: datetime,
    zone: tzinfo,
    *,
    topic: str | None = None,
    new_per_day: int = NEW_PER_DAY,
) -> DueCard | None:
    head = due_cards(records, now, zone, limit=1, topic=topic, new_per_day=new_per_day)
    return head[0] if head else None


def counts(
    records: Records,
    now: datetime,
    zone: tzinfo,
    *,
    topic: str | None = None,
    new_per_day: int = NEW_PER_DAY,
) -> Counts:
    asked = Asked(now, zone, topic, new_per_day)
    queued = card_queue.count(records, asked)
    return Counts(
        learning=queued["learning"],
        review=queued["review"],
        new=queued["new"],
        ahead=queued["ahead"],
        new_waiting=card_queue.unseen(records, asked) - queued["new"],
        reviewed_today=reviews.count_since(records, scheduling.start_of(day_of(now, zone), zone)),
    )


def forecast(
    records: Records, now: datetime, zone: tzinfo, *, days: int = 7, topic: str | None = None
) -> list[DueDay]:
    """The cards, new ones aside, that fall due on each day. Today's include the overdue."""
    _require_within(days, LONGEST_FORECAST, "days")
    today = day_of(now, zone)
    due = card_queue.due_days(records, Asked(now, zone, topic, 0), today + timedelta(days))
    return [DueDay(day, due[day]) for day in (today + timedelta(n) for n in range(days))]


def rate(
    records: Records,
    card_id: str,
    rating: Rating,
    now: datetime,
    zone: tzinfo,
    *,
    review_id: str | None = None,
) -> Card:
    """Record a review. Sent again with the same `review_id`, it changes nothing."""
    if rating not in RATINGS:
        raise InputError(f"A rating is one of {', '.join(RATINGS)}, not {rating!r}.")
    card = cards.get(records, card_id)
    if review_id is not None and reviews.find(records, review_id):
        return card
    now = max(now, card.schedule.last_review or now)  # clocks differ, and the log must be in order
    review_id = review_id or uuid4().hex
    reviews.add(
        records, [Review(id=review_id, card=card_id, rating=rating, at=now, before=card.schedule)]
    )
    schedule = scheduling.reviewed(card.schedule, rating, now, zone)
    return _reschedule(records, card, schedule, now, zone)


def undo(
    records: Records, now: datetime, zone: tzinfo, *, review_id: str | None = None
) -> Card | None:
    """Take back a review, by default the last. Gives its card, or None if there is no such one."""
    review = reviews.find(records, review_id) if review_id else reviews.last_undoable(records)
    if review is None or review.before is None:
        return None
    if reviews.last_of(records, review.card) != review:
        raise InputError("That card has been reviewed again since: undo the later review first.")
    reviews.remove(records, review.id)
    return _reschedule(records, cards.get(records, review.card), review.before, now, zone)


def _reschedule(
    records: Records, card: Card, schedule: Schedule, now: datetime, zone: tzinfo
) -> Card:
    cards.set_schedules(records, {card.id: schedule})
    exams.retime(records, [card.flashcard.id], day_of(now, zone), zone)
    return replace(card, schedule=schedule)


def edit(
    records: Records,
    card_id: str,
    now: datetime,
    zone: tzinfo,
    *,
    front: str | None = None,
    back: str | None = None,
    kind: FlashcardKind | None = None,
    topic: str | None = None,
    tags: Sequence[str] | None = None,
    deletion_id: str | None = None,
) -> list[Card]:
    """Change the flashcard behind a card. Gives its cards, which keep their reviews."""
    old = cards.get(records, card_id).flashcard
    new = replace(
        old,
        front=old.front if front is None else front,
        back=old.back if back is None else back,
        kind=kind or old.kind,
        topic=old.topic if topic is None else topic,
        tags=old.tags if tags is None else tuple(tags),
    )
    trash.rewrite_flashcard(records, old, tidied(new), now, deletion_id=deletion_id)
    exams.retime(records, [old.id], day_of(now, zone), zone)
    return cards.of_flashcard(records, old.id)


def get(records: Records, card_id: str) -> Card:
    return cards.get(records, card_id)


def suspend(records: Records, card_id: str) -> Card:
    cards.set_suspended(records, [card_id], True)
    return cards.get(records, card_id)


def resume(records: Records, card_id: str) -> Card:
    cards.set_suspended(records, [card_id], False)
    return cards.get(records, card_id)


def delete(
    records: Records, card_id: str, now: datetime, *, deletion_id: str | None = None
) -> None:
    """Move the flashcard behind a card to the trash, with all of its cards and their reviews."""
    flashcard = cards.get(records, card_id).flashcard
    trash.delete_flashcard(records, flashcard, now, deletion_id=deletion_id)


def search(
    records: Records,
    query: str = "",
    *,
    topic: str | None = None,
    artifact: str | None = None,
    suspended: bool | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Page:
    """Cards that hold every word of the query, newest first. With no query, all cards."""
    _require_within(limit, LONGEST_PAGE, "cards")
    if len(query) > LONGEST_QUERY:
        raise InputError(f"A search of the cards holds at most {LONGEST_QUERY} characters.")
    found = cards.matching(records, storable(query), topic, artifact, suspended)
    return Page(*cards.page(records, found, limit, max(offset, 0)))


def _require_within(number: int, most: int, what: str) -> None:
    if not 1 <= number <= most:
        raise InputError(f"Ask for 1 to {most} {what}, not {number}.")
