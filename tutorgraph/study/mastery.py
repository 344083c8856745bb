"""What a learner knows, judged from their attempts alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from tutorgraph.study.artifact import Difficulty
from tutorgraph.study.deck.cards import label
from tutorgraph.study.deck.scheduling import Rating

PASS = 0.75
"""An attempt that scores less is a mistake."""
HINTED_CREDIT = 0.5
REVIEW_WEIGHT = 0.5
"""A card is marked by the learner and has been seen before, so it tells less than a question."""
REVIEW_SCORES: dict[Rating, float] = {"again": 0.0, "hard": 0.75, "good": 1.0, "easy": 1.0}
NEWER_COUNTS = 0.9
"""What is left of an attempt's weight after each later question on the same topic."""
HALF_LIFE = timedelta(days=60)
MASTERED_FROM = 0.8


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One answer to one question."""

    id: str
    artifact: str
    number: int
    topic: str
    concept: str = ""
    question: str
    answer: str
    key: str
    score: float
    """From 0 to 1."""
    hinted: bool = False
    document: str | None = None
    passage: int | None = None
    at: datetime
    withdrawn: bool = False


@dataclass(frozen=True)
class Evidence:
    """An attempt or a review, reduced to what bears on mastery."""

    topic: str
    score: float
    weight: float
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Mastery:
    topic: str
    level: float
    """From 0 to 1. It starts at a half, and drifts back there when the topic is left alone."""
    attempts: int
    """Questions answered and cards reviewed."""
    last: datetime


@dataclass(frozen=True)
class WeakPoint:
    topic: str
    level: float
    mistakes: tuple[Attempt, ...]
    """Newest first, and not put right since. The `key` of each is its fix."""


def answer_evidence(attempt: Attempt) -> Evidence:
    credit = HINTED_CREDIT if attempt.hinted else 1.0
    return Evidence(attempt.topic, attempt.score * credit, 1.0, attempt.at)


def review_evidence(topic: str, rating: Rating, at: datetime) -> Evidence:
    return Evidence(topic, REVIEW_SCORES[rating], REVIEW_WEIGHT, at)


def by_topic(evidence: Iterable[Evidence], now: datetime) -> list[Mastery]:
    """The mastery of each topic, weakest first."""
    spellings: dict[str, list[Evidence]] = {}
    for item in evidence:
        spellings.setdefault(item.topic, []).append(item)
    topics: dict[str, list[Evidence]] = {}
    for spelling, items in spellings.items():
        topics.setdefault(label(spelling), []).extend(items)
    found = (mastery_of(items, now) for name, items in topics.items() if name.strip())
    return sorted(found, key=lambda mastery: (mastery.level, mastery.topic))


def mastery_of(evidence: list[Evidence], now: datetime) -> Mastery:
    """A weighted mean of scores, with one imagined half-right answer so that luck proves little."""
    newest_first = sorted(evidence, key=lambda item: item.at, reverse=True)
    earned, possible, share = 0.5, 1.0, 1.0
    for item in newest_first:
        weight = item.weight * share * 0.5 ** max((now - item.at) / HALF_LIFE, 0)
        earned += weight * item.score
        possible += weight
        share *= NEWER_COUNTS**item.weight
    newest = newest_first[0]
    return Mastery(
        topic=newest.topic, level=earned / possible, attempts=len(evidence), last=newest.at
    )


def difficulty_for(mastery: Mastery | None) -> Difficulty:
    if mastery is None:
        return "medium"
    return "easy" if mastery.level < 0.4 else "hard" if mastery.level >= MASTERED_FROM else "medium"


def open_mistakes(newest_first: Iterable[Attempt]) -> list[Attempt]:
    """The latest mistake on each concept, unless the concept has since been answered unaided."""
    settled: set[tuple[str, str]] = set()
    mistakes = []
    for attempt in newest_first:
        concept = (attempt.topic.casefold(), (attempt.concept or attempt.question).casefold())
        if attempt.score < PASS and concept not in settled:
            mistakes.append(attempt)
        if attempt.score < PASS or not attempt.hinted:
            settled.add(concept)
    return mistakes


def weak_points(masteries: list[Mastery], mistakes: list[Attempt], each: int) -> list[WeakPoint]:
    """Topics with a low level or, short of mastery, with open mistakes: `each` of those at most."""
    by_name: dict[str, list[Attempt]] = {}
    for mistake in mistakes:
        by_name.setdefault(label(mistake.topic), []).append(mistake)
    points = [
        WeakPoint(mastery.topic, mastery.level, tuple(by_name.get(label(mastery.topic), [])[:each]))
        for mastery in masteries
    ]
    return [point for point in points if point.level < (MASTERED_FROM if point.mistakes else 0.5)]
