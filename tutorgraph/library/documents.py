"""The learner's documents: adding, replacing, finding and removing them."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal, TypedDict, cast

from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.errors import InputError, NotFoundError, TutorError
from tutorgraph.library.folders import LeftOut, content_of, files_under
from tutorgraph.library.outline import main_depth
from tutorgraph.library.readers import Reading, Section, See, read
from tutorgraph.library.readers.workers.pool import run_in_worker
from tutorgraph.material import Material
from tutorgraph.store import documents, materials, passages
from tutorgraph.store.database import Records, Store
from tutorgraph.text import fingerprint, storable

DEFAULT_COLLECTION = "default"
_LONGEST_COLLECTION = 100
_DIGEST_TOKENS = 80
_BETWEEN_SECTIONS = "\n\n"


class Details(TypedDict):
    """A document's `data`."""

    title: str
    """What the document calls itself. `Material.title` is the name of its file."""
    origin: str | None
    checksum: str
    unread: list[str]
    """The pages or pictures that could not be read, each with its cause."""
    sections: list[tuple[int, str, Sequence[str]]]
    """Where each starts in the text, its place and its headings."""


@dataclass(frozen=True)
class Added:
    document: Material
    status: Literal["added", "replaced", "unchanged"]


def add_file(
    store: Store,
    learner: str,
    name: str,
    content: bytes,
    *,
    collection: str = DEFAULT_COLLECTION,
    origin: str | None = None,
    password: str | None = None,
    see: See | None = None,
) -> Added:
    """Add a file's bytes. They replace a document only if it came from the same `origin`.

    A name alone is no origin: two different uploads may both be called "notes.pdf".
    """
    name = _tidy(name.replace("\\", "/").rpartition("/")[2])
    arrival = _Arrival(name, _collection(collection), origin and storable(origin), content)
    with store.read(learner) as records:
        known = arrival.same_as_stored(records)
    # What could not be read last time may be readable now, with OCR or a model that sees.
    if known and not details(known)["unread"]:
        return Added(known, "unchanged")
    reading = run_in_worker(learner, read, name, content, password=password, see=see)
    return arrival.save(store, learner, reading)


def add_text(
    store: Store,
    learner: str,
    text: str,
    *,
    name: str = "",
    collection: str = DEFAULT_COLLECTION,
    wants_digest: bool = False,
) -> Added:
    """Add pasted text, read as Markdown. Without a name, it is named by its first line."""
    text = storable(text).strip()
    if not text:
        raise InputError("There is no text to add.")
    name = _tidy(name) or clip(_tidy(text[:200].partition("\n")[0].lstrip("#")), 12)
    content = text.encode()
    reading = Reading(
        "text", name, run_in_worker(learner, read, "Pasted text.md", content).sections
    )
    arrival = _Arrival(name, _collection(collection), None, content)
    return arrival.save(store, learner, reading, wants_digest=wants_digest)


def add_paths(
    store: Store,
    learner: str,
    paths: Iterable[Path],
    *,
    collection: str = DEFAULT_COLLECTION,
    password: str | None = None,
    see: See | None = None,
) -> Iterator[tuple[Path, Added | LeftOut]]:
    """Add files, and all that lies in folders. One that fails does not stop the rest."""
    collection = _collection(collection)
    for path, outcome in files_under(paths):
        if outcome:
            yield path, outcome
            continue
        try:
            added = add_file(
                store,
                learner,
                path.name,
                content_of(path),
                collection=collection,
                origin=str(path.resolve()),
                password=password,
                see=see,
            )
        except TutorError as error:
            yield path, LeftOut(str(error))
        else:
            yield path, added


def listed(records: Records, collection: str | None = None) -> list[Material]:
    """Newest first."""
    chosen = None if collection is None else _collection(collection)
    return materials.newest(records, "document", collection=chosen)


def resolve(records: Records, reference: str, collection: str | None = None) -> Material:
    """The one document with this id, file name, path, name without its suffix, or title."""
    wanted, library = _plain(reference), listed(records, collection)
    for matches in (
        lambda found: found.id == wanted,
        lambda found: found.title == reference,
        lambda found: _plain(found.title) == wanted,
        lambda found: f"/{_plain(details(found)['origin'] or '')}".endswith(f"/{wanted}"),
        lambda found: wanted in map(_plain, (PurePath(found.title).stem, details(found)["title"])),
    ):
        candidates = list(filter(matches, library)) if wanted else []
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            choices = "; ".join(
                f"{found.id} ({details(found)['origin'] or found.title}, in {found.collection})"
                for found in candidates
            )
            raise InputError(f"{reference!r} names several documents. Give one id: {choices}")
    raise NotFoundError(f"There is no document {reference!r}.")


