"""Alembic runs this file, with the connection that `configuration` gave it."""

from typing import Literal

from alembic import context
from sqlalchemy import TypeDecorator

from tutorgraph.store.migrations import VERSION_TABLE
from tutorgraph.store.schema import all_tables
from tutorgraph.store.tables import metadata


def _render(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A revision must not import the models, which go on changing."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


all_tables()
context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    render_as_batch=True,
    render_item=_render,
)
context.run_migrations()
