"""One learner's passages in memory, as arrays with a row for each passage."""

import threading
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutorgraph.library.search.hits import Filter
from tutorgraph.library.search.vectors import Floats, unpack
from tutorgraph.store import passages
from tutorgraph.store.database import Records
from tutorgraph.store.passages import Entry

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_ROW = -1
_FACETS = ("material", "kind", "type", "collection", "session")
_COLUMNS = {"serial": np.int64, "live": np.bool_, "embedded": np.bool_} | dict.fromkeys(
    ("length", "before", *_FACETS), np.int32
)
_BYTES_PER_NAME = 150


class Index:
    """Rows are only ever appended; a deleted passage is marked. Hold `lock` to use it."""

    def __init__(self, space: str) -> None:
        self.lock = threading.Lock()
        self.space = space
        self._empty()

    def _empty(self) -> None:
        self.size = self.nbytes = 0
        self._columns = {name: np.zeros(0, kind) for name, kind in _COLUMNS.items()}
        self._vectors: Floats = np.zeros((0, 0), np.float32)
        self._embedded_through = 0
        self._codes: dict[str | None, int] = {}
        self._last_message: dict[str | None, int] = {}
        # Sorted runs of `term << 32 | row`, one for each use of a term, the longest run first.
        self._postings: list[NDArray[np.uint64]] = []

    def __getitem__(self, column: str) -> NDArray[Any]:
        """`before` is the row of the previous passage of a conversation, or `NO_ROW`."""
        return self._columns[column][: self.size]

    @property
    def vectors(self) -> Floats:
        return self._vectors[: self.size]

    def catch_up(self, records: Records) -> None:
        """Take in what any process has indexed or embedded since the last call."""
        while entries := passages.entries(records, int(self["serial"][-1]) if self.size else 0):
            self._append(entries)
            if len(entries) < passages.ROWS_AT_ONCE:
                break
        while found := passages.whole_vectors(records, self.space, self._embedded_through):
            # A passage may have been added and embedded since the loop above ended.
            last = self["serial"][-1] if self.size else 0
            known = {serial: packed for serial, packed in found.items() if serial <= last}
            if not known:
                break
            self._set_vectors(known)
        arrays = [*self._columns.values(), *self._postings, self._vectors]
        self.nbytes = sum(array.nbytes for array in arrays) + _BYTES_PER_NAME * len(self._codes)

    def drop_deleted(self, records: Records) -> None:
        self["live"][:] = np.isin(self["serial"], passages.serials(records))
        if self["live"].sum() <= self.size / 2:
            self._empty()
            self.catch_up(records)

    def allowed(self, where: Filter) -> Mask:
        sessions = () if where.session is None else (where.session,)
        wanted = (where.materials, where.kinds, where.types, where.collections, sessions)
        mask: Mask = self["live"].copy()
        for facet, values in zip(_FACETS, wanted, strict=True):
            if values:
                mask &= self.among(facet, values)
        if where.exclude:
            mask &= ~self.among("material", where.exclude)
        return mask

    def among(self, facet: str, values: Collection[str]) -> Mask:
        chosen = np.zeros(len(self._codes), np.bool_)
        chosen[[self._codes[value] for value in values if value in self._codes]] = True
        mask: Mask = chosen[self[facet]]
        return mask

    def uses(self, term: int) -> tuple[Rows, NDArray[np.intp]]:
        """The rows that hold a term, and how often each does."""
        bounds = np.array([term << 32, term << 32 | 0xFFFFFFFF], np.uint64)
        found = [run[slice(*run.searchsorted(bounds))] for run in self._postings]
        rows = np.concatenate(found).astype(np.uint32).astype(np.intp)
        starts = np.flatnonzero(np.diff(rows, prepend=NO_ROW))
        return rows[starts], np.diff(starts, append=len(rows))

    def _append(self, entries: Sequence[Entry]) -> None:
        start, end = self.size, self.size + len(entries)
        lengths = [len(entry.terms) // 4 for entry in entries]
        values = {
            "serial": [entry.serial for entry in entries],
            "live": True,
            "embedded": False,
            "length": lengths,
            "before": [self._link(entry, row) for row, entry in enumerate(entries, start)],
        }
        codes = self._codes
        for facet in _FACETS:
            values[facet] = [codes.setdefault(getattr(e, facet), len(codes)) for e in entries]
        for name, value in values.items():
            self._columns[name] = _with_room(self._columns[name], end)
            self._columns[name][start:end] = value
        self._vectors = _with_room(self._vectors, end)
        self.size = end

        used = np.frombuffer(b"".join(entry.terms for entry in entries), "<u4").astype(np.uint64)
        run = np.sort(used << 32 | np.arange(start, end, dtype=np.uint64).repeat(lengths))
        # Only runs of like length merge, so a new turn does not pay for the whole history.
        while self._postings and len(self._postings[-1]) <= 2 * len(run):
            run = np.concatenate([self._postings.pop(), run])
            run.sort(kind="stable")
        self._postings.append(run)

    def _link(self, entry: Entry, row: int) -> int:
        if entry.kind != "turn":
            return NO_ROW
        before = self._last_message.get(entry.session, NO_ROW)
        self._last_message[entry.session] = row
        return before

    def _set_vectors(self, found: dict[int, bytes]) -> None:
        if not self._embedded_through:
            width = len(next(iter(found.values())))
            self._vectors = np.zeros((len(self._columns["serial"]), width), np.float32)
        self._embedded_through, width = max(found), self._vectors.shape[1]
        # A server may have changed its model and kept the name.
        fitting = {serial: packed for serial, packed in found.items() if len(packed) == width}
        rows = self["serial"].searchsorted(list(fitting))
        self._vectors[rows] = unpack(b"".join(fitting.values()), width)
        self["embedded"][rows] = True


def _with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    if rows <= len(array):
        return array
    grown = np.zeros((rows + rows // 4, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
