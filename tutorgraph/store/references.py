"""Which of a learner's blobs the rows refer to."""

import hashlib
import re
from collections.abc import Collection, Iterator

from sqlalchemy import Connection, bindparam, select

from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.card_tables import flashcards
from tutorgraph.store.tables import materials

OF_A_LEARNER = re.compile(r"[0-9a-f]{32}/.*")
LOG = re.compile(r"\w+/sessions/\w+/(\d+\.md|session\.json)")
EXPORT = re.compile(r"\w+/exports/.*")
DRAFT = re.compile(r".*\.draft")
"""What a process that was killed in mid-write leaves in a folder."""
REFERRED = re.compile(r"\w+/(texts|images)/.*")
"""The kinds of blob that are kept only while a row refers to them."""

_HOLDER = select(materials.c.serial).where(
    materials.c.learner == bindparam("whose"), materials.c.blob == bindparam("key")
)


def referenced(db: Connection, learner: str) -> dict[str, str]:
    """By key, what each blob holds, in words."""
    return dict(_texts(db, learner)) | dict(_pictures(db, learner))


def unreferenced(db: Connection, learner: str, keys: Collection[str]) -> set[str]:
    """A text is looked up by index. Only for a picture is the deck read."""
    shown = dict(_pictures(db, learner)) if any("/images/" in key for key in keys) else {}
    return {
        key
        for key in keys
        if key not in shown and db.scalar(_HOLDER, {"whose": learner, "key": key}) is None
    }


def is_intact(key: str, content: bytes) -> bool:
    """A text or a picture is named by its hash."""
    return hashlib.sha256(content).hexdigest().startswith(key.rpartition("/")[2].partition(".")[0])


def _texts(db: Connection, learner: str) -> Iterator[tuple[str, str]]:
    texts = select(*materials.c["blob", "kind", "id", "title", "session", "turn"])
    for row in db.execute(texts.where(materials.c.learner == learner, materials.c.blob != "")):
        said = f"a message in turn {row.turn} of session {row.session!r}"
        yield row.blob, said if row.kind == "turn" else f"{row.kind} {row.id} ({row.title!r})"


def _pictures(db: Connection, learner: str) -> Iterator[tuple[str, str]]:
    from tutorgraph.store.images import REFERENCE  # it imports the store, which imports this

    sides = flashcards.c.front + " " + flashcards.c.back
    pictured = select(flashcards.c.id, sides).where(flashcards.c.learner == learner)
    for card, text in db.execute(pictured.where(sides.contains("images/"))):
        for name in REFERENCE.findall(text):
            yield f"{learner_prefix(learner)}images/{name}", f"a picture on flashcard {card}"
