"""Opening an .apkg or .colpkg: a zip of an SQLite collection and its media, in three formats."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

from zstandard import ZstdDecompressor, ZstdError

from tutorgraph.errors import InputError
from tutorgraph.library.readers import open_zip
from tutorgraph.library.readers.limits import MAX_UNPACKED_BYTES, MEGABYTE
from tutorgraph.practice.anki.arrivals import (
    MAX_CARDS,
    MAX_IMAGE_BYTES,
    MAX_REVIEWS,
    History,
    check_count,
)
from tutorgraph.study.deck.scheduling import RATINGS, Rating

DAMAGE = (
    sqlite3.Error,
    ZstdError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
)

# A newer package also holds an old collection, whose one note says to update Anki.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_MOST_STEPS = 500
"""Millions of SQLite's steps, after which a collection counts as damaged."""
_NEW, _REVIEW, _SUSPENDED = 0, 2, -1
_PREVIEW = 3


@dataclass(frozen=True)
class NoteType:
    name: str
    is_cloze: bool
    fields: list[str]
    templates: dict[int, tuple[str, str]]
    """The question and the answer, by ordinal."""


@dataclass(frozen=True, kw_only=True)
class AnkiNote:
    guid: str
    type: NoteType
    fields: dict[str, str]
    tags: tuple[str, ...]
    deck: str
    edited: datetime
    cards: dict[int, History]
    """By ordinal, from 0."""


class Package:
    def __init__(self, name: str, content: bytes) -> None:
        self._name = name
        self._archive = open_zip(name, content)
        self._members = set(self._archive.namelist())
        found = [member for member in _COLLECTIONS if member in self._members]
        if not found:
            raise InputError(f"{name} holds no Anki collection: export it from Anki again.")
        self._collection = found[0]
        self._zstd = found[0] == _COLLECTIONS[0]
        self._room = MAX_UNPACKED_BYTES
        self._media = {normalize("NFC", file): key for key, file in self._media_list()}

    def media(self, source: str) -> bytes | None:
        names = (normalize("NFC", name) for name in (source, unquote(source)))
        member = next((self._media[name] for name in names if name in self._media), None)
        try:
            return (
                self._read(member, MAX_IMAGE_BYTES) if member in self._members and member else None
            )
        except ZstdError:
            return None

    def notes(self) -> list[AnkiNote]:
        db = self._open()
        try:
            for table, most in (
                ("notes", MAX_CARDS),
                ("cards", MAX_CARDS),
                ("revlog", MAX_REVIEWS),
            ):
                [[rows]] = db.execute(f"select count(*) from {table}")
                check_count(self._name, rows, most, table.replace("revlog", "reviews"))
            return list(_notes(db))
        finally:
            db.close()

    def _open(self) -> sqlite3.Connection:
        content = bytearray(self._read(self._collection, MAX_UNPACKED_BYTES) or b"")
        content[18:20] = b"\1\1"  # a database in memory cannot be in WAL mode
        db = sqlite3.connect(":memory:")
        db.deserialize(content)
        db.text_factory = lambda stored: stored.decode(errors="replace")
        db.create_collation("unicase", lambda a, b: (a > b) - (a < b))
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_IMAGE_BYTES)
        steps = count()
        db.set_progress_handler(lambda: next(steps) > _MOST_STEPS, 1_000_000)
        # Views and computed columns are programs, and Anki has none.
        if db.execute(
            "select 1 from sqlite_master m where type = 'view' or (type = 'table' and exists"
            " (select 1 from pragma_table_xinfo(m.name) where hidden))"
        ).fetchone():
            db.close()
            raise ValueError("not only tables")
        return db

    def _read(self, member: str, most: int) -> bytes | None:
        content = self._archive.read(member)
        if self._zstd:
            stream = ZstdDecompressor().stream_reader(content, read_across_frames=True)
            unpacked = bytearray()
            while len(unpacked) <= min(most, self._room) and (chunk := stream.read(MEGABYTE)):
                unpacked += chunk
            content = bytes(unpacked)
        self._room -= len(content)
        if self._room < 0:
            limit = MAX_UNPACKED_BYTES // MEGABYTE
            raise InputError(f"{self._name} unpacks to over {limit} MB: export smaller decks.")
        return content if len(content) <= most else None

    def _media_list(self) -> list[tuple[str, str]]:
        """Members of the zip, each with the name by which fields know it."""
        listing = self._read("media", MAX_IMAGE_BYTES) if "media" in self._members else None
        if not listing:
            return []
        if not self._zstd:
            return list(json.loads(listing).items())
        entries = [dict(_protobuf(entry)) for number, entry in _protobuf(listing) if number == 1]
        return [(str(entry.get(255, n)), entry[1].decode()) for n, entry in enumerate(entries)]


