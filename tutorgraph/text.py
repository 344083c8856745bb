"""Text in two languages: cleaning it, telling its language, and cutting it into sentences."""

import hashlib
import re
from functools import cache
from typing import Literal, cast

from opencc import OpenCC

Language = Literal["en", "zh", "zh-Hant"]

HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff]")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_SENTENCE_END = re.compile(
    r"(?<=[。！？；])(?![”’）」。！？])|(?<=[。！？][”’）」])"
    r"|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b[MD]r\.)(?<!\bvs\.)(?<!\bal\.)"
    r"(?<!^\d\.)[ \t]+(?![a-z \t])"
    r"|(?!(?<=[^\n]{24}[a-z,])\n[a-z]|(?<=[，、])\n.)\n",
    re.MULTILINE,
)


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def rule(source: str, flags: int = 0) -> re.Pattern[str]:
    """A pattern that is compiled when first used. A turn needs few of the hundreds there are."""
    return cast("re.Pattern[str]", _Lazy(source, flags))


def storable(text: str) -> str:
    """Drop NUL, which Postgres rejects, and lone surrogates, which UTF-8 cannot hold."""
    return _UNSTORABLE.sub("", text)


def fingerprint(*parts: str) -> str:
    """A stable name for these texts in this order."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def sentences(text: str) -> list[str]:
    """Each exactly as it stands. A line break ends one, unless the line was plainly wrapped."""
    return [sentence for piece in _SENTENCE_END.split(text) if (sentence := piece.strip())]


def simplified(text: str) -> str:
    """The text with traditional Chinese characters written as simplified ones."""
    return _convert("t2s", text)


def traditional(text: str) -> str:
    """The text with simplified Chinese characters written as traditional ones."""
    return _convert("s2tw", text)


def _convert(direction: str, text: str) -> str:
    return str(_converter(direction).convert(storable(text))) if HAN.search(text) else text


@cache
def _converter(direction: str) -> OpenCC:
    return OpenCC(direction)
