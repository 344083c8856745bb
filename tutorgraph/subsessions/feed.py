"""What an agent has streamed lately. It is never saved."""

import threading
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

_MOST_PIECES = 20_000


@dataclass(frozen=True)
class Piece:
    input: int
    """The number of the input that will hold the answer."""
    kind: Literal["text", "thinking", "tool"]
    text: str


class Feed:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pieces: deque[Piece] = deque(maxlen=_MOST_PIECES)
        # Counted from the clock, so that a cursor from before a restart is behind every piece.
        self._last = time.time_ns() // 1000

    def add(self, piece: Piece) -> None:
        with self._lock:
            self._pieces.append(piece)
            self._last += 1

    def clear(self) -> None:
        with self._lock:
            self._pieces.clear()

    def after(self, cursor: int) -> tuple[list[Piece], int]:
        """The pieces since, and the cursor to ask with next."""
        with self._lock:
            count = min(self._last - cursor, len(self._pieces))
            return [self._pieces[-back] for back in range(count, 0, -1)], self._last
