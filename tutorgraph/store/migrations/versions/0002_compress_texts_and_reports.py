"""Texts and reports are held compressed, and three indexes hold only the rows that are sought."""

import sqlalchemy as sa
import zstandard
from alembic import op

revision = "0002"
down_revision = "0001"

_ROWS_AT_ONCE = 500


def upgrade() -> None:
    _compress("materials", "text", "serial")
    _compress("turns", "report", "learner", "session", "number")
    for column, sought in {
        "indexed": sa.column("indexed") == sa.false(),
        "wants_digest": sa.column("wants_digest") == sa.true(),
        "blob": sa.column("blob").is_not(None),
    }.items():
        name = op.f(f"ix_materials_learner_{column}")
        op.drop_index(name, "materials")
        op.create_index(
            name, "materials", ["learner", column], sqlite_where=sought, postgresql_where=sought
        )


def _compress(name: str, column: str, *primary_key: str) -> None:
    op.add_column(name, sa.Column("compressed", sa.LargeBinary()))
    table = sa.table(name, *map(sa.column, (*primary_key, column, "compressed")))
    key, db = list(table.c[primary_key]), op.get_bind()
    named = [part == sa.bindparam(f"its_{part.name}") for part in key]
    first = (
        sa.select(*key, sa.cast(table.c[column], sa.Text).label("old"))
        .where(table.c[column].is_not(None))
        .order_by(*key)
        .limit(_ROWS_AT_ONCE)
    )
    batch = first
    while rows := db.execute(batch).mappings().all():
        changes = [
            {f"its_{part}": row[part] for part in primary_key}
            | {"compressed": zstandard.compress(row["old"].encode())}
            for row in rows
        ]
        db.execute(sa.update(table).where(*named), changes)
        batch = first.where(sa.tuple_(*key) > tuple(rows[-1][part] for part in primary_key))
    op.drop_column(name, column)
    op.alter_column(name, "compressed", new_column_name=column)
