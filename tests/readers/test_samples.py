import random

import pypdfium2
import pytest

from tests.readers.files import saved, text_of
from tutorgraph.errors import InputError
from tutorgraph.library.readers import read

SAMPLES = [
    ("plain.pdf", "The Evolution of the Word Processor", "p. 1"),
    ("table.pdf", "| Paris | Vatican City |", "p. 1"),
    ("two-column.pdf", "Donec nonummy pellentesque ante", "p. 1"),
    ("two-column.pdf", "Nam arcu libero, nonummy eget, consectetuer id", "p. 1"),
    ("chinese.pdf", "停车区用地指标基准值", "p. 1"),
    ("chinese.pdf", "养护工区一般在高速公路", "p. 1"),
    ("password.pdf", "consetetur sadipscing elitr", "p. 1"),
    ("sample.docx", "| Berries | Blueberry, Strawberry, Cranberry | 150 |", "Let’s eat"),
    ("equations.docx", "$F=ma$", ""),
    ("speaker-notes.pptx", "Final notes on the third slide", "slide 3"),
    ("minimal.epub", "This is a blockquote for testing", "Chapter 2: More Content"),
    ("poetry.epub", "The cold storms of winter shall chill him no more", "The Grave of the Slave"),
    ("two-sheets.xlsx", "affc7dad-52dc-4b98-9b5d-51e65d8a8ad0", "09060124-b5e7-4717-9d07-3c046eb"),
    ("wikipedia.html", "founded by Bill Gates and Paul Allen", "Microsoft"),
    ("lecture.en.srt", "The idea of transfer learning", "0:00"),
    ("lecture.zh-en.srt", "什么是转移学习", "0:00"),
    ("meeting.vtt", "I think now we should be recording", "0:04"),
    ("anki-two-fields.txt", "to drink", ""),
    ("anki-notes-export.txt", "Clozes can have", ""),
    ("anki-glossary.csv", "encode, store, and retrieve information", ""),
]


@pytest.mark.parametrize(("name", "phrase", "place"), SAMPLES)
def test_finds_the_phrase_at_its_place(shared, name, phrase, place):
    reading = read(name, (shared / "data/formats" / name).read_bytes(), password="openpassword")
    assert next(each.place for each in reading.sections if phrase in each.text) == place
    assert not reading.unread


def test_a_scan_is_read_by_ocr(shared):
    pytest.importorskip("rapidocr")
    text = text_of("scanned.pdf", (shared / "data/formats/scanned.pdf").read_bytes())
    assert "Docling bundles PDF document conversion" in text


def test_a_photo_of_two_columns_is_read_column_by_column(shared):
    pytest.importorskip("rapidocr")
    with pypdfium2.PdfDocument(shared / "data/formats/two-column.pdf") as document:
        photo = saved(document[0].render(2.5, crop=(0, 100, 0, 490)).to_pil(), "PNG")
    text = text_of("page.png", photo)
    assert "ultricies et, tellus. Donec aliquet, tortor sed accumsan bibendum, erat ligula" in text


def test_a_saved_page_loses_its_navigation(shared):
    text = text_of("w.html", (shared / "data/formats/wikipedia.html").read_bytes())
    assert not [each for each in ("Random article", "Privacy policy", "[edit]") if each in text]


@pytest.mark.parametrize(
    "name",
    ["password.pdf", "equations.docx", "speaker-notes.pptx", "minimal.epub", "two-sheets.xlsx"],
)
def test_a_damaged_file_is_read_or_named_in_one_line(shared, name):
    whole = (shared / "data/formats" / name).read_bytes()
    chance = random.Random(name)
    for _ in range(20):
        at = chance.randrange(len(whole))
        damaged = whole[:at] + chance.choice([b"", chance.randbytes(40) + whole[at + 40 :]])
        try:
            assert read(name, damaged).sections
        except InputError as error:
            assert str(error).startswith(name)
            assert "\n" not in str(error)
