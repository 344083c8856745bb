"""The inputs of a nested session. Each is a turn, and the last of a batch holds its answer."""

from dataclasses import dataclass
from typing import Literal

from tutorgraph.context.digests import plain
from tutorgraph.context.tokens import clip
from tutorgraph.store import sessions, subsessions, transcript, turns
from tutorgraph.store.database import Records
from tutorgraph.store.turns import TurnRow
from tutorgraph.text import fingerprint

Status = Literal["queued", "processing", "completed", "interrupted"]

_TITLE_TOKENS = 16
_STATUS: dict[turns.Status, Status] = {
    "waiting": "queued",
    "running": "processing",
    "done": "completed",
    "failed": "interrupted",
}


@dataclass(frozen=True)
class Input:
    id: str
    number: int
    status: Status
    text: str
    answer: str

    @property
    def finished(self) -> bool:
        return self.status in ("completed", "interrupted")


def listed(
    records: Records, child_id: str, first: int = 1, *, include_withheld: bool = False
) -> list[Input]:
    # Read in this order, an input that ends meanwhile is never finished without its answer.
    last = sessions.get(records, child_id).turns
    rows = turns.between(records, child_id, first, last)
    found = transcript.exchanges(records, child_id, first, last, include_withheld=include_withheld)
    said = {one.number: one for one in found}
    return [
        Input(row.id, row.number, _STATUS[row.status], exchange.message, exchange.reply)
        for row in rows
        if (exchange := said.get(row.number))
    ]


def append(records: Records, child_id: str, key: str, text: str, digest_over: int) -> int:
    """Queue an input, once for each key. Returns its number."""
    turn_id = fingerprint(child_id, key)[:24]
    if known := turns.find(records, child_id, turn_id):
        return known.number
    session = sessions.get(records, child_id)
    row = TurnRow(turn_id, session.turns + 1, "waiting")
    turns.add(records, child_id, [vars(row)])
    tokens = transcript.add_message(records, child_id, row, "learner", text, digest_over)
    title = session.title or clip(plain(text[:200]), _TITLE_TOKENS)
    sessions.grow(records, child_id, tokens, 1, turns=row.number, title=title)
    subsessions.amend(records, child_id, state="active")
    return row.number


def with_status(records: Records, child_id: str, *statuses: turns.Status) -> list[TurnRow]:
    rows = turns.between(records, child_id, 1, sessions.get(records, child_id).turns)
    return [row for row in rows if row.status in statuses]


def claim(records: Records, child_id: str) -> list[Input]:
    """All that is queued becomes processing, and is never handed out again."""
    queued = with_status(records, child_id, "waiting")
    for row in queued:
        turns.amend(records, child_id, row.id, status="running")
    subsessions.amend(records, child_id)
    return listed(records, child_id, queued[0].number) if queued else []


def finish(
    records: Records, child_id: str, answer: str, digest_over: int, *, completed: bool
) -> None:
    """End the inputs that are processing, if there are any."""
    if not (batch := with_status(records, child_id, "running")):
        return
    for row in batch:
        turns.amend(records, child_id, row.id, status="done" if completed else "failed")
    tokens = transcript.add_message(records, child_id, batch[-1], "tutor", answer, digest_over)
    sessions.grow(records, child_id, tokens, 1)
    order = subsessions.get(records, child_id).order
    subsessions.amend(
        records,
        child_id,
        state="active" if with_status(records, child_id, "waiting") else "idle",
        order=None if order == "cancel" else order,
        permission=None,
    )
