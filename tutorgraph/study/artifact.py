"""What a skill is asked to make, and what it makes."""

from dataclasses import dataclass, field
from typing import Any, Literal

from tutorgraph.material import Material
from tutorgraph.text import Language

Difficulty = Literal["easy", "medium", "hard"]


@dataclass(frozen=True, kw_only=True)
class Task:
    """One step of a plan."""

    id: str
    """Also the id of its artifact, and the name of its part of the reply."""
    skill: str
    topic: str
    language: Language
    count: int | None = None
    variant: str | None = None
    difficulty: str | None = None
    minutes: int | None = None
    """The time allowed, for a mock exam."""
    mixes: list[str] = field(default_factory=list)
    """The topics that a mock exam draws on."""


@dataclass(frozen=True, kw_only=True)
class Artifact:
    id: str
    skill: str
    topic: str
    language: Language
    text: str = ""
    """The whole of a prose artifact. One of items is drawn from them."""
    items: list[dict[str, Any]] = field(default_factory=list)
    log: dict[str, Any] = field(default_factory=dict)
    """What happened to it since: the answers to a quiz, the confusions after an explanation."""

    @classmethod
    def from_material(cls, material: Material, text: str = "") -> Artifact:
        return cls(
            id=material.id, skill=material.type, topic=material.title, text=text, **material.data
        )

    @property
    def data(self) -> dict[str, Any]:
        """What goes with its text into the store."""
        return {"language": self.language, "items": self.items, "log": self.log}
