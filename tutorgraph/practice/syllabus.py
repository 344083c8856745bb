"""What an exam covers, as parts that each take some minutes."""

from collections.abc import Iterable, Sequence
from math import ceil
from pathlib import PurePath

from tutorgraph.library import documents
from tutorgraph.library.outline import main_depth, outline
from tutorgraph.library.scope import Scope
from tutorgraph.material import Material, Passage
from tutorgraph.store import cards, materials, passages
from tutorgraph.store.database import Records
from tutorgraph.study.deck.cards import label
from tutorgraph.study.exam.goal import Part
from tutorgraph.text import storable

TOKENS_A_MINUTE = 120
"""Reading to learn, with a few questions after it: about 90 English words a minute."""
MINUTES_PER_TOPIC = 20
MINUTES_PER_UNSEEN_CHAPTER = 60
RECENT_ARTIFACTS = 30


def syllabus(
    records: Records, subject: str, topics: Sequence[str], scope: Scope | None
) -> tuple[tuple[Part, ...], tuple[str, ...]]:
    """The parts, and the topics whose cards are covered. No topics stands for the whole deck."""
    topics = [name for topic in topics if (name := " ".join(storable(topic).split()))]
    parts: list[Part] = []
    names = list(topics)
    if scope:
        for selection in scope.selections:
            parts += _parts(selection.document, selection.passages)
            names.append(_name(selection.document))
        parts += (Part(title=name, minutes=MINUTES_PER_UNSEEN_CHAPTER) for name in scope.missing)
    for topic in topics:
        parts += _on(records, topic) or [Part(title=topic, minutes=MINUTES_PER_TOPIC)]
    if not parts and subject:
        parts = _on(records, subject)
        names = [subject] if cards.count(records, subject) else []
        if parts or names:
            return tuple(parts), tuple(names)
    if not parts:
        return tuple(_library(records, documents.listed(records)) or _talked_about(records)), ()
    # Nothing says which cards belong to a chapter that is not in the library.
    unknown = bool(scope and scope.missing) or any(_unplaced(records, parts, t) for t in topics)
    return tuple(dict.fromkeys(parts)), () if unknown else (*names, *filter(None, [subject]))


def _unplaced(records: Records, parts: list[Part], topic: str) -> bool:
    """Whether a topic has neither a document nor cards, as "biology" may have none by name."""
    return Part(title=topic, minutes=MINUTES_PER_TOPIC) in parts and not cards.count(records, topic)


def _on(records: Records, topic: str) -> list[Part]:
    """The documents that are named after a topic or, failing those, the parts that are."""
    wanted, library = label(topic), documents.listed(records)
    named = [document for document in library if wanted in label(_names(records, document))]
    if named:
        return _library(records, named)
    return [part for part in _library(records, library) if wanted in label(part.title)]


def _talked_about(records: Records) -> list[Part]:
    artifacts = reversed(materials.newest(records, "artifact", limit=RECENT_ARTIFACTS))
    titles = {label(artifact.title): artifact.title for artifact in artifacts if artifact.title}
    return [Part(title=title, minutes=MINUTES_PER_TOPIC) for title in titles.values()]


def _library(records: Records, chosen: Iterable[Material]) -> list[Part]:
    return [
        part
        for document in sorted(chosen, key=lambda document: document.title)
        for part in _parts(document, passages.of_material(records, document.id))
    ]


def _parts(document: Material, chosen: Sequence[Passage]) -> list[Part]:
    name = _name(document)
    if not chosen:  # not yet cut into passages
        minutes = ceil(document.tokens / TOKENS_A_MINUTE)
        return [Part(title=name, minutes=minutes, document=document.id, last=document.tokens)]
    return [
        Part(
            title=name if part.title in ("", name) else f"{name} › {part.title}",
            minutes=ceil(part.tokens / TOKENS_A_MINUTE),
            document=document.id,
            first=part.passages[0],
            last=part.passages[-1],
        )
        for part in outline(chosen)
        if part.study
    ]


def _names(records: Records, document: Material) -> str:
    """All that it goes by, the headings that stand over the whole of it included."""
    paths = [passage.headings for passage in passages.of_material(records, document.id)]
    top = max(paths, key=len, default=())[: main_depth(paths)]
    return " ".join([_name(document), document.title, document.collection or "", *top])


def _name(document: Material) -> str:
    return documents.details(document)["title"] or PurePath(document.title).stem
