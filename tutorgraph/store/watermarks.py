"""Detect that any of a learner's material has been deleted since some moment."""

from dataclasses import dataclass

from sqlalchemy import func, select

from tutorgraph.store.database import Records
from tutorgraph.store.tables import materials


@dataclass(frozen=True)
class Watermark:
    max_serial: int
    row_count: int


def read_watermark(records: Records) -> Watermark:
    query = select(func.coalesce(func.max(materials.c.serial), 0), func.count())
    return Watermark(*records.db.execute(query.where(materials.c.learner == records.learner)).one())


def has_deletions_since(records: Records, watermark: Watermark) -> bool:
    query = select(func.count()).where(
        materials.c.learner == records.learner, materials.c.serial <= watermark.max_serial
    )
    return records.db.scalar(query) != watermark.row_count
