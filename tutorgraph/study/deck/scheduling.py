"""When a card comes back: FSRS, counted in the learner's own days."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import fsrs

Rating = Literal["again", "hard", "good", "easy"]
Stage = Literal["new", "learning", "review"]

RATINGS: tuple[Rating, ...] = ("again", "hard", "good", "easy")
LEARNING_STEP = timedelta(minutes=10)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    stage: Stage = "new"
    """A card is in "learning" from when it is missed until it is next recalled well."""
    due: datetime
    stability: float | None = None
    """The days until the chance of recall falls to 90%."""
    difficulty: float | None = None
    first_review: datetime | None = None
    last_review: datetime | None = None
    lapses: int = 0


@dataclass(frozen=True, kw_only=True)
class Review:
    id: str
    card: str
    rating: Rating
    at: datetime
    before: Schedule | None = None
    """What undoing it restores. A review that was imported cannot be undone."""


def day_of(moment: datetime, zone: tzinfo) -> date:
    return moment.astimezone(zone).date()


def start_of(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time.min, zone).astimezone(UTC)


def reviewed(schedule: Schedule, rating: Rating, now: datetime, zone: tzinfo) -> Schedule:
    """The schedule after a review. An interval of days ends at the start of a day."""
    import fsrs

    now = now.astimezone(UTC)
    today = day_of(now, zone)
    card, _ = _scheduler().review_card(
        _as_fsrs(schedule, now, today, zone), fsrs.Rating(RATINGS.index(rating) + 1), now
    )
    learned = card.state == fsrs.State.Review
    return Schedule(
        stage="review" if learned else "learning",
        due=start_of(today + (card.due - now), zone) if learned else card.due,
        stability=card.stability,
        difficulty=card.difficulty,
        first_review=schedule.first_review or now,
        last_review=now,
        lapses=schedule.lapses + (rating == "again" and schedule.stage == "review"),
    )


def missed(schedule: Schedule, now: datetime, zone: tzinfo) -> Schedule:
    """The schedule of a card whose question was just missed in a quiz: forgotten, and due now."""
    if schedule.stage == "review":
        schedule = reviewed(schedule, "again", now, zone)
    return replace(schedule, stage="learning", due=min(now, schedule.last_review or now))


def recall_on(schedule: Schedule, day: date, zone: tzinfo) -> float:
    """The predicted chance of recalling a card on a day, if it is not seen before then."""
    if schedule.last_review is None:
        return 0.0
    moment = start_of(day, zone)
    return _scheduler().get_card_retrievability(_as_fsrs(schedule, moment, day, zone), moment)


def _as_fsrs(schedule: Schedule, now: datetime, today: date, zone: tzinfo) -> fsrs.Card:
    import fsrs

    # FSRS counts whole spans of 24 hours, so last night's review would be "today" this morning.
    last = schedule.last_review
    elapsed = None if last is None else max(today - day_of(last, zone), timedelta(0))
    return fsrs.Card(
        card_id=0,
        state=fsrs.State.Review if schedule.stage == "review" else fsrs.State.Learning,
        stability=schedule.stability,
        difficulty=schedule.difficulty,
        due=now,
        last_review=None if elapsed is None else now - elapsed,
    )


@cache
def _scheduler() -> fsrs.Scheduler:
    import fsrs

    # Without fuzz, the interval shown on a button is the one that pressing it gives.
    return fsrs.Scheduler(
        learning_steps=[LEARNING_STEP], relearning_steps=[LEARNING_STEP], enable_fuzzing=False
    )
