"""Exporting cards. Anki knows a note again by its GUID, and updates it if ours is newer."""

import html
import json
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

from genanki.card import Card
from genanki.deck import Deck
from genanki.model import Model
from genanki.note import Note
from genanki.package import Package

from tutorgraph.errors import NotFoundError
from tutorgraph.practice.anki.markup import to_html
from tutorgraph.practice.anki.notes import OWN_NAME
from tutorgraph.practice.anki.progress import write_progress
from tutorgraph.practice.anki.table import write_table
from tutorgraph.store import cards, images
from tutorgraph.store.cards import Entry
from tutorgraph.store.database import Records
from tutorgraph.study.deck.cards import card_numbers
from tutorgraph.text import fingerprint

_STYLE = """.card { font: 20px/1.5 sans-serif; max-width: 40em; margin: 1em auto; padding: 0 1em; }
.cloze { font-weight: bold; color: #2b7de9; }
.source { font-size: 0.75em; opacity: 0.7; margin-top: 1.5em; }
td, th { border: 1px solid #8886; padding: 0.2em 0.5em; }
table { border-collapse: collapse; }"""
_SOURCE = (
    '{{#Quote}}<div class="source">“{{Quote}}”</div>{{/Quote}}'
    '{{#Source}}<div class="source">{{Source}}</div>{{/Source}}'
)
_TYPES_CHANGED = 1_767_225_600
"""Anki keeps a learner's own styling of our note types unless this time moves on."""

# Anki updates no note whose type has changed, so these ids and fields must stay as they are.
_TWO_SIDED = Model(
    1_730_491_001,
    f"{OWN_NAME} card",
    fields=[{"name": name} for name in ("Front", "Back", "Source", "Quote", "Reversed")],
    templates=[
        {
            "name": "Forward",
            "qfmt": "{{Front}}",
            "afmt": "{{FrontSide}}<hr id=answer>{{Back}}" + _SOURCE,
        },
        {
            "name": "Reverse",
            "qfmt": "{{#Reversed}}{{Back}}{{/Reversed}}",
            "afmt": "{{FrontSide}}<hr id=answer>{{Front}}" + _SOURCE,
        },
    ],
    css=_STYLE,
)
_CLOZE = Model(
    1_730_491_002,
    f"{OWN_NAME} cloze",
    fields=[{"name": name} for name in ("Text", "Extra", "Source", "Quote")],
    templates=[
        {
            "name": "Cloze",
            "qfmt": "{{cloze:Text}}",
            "afmt": "{{cloze:Text}}<p>{{Extra}}</p>" + _SOURCE,
        }
    ],
    css=_STYLE,
    model_type=Model.CLOZE,
)


def export_csv(records: Records, *, topic: str | None = None, artifact: str | None = None) -> bytes:
    return write_table(_entries(records, topic, artifact))


def export_apkg(
    records: Records, now: datetime, *, topic: str | None = None, artifact: str | None = None
) -> bytes:
    """One deck for each topic, under a deck of our own name."""
    entries = _entries(records, topic, artifact)
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr("collection.anki2", _collection(records, entries, now))
        media = {}
        shown = {name for entry in entries for name in images.named_in(entry.flashcard)}
        for member, name in enumerate(sorted(shown)):
            with suppress(NotFoundError):  # a card may name a picture that was never here
                archive.writestr(str(member), images.get(records, name))
                media[member] = name
        archive.writestr("media", json.dumps(media))
    return packed.getvalue()


def _entries(records: Records, topic: str | None, artifact: str | None) -> list[Entry]:
    entries = cards.entries(records, topic, artifact)
    if not entries:
        raise NotFoundError("There are no such cards to export.")
    return entries


def _collection(records: Records, entries: list[Entry], now: datetime) -> bytes:
    decks: dict[str, Deck] = {}
    for position, entry in enumerate(entries):
        name = "::".join(filter(None, (OWN_NAME, entry.flashcard.topic)))
        if name not in decks:
            decks[name] = Deck(int(fingerprint(name)[:11], 16) + 2, name)
        decks[name].add_note(_note(entry, position))
    with closing(sqlite3.connect(":memory:")) as db:
        # Anki reads an id as the time when the note was made, and wants none in the future.
        ids = count(int(now.timestamp() * 1000) - 4 * len(entries))
        Package(list(decks.values())).write_to_db(db.cursor(), _TYPES_CHANGED, ids)
        # With each note's own time, an edit made in Anki is lost only to a later one made here.
        db.execute("create index by_guid on notes (guid)")
        times = [(int(entry.edited.timestamp()), entry.guid) for entry in entries]
        db.executemany("update notes set mod = ? where guid = ?", times)
        db.execute("drop index by_guid")
        write_progress(db, records, entries, now)
        db.commit()
        return db.serialize()


def _note(entry: Entry, position: int) -> Note:
    flashcard = entry.flashcard
    is_cloze = flashcard.kind == "cloze"
    fields = [
        to_html(flashcard.front, cloze=is_cloze),
        to_html(flashcard.back),
        html.escape(flashcard.source),
        html.escape(flashcard.quote),
        *([] if is_cloze else ["y" * (flashcard.kind == "reversed")]),
    ]
    note = Note(
        _CLOZE if is_cloze else _TWO_SIDED,
        fields,
        tags=[tag.replace(" ", "_") for tag in flashcard.tags],
        guid=entry.guid,
        due=position,
    )
    note.cards = [Card(number - 1) for number in card_numbers(flashcard)]
    return note
