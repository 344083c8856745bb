"""Copying a learner's rows from one database to another, whatever the tables are."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Column, Connection, Table, insert, select

from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.schema import is_derived, owned_by, owner_column

_ROWS_AT_ONCE = 1000

_Serials = dict[Column[Any], dict[int, int]]
"""For each counting column, the new number of each old one."""


def copy_learner(
    source: Connection, target: Connection, tables: Sequence[Table], learner: str, name: str
) -> None:
    """`name` is the learner's id in the target. Rows get new serials there, in their old order."""
    serials: _Serials = defaultdict(dict)
    for table in (table for table in tables if not is_derived(table)):
        query = select(table).where(owned_by(table, learner)).order_by(*table.primary_key)
        with source.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as found:
            for batch in found.mappings().partitions():
                rows = [dict(row) for row in batch]
                _relink(table, rows, serials)
                _rename(table, rows, learner, name)
                _insert(target, table, rows, serials)


def _relink(table: Table, rows: list[dict[str, Any]], serials: _Serials) -> None:
    for key in (key for key in table.foreign_keys if key.column in serials):
        for row in rows:
            if (old := row[key.parent.name]) is not None:
                row[key.parent.name] = serials[key.column][old]


def _rename(table: Table, rows: list[dict[str, Any]], learner: str, name: str) -> None:
    owner, before, after = owner_column(table), learner_prefix(learner), learner_prefix(name)
    for row in rows:
        if owner is not None:
            row[owner.name] = name
        if row.get("blob"):
            row["blob"] = after + row["blob"].removeprefix(before)


def _insert(db: Connection, table: Table, rows: list[dict[str, Any]], serials: _Serials) -> None:
    if (serial := table.autoincrement_column) is None:
        db.execute(insert(table), rows)
        return
    old = [row.pop(serial.name) for row in rows]
    new = db.scalars(insert(table).returning(serial, sort_by_parameter_order=True), rows)
    serials[serial].update(zip(old, new, strict=True))
