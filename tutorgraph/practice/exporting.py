"""Taking things out: cards, plans, an artifact, a session, or everything."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.material import now
from tutorgraph.practice import plans
from tutorgraph.practice.data_export import export_records
from tutorgraph.practice.mindmap_formats import as_mermaid, as_opml
from tutorgraph.prompts import say
from tutorgraph.store import artifacts, materials, sessions, transcript
from tutorgraph.store.database import Records
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.messages.errands import Export, Format
from tutorgraph.study.skills import skills
from tutorgraph.study.skills.mindmap import MINDMAP
from tutorgraph.study.skills.quiz import QUIZ
from tutorgraph.text import Language

SUFFIXES: dict[Format, str] = {
    "apkg": ".apkg",
    "csv": ".csv",
    "ics": ".ics",
    "markdown": ".md",
    "mermaid": ".mmd",
    "opml": ".opml",
    "archive": ".zip",
}


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Exporter:
    records: Records
    zone: tzinfo
    language: Language = "en"

    def export(
        self,
        form: Format,
        *,
        artifact: str | None = None,
        session: str | None = None,
        topic: str | None = None,
        keys: bool = True,
    ) -> File:
        """Where a format needs an artifact and none is named, it is the latest that fits.

        Without `keys`, a quiz has only those that the learner has seen.
        """
        if form in ("apkg", "csv"):
            return _file("cards", form, self._cards(form, artifact, topic))
        if form == "ics":
            return _file("exam-plan", form, self._calendar())
        if form == "archive":
            return _file("tutorgraph", form, self._archive())
        if form == "markdown" and session and not artifact:
            title = sessions.get(self.records, session).title
            return _file(title, form, self._session(session).encode())
        kind = None if form == "markdown" else MINDMAP.name
        found = artifacts.get(self.records, artifact or self._latest(kind, session))
        if found.skill == QUIZ.name and QUIZ.sitting(found).holds_back:
            raise InputError(say(self.language, "quiz.still_sitting"))
        hides = not keys and form == "markdown" and found.skill == QUIZ.name
        text = _as_seen(found) if hides else _written(found, form)
        return _file(f"{found.topic}-{found.skill}", form, text.encode())

    def as_asked(self, asked: Export, session: str) -> File:
        """What a request in chat means, within its session."""
        if asked.format != "markdown":
            return self.export(asked.format)
        if asked.thing == "session":
            return self.export("markdown", session=session)
        return self.export("markdown", artifact=self._latest(asked.thing, session))

    def _latest(self, skill: str | None, session: str | None) -> str:
        types = [skill] if skill else []
        for within in (session, None):
            for found in materials.newest(
                self.records, "artifact", session=within, types=types, limit=1
            ):
                return found.id
        raise NotFoundError(f"There is no {skill or 'artifact'} to export yet.")

    def _cards(self, form: Format, artifact: str | None, topic: str | None) -> bytes:
        from tutorgraph.practice.anki.exporting import export_apkg, export_csv

        if form == "csv":
            return export_csv(self.records, topic=topic, artifact=artifact)
        return export_apkg(self.records, now(), topic=topic, artifact=artifact)

    def _calendar(self) -> bytes:
        from tutorgraph.practice.calendar import export_ics

        if not (ahead := plans.ahead(self.records, now(), self.zone)):
            raise NotFoundError("There is no exam plan to export yet.")
        return export_ics(ahead, self.records.learner, now(), self.language)

    def _session(self, name: str) -> str:
        session = sessions.get(self.records, name)
        said = transcript.messages(self.records, name, 1, session.turns, include_withheld=True)
        return f"# {session.title}\n\n{transcript.as_markdown(said)}"

    def _archive(self) -> bytes:
        packed = BytesIO()
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for name, content in self._everything():
                archive.writestr(name, content)
        return packed.getvalue()

    def _everything(self) -> Iterator[tuple[str, str | bytes]]:
        """Files for a person to read, and under records/ every row as JSON."""
        records = self.records
        for number, session in enumerate(reversed(sessions.newest(records, children=True)), 1):
            yield f"sessions/{number:04}-{_safe(session.title)}.md", self._session(session.id)
        for one in (*materials.newest(records, "artifact"), *materials.newest(records, "document")):
            yield f"{one.kind}s/{_safe(one.title)}-{one.id}.md", materials.text_of(records, one.id)
        with suppress(NotFoundError, InputError):
            yield "cards.apkg", self._cards("apkg", None, None)
        with suppress(NotFoundError):
            yield "exam-plan.ics", self._calendar()
        yield from export_records(records)


def _written(artifact: Artifact, form: Format) -> str:
    if form == "markdown":
        skill = skills()[artifact.skill]
        heading = f"{skill.heading(artifact.topic, artifact.language)}\n\n" * bool(artifact.text)
        return f"{heading}{skill.markdown(artifact)}\n"
    if artifact.skill != MINDMAP.name:
        raise InputError(f"Only a mind map can be exported as {form}; {artifact.id} is not one.")
    return (as_mermaid if form == "mermaid" else as_opml)(artifact.topic, MINDMAP.items(artifact))


def _as_seen(quiz: Artifact) -> str:
    sitting = QUIZ.sitting(quiz)
    questions = (
        (QUIZ.reveal if sitting.key_is_known(index) else QUIZ.show)(item, index + 1, quiz.language)
        for index, item in enumerate(QUIZ.items(quiz))
    )
    return f"{QUIZ.heading(quiz.topic, quiz.language)}\n\n{''.join(questions).strip()}\n"


def _file(title: str, form: Format, content: bytes) -> File:
    return File(_safe(title) + SUFFIXES[form], content)


def _safe(title: str) -> str:
    """A title is the learner's or a model's text, so only its words go into a file name."""
    return "-".join(re.findall(r"\w+", title))[:60] or "untitled"
