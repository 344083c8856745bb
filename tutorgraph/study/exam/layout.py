"""The days before an exam. They are laid out anew each time, from what is still to do."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from math import ceil

from tutorgraph.study.deck.scheduling import Schedule, day_of
from tutorgraph.study.exam.goal import SECONDS_PER_CARD, Exam, Part
from tutorgraph.study.exam.timing import due_for, final_day, final_round

CARDS_A_MINUTE = 60 // SECONDS_PER_CARD
SECOND_LOOK = timedelta(days=2)
"""When FSRS brings back a new card that was recalled."""
SHORTEST_SITTING = 5


@dataclass(frozen=True)
class Sitting:
    part: Part
    minutes: int


@dataclass(frozen=True)
class Day:
    day: date
    sittings: tuple[Sitting, ...]
    cards: int

    @property
    def minutes(self) -> int:
        return sum(sitting.minutes for sitting in self.sittings) + ceil(self.cards / CARDS_A_MINUTE)


@dataclass(frozen=True, kw_only=True)
class Layout:
    days: tuple[Day, ...]
    """From today to the eve of the exam. None holds more than the exam's minutes."""
    left_over: tuple[Sitting, ...]
    reviews_left_over: int

    @property
    def fits(self) -> bool:
        return not self.left_over and not self.reviews_left_over


@dataclass(frozen=True, kw_only=True)
class Work:
    """What is still to do for an exam."""

    days: tuple[date, ...]
    reviews: Counter[date]
    spent_today: int
    read_today: bool
    parts: tuple[Part, ...]


def study_days(exam: Exam, today: date) -> tuple[date, ...]:
    return tuple(today + timedelta(n) for n in range(max((exam.day - today).days, 1)))


def expected_reviews(
    exam: Exam, schedules: Iterable[tuple[int, Schedule]], today: date, zone: tzinfo
) -> Counter[date]:
    """Each card when it is next due, a new one again soon after, and all in the final round."""
    reviews: Counter[date] = Counter()
    last_days = final_round(exam)
    for position, schedule in schedules:
        day = max(today, day_of(due_for(exam, schedule, position, zone), zone))
        reviews[day] += 1
        if schedule.stage != "review" and day + SECOND_LOOK < last_days:
            reviews[day + SECOND_LOOK] += 1
        if day < last_days:
            reviews[final_day(exam, position)] += 1
    return reviews


def lay_out(work: Work, minutes: int) -> Layout:
    """Cards on their day or as soon after as there is room, then the parts, in order."""
    days, waiting = [], 0
    unread = [Sitting(part, part.minutes - part.studied) for part in reversed(work.parts)]
    unread = [sitting for sitting in unread if sitting.minutes > 0]
    for day in work.days:
        is_today = day == work.days[0]
        free = max(0, minutes - work.spent_today * is_today)
        waiting += work.reviews[day]
        cards = min(waiting, free * CARDS_A_MINUTE)
        waiting -= cards
        free = 0 if is_today and work.read_today else free - ceil(cards / CARDS_A_MINUTE)
        sittings: list[Sitting] = []
        while unread and free >= min(unread[-1].minutes, SHORTEST_SITTING if sittings else 1):
            sitting = unread.pop()
            if sitting.minutes > free:
                unread.append(Sitting(sitting.part, sitting.minutes - free))
            sittings.append(Sitting(sitting.part, min(sitting.minutes, free)))
            free -= sittings[-1].minutes
        days.append(Day(day, tuple(sittings), cards))
    return Layout(days=tuple(days), left_over=tuple(reversed(unread)), reviews_left_over=waiting)


def minutes_needed(work: Work) -> int:
    """The minutes a day in which everything fits."""
    everything = work.spent_today + sum(part.minutes for part in work.parts)
    everything += ceil(work.reviews.total() / CARDS_A_MINUTE)
    return bisect_left(range(everything), True, key=lambda minutes: lay_out(work, minutes).fits)
