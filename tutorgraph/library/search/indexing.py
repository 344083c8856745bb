"""Turning material into passages with their terms."""

import logging
import re
import struct
from collections.abc import Collection, Iterable, Iterator
from zlib import crc32

from tutorgraph.context.passages import cut
from tutorgraph.context.terms import terms
from tutorgraph.context.tokens import count_tokens
from tutorgraph.library.documents import sections_of
from tutorgraph.material import Material
from tutorgraph.store import passages
from tutorgraph.store.batching import MAX_BATCH_WEIGHT, split_batches
from tutorgraph.store.database import Store
from tutorgraph.store.failures import StorageError
from tutorgraph.store.materials import stored_text
from tutorgraph.store.passages import NewPassage, PassageRange, Unindexed

_log = logging.getLogger(__name__)

_SPEAKER = re.compile(r"(?:[\[(][^\n\])]{1,60}[\])] ?)?([^\W\d_][\w .'-]{0,30})(?:: |：)")


def term_ids(words: Iterable[str]) -> list[int]:
    """Terms are known by their checksums, so processes need share no vocabulary."""
    return list(map(crc32, map(str.encode, words)))


def speaker_tags(words: Iterable[str]) -> list[str]:
    """Tags are terms that no text holds. These mark who speaks in "Ada: hello"."""
    return [f"{word}:" for word in words]


def month_tag(month: int) -> str:
    return f":{month}"


def index_pending(store: Store, learner: str, unless_all: Collection[str] = ()) -> None:
    """If only material with those ids is waiting, it is not worth a commit yet."""
    after, more = 0, True
    while more:
        with store.read(learner) as records:
            waiting = passages.unindexed(records, after)
            more = len(waiting) == passages.UNINDEXED_AT_ONCE
            if not more and all(one.material.id in unless_all for one in waiting):
                return
        for batch in split_batches(_cut_up(store, learner, waiting), _get_weight):
            with store.write_batch(learner) as records:
                passages.add(records, batch)
        after = waiting[-1].serial


def _cut_up(store: Store, learner: str, waiting: list[Unindexed]) -> Iterator[PassageRange]:
    for source in waiting:
        material = source.material
        try:
            is_indexed = material.searchable and not material.withheld
            with store.read(learner) as records:
                text = stored_text(records, source.text, source.blob) if is_indexed else ""
        except StorageError as error:
            _log.info("%s stays out of the search for now: %s", material.id, error)
            continue
        parts = list(split_batches(passages_of(material, text), _get_passage_weight)) or [[]]
        start = 0
        for part in parts:
            yield PassageRange(source, start, part, is_last=part is parts[-1])
            start += len(part)


def _get_weight(passage_range: PassageRange) -> int:
    """A range that is not the last fills its transaction, so the next one can build on it."""
    if not passage_range.is_last:
        return MAX_BATCH_WEIGHT
    return 1 + sum(map(_get_passage_weight, passage_range.passages))


def _get_passage_weight(passage: NewPassage) -> int:
    return 1 + (len(passage.text) + len(passage.terms) + sum(map(len, passage.headings))) // 500


def passages_of(material: Material, text: str) -> Iterator[NewPassage]:
    shared = _material_terms(material, text)
    for section in sections_of(material, text):
        context = shared + terms(" ".join(section.headings))
        for piece in cut(section.text):
            ids = term_ids(terms(piece) + context)
            packed = struct.pack(f"<{len(ids)}I", *ids)
            yield NewPassage(count_tokens(piece), packed, section.place, section.headings, piece)


def _material_terms(material: Material, text: str) -> list[str]:
    """What every passage of the material can be found by."""
    if material.kind != "turn":
        # The number in a file's name says nothing of what is in it.
        return [term for term in terms(material.title) if not term.isdecimal()]
    speaker = _SPEAKER.match(text)
    return [month_tag(material.created.month), *speaker_tags(terms(speaker[1]) if speaker else [])]
