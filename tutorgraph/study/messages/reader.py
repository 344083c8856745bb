"""Matching a learner's words whatever their case, width, script and spacing."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tutorgraph.text import HAN, simplified

_LOOKALIKES = dict(zip("’‘“”「」『』。、～—–妳麽", '\'\'"""""".,~--你么', strict=True))
_EDGE = r"(?:(?<![a-z])|(?![a-z]))"  # anywhere but inside a Latin word
_GAP_IN_HAN_WORD = re.compile(
    rf"(?<={HAN.pattern})(?<!{HAN.pattern}{{2}}) (?={HAN.pattern})"
    rf"|(?<={HAN.pattern}) (?={HAN.pattern}(?!{HAN.pattern}))"
)


@lru_cache(maxsize=20_000)
def _fold(character: str) -> str:
    folded = simplified(unicodedata.normalize("NFKC", character).lower())
    folded = folded if len(folded) == 1 else character
    return _LOOKALIKES.get(folded, folded)


def width(text: str) -> int:
    """A length fair to both languages: a Chinese character says as much as three letters."""
    return len(text) + 2 * len(HAN.findall(text))


@dataclass(frozen=True)
class Words:
    """Alternatives of a regular expression, for folded text. They never match part of a Latin word.

    A space stands for a space, a hyphen or nothing.
    """

    alternatives: str

    @cached_property
    def source(self) -> str:
        spaced = re.sub(
            r"(\(\?<[=!][^()]*\)|\[[^\]]*\])| ",  # a lookbehind or a class keeps its spaces
            lambda found: found[1] or "[ -]?",
            self.alternatives or "(?!)",
        )
        return f"{_EDGE}(?:{spaced}){_EDGE}"

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)

    @cached_property
    def ending(self) -> re.Pattern[str]:
        return re.compile(f"{self.source}$")

    def spell(self, folded: str) -> bool:
        return bool(self.pattern.fullmatch(folded))


class Reader:
    """A stretch of a message that is consumed from either end.

    Folding keeps one character for one, so what is matched folded can be given back as typed.
    """

    __slots__ = ("end", "folded", "original", "start")

    def __init__(self, original: str, folded: str, start: int, end: int) -> None:
        self.original, self.folded, self.start, self.end = original, folded, start, end
        self._trim()

    @classmethod
    def of(cls, text: str) -> Reader:
        lines = (" ".join(line.split()) for line in text.replace("\u200b", "").splitlines())
        original = _GAP_IN_HAN_WORD.sub("", "\n".join(filter(None, lines)))
        folded = original.lower() if original.isascii() else "".join(map(_fold, original))
        return cls(original, folded, 0, len(original))

    def __bool__(self) -> bool:
        return self.start < self.end

    @property
    def typed(self) -> str:
        return self.original[self.start : self.end]

    @property
    def text(self) -> str:
        return self.folded[self.start : self.end]

    def part(self, start: int | None = None, end: int | None = None) -> Reader:
        """A new reader. Positions count from the start of the message, as those of matches do."""
        start = self.start if start is None else start
        return Reader(self.original, self.folded, start, self.end if end is None else end)

    def sees(self, words: Words) -> re.Match[str] | None:
        return words.pattern.match(self.folded, self.start, self.end)

    def has(self, words: Words) -> bool:
        """Only here does `^` mean the start of the stretch, rather than of the message."""
        return bool(words.pattern.search(self.text))

    def find(self, words: Words) -> re.Match[str] | None:
        return words.pattern.search(self.folded, self.start, self.end)

    def is_all(self, words: Words) -> re.Match[str] | None:
        return words.pattern.fullmatch(self.folded, self.start, self.end)

    def find_all(self, words: Words) -> list[re.Match[str]]:
        return list(words.pattern.finditer(self.folded, self.start, self.end))

    def split(self, words: Words) -> list[Reader]:
        cuts = self.find_all(words)
        starts = [self.start, *(cut.end() for cut in cuts)]
        ends = [*(cut.start() for cut in cuts), self.end]
        return [part for part in map(self.part, starts, ends, strict=False) if part]

    def take(self, words: Words) -> str:
        """Consume these words from the front. Empty if they are not there."""
        if not (found := self.sees(words)):
            return ""
        self.start = found.end()
        self._trim()
        return found[0]

    def take_last(self, words: Words) -> str:
        if not (found := words.ending.search(self.folded, self.start, self.end)):
            return ""
        self.end = found.start()
        self._trim()
        return found[0]

    def skip(self, words: Words) -> bool:
        start = self.start
        while self.take(words):
            pass
        return self.start > start

    def skip_last(self, words: Words) -> bool:
        end = self.end
        while self.take_last(words):
            pass
        return self.end < end

    def _trim(self) -> None:
        while self.start < self.end and self.folded[self.start].isspace():
            self.start += 1
        while self.start < self.end and self.folded[self.end - 1].isspace():
            self.end -= 1
