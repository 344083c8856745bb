"""What a search is asked, and what it answers."""

from collections.abc import Collection
from dataclasses import dataclass

from tutorgraph.material import Kind, Passage


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Which material to search. A field that is left empty allows everything."""

    kinds: Collection[Kind] = ()
    types: Collection[str] = ()
    collections: Collection[str] = ()
    materials: Collection[str] = ()
    session: str | None = None
    exclude: Collection[str] = ()
    """Ids of material to leave out."""


EVERYTHING = Filter()


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    """Orders the hits of one search, and means nothing beyond it."""
    relevant: bool
    """Whether the passage bears on a query at all, however the other passages did."""
    strength: float = 0.0
    """What `relevant` rests on: 1 is just enough, and 1.3 a stricter bar."""
    coverage: float = 0.0
    """The share of a query's topic terms, weighted by rarity, that stand in the passage."""
    closeness: float | None = None
    """In meaning: 0 for unrelated texts, 1 for the same. None without vectors."""
