"""Looking for damage: what only a backup can mend. Nothing here writes."""

from collections import deque
from collections.abc import Iterator

from sqlalchemy import Connection, exists, select

from tutorgraph.store.compression import decompress
from tutorgraph.store.database import Records, Store
from tutorgraph.store.failures import CorruptError, MissingBlobError
from tutorgraph.store.references import is_intact, referenced
from tutorgraph.store.schema import all_tables, is_derived, owned_by
from tutorgraph.store.tables import materials, turns


def database_damage(db: Connection) -> list[str]:
    """Postgres checks its pages and keys itself, as they are read and written."""
    if db.dialect.name != "sqlite":
        return []
    found = db.exec_driver_sql("PRAGMA integrity_check(5)").scalars().all()
    if found != ["ok"]:
        return [f"the database file is corrupt: {' '.join(line.split())}" for line in found]
    orphaned = {row.table for row in db.exec_driver_sql("PRAGMA foreign_key_check")}
    return [f"rows of {table} refer to rows that are gone" for table in sorted(orphaned)]


def unreadable_tables(db: Connection, learner: str) -> list[str]:
    found = []
    for table in (table for table in all_tables() if not is_derived(table)):
        query = select(table).where(owned_by(table, learner)).execution_options(yield_per=1000)
        try:
            with db.execute(query) as rows:
                deque(rows, maxlen=0)
            if table is materials:
                with db.execute(query.with_only_columns(table.c.text)) as rows:
                    deque(map(decompress, filter(None, rows.scalars())), maxlen=0)
        except ValueError, TypeError, CorruptError:
            found.append(f"a row of {table.name} cannot be read")
    return found


def lost_messages(records: Records) -> Iterator[str]:
    """Of turns that the graph accepted. One that was spoken or imported may lack either side."""
    of_turn = exists().where(
        materials.c.learner == turns.c.learner,
        materials.c.session == turns.c.session,
        materials.c.kind == "turn",
        materials.c.turn == turns.c.number,
    )
    asked, answered = (of_turn.where(materials.c.type == who) for who in ("learner", "tutor"))
    lacking = ~asked | ((turns.c.status == "done") & ~answered)
    query = select(*turns.c["session", "number", "request"], asked.label("asked")).where(lacking)
    for turn in records.db.execute(query.where(turns.c.learner == records.learner)):
        if turn.request is not None:
            side = "reply" if turn.asked else "message"
            yield f"the {side} of turn {turn.number} in session {turn.session!r} is missing"


def damaged_blobs(store: Store, learner: str) -> list[str]:
    with store.read(learner) as records:
        keys = list(referenced(records.db, learner))
    faults = {key: fault for key in keys if (fault := _fault(store, key))}
    with store.read(learner) as records:  # a row may have been deleted meanwhile, with its blob
        held = referenced(records.db, learner) if faults else {}
    return [
        f"{held[key]} is {fault}: {store.blobs.where(key)}"
        for key, fault in faults.items()
        if key in held
    ]


def _fault(store: Store, key: str) -> str | None:
    try:
        return None if is_intact(key, store.blobs.get(key)) else "corrupt"
    except MissingBlobError:
        return "missing"
