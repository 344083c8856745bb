"""An exam: its day, the time there is for it, and what it covers."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from tutorgraph.study.deck.cards import label

SECONDS_PER_CARD = 15
"""One look at a card, on average."""


@dataclass(frozen=True, kw_only=True)
class Part:
    """Material to study: passages of a document, or a topic that has no document."""

    title: str
    minutes: int
    document: str | None = None
    first: int = 0
    last: int = 0
    """Passage numbers. Both ends belong to the part."""
    studied: int = 0
    """The minutes of it that the learner has said are done."""
    ticked: date | None = None
    """The day on which they last said so."""


@dataclass(frozen=True, kw_only=True)
class Exam:
    id: str
    title: str = ""
    day: date
    minutes: int
    """Of study, each day."""
    made: date
    parts: tuple[Part, ...] = ()
    topics: tuple[str, ...] = ()
    """Cards on these topics are covered, beside those from the parts. With none, all are."""

    def covers(self, labels: str, document: str | None, passage: int | None) -> bool:
        """Whether a card with these labels, made from this passage, is for this exam."""
        if not self.topics:
            return True
        if document in self._spans:
            return passage is None or any(a <= passage <= b for a, b in self._spans[document])
        topic = labels.partition("|")[0]
        within_one = bool(topic.strip()) and topic in self._all_labels
        return within_one or any(map(labels.__contains__, self._labels))

    @cached_property
    def _all_labels(self) -> str:
        return "|".join(self._labels)

    @cached_property
    def _spans(self) -> dict[str | None, list[tuple[int, int]]]:
        spans: dict[str | None, list[tuple[int, int]]] = {}
        for part in self.parts:
            if part.document:
                spans.setdefault(part.document, []).append((part.first, part.last))
        return spans

    @cached_property
    def _labels(self) -> set[str]:
        names = (*self.topics, *(part.title for part in self.parts))
        return {own for own in map(label, names) if own.strip()}
