"""Sessions, and the learner's profile."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import reduce
from typing import Any

from sqlalchemy import bindparam, delete, func, insert, select, update

from tutorgraph.context.tokens import count_tokens
from tutorgraph.errors import NotFoundError
from tutorgraph.material import now
from tutorgraph.store import materials as stored_materials
from tutorgraph.store.blobs import session_prefix
from tutorgraph.store.database import Records
from tutorgraph.store.tables import learners, materials, sessions, turns
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages.profile import Profile, learn

CHILD = "subsession-"
"""Starts the id of a nested session."""


@dataclass(frozen=True, kw_only=True)
class Session:
    id: str
    title: str = ""
    focus: Focus = field(default_factory=Focus)
    summary: str = ""
    folded_through: int = 0
    """The last turn that the summary stands for."""
    turns: int = 0
    live_tokens: int = 0
    """The summary and the messages since."""
    live_messages: int = 0
    total_tokens: int = 0
    created: datetime = field(default_factory=now)
    active: datetime = field(default_factory=now)


_NAMED = (sessions.c.learner == bindparam("whose")) & (sessions.c.id == bindparam("which"))
_ALL = select(*(sessions.c[column.name] for column in fields(Session)))
_FIND = _ALL.where(_NAMED)
_AMEND = update(sessions).where(_NAMED)
_GROW = _AMEND.values(
    live_tokens=sessions.c.live_tokens + bindparam("tokens"),
    total_tokens=sessions.c.total_tokens + bindparam("tokens"),
    live_messages=sessions.c.live_messages + bindparam("messages"),
).returning(*_ALL.selected_columns)
_OTHER = (
    select(sessions.c.id)
    .where(sessions.c.learner == bindparam("whose"), sessions.c.id != bindparam("which"))
    .limit(1)
)
_PROFILE = select(learners.c.profile).where(learners.c.id == bindparam("whose"))


def find(records: Records, session_id: str) -> Session | None:
    row = records.db.execute(_FIND, {"whose": records.learner, "which": session_id}).first()
    return _session(row._asdict()) if row else None


def get(records: Records, session_id: str) -> Session:
    if session := find(records, session_id):
        return session
    raise NotFoundError(f"There is no session {session_id!r}.")


def newest(
    records: Records, limit: int | None = None, offset: int = 0, *, children: bool = False
) -> list[Session]:
    query = _ALL.where(sessions.c.learner == records.learner).order_by(sessions.c.active.desc())
    if not children:
        query = query.where(~sessions.c.id.startswith(CHILD))
    return [
        _session(row._asdict()) for row in records.db.execute(query.limit(limit).offset(offset))
    ]


def others_exist(records: Records, session_id: str) -> bool:
    return records.db.scalar(_OTHER, {"whose": records.learner, "which": session_id}) is not None


def add(records: Records, session: Session) -> Session:
    records.db.execute(insert(sessions), _row(vars(session)) | {"learner": records.learner})
    return session


def amend(records: Records, session_id: str, **changes: object) -> None:
    records.db.execute(_AMEND, _row(changes) | {"whose": records.learner, "which": session_id})


def grow(
    records: Records, session_id: str, tokens: int, messages: int, **changes: object
) -> Session:
    """Count messages into the live history, and make other changes in the same statement."""
    counts = {"tokens": tokens, "messages": messages, "active": now()}
    named = {"whose": records.learner, "which": session_id}
    return _session(records.db.execute(_GROW, _row(changes) | counts | named).one()._asdict())


def recount(records: Records, session_id: str) -> bool:
    """Set the counters by the messages that are there. True if any was wrong."""
    if (session := find(records, session_id)) is None:
        return False
    counts = _counts(records, session)
    wrong = any(getattr(session, counter) != right for counter, right in counts.items())
    if wrong:
        amend(records, session_id, **counts)
    return wrong


def _counts(records: Records, session: Session) -> dict[str, int]:
    said = select(func.count(), func.coalesce(func.sum(materials.c.tokens), 0)).where(
        materials.c.learner == records.learner,
        materials.c.session == session.id,
        materials.c.kind == "turn",
    )
    (tokens,) = stored_materials.mask_withheld("tokens")
    visible = said.with_only_columns(func.count(), func.coalesce(func.sum(tokens), 0))
    messages, live = records.db.execute(
        visible.where(materials.c.turn > session.folded_through)
    ).one()
    last = select(func.max(turns.c.number)).where(
        turns.c.learner == records.learner, turns.c.session == session.id
    )
    return {
        "turns": max(records.db.scalar(last) or 0, session.turns),  # a number is never used again
        "total_tokens": records.db.execute(said).one()[1],
        "live_tokens": live + count_tokens(session.summary),
        "live_messages": messages,
    }


def remove(records: Records, session_id: str) -> None:
    get(records, session_id)
    stored_materials.remove_where(records, materials.c.session == session_id)
    records.released.add(session_prefix(records.learner, session_id))
    records.erased.add(session_id)
    named = {"whose": records.learner, "which": session_id}
    records.db.execute(delete(sessions).where(_NAMED), named)


def profile(records: Records) -> Profile:
    return Profile(**(records.db.scalar(_PROFILE, {"whose": records.learner}) or {}))


def learn_from(records: Records, *messages: str) -> Profile:
    """The profile, with whatever these messages say of the learner."""
    stored = profile(records)
    if (learned := reduce(learn, messages, stored)) != stored:
        save_profile(records, learned)
    return learned


def save_profile(records: Records, changed: Profile) -> None:
    named = update(learners).where(learners.c.id == records.learner)
    records.db.execute(named, {"profile": vars(changed)})


def _session(row: dict[str, Any]) -> Session:
    return Session(focus=Focus.model_validate(row.pop("focus")), **row)


def _row(values: dict[str, Any]) -> dict[str, Any]:
    focus = values.get("focus")
    return values | {"focus": focus.model_dump(exclude_defaults=True)} if focus else values
