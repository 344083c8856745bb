"""Nested sessions. The row is also how any process reaches the one that runs the agent."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import ColumnElement, func, insert, select, true, update

from tutorgraph.errors import NotFoundError
from tutorgraph.material import now
from tutorgraph.store import sessions
from tutorgraph.store.database import Records, Store
from tutorgraph.store.subsession_tables import subsessions as table
from tutorgraph.store.tables import sessions as session_table
from tutorgraph.text import Language

Mode = Literal["geek", "evolution"]
Order = Literal["cancel", "exit", "expire"]


class Permission(BaseModel):
    """Something that the agent waits to be allowed. It is kept only until it is answered."""

    id: str
    title: str
    detail: str
    deadline: datetime
    allowed: bool | None = None


class Result(BaseModel):
    """What the parent gets."""

    digest: str
    topic: str
    files: list[str]
    documents: list[str]


class Subsession(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    parent: str
    title: str = ""
    mode: Mode
    language: Language
    briefing: str
    """The parent's packed context, kept while the agent may have to start again."""
    state: Literal["active", "idle", "closed"] = "idle"
    """Active while any input is queued or processing."""
    agent_session: str | None = None
    order: Order | None = None
    """What the process that runs the agent has yet to do."""
    permission: Permission | None = None
    result: Result | None = None
    revision: int = 0
    entered: datetime = Field(default_factory=now)
    active: datetime = Field(default_factory=now)

    @property
    def takes_input(self) -> bool:
        return self.state != "closed" and self.order not in ("exit", "expire")

    @property
    def question(self) -> Permission | None:
        return self.permission if self.permission and self.permission.allowed is None else None


_OPEN = table.c.state != "closed"
_ALL = (
    select(table, table.c.session.label("id"), session_table.c.title)
    .join(
        session_table,
        (session_table.c.learner == table.c.learner) & (session_table.c.id == table.c.session),
    )
    .order_by(table.c.entered)
)


def add(records: Records, child: Subsession) -> None:
    sessions.add(records, sessions.Session(id=child.id, title=child.title))
    named = {"learner": records.learner, "session": child.id}
    records.db.execute(insert(table), child.model_dump(exclude={"id", "title"}) | named)


def find(records: Records, child_id: str) -> Subsession | None:
    return next(iter(_where(records, table.c.session == child_id)), None)


def get(records: Records, child_id: str) -> Subsession:
    if child := find(records, child_id):
        return child
    raise NotFoundError(f"There is no nested session {child_id!r}.")


def open_under(records: Records, parent: str) -> Subsession | None:
    return next(iter(_where(records, (table.c.parent == parent) & _OPEN)), None)


def list_all(records: Records) -> list[Subsession]:
    return _where(records, true())


def children(records: Records, parents: Collection[str]) -> dict[str, list[Subsession]]:
    """Oldest first, for those of the parents that have any."""
    found: dict[str, list[Subsession]] = {}
    for child in _where(records, table.c.parent.in_(parents)):
        found.setdefault(child.parent, []).append(child)
    return found


def amend(records: Records, child_id: str, **changes: object) -> None:
    plain = {
        name: value.model_dump(mode="json") if isinstance(value, BaseModel) else value
        for name, value in changes.items()
    }
    named = (table.c.learner == records.learner) & (table.c.session == child_id)
    touched = {"revision": table.c.revision + 1, "active": now()}
    records.db.execute(update(table).where(named).values(touched | plain))


def count_live(records: Records, active_since: datetime) -> int:
    """Of all learners."""
    live = select(func.count()).where(_OPEN, table.c.active > active_since)
    return records.db.scalar(live) or 0


def all_open(store: Store) -> list[tuple[str, str]]:
    """Each with its learner first."""
    with store.engine.connect() as db:
        rows = db.execute(select(table.c.learner, table.c.session).where(_OPEN))
        return [(learner, child_id) for learner, child_id in rows]


def _where(records: Records, condition: ColumnElement[bool]) -> list[Subsession]:
    rows = records.db.execute(_ALL.where(table.c.learner == records.learner, condition))
    return [Subsession.model_validate(row._asdict()) for row in rows]
