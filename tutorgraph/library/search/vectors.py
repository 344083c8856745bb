"""A passage's meaning as vectors: one for each sentence, and one for the whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tutorgraph.material import Passage
from tutorgraph.models.contract import Progress
from tutorgraph.store.passages import Vectors
from tutorgraph.text import sentences

Floats = NDArray[np.floating]

_SHORTEST_SENTENCE = 40  # bytes; less than this says too little alone


# Any model finds these unrelated to a real question, so they show where its scale starts.
SMALL_TALK = (
    "The parcel was left beside the green door.",
    "He folded the towel and put it on the shelf.",
    "That is one of the things to keep in mind here.",
    "There are several kinds, and each has its own name.",
    "那家店星期二下午不开门。",
    "窗外的雨已经停了。",
    "这一点在下面还会提到。",
    "好的，我们接着往下看。",
)


class Embeds(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def available(self) -> bool: ...

    def prepare(self, progress: Progress | None, /) -> None: ...

    def embed(self, texts: Sequence[str], /, *, query: bool = False) -> Floats: ...


@dataclass(frozen=True)
class Meaning:
    """A query's vector."""

    vector: Floats
    floor: float
    """Its cosine with unrelated text, which differs widely between models."""

    def closeness(self, rows: Floats) -> Floats:
        # With `@`, BLAS wakes a thread on every core, and each then spins for a tenth of a second.
        cosines = np.vecdot(rows, self.vector)
        return np.asarray((cosines - self.floor) / max(1 - self.floor, 0.01), np.float32)


def embed_passages(embedder: Embeds, passages: Sequence[Passage]) -> list[Vectors]:
    split = [[" ".join(group) for group in _group_sentences(one.text)] for one in passages]
    rows = embedder.embed([statement for statements in split for statement in statements])
    parts = np.split(rows, np.cumsum([len(statements) for statements in split])[:-1])
    return [Vectors(_pack(part.mean(axis=0, keepdims=True)), _pack(part)) for part in parts]


def compare_sentences(meaning: Meaning, text: str, packed: bytes) -> dict[str, float]:
    """The similarity to `meaning` of each sentence of `text`, whose stored vectors are `packed`."""
    similarities = meaning.closeness(unpack(packed, len(meaning.vector))).tolist()
    groups = zip(_group_sentences(text), similarities, strict=False)
    return {sentence: similarity for group, similarity in groups for sentence in group}


def unpack(packed: bytes, width: int) -> Floats:
    rows = np.frombuffer(packed, np.int8).reshape(-1, width).astype(np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(min=1)[:, None]
    return rows


def _pack(rows: Floats) -> bytes:
    """A byte for each number. Only direction matters, so each row uses the full range."""
    peaks = np.abs(rows).max(axis=1, keepdims=True).clip(min=1e-9)
    return bytes(np.rint(rows / peaks * 127).astype(np.int8).tobytes())


def _group_sentences(text: str) -> list[list[str]]:
    """Each group gets one vector. A short sentence joins its neighbour."""
    groups: list[list[str]] = []
    for sentence in sentences(text):
        neighbours = (" ".join(groups[-1]), sentence) if groups else ()
        if any(len(one.encode()) < _SHORTEST_SENTENCE for one in neighbours):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return groups
