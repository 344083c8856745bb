"""How close messages are in meaning. Each is embedded once while its session is busy."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from tutorgraph.coach.tracker import Closeness

if TYPE_CHECKING:
    from tutorgraph.library.search.vectors import Embeds, Floats

_KEPT = 2000


class Meanings:
    def __init__(self, embedder: Embeds) -> None:
        self._embedder = embedder
        self._vector = lru_cache(_KEPT)(self._embed)

    def among(self, messages: Sequence[str]) -> Closeness | None:
        """None where the model would have to be fetched. The result itself never blocks."""
        if len(messages) < 2 or not self._embedder.available:
            return None
        from tutorgraph.library.search.vectors import SMALL_TALK, Meaning

        vectors = {message: self._vector(message) for message in messages}
        unrelated = self._vector(*SMALL_TALK)

        def closeness(one: str, other: str) -> float:
            meaning = Meaning(vectors[one], float(vectors[one] @ unrelated))
            return float(meaning.closeness(vectors[other]))

        return closeness

    def _embed(self, *texts: str) -> Floats:
        mean: Floats = self._embedder.embed(texts).mean(axis=0)
        return mean
