"""Which passages of the learner's documents a turn is answered from."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, zip_longest

from tutorgraph.library.outline import outline
from tutorgraph.library.search import Filter, Hit, Search
from tutorgraph.material import Passage
from tutorgraph.text import HAN

WHOLE_SHARE = 0.7
_RESERVED = 2000 + 4000
"""For instructions, and for the reply."""
_MOST_HITS = 12
_ON_TRUST = 5


@dataclass(frozen=True)
class Named:
    """The material that a message names, or comes with."""

    passages: dict[str, list[int]] = field(default_factory=dict)
    """By document id, the numbers of the passages meant. None listed means them all."""
    subject: str = ""
    """What is wanted from them, if it is not everything."""

    def __bool__(self) -> bool:
        return bool(self.passages)

    def holds(self, passage: Passage) -> bool:
        numbers = self.passages.get(passage.material)
        return numbers is not None and (not numbers or passage.number in numbers)


def whole_limit(window: int, history: int, question: int) -> int:
    """A document goes in whole only under this many tokens."""
    return int(WHOLE_SHARE * (window - history - question - _RESERVED))


def read_named(search: Search, learner: str, named: Named) -> list[Passage]:
    return [p for one in named.passages for p in search.passages(learner, one) if named.holds(p)]


def study_matter(passages: Sequence[Passage]) -> list[Passage]:
    """Without references, contents and the like."""
    kept = []
    for _, run in groupby(passages, lambda passage: passage.material):
        own = list(run)
        wanted = {number for part in outline(own) if part.study for number in part.passages}
        kept += [passage for passage in own if passage.number in wanted] or own
    return kept


def spread(
    passages: Sequence[Passage], count: int, budget: int, asked: Collection[tuple[str, int]] = ()
) -> list[Passage]:
    """One passage from each equal stretch of the range: the fullest that was not asked about."""
    fresh = [p for p in passages if (p.material, p.number) not in asked]
    pool = fresh if len(fresh) >= min(count // 2, len(passages)) and fresh else passages
    for stretches in range(min(count, len(pool)), 0, -1):
        bounds = [len(pool) * n // stretches for n in range(stretches + 1)]
        share = budget // stretches
        chosen = [
            max(pool[start:end], key=lambda p: p.tokens if p.tokens <= share else -p.tokens)
            for start, end in pairwise(bounds)
        ]
        if sum(passage.tokens for passage in chosen) <= budget:
            return chosen
    return list(pool[:1])


def retrieve(
    search: Search,
    learner: str,
    queries: Sequence[str],
    where: Filter,
    *,
    question: bool = False,
) -> list[Passage]:
    hits = search.find(learner, queries, where, _MOST_HITS)
    chinese = bool(HAN.search(queries[0]))
    # Across languages no word is shared, so the answer often ranks well but seems irrelevant.
    return [
        hit.passage
        for rank, hit in enumerate(hits)
        if hit.relevant or (question and rank < _ON_TRUST and _is_translation(hit, chinese=chinese))
    ]


def _is_translation(hit: Hit, *, chinese: bool) -> bool:
    return hit.closeness is not None and bool(HAN.search(hit.passage.text)) != chinese


def retrieve_within(
    search: Search, learner: str, queries: Sequence[str], named: Named
) -> list[Passage]:
    """The best of each named document in turn, so that a comparison hears from all of them."""
    ranked = []
    for document, numbers in named.passages.items():
        hits = search.find(learner, queries, Filter(materials=[document]), 200 if numbers else 30)
        ranked.append([hit.passage for hit in hits if named.holds(hit.passage)][:_MOST_HITS])
    return in_turn(ranked)


def in_turn(rankings: Iterable[Sequence[Passage]]) -> list[Passage]:
    merged = (passage for layer in zip_longest(*rankings) for passage in layer if passage)
    return list({(passage.material, passage.number): passage for passage in merged}.values())
