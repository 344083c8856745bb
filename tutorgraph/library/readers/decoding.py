"""Bytes to text."""

import re

from tutorgraph.library.readers.limits import check_part
from tutorgraph.library.readers.reading import UnreadableError

# What English and Chinese are saved in. A short list is what lets a few bytes be told apart.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp1252"),
)
_LINE_END = re.compile(r"\r\r\n|\r\n?")
# chardet is shown little ASCII, which would drown the few Chinese words in English notes.
_LONG_ASCII = re.compile(rb"(?<![\t-~])([\t-~]{6})[\t-~]+(?=[\t-~]{6})")


def decode(content: bytes) -> str:
    """The text in these bytes, or nothing if they are not text."""
    import chardet

    telling = _LONG_ASCII.sub(rb"\1", content.replace(b"\x1b", b" "))
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    return content.decode(encoding, errors="replace") if encoding else ""


def text_of(content: bytes) -> str:
    """A text file's content, with Unix line ends."""
    check_part(len(content))
    text = decode(content)
    if content.strip() and not text:
        raise UnreadableError("is not text: check that it is the file you meant")
    return _LINE_END.sub("\n", text).replace("\ufeff", "")
