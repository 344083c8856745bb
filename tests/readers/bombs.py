"""Small files that are expensive to read."""

import sqlite3
from contextlib import closing

import genanki
import zstandard
from docx import Document

from tests.readers.files import saved, unzipped, zipped


def build_docx(paragraph_count=8_000_000):
    parts = unzipped(saved(Document()))
    body = b"<w:body>" + b"<w:p/>" * paragraph_count
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:body>", body)
    return zipped(parts)


def build_epub(chapter_count=8, element_count=1_500_000):
    names = [f"c{number}.xhtml" for number in range(chapter_count)]
    manifest = "".join(
        f'<item id="{n}" href="{n}" media-type="application/xhtml+xml"/>' for n in names
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    container = '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>'
    chapter = f"<html><body>{'<p>a</p>' * element_count}</body></html>"
    package = f"<package><manifest>{manifest}</manifest><spine>{spine}</spine></package>"
    parts = {"META-INF/container.xml": container, "book.opf": package}
    return zipped(parts | dict.fromkeys(names, chapter))


def build_html(row_count=2000):
    row = '<tr><td rowspan="9999" colspan="999">a</td></tr>'
    return f"<table>{row * row_count}</table>".encode()


def build_apkg(note_count=5000):
    """Each note is a field of 2,900 tags, which compresses to a few bytes."""
    model = genanki.BASIC_MODEL
    deck = genanki.Deck(1, "Deck")
    for number in range(note_count):
        deck.add_note(genanki.Note(model, ["<b>a</b> " * 1450, "b"], guid=str(number)))
    with closing(sqlite3.connect(":memory:")) as db:
        genanki.Package(deck).write_to_db(db.cursor(), 0, iter(range(1, 10**9)))
        db.commit()
        return zipped({"collection.anki21b": zstandard.compress(db.serialize())})


BOMBS = {"a.docx": build_docx, "a.epub": build_epub, "a.html": build_html, "a.apkg": build_apkg}
