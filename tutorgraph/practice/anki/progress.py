"""Writing schedules, suspensions and reviews into an exported Anki collection."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil

from tutorgraph.store import cards, reviews
from tutorgraph.store.database import Records
from tutorgraph.study.deck.scheduling import RATINGS, Review, Schedule

_LEARNING, _REVIEW, _SUSPENDED = 1, 2, -1
_DEFAULT_EASE = 2500
_DAY = timedelta(days=1)


def write_progress(
    db: sqlite3.Connection, records: Records, entries: Sequence[cards.Entry], now: datetime
) -> None:
    # Anki counts due days from `crt`, and renumbers the ratings of a version 1 scheduler.
    db.execute(
        "update col set crt = ?, conf = json_set(conf, '$.schedVer', 2)", [int(now.timestamp())]
    )
    flashcard_ids = {entry.guid: entry.flashcard.id for entry in entries}
    states = cards.get_progress(records)
    logs: dict[str, list[Review]] = defaultdict(list)
    for review in reviews.history(records):
        logs[review.card].append(review)
    exported: list[tuple[Review, int]] = []
    query = "select cards.id, guid, ord from cards join notes on nid = notes.id"
    for anki_id, guid, ordinal in db.execute(query).fetchall():
        card_id = cards.card_id(flashcard_ids[guid], ordinal + 1)
        if card_id not in states:
            continue
        schedule, is_suspended = states[card_id]
        if schedule.last_review:
            db.execute(
                "update cards set type = ?1, queue = ?1, due = ?2, ivl = ?3, data = ?4,"
                " lapses = ?5, reps = ?6, factor = ?7, left = 1 where id = ?8",
                [*_to_columns(schedule, now), len(logs[card_id]), _DEFAULT_EASE, anki_id],
            )
        if is_suspended:
            db.execute("update cards set queue = ? where id = ?", [_SUSPENDED, anki_id])
        exported += [(review, anki_id) for review in logs[card_id]]
    _write_reviews(db, exported)


def _to_columns(schedule: Schedule, now: datetime) -> tuple[int, int, int, str, int]:
    """Anki's type, due, interval, data and lapses."""
    memory = json.dumps({"s": schedule.stability, "d": schedule.difficulty})
    if schedule.stage != "review" or schedule.last_review is None:
        return _LEARNING, int(schedule.due.timestamp()), 0, memory, schedule.lapses
    interval = max(1, ceil((schedule.due - schedule.last_review) / _DAY))
    return _REVIEW, ceil((schedule.due - now) / _DAY), interval, memory, schedule.lapses


def _write_reviews(db: sqlite3.Connection, exported: list[tuple[Review, int]]) -> None:
    review_id, seen_cards = 0, set[int]()
    for review, anki_id in sorted(exported, key=lambda pair: pair[0].at):
        review_id = max(review_id + 1, round(review.at.timestamp() * 1000))  # a unique time
        kind = int(anki_id in seen_cards)  # FSRS in Anki starts from a review of kind 0, "learn"
        seen_cards.add(anki_id)
        db.execute(
            "insert into revlog values (?, ?, -1, ?, 0, 0, ?, 0, ?)",
            [review_id, anki_id, RATINGS.index(review.rating) + 1, _DEFAULT_EASE, kind],
        )
