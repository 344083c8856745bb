"""The machine-readable part of "download everything": rows, pictures and agents' files."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from sqlalchemy import Table, select

from tutorgraph.errors import NotFoundError
from tutorgraph.store import materials, memories, sessions, subsessions, tables
from tutorgraph.store.account_tables import tokens
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.database import Records
from tutorgraph.store.references import referenced
from tutorgraph.store.schema import all_tables, is_derived, owned_by
from tutorgraph.subsessions.workspace import Workspace


def export_records(records: Records) -> Iterator[tuple[str, str | bytes]]:
    """Yield the name and content of each file."""
    profile = vars(sessions.profile(records))
    yield "profile.json", json.dumps(profile, ensure_ascii=False, indent=2)
    yield "memories.md", _format_memories(records)
    for table in all_tables():
        if not is_derived(table) and table is not tokens:
            yield f"records/{table.name}.jsonl", "".join(_format_rows(records, table))
    prefix = learner_prefix(records.learner)
    for key in referenced(records.db, records.learner):
        if key.startswith(f"{prefix}images/"):
            yield f"records/{key.removeprefix(prefix)}", records.blobs.get(key)
    yield from export_agent_files(records)


def export_agent_files(records: Records) -> Iterator[tuple[str, bytes]]:
    """Yield each file that a coding agent produced, as `agents/<nested session id>/<path>`."""
    for child in subsessions.list_all(records):
        workspace = Workspace(records.workspace_directory, records.learner, child)
        for file in workspace.iterate_files():
            with suppress(NotFoundError), workspace.open(file.path) as opened:  # just removed
                yield f"agents/{child.id}/{file.path}", opened.read()


def _format_memories(records: Records) -> str:
    return "".join(
        f"- {memory.created:%Y-%m-%d} ({memory.tag}): {memory.text}\n"
        for memory in reversed(memories.newest(records))
    )


def _format_rows(records: Records, table: Table) -> Iterator[str]:
    query = select(table).where(owned_by(table, records.learner)).order_by(*table.primary_key)
    for stored_row in records.db.execute(query).mappings().all():
        row: dict[str, Any] = dict(stored_row)
        if table is tables.materials:
            row["text"] = materials.stored_text(records, row["text"], row.pop("blob"))
        # Any other type, such as bytes, raises TypeError instead of being written as its repr.
        yield json.dumps(row, ensure_ascii=False, default=_format_date) + "\n"


def _format_date(value: object) -> str:
    if not isinstance(value, date):
        raise TypeError(f"{type(value).__name__} has no JSON form.")
    return value.isoformat()
