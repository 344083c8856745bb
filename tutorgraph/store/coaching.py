"""The coach's notes on a session. Only a turn that changed them has a row."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, exists, false, insert, select, true, update

from tutorgraph.coach.tracker import Notes
from tutorgraph.store.coach_tables import coached_turns as table
from tutorgraph.store.database import Records
from tutorgraph.store.materials import stored_text
from tutorgraph.store.tables import materials
from tutorgraph.store.transcript import message_id

_MINE = table.c.learner == bindparam("whose")
_MY_MATERIAL = materials.c.learner == bindparam("whose")
_BEFORE = select(
    select(table.c.notes)
    .where(_MINE, table.c.session == bindparam("within"), table.c.turn != bindparam("which"))
    .order_by(table.c.serial.desc())
    .limit(1)
    .scalar_subquery(),
    exists().where(_MY_MATERIAL, materials.c.kind == "memory"),
)
_RECENT = (
    select(materials.c.digest)
    .where(_MY_MATERIAL, materials.c.session == bindparam("within"), materials.c.kind == "turn")
    .where(materials.c.type == "learner", materials.c.id != bindparam("which"))
    .where(materials.c.withheld == false())
    .order_by(materials.c.turn.desc())
    .limit(bindparam("most"))
)
_WAITING = (
    select(table.c.turn, *materials.c["session", "created", "text", "blob"])
    .where(_MINE, _MY_MATERIAL, table.c.wants_extraction == true())
    .where(materials.c.withheld == false())
    .where(materials.c.id == table.c.turn + message_id("", "learner"))
    .order_by(table.c.serial)
    .limit(bindparam("most"))
)


@dataclass(frozen=True)
class Told:
    """A message in which the learner spoke of themselves."""

    turn: str
    session: str
    created: datetime
    text: str


def before(records: Records, session: str, turn: str) -> tuple[Notes, bool]:
    """The notes as this turn found them, and whether the learner has any memories."""
    named = {"whose": records.learner, "within": session, "which": turn}
    notes, has_memories = records.db.execute(_BEFORE, named).one()
    return Notes.model_validate(notes or {}), bool(has_memories)


def recent_messages(records: Records, session: str, turn: str, most: int) -> list[str]:
    """What the learner said before this turn, oldest first. A long message is its digest."""
    named = {"whose": records.learner, "within": session, "which": message_id(turn, "learner")}
    return list(records.db.scalars(_RECENT, named | {"most": most}))[::-1]


def find_previous_message(records: Records, session: str, turn: str) -> str:
    """Return the whole of the learner's message before this turn, or "" if there is none."""
    named = {"whose": records.learner, "within": session, "which": message_id(turn, "learner")}
    query = _RECENT.with_only_columns(materials.c.text, materials.c.blob)
    row = records.db.execute(query, named | {"most": 1}).first()
    return stored_text(records, *row) if row else ""


def keep(
    records: Records,
    session: str,
    turn: str,
    notes: Notes,
    recalled: Sequence[str],
    *,
    wants_extraction: bool,
) -> None:
    """Keeping a turn again replaces what it kept before."""
    named = {"learner": records.learner, "session": session, "turn": turn}
    earlier = records.db.scalar(delete(table).filter_by(**named).returning(table.c.recalled))
    row = {
        "notes": notes.model_dump(mode="json", exclude_defaults=True),
        "recalled": sorted({*recalled, *(earlier or ())}),
        "wants_extraction": wants_extraction,
    }
    records.db.execute(insert(table), named | row)


def awaiting_extraction(records: Records, most: int) -> list[Told]:
    """From all of the learner's sessions, oldest first."""
    rows = records.db.execute(_WAITING, {"whose": records.learner, "most": most}).all()
    return [
        Told(row.turn, row.session, row.created, stored_text(records, row.text, row.blob))
        for row in rows
    ]


def extracted(records: Records, turns: Collection[str]) -> None:
    done = update(table).where(table.c.learner == records.learner, table.c.turn.in_(turns))
    records.db.execute(done.values(wants_extraction=False))


def turns_that_recalled(records: Records, memories: Collection[str]) -> set[str]:
    query = select(table.c.turn, table.c.recalled).where(table.c.learner == records.learner)
    wanted = set(memories)
    return {turn for turn, recalled in records.db.execute(query) if wanted.intersection(recalled)}
