"""The one kind of material: text with an owner, a kind, a digest and passages."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

Kind = Literal["turn", "artifact", "document", "memory"]


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True, kw_only=True)
class Material:
    """One message of a turn, an artifact, a document or a memory, without its text."""

    id: str
    kind: Kind
    type: str
    """Who spoke ("learner" or "tutor"), the skill, the file format or the memory's tag."""
    title: str = ""
    """The topic of a turn or an artifact; the name of a document."""
    digest: str = ""
    tokens: int = 0
    session: str | None = None
    turn: int | None = None
    collection: str | None = None
    searchable: bool = True
    """False for a reply that only shows an artifact, which would otherwise be found twice."""
    withheld: bool = False
    """It may state a fact that was deleted or corrected. The learner can read it; no model may."""
    data: dict[str, Any] = field(default_factory=dict)
    """Small JSON that goes with the text, such as the items of a quiz."""
    created: datetime = field(default_factory=now)


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A piece of material, small enough to search for, to put in a prompt and to cite."""

    material: str
    number: int
    """Its position in the material, from 0."""
    kind: Kind
    type: str
    title: str
    place: str
    """Page, slide, heading or timestamp; empty where the material has none."""
    headings: tuple[str, ...] = ()
    """The headings that it stands under, outermost first."""
    text: str
    tokens: int
    session: str | None
    turn: int | None
    created: datetime

    @property
    def label(self) -> str:
        """What a citation shows."""
        return ", ".join(filter(None, (self.title, self.place)))
