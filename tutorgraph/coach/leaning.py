"""How far a message leans to distress or to danger, by the weights of its words.

No list of phrases foresees "my confidence is in the bin". The weights are a linear model, which
`python -m tests.coach.fit_weights` fits to labelled messages.
"""

import re
from functools import cache, lru_cache
from itertools import combinations, pairwise
from math import sqrt
from typing import NamedTuple

from tutorgraph.coach.lexicon import word_file, word_tables
from tutorgraph.coach.own_words import clauses, remarks

BIAS = -2.0
_STEM = 6
_ME = ("i", "im", "me", "my", "myself", "我")
_TOKEN = re.compile(r"[a-z]+|[0-9]+|[^\s.,]")


class Leaning(NamedTuple):
    """The log odds of each."""

    distress: float
    danger: float


@lru_cache(maxsize=8)
def leaning(message: str) -> Leaning:
    found, weights = features(message), _weights()
    distress = danger = 0.0
    for feature in found & weights.keys():
        distress, danger = distress + weights[feature][0], danger + weights[feature][1]
    return Leaning(BIAS + distress * share(len(found)), BIAS + danger * share(len(found)))


def share(count: int) -> float:
    """What one feature counts for among so many."""
    return 1 / sqrt(count + 1)


def features(message: str) -> set[str]:
    """The learner's own words and their tones, alone and in pairs. A character counts as a word."""
    found, tones = set[str](), _tones()
    for clause in clauses(remarks(message)):
        if clause.own:
            words = [word[:_STEM] for word in _TOKEN.findall(clause.standard)]
            pairs = list(map(" ".join, pairwise(["^", *words, "$"])))
            ahead = zip(words, pairs[1:], strict=True)
            toned = [tones.get(pair) or tones.get(word, word) for word, pair in ahead]
            found.update(words, pairs, toned, map(" ".join, pairwise(toned)))
    heard = sorted(feature for feature in found if feature.isalpha() and feature.isupper())
    if not found.isdisjoint(_ME):
        heard.append("ME")
    return found.union(map("+".join, combinations(heard, 2)))


@cache
def _tones() -> dict[str, str]:
    return {
        (word[:_STEM] if word.isascii() else " ".join(word)): tone.upper()
        for tone, words in word_tables("tones").items()
        for word in words.split()
    }


@cache
def _weights() -> dict[str, tuple[float, float]]:
    rows = (line.split("\t") for line in word_file("weights.txt").splitlines()[1:])
    return {feature: (float(distress), float(danger)) for feature, distress, danger in rows}
