"""How an exam changes when its cards come back. A card's own schedule is never altered."""

from datetime import date, datetime, timedelta, tzinfo

from tutorgraph.study.deck.scheduling import Schedule, day_of, start_of
from tutorgraph.study.exam.goal import SECONDS_PER_CARD, Exam

LONGEST_FINAL_ROUND = 7
SURE_ENOUGH = 0.99
"""The chance of recall on exam day above which spare minutes are not spent on a card."""


def final_round(exam: Exam) -> date:
    """The first of the last days, in which every card is seen once more: a third of the plan."""
    days = (exam.day - exam.made).days // 3
    return exam.day - timedelta(days=min(max(days, 1), LONGEST_FINAL_ROUND))


def final_day(exam: Exam, position: int) -> date:
    """A card's day in the final round. Its position in the deck spreads the cards evenly."""
    start = final_round(exam)
    return start + timedelta(days=position % (exam.day - start).days)


def due_for(exam: Exam, schedule: Schedule, position: int, zone: tzinfo) -> datetime:
    """When a card is due, given the exam. New cards are spread over the plan's first third."""
    if schedule.stage == "new":
        first_days = max((exam.day - exam.made).days // 3, 1)
        return start_of(exam.made + timedelta(days=position % first_days), zone)
    if schedule.last_review and day_of(schedule.last_review, zone) >= final_round(exam):
        return schedule.due
    return min(schedule.due, start_of(final_day(exam, position), zone))


def cards_a_day(exam: Exam) -> int:
    """The reviews that fit in the minutes which the parts leave free."""
    reading = sum(part.minutes for part in exam.parts) / max((exam.day - exam.made).days, 1)
    return max(0, int((exam.minutes - reading) * 60 / SECONDS_PER_CARD))
