"""Artifacts as material: stored whole with their keys, beside a digest a tenth of the size."""

from sqlalchemy import bindparam, select

from tutorgraph.context.digests import digest_size
from tutorgraph.context.tokens import count_tokens
from tutorgraph.material import Material
from tutorgraph.store import materials
from tutorgraph.store.database import Records
from tutorgraph.store.tables import materials as table
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.skills import skills

_DISPUTED = (
    select(*materials.COLUMNS)
    .where(table.c.learner == bindparam("whose"), table.c.kind == "artifact")
    .where(table.c.type == bindparam("skill"))
    .where(table.c.data["log", "withdrawn", 0].as_string().is_not(None))
    .order_by(table.c.serial.desc())
    .limit(200)
)


def add(
    records: Records, artifact: Artifact, session: str, turn: int, *, wants_digest: bool = False
) -> Material:
    skill = skills()[artifact.skill]
    text = skill.markdown(artifact)
    tokens = count_tokens(text)
    material = Material(
        id=artifact.id,
        kind="artifact",
        type=artifact.skill,
        title=artifact.topic,
        digest=skill.digest(artifact, digest_size(tokens)),
        tokens=tokens,
        session=session,
        turn=turn,
        data=artifact.data,
    )
    materials.add(records, material, text, wants_digest=wants_digest)
    return material


def get(records: Records, artifact_id: str) -> Artifact:
    return whole(records, materials.get(records, artifact_id, "artifact"))


def whole(records: Records, material: Material) -> Artifact:
    text = "" if material.data["items"] else materials.text_of(records, material.id)
    return Artifact.from_material(material, text)


def newest(
    records: Records, skill: str, session: str | None = None, limit: int = 50
) -> list[Artifact]:
    """With their items, but without the text of prose. Withheld prose is left out."""
    found = materials.newest(records, "artifact", session=session, types=[skill], limit=limit)
    return [
        Artifact.from_material(material)
        for material in found
        if material.data["items"] or not material.withheld
    ]


def disputed(records: Records, skill: str) -> list[Artifact]:
    """Those of which an item was withdrawn."""
    rows = records.db.execute(_DISPUTED, {"whose": records.learner, "skill": skill}).all()
    return [Artifact.from_material(materials.from_row(row)) for row in rows]


def save_log(records: Records, artifact: Artifact) -> None:
    """Keep what has happened to an artifact, and bring its digest up to date."""
    if material := materials.find(records, artifact.id):
        # Mistakes are worth more room than a list of questions.
        digest = skills()[artifact.skill].digest(artifact, digest_size(material.tokens) * 3 // 2)
        materials.amend(records, artifact.id, data=artifact.data, digest=digest)
