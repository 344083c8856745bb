"""Importing cards: all or nothing, in short transactions. See `store.card_imports`."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, tzinfo

from tutorgraph import material
from tutorgraph.errors import TutorError
from tutorgraph.library.readers.workers.pool import run_in_worker
from tutorgraph.practice.anki.arrivals import Arrival, Arrivals, Imported
from tutorgraph.practice.anki.histories import find_new_reviews, replay_reviews
from tutorgraph.practice.anki.reading import read_deck
from tutorgraph.practice.anki.updates import Update, apply_committed_updates, plan_updates
from tutorgraph.store import card_imports, cards, exams, images, reviews
from tutorgraph.store.batching import split_batches
from tutorgraph.store.card_imports import ImportLease
from tutorgraph.store.database import Store
from tutorgraph.study.deck.cards import card_numbers
from tutorgraph.study.deck.scheduling import Review, day_of

_POLL_SECONDS = 0.5
_EDIT_WEIGHT = 50
_IMAGE_WEIGHT = 50
_IMAGE_BYTES_PER_UNIT = 5_000


def import_file(store: Store, learner: str, name: str, content: bytes, zone: tzinfo) -> Imported:
    arrivals = run_in_worker(learner, read_deck, name, content)
    return import_deck(store, learner, arrivals, material.now(), zone)


def import_deck(
    store: Store, learner: str, arrivals: Arrivals, now: datetime, zone: tzinfo
) -> Imported:
    """Add what is new. A flashcard that is here already only gains later edits and reviews."""
    while (lease := card_imports.begin(store, learner)) is None:
        time.sleep(_POLL_SECONDS)  # a learner's imports run one at a time
        card_imports.roll_back_abandoned(store, material.now(), learner)
        apply_committed_updates(store, learner, now, zone)
    try:
        imported = _Staging(lease, arrivals, now, zone).stage_deck()
        card_imports.commit(lease)
    except BaseException:
        with suppress(TutorError):  # the rows stay hidden, and maintenance deletes them
            card_imports.roll_back(lease)
        raise
    apply_committed_updates(store, learner, now, zone)
    return imported


class _Staging:
    """Writes an import's hidden rows and queued updates. Computes between its transactions."""

    def __init__(self, lease: ImportLease, arrivals: Arrivals, now: datetime, zone: tzinfo) -> None:
        self._lease, self._arrivals, self._now, self._zone = lease, arrivals, now, zone
        self._stored_images: set[str] = set()
        with lease.store.read(lease.learner) as records:
            self._identities = cards.identities(records)
            self._exam_count = len(exams.ahead(records, day_of(now, zone)))

    def stage_deck(self) -> Imported:
        fresh, known = _match_arrivals(self._arrivals.flashcards, self._identities)
        review_count = sum(map(self._stage_new, split_batches(fresh, self._get_weight)))
        updates = self._queue_updates(known)
        edits = [update.edit for update in updates if update.edit]
        return Imported(
            flashcards=len(fresh),
            cards=sum(len(card_numbers(arrival.flashcard)) for arrival in fresh),
            reviews=review_count + sum(update.review_count for update in updates),
            images=len(self._stored_images.union(*(edit.images for edit in edits))),
            updated=len(edits),
            duplicates=len(self._arrivals.flashcards) - len(fresh) - len(edits),
            left_out=tuple(self._arrivals.left_out),
        )

    def _stage_new(self, batch: Sequence[Arrival]) -> int:
        """Returns the number of reviews."""
        now, contents, import_id = self._now, self._arrivals.images, self._lease.import_id
        entries = [cards.Entry(one.flashcard, one.guid, one.edited or now) for one in batch]
        flashcard_rows, card_rows = cards.build_rows(self._lease.learner, entries, now, import_id)
        histories = {
            cards.card_id(arrival.flashcard.id, number): history
            for arrival in batch
            for number, history in arrival.histories.items()
        }
        logs: dict[str, list[Review]] = {}
        for row in card_rows:
            if history := histories.get(row["id"]):
                log = find_new_reviews(row["id"], history, [], now)
                logs.setdefault(row["flashcard"], []).extend(log)
                row |= vars(replay_reviews(log, history, now, self._zone))
                row["suspended"] = history.suspended
        names = {name for one in batch for name in images.named_in(one.flashcard)} & contents.keys()
        with self._lease.write() as records:
            # The learner may have restored one of them from the trash meanwhile.
            added_ids = cards.insert_absent(records, flashcard_rows, card_rows)
            added_reviews = [review for key in added_ids for review in logs.get(key, [])]
            reviews.add(records, added_reviews)
            for name in names - self._stored_images:
                images.put(records, name, contents[name])
            exams.retime(records, added_ids, day_of(now, self._zone), self._zone)
        self._stored_images |= names
        return len(added_reviews)

    def _queue_updates(self, known: Mapping[str, Arrival]) -> list[Update]:
        lease, queued = self._lease, list[Update]()
        for ids in split_batches(known, lambda key: self._get_weight(known[key])):
            with lease.store.read(lease.learner) as records:
                batch = {key: known[key] for key in ids}
                updates = list(plan_updates(records, batch, self._arrivals.images, self._now))
            with lease.write() as records:  # even with no updates, this renews the lease
                for part in split_batches(updates, _get_update_weight):
                    card_imports.queue_updates(records, len(queued), part)
                    queued += part
        return queued

    def _get_weight(self, arrival: Arrival) -> int:
        names = images.named_in(arrival.flashcard) - self._stored_images
        sizes = [len(self._arrivals.images.get(name, b"")) for name in names]
        return (
            2
            + len(card_numbers(arrival.flashcard)) * (2 + self._exam_count)
            + arrival.review_count
            + arrival.character_count // 500
            + sum(_IMAGE_WEIGHT + size // _IMAGE_BYTES_PER_UNIT for size in sizes)
        )


def _get_update_weight(update: Update) -> int:
    return _EDIT_WEIGHT if update.edit else 0


def _match_arrivals(
    arrivals: Sequence[Arrival], identities: Sequence[cards.Identity]
) -> tuple[list[Arrival], dict[str, Arrival]]:
    """The new flashcards, and the known ones by their id here. Repeats pool their histories."""
    by_guid = {known.guid: known.id for known in identities}
    by_wording = {known.wording_key: known.id for known in identities}
    matched: dict[str, Arrival] = {}
    for arrival in arrivals:
        key = by_guid.get(arrival.guid) or by_wording.setdefault(
            cards.wording_key(arrival.flashcard), arrival.flashcard.id
        )
        earlier = matched.get(key, arrival)
        histories = dict(earlier.histories)
        for number, history in arrival.histories.items():
            if number not in histories or len(history.reviews) > len(histories[number].reviews):
                histories[number] = history
        matched[key] = replace(arrival if arrival.guid in by_guid else earlier, histories=histories)
    known_ids = {known.id for known in identities}
    # Only a note with the same GUID may edit a flashcard.
    known = {
        key: one if one.guid in by_guid else replace(one, edited=None)
        for key, one in matched.items()
        if key in known_ids
    }
    return [one for key, one in matched.items() if key not in known_ids], known
