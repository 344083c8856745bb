"""Citations such as [S2]. One that names no passage in the prompt never reaches the learner."""

import re
from collections.abc import Sequence

from tutorgraph.material import Passage

_CITATION = re.compile(r" ?[\[【]S ?\d{1,6}(?: ?[,，;、–-] ?S?\d{1,6}){0,9}[\]】]")
# With no sources in the prompt, "[S1, S2]" and "states[S1]" are more likely the subject itself.
_PLAINLY_A_CITATION = re.compile(r" \[S\d+\]|(?<![A-Za-z0-9_])\[S\d+\]")
_UNFINISHED = re.compile(r" ?(?:[\[【](?:S[\d ,，;、–S-]{0,60})?)?\Z")


def without_citations(text: str) -> str:
    """Labels belong to one prompt, and would mislead in the next."""
    return _PLAINLY_A_CITATION.sub("", text) if "[S" in text else text


class CitationCheck:
    """Passes a stream on, holding back only what may turn out to be a citation."""

    def __init__(self, sources: Sequence[Passage]) -> None:
        self.cited: dict[int, Passage] = {}
        self._sources = dict(enumerate(sources, 1))
        self._held = ""
        self._last = "."

    def feed(self, piece: str) -> str:
        text = self._held + piece
        unfinished = _UNFINISHED.search(text, max(0, len(text) - 64))
        cut = unfinished.start() if unfinished else len(text)
        self._held = text[cut:]
        if self._sources:
            return _CITATION.sub(self._checked, text[:cut])
        before, self._last = (
            self._last,
            (self._last + text[:cut])[-1].replace(" ", ".").replace("[", "."),
        )
        return without_citations(before + text[:cut])[len(before) :]

    def flush(self) -> str:
        held, self._held = self._held, ""
        return held

    def _checked(self, citation: re.Match[str]) -> str:
        numbers = [n for n in map(int, re.findall(r"\d+", citation[0])) if n in self._sources]
        self.cited |= {number: self._sources[number] for number in numbers}
        space = " " if numbers and citation[0].startswith(" ") else ""
        return space + "".join(f"[S{number}]" for number in numbers)
