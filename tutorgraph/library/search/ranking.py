"""Fusing words and meaning into one order, and judging what is relevant at all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tutorgraph.context.terms import terms
from tutorgraph.library.search import conversation
from tutorgraph.library.search.hits import Filter, Hit
from tutorgraph.library.search.index import Index, Mask, Rows
from tutorgraph.library.search.keywords import match
from tutorgraph.library.search.vectors import Floats, Meaning, unpack
from tutorgraph.material import Passage
from tutorgraph.store import passages
from tutorgraph.store.database import Records
from tutorgraph.text import HAN

_KEYWORD_WEIGHT, _KEYWORD_WEIGHT_IN_MESSAGES = 0.035, 0.07
_BEST_SENTENCE_SHARE, _BEST_SENTENCE_SHARE_IN_MESSAGES = 0.9, 0.3
_SHORTLIST = 100
"""How many passages are read sentence by sentence, and how deep each query's ranking goes."""
_READ_FOR_QUOTES, _TERMS_IN_A_QUOTE = 20, 3
_TIE_BREAK = 1e-10
_RANK_OFFSET = 60  # the usual constant of reciprocal rank fusion

# What makes a passage just relevant. No word can match across languages, so less is asked there.
_BAR, _BAR_ACROSS_LANGUAGES, _BAR_FOR_KEYWORDS = 0.47, 0.34, 0.25
_LENIENCY_TO_MESSAGES = 1.15
_EVIDENCE_SHARE = 0.5
_LONE_TERM_COVERAGE = 0.55
"""One shared word, as "French" in "the French Revolution", must be most of the query."""


def best_hits(
    records: Records,
    index: Index,
    queries: Sequence[tuple[str, Meaning | None]],
    where: Filter,
    limit: int,
) -> list[Hit]:
    while (allowed := index.allowed(where)).any():
        rankings = [_Ranking(records, index, allowed, *query) for query in queries]
        scores = _fused(rankings, max(limit, _SHORTLIST))
        rows = _top(scores, max(limit, _READ_FOR_QUOTES)).tolist()
        serials = index["serial"][rows].tolist()
        found = passages.named(records, serials)
        if len(found) == len(rows):
            hits = [
                _hit(found[serial], row, float(scores[row]), rankings)
                for row, serial in zip(rows, serials, strict=True)
            ]
            return _quoted_first(hits, [query for query, _ in queries])[:limit]
        # Deletions are noticed here, when they matter, so that no search has to look for them.
        index.drop_deleted(records)
    return []


