"""Merging a card's reviews from Anki with those made here, and replaying them through FSRS."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from functools import reduce

from tutorgraph.practice.anki.arrivals import History
from tutorgraph.study.deck.scheduling import Review, Schedule, day_of, reviewed, start_of

_MIDDLING_DIFFICULTY = 5.0


def find_new_reviews(
    card_id: str, history: History, logged: Sequence[Review], now: datetime
) -> list[Review]:
    """The reviews in `history` that are not among `logged`."""
    arrived = {
        review_id: Review(id=review_id, card=card_id, rating=rating, at=min(at, now))
        for at, rating in history.reviews
        for review_id in [f"{card_id}@{at.timestamp():.3f}"]
    }
    logged_ids = {review.id for review in logged}
    # A review made here comes back from Anki with its time rounded, and without its id.
    own = {(r.rating, round(r.at.timestamp()) + d) for r in logged if r.before for d in (-1, 0, 1)}
    return [
        review
        for review in arrived.values()
        if review.id not in logged_ids and (review.rating, round(review.at.timestamp())) not in own
    ]


def replay_reviews(
    reviews: Sequence[Review], history: History, now: datetime, zone: tzinfo
) -> Schedule:
    log = sorted(reviews, key=lambda review: review.at)
    schedule = reduce(
        lambda so_far, review: reviewed(so_far, review.rating, review.at, zone),
        log,
        Schedule(due=now),
    )
    if history.due is None or (
        log and (not history.reviews or log[-1].at > history.reviews[-1][0])
    ):
        return schedule
    if not log:
        last = min(history.due - timedelta(history.interval), now)
        schedule = replace(
            schedule,
            stability=history.interval,
            difficulty=_MIDDLING_DIFFICULTY,
            first_review=last,
            last_review=last,
        )
    # Keeping Anki's day means that moving here brings no sudden heap of reviews.
    return replace(schedule, stage="review", due=start_of(day_of(history.due, zone), zone))
