"""What a file of cards holds, and what importing it did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from tutorgraph.errors import InputError
from tutorgraph.store import images
from tutorgraph.study.deck.cards import Flashcard
from tutorgraph.study.deck.scheduling import Rating
from tutorgraph.text import fingerprint

MAX_CARDS = 200_000
MAX_REVIEWS = 2_000_000
MAX_REVIEWS_PER_NOTE = 5_000
MAX_CHARACTERS = 200_000_000
MAX_IMAGE_BYTES = 20_000_000


@dataclass(frozen=True)
class History:
    """What Anki knows of one card."""

    reviews: list[tuple[datetime, Rating]]
    suspended: bool
    due: datetime | None = None
    interval: int = 0
    """In days. Like `due`, it is known only for a card that has been learned."""


@dataclass(frozen=True)
class Arrival:
    flashcard: Flashcard
    guid: str
    edited: datetime | None = None
    histories: dict[int, History] = field(default_factory=dict)
    """By card number."""

    @property
    def review_count(self) -> int:
        return sum(len(history.reviews) for history in self.histories.values())

    @property
    def character_count(self) -> int:
        card = self.flashcard
        return sum(
            map(len, (card.front, card.back, card.topic, card.source, card.quote, *card.tags))
        )


@dataclass
class Arrivals:
    flashcards: list[Arrival] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """Each says what, and why."""


@dataclass(frozen=True, kw_only=True)
class Imported:
    flashcards: int
    cards: int
    reviews: int
    images: int
    updated: int
    """Flashcards that were already here, and had been edited since."""
    duplicates: int
    left_out: tuple[str, ...]


class Gallery:
    """Takes in the pictures that cards show, and notes those that cannot be had."""

    def __init__(self, arrivals: Arrivals, load: Callable[[str], bytes | None]) -> None:
        self._arrivals = arrivals
        self.load = load
        self._references: dict[str, str | None] = {}

    def reference(self, source: str) -> str | None:
        """What Markdown should call the picture that the file calls `source`."""
        if source not in self._references:
            content = self.load(source)
            self._references[source] = self.keep(content) if content else None
            if self._references[source] is None:
                cause = "is not PNG, JPEG, GIF or WebP" if content else "is missing, or over 20 MB"
                self._arrivals.left_out.append(f"The image {source[:80]} {cause}.")
        return self._references[source]

    def keep(self, content: bytes) -> str | None:
        if name := images.name_for(content):
            self._arrivals.images[name] = content
        return name and f"images/{name}"


def id_for(guid: str) -> str:
    """A GUID may hold any character, and an id goes into URLs."""
    return f"anki-{fingerprint(guid)[:16]}"


def check_count(name: str, count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"{name} holds over {most:,} {what}: export it in smaller decks.")
