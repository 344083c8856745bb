import struct
import subprocess
import sys
import tracemalloc

import docx
import pytest

from tests.readers.files import pdf, saved, text_of, together, unzipped, zipped
from tutorgraph.errors import InputError
from tutorgraph.library.readers import MAX_BYTES, open_zip, read

CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def declaring(size, content):
    at = content.rindex(b"PK\x01\x02") + 24
    return content[:at] + struct.pack("<I", size) + content[at + 4 :]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: b"", "is empty"),
        ("a.md", lambda: b" \n\n", "has no text"),
        ("a.txt", lambda: bytes(range(256)) * 9, "is not text"),
        ("a.pdf", lambda: b"<html>Please log in</html>", "is corrupt"),
        ("a.docx", lambda: b"PK\x03\x04", "is corrupt"),
        ("a.pptx", lambda: saved(docx.Document()), "is corrupt"),
        ("a.png", lambda: b"\x89PNG", "is corrupt"),
        ("a.doc", lambda: CONTAINER, "old .doc format: save it as .docx"),
        ("a.pptx", lambda: CONTAINER, "old .ppt format"),
        ("a.xlsx", lambda: CONTAINER + "EncryptedPackage".encode("utf-16-le"), "encrypted Office"),
        ("a.heic", lambda: b"x", "unsupported type: save it as .jpg"),
        ("a.srt", lambda: b"Just words", "no subtitles with timings"),
        ("a.txt", lambda: bytes(MAX_BYTES + 1), "over 200 MB"),
        ("a.txt", lambda: b"word " * 4_100_000, "over 20,000,000 characters"),
        ("a.md", lambda: b"a\n" * 200_001, "over 200,000 lines"),
        ("a.pdf", lambda: pdf(*[together()] * 5001), "5,001 pages"),
        ("a.epub", lambda: declaring(2**30, zipped({"a": "a"})), "unpacks to over 500 MB"),
        ("a.html", lambda: b"<div>" * 5000 + b"Text", "nested too deeply"),
        ("a.csv", lambda: b"a," * 3000 + b"\nb" * 3000, "5,000,000 cells"),
    ],
)
def test_names_the_file_and_the_cause(name, make, cause):
    with pytest.raises(InputError) as refusal:
        read(name, make(), see=lambda *_: "")
    assert str(refusal.value).startswith(f"{name} ")
    assert cause in str(refusal.value)


def test_a_part_that_understates_its_size_is_not_unpacked():
    archive = open_zip("a.apkg", declaring(10, zipped({"a": bytes(30_000_000)})))
    tracemalloc.start()
    with pytest.raises(InputError, match=r"a\.apkg is corrupt"):
        archive.read("a")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000


def test_an_external_entity_is_not_followed(tmp_path):
    (tmp_path / "private").write_text("private words")
    document = docx.Document()
    document.add_paragraph("Public ENTITY")
    parts = unzipped(saved(document))
    doctype = f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    xml = parts["word/document.xml"].decode().replace("ENTITY", "&e;").replace("?>", doctype, 1)
    assert text_of("a.docx", zipped(parts | {"word/document.xml": xml})) == "Public"


def test_reading_markdown_loads_no_other_format():
    program = (
        "import sys; from tutorgraph.library.readers import read; read('a.md', b'Text');"
        "print({'pypdfium2', 'lxml', 'PIL', 'openpyxl', 'rapidocr'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
