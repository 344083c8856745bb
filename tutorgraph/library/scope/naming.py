"""Reading the names in a message against the library."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath

from tutorgraph.library.documents import details, listed
from tutorgraph.library.readers import SUFFIXES
from tutorgraph.library.scope.mentions import Mention, Span, descriptions, mentions
from tutorgraph.library.scope.shelf import Shelf, Spot, normal
from tutorgraph.library.search.indexing import index_pending
from tutorgraph.material import Material, Passage
from tutorgraph.store import documents, passages
from tutorgraph.store.database import Store

_ENDS_READ = 500
"""In a long message the request stands at either end, and the middle is pasted matter."""
_SUFFIX = rf"(?:{'|'.join(map(re.escape, sorted(SUFFIXES)))})(?![a-z\d])"
_FILE = re.compile(rf"(?<![\w.-])[\w.-]{{1,100}}{_SUFFIX}", re.I)
_BEFORE_A_LATIN_NAME = re.compile(r".*[^\x00-\x7f](?=[a-z][ -~]+\.)", re.I)
# "ch08-memory" and "cell_biology" can only be names, unlike "self-esteem" and "covid-19".
_ONLY_A_NAME = re.compile(r"[^\W_]{2}_[^\W_]{2}|[a-z]\d+[-.][^\W\d]{2}|(?<!\d)0\d[-.][^\W\d]", re.I)
_MAY_BE_A_NAME = re.compile(f"{_SUFFIX}|{_ONLY_A_NAME.pattern}", re.I)
_PART_OF = re.compile(r"[ ,:]*(?:(?:of|in|from) (?:the |my )?|[里裡中]?的?) ?", re.I)
_BESIDE = re.compile(r",? ?(?:and|with|to|against|vs\.?|versus|plus|[和与與及跟、]) ?", re.I)


@dataclass(frozen=True)
class Selection:
    document: Material
    passages: tuple[Passage, ...]
    whole: bool


@dataclass(frozen=True)
class Scope:
    selections: tuple[Selection, ...]
    missing: tuple[str, ...]
    """What was named but is not in the library, such as "chapter 9" or "week3.pdf"."""
    ambiguous: bool
    """One name fits several documents. All of them are among the selections."""
    rest: str
    """The message without the names."""

    @property
    def heading(self) -> str:
        """The innermost one that all of it stands under, if there is one."""
        paths = [passage.headings for one in self.selections for passage in one.passages]
        shared = takewhile(lambda level: len(set(level)) == 1, zip(*paths, strict=False))
        return ["", *(level[0] for level in shared)][-1]


def named_scope(
    store: Store,
    learner: str,
    message: str,
    *,
    collection: str | None = None,
    prefer: Collection[str] = (),
) -> Scope | None:
    """None if the message names nothing. Documents in `prefer`, given by id, win a tie."""
    if len(message) > 2 * _ENDS_READ:
        message = f"{message[:_ENDS_READ]}\n{message[-_ENDS_READ:]}"
    text = normal(message)
    if not (mentions(text) or descriptions(text) or _FILE.search(text)):
        if not _MAY_BE_A_NAME.search(text):
            return None
        with store.read(learner) as records:
            if not any(_name_in(text, name) for name in documents.names(records)):
                return None
    index_pending(store, learner)
    with store.read(learner) as records:
        shelf = Shelf(sorted(listed(records, collection), key=lambda document: document.title))
        naming = _Naming(text, shelf, prefer)
        spots = naming.spots()
        chosen = {spot.document for spot in spots}
        selections = []
        for document in (document for document in shelf.documents if document.id in chosen):
            every = passages.of_material(records, document.id)
            kept = tuple(one for one in every if (document.id, one.place, one.headings) in spots)
            selections.append(Selection(document, kept, len(kept) == len(every)))
    if not selections and not naming.missing:
        return None
    missing = tuple(dict.fromkeys(naming.missing))
    return Scope(tuple(selections), missing, naming.ambiguous, " ".join(naming.rest.split()))


@dataclass
class _Name:
    span: Span
    spots: set[Spot]
    """Empty where the library has no such thing."""


class _Naming:
    """Names narrow one another: documents, then their chapters, then the pages of those."""

    def __init__(self, text: str, shelf: Shelf, prefer: Collection[str]) -> None:
        self.rest = self._text = text
        self.missing: list[str] = []
        self.ambiguous = False
        self._shelf, self._prefer = shelf, prefer

    def spots(self) -> set[Spot]:
        names = [*self._files(), *self._described()]
        numbered = mentions(self.rest)
        names = self._narrow(names, [mention for mention in numbered if not mention.is_paging])
        names = self._narrow(names, [mention for mention in numbered if mention.is_paging])
        return {spot for name in names for spot in name.spots}

    def _files(self) -> Iterator[_Name]:
        library, typed = self._shelf.documents, self._text.casefold().replace("\\", "/")
        for title in sorted({one.title for one in library}, key=lambda name: (-len(name), name)):
            while span := _name_in(self.rest, title):
                same = [one for one in library if _name_in(self.rest[slice(*span)], one.title)]
                placed = [one for one in same if _with_folder(one).casefold() in typed]
                yield self._take(span, self._shelf.whole(placed or same))
        for unknown in _FILE.finditer(self.rest):
            # Chinese runs on into a name without a space.
            lead = _BEFORE_A_LATIN_NAME.match(unknown[0])
            name = unknown[0][lead.end() if lead else 0 :]
            # "week3.pdf" may have been added as "week3.pptx", or "Week 3.pdf".
            alike = [one for one in library if _letters(one.title) == _letters(name)]
            if not alike:
                self.missing.append(name)
            yield self._take((unknown.end() - len(name), unknown.end()), self._shelf.whole(alike))

    def _described(self) -> Iterator[_Name]:
        for description in descriptions(self.rest):
            if not mentions(description.subject) and (spots := self._shelf.described(description)):
                yield self._take(description.span, spots)

    def _narrow(self, names: list[_Name], numbered: list[Mention]) -> list[_Name]:
        narrower, used = [], []
        for mention in numbered:
            owners = self._owners(mention, names)
            within = {spot for owner in owners for spot in owner.spots}
            if not owners:
                within = self._shelf.whole(self._shelf.documents)
            spots = self._shelf.numbered(mention, within)
            if spots or mention.is_surely_a_reference:
                one_thing = mention.is_paging or mention.first == mention.last
                narrower.append(self._take(mention.span, spots, one_thing=one_thing))
                used += owners
                if not spots and (within or not owners):
                    self.missing.append(str(mention))
        return [name for name in names if name not in used] + narrower

    def _owners(self, mention: Mention, names: list[_Name]) -> list[_Name]:
        """What the mention is a part of: "page 3 of a.pdf", but not "page 3 and a.pdf"."""

        def joined(pattern: re.Pattern[str], name: _Name) -> bool:
            left, right = sorted((mention.span, name.span))
            return bool(pattern.fullmatch(self._text, left[1], right[0]))

        if direct := [name for name in names if joined(_PART_OF, name)]:
            return direct
        return [] if any(joined(_BESIDE, name) for name in names) else names

    def _take(self, span: Span, spots: set[Spot], *, one_thing: bool = True) -> _Name:
        start, end = span
        self.rest = f"{self.rest[:start]}{' ' * (end - start)}{self.rest[end:]}"
        if one_thing:
            spots = {spot for spot in spots if spot.document in self._prefer} or spots
            self.ambiguous |= len({spot.document for spot in spots}) > 1
        return _Name(span, spots)


def _name_in(text: str, title: str) -> Span | None:
    """Where the text gives a file's name: with its suffix, or without where it is no word."""
    path, folded = PurePath(normal(title)), text.casefold()
    if path.suffix.lower() not in SUFFIXES:
        return None
    for name in (path.name, path.stem) if _ONLY_A_NAME.search(path.stem) else (path.name,):
        alone = rf"(?<![a-z\d_-]){re.escape(name)}(?![a-z\d_-]|{_SUFFIX})"
        if name.casefold() in folded and (found := re.search(alone, text, re.I)):
            return found.span()
    return None


def _with_folder(document: Material) -> str:
    return f"{PurePath(details(document)['origin'] or '').parent.name}/{document.title}"


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", PurePath(normal(name)).stem.casefold())
