"""Recording answers, and reading what they show of the learner."""

from dataclasses import replace
from datetime import datetime

from tutorgraph import material
from tutorgraph.errors import InputError
from tutorgraph.practice import trash
from tutorgraph.store import attempts, cards, reviews
from tutorgraph.store.database import Records
from tutorgraph.study import mastery
from tutorgraph.study.artifact import Difficulty
from tutorgraph.study.deck.cards import label
from tutorgraph.study.mastery import Attempt, Evidence, Mastery, WeakPoint
from tutorgraph.text import storable

RECENT = 150
"""The answers, and the reviews, that are read for weak points: few enough for every turn."""
HISTORY = 20_000
"""Those that are read for mastery."""


def record(records: Records, attempt: Attempt) -> None:
    """Keep an attempt. One with the same id is replaced, so an answer can be marked again."""
    if not 0 <= attempt.score <= 1:
        raise InputError(f"A score is from 0 to 1, not {attempt.score}.")
    gone = attempt.withdrawn or attempts.is_withdrawn(records, attempt.artifact, attempt.number)
    attempts.put(records, replace(attempt, answer=storable(attempt.answer), withdrawn=gone))


def withdraw(records: Records, artifact: str, number: int) -> None:
    """The key of a question was wrong: its attempts stop counting, and its card is removed."""
    attempts.withdraw(records, artifact, number)
    for flashcard in cards.list_made_from(records, artifact, number):
        trash.delete_flashcard(records, flashcard, material.now())


def masteries(records: Records, now: datetime) -> list[Mastery]:
    """Every topic that has been practised, weakest first."""
    return mastery.by_topic(_evidence(records, attempts.newest(records, HISTORY), HISTORY), now)


def weak_points(
    records: Records, now: datetime, *, topic: str | None = None, limit: int = 3, mistakes: int = 2
) -> list[WeakPoint]:
    """The weakest of the topics practised lately, or of those whose name holds `topic`."""
    recent = attempts.newest(records, RECENT)
    found = mastery.by_topic(_within(topic, _evidence(records, recent, RECENT)), now)
    return mastery.weak_points(found, mastery.open_mistakes(recent), mistakes)[:limit]


def next_difficulty(records: Records, topic: str, now: datetime) -> Difficulty:
    reach = 10 * RECENT
    evidence = _within(topic, _evidence(records, attempts.newest(records, reach), reach))
    return mastery.difficulty_for(mastery.mastery_of(evidence, now) if evidence else None)


def _evidence(records: Records, answers: list[Attempt], most_reviews: int) -> list[Evidence]:
    return [*map(mastery.answer_evidence, answers), *reviews.evidence(records, most_reviews)]


def _within(topic: str | None, evidence: list[Evidence]) -> list[Evidence]:
    if not topic:
        return evidence
    wanted = label(topic)
    names = {name for name in {item.topic for item in evidence} if wanted in label(name)}
    return [item for item in evidence if item.topic in names]
