"""Finding a chapter, a page or a described work among the learner's documents."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tutorgraph.context.terms import terms
from tutorgraph.library.documents import details
from tutorgraph.library.outline import main_depth
from tutorgraph.library.scope.mentions import (
    Description,
    Mention,
    Number,
    Unit,
    leading_number,
    mentions,
)
from tutorgraph.material import Material

_PAGE = re.compile(r"(p\.|slide) (\d+)")
_DIVISION = re.compile("chapter|section|章.?|")
_SPOKEN = re.compile("lecture|talk|video|transcript|[讲講]座|[视視][频頻]|[课課]")
_TIMESTAMP = re.compile(r"\d+:\d\d")


class Spot(NamedTuple):
    """A section of a document, by what its passages have in common."""

    document: str
    place: str
    headings: tuple[str, ...]


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


class Shelf:
    def __init__(self, documents: Sequence[Material]) -> None:
        self.documents = documents
        self._spots = {document.id: _spots(document) for document in documents}
        self._labels: dict[str, list[Mention]] = {}

    def whole(self, documents: Iterable[Material]) -> set[Spot]:
        return {spot for document in documents for spot in self._spots[document.id]}

    def numbered(self, mention: Mention, within: set[Spot]) -> set[Spot]:
        if mention.is_paging:
            found = {spot for spot in within if _on_page(spot, mention, mention.unit)}
            # Slides are often handed out as a PDF, and their numbers called pages.
            other: Unit = "slide" if mention.unit == "page" else "page"
            return found or {spot for spot in within if _on_page(spot, mention, other)}
        ids = {spot.document for spot in within}
        stated: list[tuple[Spot, Number]] = []
        bare: list[tuple[Spot, Number]] = []
        for collection in {one.collection for one in self.documents if one.id in ids}:
            near = [one for one in self.documents if one.id in ids and one.collection == collection]
            numbers = list(self._stated(near, mention.unit))
            stated += numbers
            # A bare "03" is taken for chapter 3 only where nothing calls itself a chapter.
            bare += () if numbers else self._bare(near, mention.unit)
        for numbers in (stated, bare):
            if found := {spot for spot, number in numbers if mention.covers(number)} & within:
                return found
        return set()

    def described(self, description: Description) -> set[Spot]:
        wanted = set(terms(description.subject))
        if not wanted:
            return set()

        def fits(*texts: str) -> bool:
            return wanted <= set(terms(" ".join(texts)))

        if titled := [one for one in self.documents if fits(*_names(one))]:
            return self.whole(titled)
        if _DIVISION.fullmatch(description.work):
            every = self.whole(self.documents)
            headings = set(filter(fits, {name for spot in every for name in spot.headings}))
            return {spot for spot in every if headings.intersection(spot.headings)}
        return self.whole(
            one for one in self.documents if self._is_a(one, description.work) and fits(one.digest)
        )

    def _is_a(self, document: Material, work: str) -> bool:
        if _SPOKEN.fullmatch(work) and _TIMESTAMP.match(self._spots[document.id][0].place):
            return True
        return not set(terms(work)).isdisjoint(terms(f"{document.title} {document.type}"))

    def _stated(self, documents: list[Material], unit: Unit) -> Iterator[tuple[Spot, Number]]:
        """The numbers that names and headings give with this unit, or as in "8.2 Recall"."""
        for document in documents:
            stem, title = _names(document)
            in_stem, in_title = self._numbers(stem, unit), self._numbers(title, unit)
            spots = self._spots[document.id]
            headed = [(spot, n) for spot in spots for n in self._in_headings(spot.headings, unit)]
            if len(in_stem) != 1:
                yield from headed
            # Where a file holds several chapters, only its headings say which is where.
            if len(in_stem) == 1 or len({number[0] for _, number in headed}) < 2:
                named = (in_stem or in_title) + _dotted(leading_number(stem), unit)
                yield from ((spot, number) for spot in spots for number in named)

    def _numbers(self, name: str, unit: Unit) -> list[Number]:
        return [n for label in self._labels_of(name) if label.unit == unit for n in label.numbers()]

    def _in_headings(self, headings: Sequence[str], unit: Unit) -> list[Number]:
        stated: list[Number] = []
        implied: list[Number] = []
        chapter: Number = ()
        for heading in map(normal, headings):
            implied += _dotted(leading_number(heading), unit)
            for label in self._labels_of(heading):
                if label.span[0] == 0 and label.unit == "chapter":
                    chapter = label.first
                if label.span[0] == 0 and label.unit == unit:
                    stated += label.numbers()
                    if unit == "section" and len(label.first) == 1 and chapter:
                        stated.append(chapter + label.first)
        return stated or implied

    def _bare(self, documents: list[Material], unit: Unit) -> Iterator[tuple[Spot, Number]]:
        """The numbers that open file names or, failing those, main headings."""
        files = [(one, leading_number(_names(one)[0])) for one in documents]
        if unit != "section" and any(number for _, number in files):
            for document, number in files:
                yield from ((spot, number) for spot in self._spots[document.id] if number)
        elif unit in ("chapter", "section"):
            for document in documents:
                spots = self._spots[document.id]
                depth = main_depth([spot.headings for spot in spots])
                for spot in spots:
                    if number := leading_number(normal("".join(spot.headings[depth : depth + 1]))):
                        yield spot, number

    def _labels_of(self, name: str) -> list[Mention]:
        if name not in self._labels:
            self._labels[name] = mentions(name)
        return self._labels[name]


def _spots(document: Material) -> list[Spot]:
    layout = details(document)["sections"] or [(0, "", ())]
    return [Spot(document.id, place, tuple(headings)) for _, place, headings in layout]


def _names(document: Material) -> tuple[str, str]:
    return normal(PurePath(document.title).stem), normal(details(document)["title"])


def _dotted(number: Number, unit: Unit) -> list[Number]:
    return [number] if len(number) > 1 and unit in ("chapter", "section") else []


def _on_page(spot: Spot, mention: Mention, unit: Unit) -> bool:
    found = _PAGE.match(spot.place)
    if found is None or (found[1] == "slide") != (unit == "slide"):
        return False
    return mention.covers((int(found[2]),))
