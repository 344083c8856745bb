"""The pictures on cards. Each is a blob named by its content, never by what a file called it."""

import hashlib
import re

from tutorgraph.errors import NotFoundError
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.database import Records
from tutorgraph.study.deck.cards import Flashcard

REFERENCE = re.compile(r"images/([0-9a-f]{32}\.(?:png|jpeg|gif|webp))")
"""How Markdown names a picture. What follows the dot is its subtype in `image/`."""

# SVG is left out because it can hold scripts.
_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG\r\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF.{4}WEBP)", re.S
)


def name_for(content: bytes) -> str | None:
    """None for what is not a picture of a kind that is kept."""
    kind = _SIGNATURE.match(content)
    return kind and f"{hashlib.sha256(content).hexdigest()[:32]}.{kind.lastgroup}"


def named_in(flashcard: Flashcard) -> set[str]:
    return set(REFERENCE.findall(f"{flashcard.front} {flashcard.back}"))


def put(records: Records, name: str, content: bytes) -> None:
    records.blobs.put(get_key(records, name), content)


def get(records: Records, name: str) -> bytes:
    try:
        if REFERENCE.fullmatch(f"images/{name}"):
            return records.blobs.get(get_key(records, name))
    except FileNotFoundError:
        pass
    raise NotFoundError(f"There is no image {name!r}.")


def release(records: Records, former: Flashcard) -> None:
    """After the commit, delete those of this flashcard's images that no flashcard shows."""
    records.released.update(get_key(records, name) for name in named_in(former))


def get_key(records: Records, name: str) -> str:
    return f"{learner_prefix(records.learner)}images/{name}"
