"""How well each passage matches the words of a query."""

from dataclasses import dataclass
from math import log, log1p

import numpy as np

from tutorgraph.context.terms import terms, topic_terms
from tutorgraph.library.search.index import Index, Mask, Rows
from tutorgraph.library.search.indexing import term_ids
from tutorgraph.library.search.vectors import Floats
from tutorgraph.store import browsing
from tutorgraph.store.database import Records
from tutorgraph.text import HAN, traditional

_SATURATION, _LENGTH_EFFECT = 0.7, 0.5  # BM25's k1 and b
_CHAT_WEIGHT = 0.4
_MOST_CHARACTERS = 3
_FULL_WEIGHT = 50
"""A query with more weight than this is scaled down, so that its words do not drown its meaning."""
_UNSEEN_PASSAGES = 20
"""Added when judging rarity, since in a tiny library every word looks common."""
_LEAST_RARITY = 0.4
"""In a book on memory every passage says "memory", and the word still counts."""


@dataclass(frozen=True)
class Matches:
    """Each array has a value for every row of the index."""

    bm25: Floats
    coverage: Floats
    evidence: Floats
    """Coverage, marked down where the query is so short that it could be met by chance."""
    terms: Floats
    """How many of the topic terms stand in the passage."""
    has_topic: bool


def match(records: Records, index: Index, allowed: Mask, query: str) -> Matches:
    bm25, matched, count = np.zeros((3, index.size), np.float32)
    size, lengths = int(allowed.sum()), index["length"]
    per_term = _SATURATION * _LENGTH_EFFECT / max(lengths[allowed].mean(), 1)
    topic = set(topic_terms(query))
    by_character = len(topic) <= _MOST_CHARACTERS and all(map(HAN.fullmatch, topic))
    weight = asked = 0.0
    for term in sorted(topic.union(terms(query))):
        rows, uses = index.uses(*term_ids([term]))
        if by_character and term in topic:
            anywhere = _inside_words(records, index, allowed, term)
            anywhere[rows] = np.maximum(anywhere[rows], uses)
            rows, uses = np.flatnonzero(anywhere), anywhere[anywhere > 0]
        rows, uses = rows[allowed[rows]], uses[allowed[rows]]
        idf = _idf(len(rows), size) * (1 if term in topic else _CHAT_WEIGHT)
        half_way = _SATURATION * (1 - _LENGTH_EFFECT) + per_term * lengths[rows]
        bm25[rows] += idf * uses * (_SATURATION + 1) / (uses + half_way)
        weight += idf if len(rows) else 0
        if term in topic:
            padded = size + _UNSEEN_PASSAGES
            rarity = max(_idf(len(rows), padded) / log(padded), _LEAST_RARITY)
            matched[rows] += rarity
            count[rows] += 1
            asked += rarity
    bm25 /= max(weight / _FULL_WEIGHT, 1)
    return Matches(bm25, matched / (asked or 1), matched / (asked + 1), count, bool(topic))


def _inside_words(records: Records, index: Index, allowed: Mask, character: str) -> Rows:
    """The index has 氧气 and 氧化, but a learner who asks only for 氧 means those too."""
    uses = np.zeros(index.size, np.intp)
    # Not in memories, where a loose match would bring up, or forget, something private.
    searched = allowed & ~index.among("kind", ["memory"])
    for form in {character, traditional(character)} if searched.any() else ():
        found = browsing.passages_holding(records, form)
        rows = np.flatnonzero(searched & np.isin(index["serial"], list(found)))
        uses[rows] += np.fromiter(map(found.get, index["serial"][rows].tolist()), np.intp)
    return uses


def _idf(holding: int, total: int) -> float:
    return log1p((total - holding + 0.5) / (holding + 0.5))
