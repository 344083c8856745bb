"""Text as vectors: by the embedded multilingual model, or by a provider's."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from tutorgraph.models.contract import ModelError, Progress
from tutorgraph.models.hosted_embedding import SETTING, HostedEmbedding
from tutorgraph.models.hub import HubModel
from tutorgraph.models.llama_server import running, vector
from tutorgraph.settings import Settings
from tutorgraph.text import storable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MULTILINGUAL = HubModel("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
"""It stays at 8 bits: stored vectors are comparable only with those of the same weights."""
_LONGEST_BYTES = 640
"""About the 128 tokens that the model was trained on."""
_AT_ONCE = 64
_KEPT_QUERIES = 256


class Embedder:
    """Every method may block, and may be called from any thread."""

    def __init__(self, settings: Settings) -> None:
        self._cache = settings.model_cache
        chosen = (settings.embedding_model or "embedded").strip()
        self._off = chosen.lower() == "off"
        self._hosted = chosen.lower() not in ("off", "embedded")
        self._vectors = (
            HostedEmbedding(chosen, settings).vectors if self._hosted else self._embedded
        )
        self.name = chosen if self._hosted else MULTILINGUAL.name
        """Vectors under different names must never be compared."""
        # The coach, the past and the sources each search for the same message.
        self._of_query = lru_cache(_KEPT_QUERIES)(lambda text: self._vectors([text], query=True)[0])

    @property
    def available(self) -> bool:
        """Whether it can be used with no download."""
        at_hand = self._hosted or MULTILINGUAL.path(self._cache).exists()
        return at_hand and not self._off

    def prepare(self, progress: Progress | None = None) -> None:
        if self._off:
            raise ModelError(f"{SETTING} is off")
        if not self._hosted:
            running(MULTILINGUAL.fetch(self._cache, progress or (lambda *_: None)))

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        """Rows of unit length. Of a text that is too long, the start is taken."""
        import numpy as np

        cleaned = [storable(text).strip() or "." for text in texts]
        if query:
            vectors = [self._of_query(text) for text in cleaned]
        else:
            batches = (cleaned[at : at + _AT_ONCE] for at in range(0, len(cleaned), _AT_ONCE))
            vectors = [row for batch in batches for row in self._vectors(batch, query=False)]
        rows = np.array(vectors, np.float32, ndmin=2)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(rows / np.maximum(lengths, 1e-9), np.float32)[: len(texts)]

    def _embedded(self, texts: list[str], *, query: bool) -> list[list[float]]:
        """This model reads a query as it does a passage."""
        self.prepare()
        return [self._of_start(text) for text in texts]

    def _of_start(self, text: str) -> list[float]:
        model = MULTILINGUAL.path(self._cache)
        for longest in (_LONGEST_BYTES, 250, 60):  # a run of symbols makes many tokens
            if found := vector(model, text.encode()[:longest].decode(errors="ignore")):
                return found
        raise ModelError(f"{self.name} could not embed a text")
