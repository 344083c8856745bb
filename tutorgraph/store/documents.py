"""Looking documents up by name, without reading their layouts."""

from sqlalchemy import select

from tutorgraph.material import Material
from tutorgraph.store.database import Records
from tutorgraph.store.materials import COLUMNS, from_row
from tutorgraph.store.tables import materials


def names(records: Records) -> set[str]:
    query = select(materials.c.title).where(
        materials.c.learner == records.learner, materials.c.kind == "document"
    )
    return set(records.db.scalars(query))


def named(records: Records, name: str, collection: str) -> list[Material]:
    query = select(*COLUMNS).where(
        materials.c.learner == records.learner,
        materials.c.kind == "document",
        materials.c.title == name,
        materials.c.collection == collection,
    )
    return [from_row(row) for row in records.db.execute(query)]
