"""Reading, searching and listing the learner's material."""

import re
from abc import abstractmethod
from dataclasses import dataclass, field

from pydantic import Field, field_validator

from tutorgraph.context.citations import without_citations
from tutorgraph.context.messages import TURN_ID_PREFIX
from tutorgraph.context.tokens import clip
from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.library.search import Filter
from tutorgraph.material import Kind, Material, Passage
from tutorgraph.services import Services
from tutorgraph.store import materials, transcript
from tutorgraph.store.database import Records
from tutorgraph.study.skills import skills
from tutorgraph.tools.declaring import Arguments

_KINDS: tuple[Kind, ...] = ("document", "turn", "memory", "artifact")
_MOST_HITS = 6
_MOST_LISTED = 30
_TURN_ID = re.compile(rf"{TURN_ID_PREFIX}(\d{{1,9}})")
_LINES = re.compile(r"(\d{1,9})(?:\s*(?:[-–:,]|to)\s*(\d{0,9}))?")


@dataclass(frozen=True)
class Reach:
    """What a tool may look at."""

    services: Services
    learner: str
    hidden: list[str] = field(default_factory=list)
    """A quiz in progress, whose keys must not come up by accident."""
    session: str = ""


@dataclass(frozen=True)
class Found:
    text: str
    passages: list[Passage] = field(default_factory=list)
    """From documents. They are labelled, so that the answer can cite them."""


class Lookup(Arguments):
    @abstractmethod
    def run(self, reach: Reach) -> Found:
        """Raises a TutorError whose message tells the model what to do instead."""


class ReadArtifact(Lookup):
    """Read an abridged turn, an artifact or a document in full."""

    name = "read_artifact"
    artifact_id: str
    lines: str = Field("", description="e.g. 10-40")

    @field_validator("lines", mode="before")
    @classmethod
    def _range(cls, lines: object) -> object:
        return "-".join(map(str, lines)) if isinstance(lines, list) else lines

    def run(self, reach: Reach) -> Found:
        with reach.services.store.read(reach.learner) as records:
            lines = self._read_text(records, reach.session).splitlines()
        first, last = self._span(len(lines))
        warning = "The learner is still taking this quiz.\n" * (self.artifact_id in reach.hidden)
        body = "\n".join(lines[first - 1 : last])
        return Found(f"{warning}Lines {first}-{last} of {len(lines)}:\n{body}")

    def _read_text(self, records: Records, session: str) -> str:
        if turn := _TURN_ID.fullmatch(self.artifact_id):
            if messages := transcript.messages(records, session, int(turn[1]), int(turn[1])):
                return "\n".join(
                    f"{one.speaker}: {without_citations(one.text)}" for one in messages
                )
        elif material := materials.find(records, self.artifact_id):
            if material.withheld:
                return materials.WITHHELD_TEXT
            return materials.text_of(records, self.artifact_id)
        raise NotFoundError(f"There is no {self.artifact_id!r}. list_artifacts has the ids.")

    def _span(self, count: int) -> tuple[int, int]:
        if self.lines.casefold() in ("", "all"):
            return 1, count
        if span := _LINES.fullmatch(self.lines):
            first = max(1, int(span[1]))
            last = min(count, first if span[2] is None else int(span[2] or count))
            if first <= last:
                return first, last
        raise InputError(f"lines must be a range within 1-{count}, such as 1-{min(count, 20)}.")


class SearchArtifacts(Lookup):
    """Search past turns, artifacts and the learner's documents."""

    name = "search_artifacts"
    query: str = Field(min_length=1)
    artifact_type: str = Field("", description="a skill, turn or document")

    def run(self, reach: Reach) -> Found:
        wanted = self.artifact_type.casefold()
        if wanted not in ("", "all", "any", *_KINDS, *skills()):
            raise InputError(f"artifact_type is one of: {', '.join([*skills(), *_KINDS])}.")
        where = Filter(
            # A memory comes up only when it is asked for, and then only if it is relevant.
            kinds=[kind for kind in _KINDS if kind == wanted] or ["document", "turn", "artifact"],
            types=[wanted] if wanted in skills() else [],
            exclude=reach.hidden,
        )
        hits = reach.services.search.find(reach.learner, [self.query], where, _MOST_HITS)
        passages = [hit.passage for hit in hits if hit.relevant or wanted != "memory"]
        past = [
            f"{p.material} ({p.type}, {p.created:%Y-%m-%d}): {p.text}"
            for p in passages
            if p.kind != "document"
        ]
        documents = [passage for passage in passages if passage.kind == "document"]
        return Found("\n\n".join(past) if passages else "Nothing matches.", documents)


class ListArtifacts(Lookup):
    """List artifacts and documents."""

    name = "list_artifacts"

    def run(self, reach: Reach) -> Found:
        with reach.services.store.read(reach.learner) as records:
            made = materials.newest(records, "artifact", limit=_MOST_LISTED)
            added = materials.newest(records, "document", limit=_MOST_LISTED)
        rows = [
            f"{one.id} | {one.type} | {one.title} | {one.tokens} tokens | {_preview(one)}"
            for one in (*made, *added)
            if not one.withheld
        ]
        return Found(
            "\n".join(["id | type | topic | size | digest", *rows]) if rows else "None yet."
        )


def _preview(material: Material) -> str:
    return " ".join(clip(material.digest, 40).split())


LOOKUPS: tuple[type[Lookup], ...] = (ReadArtifact, SearchArtifacts, ListArtifacts)
