"""A child's progress as events, for a listener who must see each word of each answer once."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator

from tutorgraph.events import Event
from tutorgraph.store import subsession_inputs
from tutorgraph.store.subsession_inputs import Input
from tutorgraph.store.subsessions import Subsession
from tutorgraph.subsessions.feed import Piece
from tutorgraph.subsessions.service import Subsessions

_WAIT_SECONDS = 1.0


class Follower:
    """The `part` of a text is the number of the input that holds the answer."""

    def __init__(self, children: Subsessions, learner: str, child_id: str, first: int) -> None:
        self.answers: list[str] = []
        self._children, self._learner, self._id = children, learner, child_id
        self._first = first
        self._revision, self._cursor = -1, 0
        self._statuses: dict[int, str] = {}
        self._shown: defaultdict[int, list[str]] = defaultdict(list)
        self._asked = ""

    async def next(self, seconds: float = _WAIT_SECONDS) -> tuple[Subsession, list[Event]]:
        children, events = self._children, list[Event]()
        news = await children.news(self._learner, self._id, self._revision, self._cursor, seconds)
        row, changed = news.row, news.row.revision != self._revision
        self._revision, self._cursor = row.revision, news.cursor
        inputs = await asyncio.to_thread(self._inputs) if changed else []
        for one in filter(lambda one: one.finished, inputs):
            events += self._streamed(news.pieces, only=one.number)
            events += self._progress(one)
            self._first = one.number + 1
        for one in filter(lambda one: not one.finished, inputs):
            events += self._progress(one)
        events += self._streamed(news.pieces)
        if (asked := row.question) and asked.id != self._asked:
            self._asked = asked.id
            events.append(
                {
                    "type": "subsession_permission",
                    "subsession": row.id,
                    "id": asked.id,
                    "title": asked.title,
                    "detail": asked.detail,
                }
            )
        return row, events

    def _inputs(self) -> list[Input]:
        with self._children.store.read(self._learner) as records:
            return subsession_inputs.listed(records, self._id, self._first, include_withheld=True)

    def _streamed(self, pieces: list[Piece], only: int | None = None) -> Iterator[Event]:
        wanted = (one for one in pieces if one.input >= self._first and only in (None, one.input))
        for piece in wanted:
            if piece.kind == "tool":
                yield {"type": "tool", "name": piece.text, "arguments": {}}
                continue
            if piece.kind == "text":
                self._shown[piece.input].append(piece.text)
            yield {"type": piece.kind, "part": str(piece.input), "text": piece.text}

    def _progress(self, one: Input) -> Iterator[Event]:
        """The saved answer fills in what was not streamed here."""
        if one.finished and one.answer:
            part = str(one.number)
            self.answers.append(one.answer.strip())
            if not one.answer.startswith(shown := "".join(self._shown.pop(one.number, []))):
                shown = ""
                yield {"type": "reset", "part": part}
            if rest := one.answer[len(shown) :]:
                yield {"type": "text", "part": part, "text": rest}
        if self._statuses.get(one.number) != one.status:
            self._statuses[one.number] = one.status
            yield {
                "type": "subsession_input",
                "subsession": self._id,
                "number": one.number,
                "status": one.status,
            }
