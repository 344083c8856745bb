"""How far the learner has come, and what they have not touched."""

from dataclasses import dataclass
from datetime import date, datetime, tzinfo

from tutorgraph.library import documents
from tutorgraph.library.outline import outline
from tutorgraph.material import Material
from tutorgraph.practice import attempts, deck
from tutorgraph.store import passages
from tutorgraph.store.attempts import practised
from tutorgraph.store.database import Records
from tutorgraph.study.deck.scheduling import day_of
from tutorgraph.study.mastery import Mastery, WeakPoint


@dataclass(frozen=True)
class PartCoverage:
    title: str
    practised: bool
    first: int = 0
    """The number of its first passage."""


@dataclass(frozen=True)
class Coverage:
    document: str
    name: str
    parts: tuple[PartCoverage, ...]


@dataclass(frozen=True, kw_only=True)
class Progress:
    today: date
    masteries: list[Mastery]
    weak_points: list[WeakPoint]
    counts: deck.Counts
    forecast: list[deck.DueDay]
    documents: list[Coverage]


def report(records: Records, now: datetime, zone: tzinfo, *, days: int = 7) -> Progress:
    touched = practised(records)
    return Progress(
        today=day_of(now, zone),
        masteries=attempts.masteries(records, now),
        weak_points=attempts.weak_points(records, now),
        counts=deck.counts(records, now, zone),
        forecast=deck.forecast(records, now, zone, days=days),
        documents=[_coverage(records, document, touched) for document in documents.listed(records)],
    )


def _coverage(records: Records, document: Material, touched: set[tuple[str, int]]) -> Coverage:
    parts = tuple(
        PartCoverage(
            part.title, any((document.id, n) in touched for n in part.passages), part.passages[0]
        )
        for part in outline(passages.of_material(records, document.id))
        if part.study
    )
    return Coverage(document.id, document.title, parts or (PartCoverage("", practised=False),))
