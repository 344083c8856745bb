"""Material and its text. Long texts are blobs, and the row keeps the reference."""

from collections.abc import Collection
from dataclasses import fields
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Row,
    Select,
    bindparam,
    case,
    delete,
    insert,
    literal,
    select,
    update,
)

from tutorgraph.errors import NotFoundError
from tutorgraph.material import Kind, Material
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.compression import compress, decompress
from tutorgraph.store.database import Records
from tutorgraph.store.tables import materials
from tutorgraph.text import fingerprint

OFFLOAD_OVER = 500
"""Tokens above which a text becomes a blob."""

WITHHELD_TEXT = "[Withheld: it may mention something that the learner has deleted or corrected.]"
_WITHHELD_VALUES = {
    "title": "",
    "digest": "[Withheld.]",
    "tokens": 20,
    "data": {},
    "text": WITHHELD_TEXT.encode(),
    "blob": None,
}

_ALL_ROWS = 2**62
_FIELDS = [field.name for field in fields(Material)]
COLUMNS = [materials.c[name] for name in _FIELDS]
# Built once: making a statement costs more than running it.
_OWN = materials.c.learner == bindparam("whose")
_NAMED = _OWN & (materials.c.id == bindparam("which"))
_FIND = select(*COLUMNS).where(_NAMED)
_TEXT = select(materials.c.text, materials.c.blob).where(_NAMED)
_AMEND = update(materials).where(_NAMED)
_INSERT = insert(materials)
_ANY = select(materials.c.serial).where(_OWN, materials.c.kind == bindparam("kind")).limit(1)
_WANTING_DIGEST = select(*COLUMNS).where(_OWN, materials.c.wants_digest).limit(1)


def mask_withheld(*names: str) -> list[ColumnElement[Any]]:
    """Return these columns as a model may read them: a withheld row has placeholders."""

    def mask(column: ColumnElement[Any], name: str) -> ColumnElement[Any]:
        placeholder = literal(_WITHHELD_VALUES[name], column.type)
        return case((materials.c.withheld, placeholder), else_=column).label(name)

    return [mask(materials.c[n], n) if n in _WITHHELD_VALUES else materials.c[n] for n in names]


def from_row(row: Row[*tuple[Any, ...]]) -> Material:
    """The material in a row that starts with `COLUMNS`."""
    return Material(**dict(zip(_FIELDS, row, strict=False)))


def add(records: Records, material: Material, text: str, *, wants_digest: bool = False) -> None:
    blob = _offload(records, text) if material.tokens > OFFLOAD_OVER else None
    held = {"text": None if blob else compress(text), "blob": blob, "wants_digest": wants_digest}
    records.db.execute(_INSERT, vars(material) | held | {"learner": records.learner})


def _offload(records: Records, text: str) -> str | None:
    key = f"{learner_prefix(records.learner)}texts/{fingerprint(text)}"
    try:
        records.blobs.put(key, text.encode())
    except OSError:
        return None  # the row keeps the text, so an outage of the blob store loses nothing
    return key


def find(records: Records, material_id: str) -> Material | None:
    row = records.db.execute(_FIND, _named(records, material_id)).first()
    return from_row(row) if row else None


def get(records: Records, material_id: str, kind: Kind) -> Material:
    material = find(records, material_id)
    if material is None or material.kind != kind:
        raise NotFoundError(f"There is no {kind} {material_id!r}.")
    return material


def text_of(records: Records, material_id: str) -> str:
    row = records.db.execute(_TEXT, _named(records, material_id)).first()
    if row is None:
        raise NotFoundError(f"There is no material {material_id!r}.")
    return stored_text(records, *row)


def stored_text(records: Records, text: bytes | None, blob: str | None) -> str:
    return records.blobs.get(blob).decode() if blob else decompress(text or b"")


def newest(
    records: Records,
    kind: Kind,
    *,
    session: str | None = None,
    types: Collection[str] = (),
    collection: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Material]:
    """The learner's material of one kind, newest first."""
    query = _newest(session is not None, bool(types), collection is not None)
    named = {"whose": records.learner, "kind": kind, "session": session, "collection": collection}
    page = {"types": list(types), "limit": _ALL_ROWS if limit is None else limit, "offset": offset}
    return [from_row(row) for row in records.db.execute(query, named | page).all()]


@cache
def _newest(in_session: bool, of_types: bool, in_collection: bool) -> Select[*tuple[Any, ...]]:
    query = select(*COLUMNS).where(_OWN, materials.c.kind == bindparam("kind"))
    if in_session:
        query = query.where(materials.c.session == bindparam("session"))
        query = query.order_by(materials.c.turn.desc())
    if of_types:
        query = query.where(materials.c.type.in_(bindparam("types", expanding=True)))
    if in_collection:
        query = query.where(materials.c.collection == bindparam("collection"))
    limit, offset = (bindparam(name, type_=BigInteger) for name in ("limit", "offset"))
    return query.order_by(materials.c.serial.desc()).limit(limit).offset(offset)


def exist(records: Records, kind: Kind) -> bool:
    return records.db.scalar(_ANY, {"whose": records.learner, "kind": kind}) is not None


def first_wanting_digest(records: Records) -> Material | None:
    row = records.db.execute(_WANTING_DIGEST, {"whose": records.learner}).first()
    return from_row(row) if row else None


def amend(records: Records, material_id: str, **changes: object) -> None:
    """Change anything but the text. To change that, remove the material and add it again."""
    records.db.execute(_AMEND, changes | _named(records, material_id))


def remove(records: Records, material_id: str) -> None:
    remove_where(records, materials.c.id == material_id)


def remove_where(records: Records, condition: ColumnElement[bool]) -> None:
    removal = delete(materials).where(materials.c.learner == records.learner, condition)
    for material_id, blob in records.db.execute(removal.returning(*materials.c["id", "blob"])):
        records.erased.add(material_id)
        records.released.update(filter(None, [blob]))


def _named(records: Records, material_id: str) -> dict[str, object]:
    return {"whose": records.learner, "which": material_id}
