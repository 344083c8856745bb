"""Turning a learner's file into sections of text, each with a place that can be cited."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from pkgutil import resolve_name

from tutorgraph.errors import InputError, TutorError
from tutorgraph.library.readers.archive import open_zip
from tutorgraph.library.readers.decoding import decode
from tutorgraph.library.readers.limits import MAX_BYTES, MEGABYTE, check_expansion, check_length
from tutorgraph.library.readers.reading import (
    CORRUPT,
    PasswordError,
    Reading,
    Section,
    See,
    Source,
    Unread,
    UnreadableError,
)

__all__ = [
    "MAX_BYTES",
    "SUFFIXES",
    "PasswordError",
    "Reading",
    "Section",
    "See",
    "Unread",
    "decode",
    "open_zip",
    "read",
]

# By name, so that a format's libraries are imported only when it is read.
_READERS = {
    suffix: f"{__name__}.{reader}"
    for reader, suffixes in {
        "pdf:read_pdf": ".pdf",
        "docx:read_docx": ".docx",
        "pptx:read_pptx": ".pptx .ppsx",
        "xlsx:read_xlsx": ".xlsx .xlsm",
        "epub:read_epub": ".epub",
        "webpage:read_html": ".html .htm .xhtml",
        "tables:read_csv": ".csv .tsv",
        "plain:read_markdown": ".md .markdown",
        "plain:read_text": ".txt",
        "subtitles:read_subtitles": ".srt .vtt",
        "pictures:read_picture": ".png .jpg .jpeg .webp",
    }.items()
    for suffix in suffixes.split()
}
SUFFIXES = frozenset(_READERS)

_SAVE_AS = {
    **dict.fromkeys([".odt", ".rtf", ".pages", ".wps"], ".docx"),
    **dict.fromkeys([".odp", ".key"], ".pptx"),
    **dict.fromkeys([".ods", ".numbers"], ".xlsx"),
    **dict.fromkeys([".heic", ".heif", ".tif", ".tiff", ".bmp", ".gif"], ".jpg"),
}
_OLD_OFFICE = (".doc", ".ppt", ".xls")
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # holds both the old formats and encrypted new ones
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,40}m"  # a terminal's colours
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u2060\ud800-\udfff\ufeff\ufffe]"
)
# Ligatures, and the radicals that PDF writers put for the Chinese characters of the same shape.
_LOOK_ALIKES = re.compile(r"[\ufb00-\ufb06\u2e80-\u2fd5\xa0]")
_RADICALS_NFKC_LEAVES = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰",
    "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙",
)


def read(
    name: str, content: bytes, *, password: str | None = None, see: See | None = None
) -> Reading:
    """The file's text, never empty. Otherwise an InputError that names the file and the cause.

    It has no limit of time or memory, so call it through `workers.pool.run_in_worker`.
    """
    try:
        reader = _reader_for(name, content)
        reading = _tidied(reader(Source(name, content, password, see)))
        check_expansion(sum(len(section.text) for section in reading.sections), len(content))
    except UnreadableError as cause:
        raise InputError(f"{name} {cause}") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply: save it as PDF") from None
    except TutorError, ImportError:
        raise
    except Exception as error:  # on a damaged file, parsers raise errors of every kind
        raise InputError(f"{name} {CORRUPT}") from error
    return replace(reading, title=reading.title or PurePath(name).stem)


def _reader_for(name: str, content: bytes) -> Callable[[Source], Reading]:
    suffix = ".pdf" if content.startswith(b"%PDF-") else PurePath(name).suffix.lower()
    if len(content) > MAX_BYTES:
        raise UnreadableError(f"is over {MAX_BYTES // MEGABYTE} MB: split it")
    if not content:
        raise UnreadableError("is empty")
    is_container = content.startswith(_OFFICE_CONTAINER)
    if is_container and "EncryptedPackage".encode("utf-16-le") in content:
        raise UnreadableError("is an encrypted Office file: save a copy without the password")
    if suffix in _OLD_OFFICE or (is_container and suffix[:-1] in _OLD_OFFICE):
        raise UnreadableError(f"is in the old {suffix[:4]} format: save it as {suffix[:4]}x or PDF")
    if suffix not in _READERS:
        wanted = _SAVE_AS.get(suffix, "PDF or text")
        raise UnreadableError(f"is of an unsupported type: save it as {wanted}")
    reader: Callable[[Source], Reading] = resolve_name(_READERS[suffix])
    return reader


def _tidied(reading: Reading) -> Reading:
    check_length(sum(len(section.text) for section in reading.sections))
    # Each section repeats the headings above it, and they are stored with every passage.
    check_length(sum(len(one.place) + sum(map(len, one.headings)) for one in reading.sections))
    sections = [
        Section(_one_line(section.place), text, tuple(map(_one_line, section.headings)))
        for section in reading.sections
        if (text := _searchable(section.text).rstrip().lstrip("\n"))
    ]
    if not sections:
        raise UnreadableError(reading.unread[0].cause if reading.unread else "has no text")
    return replace(reading, title=_one_line(reading.title), sections=sections)


def _searchable(text: str) -> str:
    visible = _INVISIBLE.sub("", text.replace("\f", "\n"))
    return _LOOK_ALIKES.sub(_real_letters, visible)


def _real_letters(look_alike: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", look_alike[0]).translate(_RADICALS_NFKC_LEAVES)


def _one_line(text: str) -> str:
    return " ".join(_searchable(text).split())
