"""The search as its callers see it. Numpy and the models load only when they are needed."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import zip_longest
from time import monotonic
from typing import TYPE_CHECKING

from tutorgraph.library.search.hits import EVERYTHING, Filter, Hit
from tutorgraph.library.search.indexing import index_pending
from tutorgraph.material import Passage
from tutorgraph.models.contract import ModelError, Progress
from tutorgraph.store import passages
from tutorgraph.store.database import Store
from tutorgraph.text import storable

if TYPE_CHECKING:
    from tutorgraph.library.search.index import Index
    from tutorgraph.library.search.vectors import Embeds, Floats, Meaning

MEMORY = 400 * 2**20
"""Bytes for the indexes of all learners. The one in use is kept whatever its size."""
_MOST_LEARNERS = 500
_EMBED_AT_ONCE = 16
_QUERY_END = 1000
_RETRY_AFTER = 30
"""Seconds for which a model that failed is left alone, so that not every search waits for it."""


class Search:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, store: Store, embedder: Embeds) -> None:
        self._store = store
        self._embedder = embedder
        self._indexes: OrderedDict[str, Index] = OrderedDict()
        self._indexes_lock = threading.Lock()
        self._small_talk: Floats | None = None
        self._failure: str | None = None
        self._retry_at = 0.0

    def find(
        self, learner: str, queries: Sequence[str], where: Filter = EVERYTHING, limit: int = 10
    ) -> list[Hit]:
        """The best passages for queries that serve one need. It never fetches the model."""
        asked = list(dict.fromkeys(filter(None, map(_shortened, queries))))
        if not asked or limit <= 0:
            return []
        from tutorgraph.library.search.ranking import best_hits

        index = self._index(learner, where.exclude)
        with index.lock:
            has_vectors = (index.allowed(where) & index["embedded"]).any()
            width = index.vectors.shape[1]
        meanings = self._meanings(asked, width) if has_vectors else []
        pairs = list(zip_longest(asked, meanings))
        with index.lock, self._store.read(learner) as records:
            return best_hits(records, index, pairs, where, limit)

    def compare_sentences(
        self, learner: str, query: str, found: Sequence[Passage]
    ) -> dict[str, float]:
        """The similarity to `query` of each sentence in `found` that has a stored vector."""
        from tutorgraph.library.search.vectors import compare_sentences

        with self._store.read(learner) as records:
            stored = passages.load_sentence_vectors(records, self._embedder.name, found)
        if not stored:
            return {}
        width = self._index(learner).vectors.shape[1]
        return {
            sentence: similarity
            for meaning in self._meanings([_shortened(query)], width)
            for text, packed in stored.items()
            for sentence, similarity in compare_sentences(meaning, text, packed).items()
        }

    def passages(self, learner: str, material_id: str) -> list[Passage]:
        self.index_pending(learner)
        with self._store.read(learner) as records:
            return passages.of_material(records, material_id)

    def index_pending(self, learner: str) -> None:
        """Make all the learner's text searchable by keyword."""
        index_pending(self._store, learner)

    def pending(self, learner: str) -> int:
        """How many passages have yet to be embedded."""
        self.index_pending(learner)
        with self._store.read(learner) as records:
            done = passages.embedded_through(records, self._embedder.name)
            return passages.count_after(records, done)

    def embed_pending(
        self,
        learner: str,
        progress: Progress | None = None,
        stop: Callable[[], bool] | None = None,
    ) -> None:
        """Fetch the model if need be and embed, committing as it goes. Raises ModelError."""
        if not (left := self.pending(learner)) or (stop and stop()):
            return
        try:
            self._embedder.prepare(progress)
            done = 0
            while not (stop and stop()) and (embedded := self._embed_batch(learner)):
                done, self._failure = done + embedded, None
                if progress:
                    progress("Embedding", done, max(left, done))
        except ModelError as error:
            self._failure = str(error)
            raise

    def keywords_only(self, learner: str) -> str | None:
        """Why the learner's searches match words but not meaning, or None if they match both."""
        if self._failure:
            return self._failure
        if not self._embedder.available:
            return "The embedding model has not been fetched, or is turned off."
        with self._store.read(learner) as records:
            begun = passages.embedded_through(records, self._embedder.name)
        return None if begun or not self.pending(learner) else "Nothing has been embedded yet."

    def warm(self, learner: str) -> None:
        """Load the index, and the model if it is at hand, before a search needs them."""
        import tutorgraph.library.search.ranking  # noqa: F401

        if learner in self._indexes:  # a search takes in what is new, and several turns at once
            self.index_pending(learner)
        elif self._index(learner).vectors.size and self._embedder.available:
            with suppress(ModelError):  # a search will meet it again, and report it
                self._unrelated()

    def rebuild(self, learner: str) -> None:
        """Index everything afresh. It then waits to be embedded again."""
        with self._store.write(learner) as records:
            passages.clear(records)
        self._small_talk = None
        with self._indexes_lock:
            self._indexes.pop(learner, None)
        self.index_pending(learner)

    def _index(self, learner: str, unwanted: Collection[str] = ()) -> Index:
        from tutorgraph.library.search.index import Index

        index_pending(self._store, learner, unless_all=unwanted)
        with self._indexes_lock:
            index = self._indexes.pop(learner, None) or Index(self._embedder.name)
            self._indexes[learner] = index
        with index.lock, self._store.read(learner) as records:
            index.catch_up(records)
        with self._indexes_lock:
            total = sum(held.nbytes for held in self._indexes.values())
            while len(self._indexes) > 1 and (
                total > MEMORY or len(self._indexes) > _MOST_LEARNERS
            ):
                total -= self._indexes.popitem(last=False)[1].nbytes
        return index

    def _meanings(self, queries: Sequence[str], width: int) -> list[Meaning]:
        from tutorgraph.library.search.vectors import Meaning

        if monotonic() < self._retry_at or not self._embedder.available:
            return []
        try:
            unrelated, vectors = self._unrelated(), self._embedder.embed(queries, query=True)
        except ModelError as error:
            self._failure, self._retry_at = str(error), monotonic() + _RETRY_AFTER
            return []
        if vectors.shape[1] != width or len(unrelated) != width:
            self._failure = f"{self._embedder.name} is no longer the same model: rebuild the index."
            return []
        self._failure = None
        return [Meaning(vector, float(vector @ unrelated)) for vector in vectors]

    def _unrelated(self) -> Floats:
        from tutorgraph.library.search.vectors import SMALL_TALK

        if self._small_talk is None:
            self._small_talk = self._embedder.embed(SMALL_TALK).mean(axis=0)
        return self._small_talk

    def _embed_batch(self, learner: str) -> int:
        from tutorgraph.library.search.vectors import embed_passages

        space = self._embedder.name
        with self._store.read(learner) as records:
            through = passages.embedded_through(records, space)
            batch = passages.first_after(records, through, _EMBED_AT_ONCE)
        if not batch:
            return 0
        embedded = embed_passages(self._embedder, list(batch.values()))
        with self._store.write(learner) as records:
            if passages.embedded_through(records, space) == through:  # or another process did it
                passages.add_vectors(records, space, dict(zip(batch, embedded, strict=True)))
            is_finished = not passages.first_after(records, max(batch), 1)
        if is_finished:
            passages.drop_other_spaces(self._store, learner, space)
        return len(batch)


def _shortened(query: str) -> str:
    """A long message is searched for by its two ends, where its question stands."""
    query = storable(query).strip()
    return f"{query[:_QUERY_END]} {query[-_QUERY_END:]}" if len(query) > 2 * _QUERY_END else query