def _notes(db: sqlite3.Connection) -> Iterator[AnkiNote]:
    types, decks = _types_and_decks(db)
    reviews: dict[int, list[tuple[datetime, Rating]]] = {}
    for card, moment, ease in db.execute(
        "select cid, id, ease from revlog where ease between 1 and 4"
        f" and (type < {_PREVIEW} or (type = {_PREVIEW} and factor > 0)) order by id"
    ):
        reviews.setdefault(card, []).append((_moment(moment / 1000), RATINGS[ease - 1]))
    [[created]] = db.execute("select crt from col")
    cards: dict[int, dict[int, History]] = {}
    homes: dict[int, str] = {}
    for card, note, ordinal, kind, queue, interval, deck, due in db.execute(
        # A card in a filtered deck keeps its own deck and day in odid and odue.
        "select id, nid, ord, type, queue, ivl, iif(odid, odid, did), iif(odid and odue, odue, due)"
        " from cards order by nid, ord"
    ):
        learned = kind == _REVIEW and abs(due) < 100_000
        cards.setdefault(note, {})[ordinal] = History(
            [] if kind == _NEW else reviews.get(card, []),
            suspended=queue == _SUSPENDED,
            due=_moment(created) + timedelta(due) if learned else None,
            interval=min(max(interval, 1), 36_500) if learned else 0,
        )
        homes.setdefault(note, decks.get(deck, ""))
    query = "select id, guid, mid, mod, tags, flds from notes order by id"
    for note, guid, kind, edited, tags, fields in db.execute(query):
        yield AnkiNote(
            guid=str(guid),
            type=types[kind],
            fields=dict(zip(types[kind].fields, fields.split("\x1f"), strict=False)),
            tags=tuple(tags.split()),
            deck=homes.get(note, ""),
            edited=_moment(edited),
            cards=cards.get(note) or {0: History([], suspended=False)},
        )


def _types_and_decks(db: sqlite3.Connection) -> tuple[dict[int, NoteType], dict[int, str]]:
    if not db.execute("select 1 from sqlite_master where name = 'notetypes'").fetchone():
        models, decks = map(json.loads, db.execute("select models, decks from col").fetchone())
        types = {
            int(key): NoteType(
                model["name"],
                model["type"] == 1,
                [field["name"] for field in model["flds"]],
                {n: (card["qfmt"], card["afmt"]) for n, card in enumerate(model["tmpls"])},
            )
            for key, model in models.items()
        }
        return types, {int(key): deck["name"] for key, deck in decks.items()}
    types = {
        key: NoteType(name, dict(_protobuf(config)).get(1) == 1, [], {})
        for key, name, config in db.execute("select id, name, config from notetypes")
    }
    for key, name in db.execute("select ntid, name from fields order by ntid, ord"):
        if key in types:
            types[key].fields.append(name)
    for key, ordinal, config in db.execute("select ntid, ord, config from templates"):
        if key in types:
            formats = {1: b"", 2: b""} | dict(_protobuf(config))
            types[key].templates[ordinal] = (formats[1].decode(), formats[2].decode())
    named = db.execute("select id, name from decks")
    return types, {key: name.replace("\x1f", "::") for key, name in named}


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(min(max(seconds, 0), 2**32), UTC)


def _protobuf(message: bytes) -> Iterator[tuple[int, Any]]:
    """The numbered values of a message. Only five are needed, so no schema is compiled."""
    position = 0

    def varint() -> int:
        nonlocal position
        value = 0
        for shift in range(0, 70, 7):
            value |= (message[position] & 0x7F) << shift
            position += 1
            if message[position - 1] < 0x80:
                return value
        raise ValueError("overlong number")

    while position < len(message):
        number, wire_type = divmod(varint(), 8)
        if wire_type == 0:
            yield number, varint()
        else:
            size = varint() if wire_type == 2 else {1: 8, 5: 4}[wire_type]
            yield number, message[position : position + size]
            position += size
