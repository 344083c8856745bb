"""What every reader takes and returns."""

from collections.abc import Callable
from dataclasses import dataclass

from tutorgraph.errors import InputError

See = Callable[[bytes, str], str]
"""A vision model's transcription of a picture, given its bytes and MIME type."""

CORRUPT = "is corrupt, or not what its name says: save or download it again"


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes
    password: str | None = None
    see: See | None = None


@dataclass(frozen=True)
class Section:
    place: str
    """What a citation shows: "p. 3", "slide 2", a heading, "12:05", a sheet name, or nothing."""
    text: str
    headings: tuple[str, ...] = ()
    """The headings above this text, outermost first."""


@dataclass(frozen=True)
class Unread:
    """A part of a file that is missing from its sections."""

    place: str
    cause: str
    """Finishes a sentence that starts with the place: "has no text that OCR can make out"."""

    def __str__(self) -> str:
        return f"{self.place} {self.cause}"


@dataclass(frozen=True)
class Reading:
    format: str
    title: str
    sections: list[Section]
    unread: tuple[Unread, ...] = ()


class UnreadableError(Exception):
    """The message finishes a sentence that starts with the file's name: "is empty"."""


class PasswordError(InputError):
    """The file would open with the right password."""
