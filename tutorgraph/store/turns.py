"""The turns of a session: their order, their state, and who is working on one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import bindparam, insert, select, update

from tutorgraph.store.database import Records
from tutorgraph.store.tables import turns

Status = Literal["waiting", "running", "done", "failed"]


@dataclass(frozen=True)
class TurnRow:
    id: str
    number: int
    status: Status
    lease_holder: str | None = None
    report: dict[str, Any] | None = None
    """What the turn returned beside its reply."""


_IN_SESSION = (turns.c.learner == bindparam("whose")) & (turns.c.session == bindparam("within"))
_NAMED = _IN_SESSION & (turns.c.id == bindparam("which"))
_ROWS = select(turns.c.id, turns.c.number, turns.c.status, turns.c.lease_holder, turns.c.report)
_FIND = _ROWS.where(_NAMED)
_INSERT = insert(turns)
_AMEND = update(turns).where(_NAMED)


def find(records: Records, session: str, turn_id: str) -> TurnRow | None:
    row = records.db.execute(_FIND, _in(records, session) | {"which": turn_id}).first()
    return TurnRow(*row) if row else None


def between(records: Records, session: str, first: int, last: int) -> list[TurnRow]:
    query = _ROWS.where(_IN_SESSION, turns.c.number.between(first, last)).order_by(turns.c.number)
    return [TurnRow(*row) for row in records.db.execute(query, _in(records, session))]


def add(records: Records, session: str, rows: Sequence[dict[str, object]]) -> None:
    owned = {"learner": records.learner, "session": session}
    records.db.execute(_INSERT, [row | owned for row in rows])


def amend(records: Records, session: str, turn_id: str, **changes: object) -> None:
    records.db.execute(_AMEND, changes | _in(records, session) | {"which": turn_id})


def known_fingerprints(records: Records, session: str, among: Collection[str]) -> set[str]:
    wanted = list(among)
    query = select(turns.c.fingerprint).where(
        _IN_SESSION, turns.c.fingerprint.in_(bindparam("among", expanding=True))
    )
    batches = (wanted[start : start + 500] for start in range(0, len(wanted), 500))
    found = (records.db.scalars(query, _in(records, session) | {"among": b}) for b in batches)
    return {known for batch in found for known in batch}


def _in(records: Records, session: str) -> dict[str, object]:
    return {"whose": records.learner, "within": session}