def sections_of(material: Material, text: str) -> list[Section]:
    layout = details(material)["sections"] if material.kind == "document" else []
    if not layout:
        return [Section("", text)]
    ends = [start - len(_BETWEEN_SECTIONS) for start, _, _ in layout[1:]] + [len(text)]
    return [
        Section(place, text[start:end], tuple(headings))
        for (start, place, headings), end in zip(layout, ends, strict=True)
    ]


def details(document: Material) -> Details:
    blank = Details(title="", origin=None, checksum="", unread=[], sections=[])
    return cast(Details, blank | document.data)


class _Arrival:
    """Content on its way into a collection."""

    def __init__(self, name: str, collection: str, origin: str | None, content: bytes) -> None:
        self._name, self._collection, self._origin = name, collection, origin
        self._checksum = hashlib.sha256(content).hexdigest()
        self._id = f"doc-{fingerprint(collection, origin or f'{name}:{self._checksum}')[:12]}"

    def same_as_stored(self, records: Records) -> Material | None:
        """The document that already holds this content, from this origin or under this name."""
        earlier = materials.find(records, self._id)
        known = [earlier] if earlier else documents.named(records, self._name, self._collection)
        return next((one for one in known if details(one)["checksum"] == self._checksum), None)

    def save(
        self, store: Store, learner: str, reading: Reading, *, wants_digest: bool = False
    ) -> Added:
        text = _BETWEEN_SECTIONS.join(section.text for section in reading.sections)
        layout, start = [], 0
        for section in reading.sections:
            layout.append([start, section.place, list(section.headings)])
            start += len(section.text) + len(_BETWEEN_SECTIONS)
        tokens, digest = count_tokens(text), _digest(reading)
        with store.read(learner) as records:
            earlier, is_unchanged = self._find_earlier(records, reading)
        if earlier and not is_unchanged:  # a cascade would hold the write lock for too long
            passages.unindex(store, learner, earlier.id)
        with store.write(learner) as records:
            earlier, is_unchanged = self._find_earlier(records, reading)
            if earlier and is_unchanged:
                return Added(earlier, "unchanged")
            document = Material(
                id=earlier.id if earlier else self._id,
                kind="document",
                type=reading.format,
                title=self._name,
                digest=digest,
                tokens=tokens,
                collection=self._collection,
                data={
                    "title": reading.title,
                    "origin": self._origin,
                    "checksum": self._checksum,
                    "unread": list(map(str, reading.unread)),
                    "sections": layout,
                },
            )
            materials.remove(records, document.id)
            materials.add(records, document, text, wants_digest=wants_digest)
        return Added(document, "replaced" if earlier else "added")

    def _find_earlier(self, records: Records, reading: Reading) -> tuple[Material | None, bool]:
        """The stored version of this document, and whether it is as good as `reading`."""
        if same := self.same_as_stored(records):
            return same, len(details(same)["unread"]) <= len(reading.unread)
        return materials.find(records, self._id), False


def _digest(reading: Reading) -> str:
    """The title with the main headings or, where there are none, the opening words."""
    paths = [section.headings for section in reading.sections]
    depth = main_depth(paths)
    headings = list(dict.fromkeys(path[depth] for path in paths if len(path) > depth))
    opening = " ".join(section.text[:600] for section in reading.sections[:20])
    gist = "; ".join(headings) if len(headings) > 1 else _tidy(opening[:600])
    title = max(paths, key=len)[0] if depth and len(headings) > 1 else reading.title
    return clip(f"{title}: {gist}", _DIGEST_TOKENS)


def _collection(name: str) -> str:
    tidy = _tidy(name)
    if not 0 < len(tidy) <= _LONGEST_COLLECTION:
        raise InputError(f"A collection needs a name of 1 to {_LONGEST_COLLECTION} characters.")
    return tidy


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", storable(name)).split())


def _plain(name: str) -> str:
    return _tidy(name).casefold().replace("\\", "/").removeprefix("./")
