import re
from zlib import crc32

import numpy as np
import pytest

from tutorgraph.library.search import Search
from tutorgraph.material import Material
from tutorgraph.models.contract import ModelError
from tutorgraph.store import materials

SAME_MEANING = {"cat": "feline", "猫": "feline"}


class WordEmbedder:
    """Texts are as close as the words that they share, and it knows one word in three forms."""

    def __init__(self, name="words", width=256):
        self.name, self.width = name, width
        self.available, self.broken = False, False
        self.embedded = []

    def prepare(self, progress=None):
        if self.broken:
            raise ModelError("The embedding model could not be fetched.")
        self.available = True

    def embed(self, texts, query=False):
        assert self.available, "embedding now would start a download"
        if self.broken:
            raise ModelError("The embedding model did not answer.")
        self.embedded += texts
        rows = np.zeros((len(texts), self.width), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for word in re.findall(r"[a-z]+|\S", text.lower()):
                seed = crc32(f"{self.name}{SAME_MEANING.get(word, word)}".encode())
                row += np.random.default_rng(seed).standard_normal(self.width)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture
def make_embedder():
    return WordEmbedder


@pytest.fixture
def embedder():
    return WordEmbedder()


@pytest.fixture
def search(store, embedder):
    return Search(store, embedder)


@pytest.fixture
def put(store):
    def add(material_id, text, learner="ada", kind="memory", **fields):
        with store.write(learner) as records:
            material = Material(id=material_id, kind=kind, **{"type": "note", **fields})
            materials.add(records, material, text)

    return add