class _Ranking:
    """Every row's standing for one query. A row that is no hit at all scores minus infinity."""

    def __init__(
        self, records: Records, index: Index, allowed: Mask, query: str, meaning: Meaning | None
    ) -> None:
        self.in_chinese = _is_chinese(query)
        self.matches = matches = match(records, index, allowed, query)
        self.embedded = index["embedded"] & allowed & (meaning is not None)
        is_message = index.among("kind", ["turn"])
        by_words = matches.bm25 * np.where(is_message, _KEYWORD_WEIGHT_IN_MESSAGES, _KEYWORD_WEIGHT)
        self.closeness: Floats = np.zeros(index.size, np.float32)
        by_meaning: Floats = self.closeness
        if meaning and self.embedded.any():
            share = np.where(is_message, _BEST_SENTENCE_SHARE_IN_MESSAGES, _BEST_SENTENCE_SHARE)
            whole, best = self._compare(records, index, meaning, by_words)
            self.closeness = (whole + best) / 2
            by_meaning = whole + share * (best - whole) - whole[self.embedded].mean()
        # A passage that waits for its vector is taken to be as close as its words suggest.
        guess = matches.evidence if self.embedded.any() else 0
        self.scores: Floats = by_words + np.where(self.embedded, by_meaning, guess)
        self.strength = self._strength(is_message)
        is_hit = self.embedded | (matches.bm25 > 0)

        if len(messages := np.flatnonzero(is_message & allowed)):
            own = self.scores[messages]
            order = np.argsort(conversation.in_context(index, messages, own, query), kind="stable")
            # Context reorders the messages, but does not lift them above other kinds of material.
            self.scores[messages[order]] = np.sort(own)
            is_hit[messages] |= self.scores[messages] > 0
            self.scores[messages[order]] += _TIE_BREAK * np.arange(len(order))
            near = conversation.near_relevant(index, messages, self.strength)
            self.strength[near] = self.strength[near].clip(min=1)
            is_hit[near] = True
        self.scores[~is_hit] = -np.inf

    def _compare(
        self, records: Records, index: Index, meaning: Meaning, by_words: Floats
    ) -> tuple[Floats, Floats]:
        """The closeness of each passage as a whole, and of its best sentence."""
        rows = np.flatnonzero(self.embedded)
        whole = np.zeros(index.size, np.float32)
        if len(rows) < index.size / 4:
            whole[rows] = meaning.closeness(index.vectors[rows])
        else:
            whole[rows] = meaning.closeness(index.vectors)[rows]
        shortlist = rows[_top((whole + by_words)[rows], _SHORTLIST)]
        found = passages.sentence_vectors(records, index.space, index["serial"][shortlist].tolist())
        best = whole.copy()
        if found:
            width = len(meaning.vector)
            sentences = meaning.closeness(unpack(b"".join(found.values()), width))
            starts = np.cumsum([0, *(len(packed) // width for packed in found.values())])[:-1]
            best[index["serial"].searchsorted(list(found))] = np.maximum.reduceat(sentences, starts)
        return whole, best

    def _strength(self, is_message: Mask) -> Floats:
        matches = self.matches
        lone = (matches.terms < 2) & (matches.coverage < _LONE_TERM_COVERAGE)
        leniency = np.where(is_message, _LENIENCY_TO_MESSAGES, 1)
        by_words = matches.evidence / _BAR_FOR_KEYWORDS * leniency / (1 + (lone & ~is_message))
        by_both = (self.closeness + _EVIDENCE_SHARE * matches.evidence) / _BAR * leniency
        # The model may not know a name or a code, so meaning cannot overrule a full match.
        by_both = np.maximum(by_both, (matches.coverage > 0.99) * by_words.clip(max=1))
        strength: Floats = np.where(self.embedded & matches.has_topic, by_both, by_words)
        return strength


def _fused(rankings: Sequence[_Ranking], depth: int) -> Floats:
    if len(rankings) == 1:
        return rankings[0].scores
    fused = np.zeros(len(rankings[0].scores), np.float32)
    for ranking in rankings:
        rows = _top(ranking.scores, depth)
        fused[rows] += 1 / (_RANK_OFFSET + 1 + np.arange(len(rows)))
    fused[fused == 0] = -np.inf
    return fused


def _top(scores: Floats, count: int) -> Rows:
    """The best rows, best first. Of equals, the newer one leads."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    rows = np.flatnonzero((scores >= least) & (scores > -np.inf))[::-1]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def _hit(passage: Passage, row: int, score: float, rankings: Sequence[_Ranking]) -> Hit:
    strength = max(ranking.strength[row] for ranking in rankings)
    compared = [ranking for ranking in rankings if ranking.embedded[row]]
    in_chinese = _is_chinese(passage.text)
    for ranking in compared:
        if ranking.matches.has_topic and ranking.in_chinese != in_chinese:
            both = ranking.closeness[row] + _EVIDENCE_SHARE * ranking.matches.evidence[row]
            strength = max(strength, both / _BAR_ACROSS_LANGUAGES)
    return Hit(
        passage,
        score,
        relevant=bool(strength >= 1),
        strength=float(strength),
        coverage=max(float(ranking.matches.coverage[row]) for ranking in rankings),
        closeness=max((float(ranking.closeness[row]) for ranking in compared), default=None),
    )


def _quoted_first(hits: list[Hit], queries: Sequence[str]) -> list[Hit]:
    """A passage that holds a query word for word leads, unless the query is only a word or two."""
    quotes = [_flat(query) for query in queries if len(terms(query)) >= _TERMS_IN_A_QUOTE]
    if not quotes or not hits:
        return hits
    lead = hits[0].score - hits[-1].score + 1
    lifted = [
        replace(hit, score=hit.score + lead)
        if any(map(_flat(hit.passage.text).__contains__, quotes))
        else hit
        for hit in hits
    ]
    return sorted(lifted, key=lambda hit: -hit.score)


def _flat(text: str) -> str:
    return "".join(text.casefold().split()).strip('"“”')


def _is_chinese(text: str) -> bool:
    return len(HAN.findall(text[:200])) > len(text[:200]) / 10
