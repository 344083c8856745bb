"""Deleting and rewriting flashcards reversibly. Nothing else removes a card."""

from base64 import b64decode, b64encode
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from uuid import uuid4

from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.store import cards, deleted_cards, exams, images, reviews
from tutorgraph.store.database import Records
from tutorgraph.store.deleted_cards import RETENTION, CardSnapshot, Deletion, Snapshot
from tutorgraph.study.deck.cards import Card, Flashcard, card_numbers, get_expected_answer, sides
from tutorgraph.study.deck.scheduling import day_of


@dataclass(frozen=True)
class DeletedCard:
    id: str
    question: str
    answer: str
    expires: datetime
    """When it is purged."""


def delete_flashcard(
    records: Records, flashcard: Flashcard, now: datetime, *, deletion_id: str | None = None
) -> None:
    _save_snapshot(records, flashcard, None, now, deletion_id)
    cards.remove(records, flashcard)
    records.erased.add(flashcard.id)


def rewrite_flashcard(
    records: Records,
    old: Flashcard,
    new: Flashcard,
    now: datetime,
    *,
    edited: datetime | None = None,
    deletion_id: str | None = None,
) -> None:
    """A card that `new` lacks is deleted. One that an earlier edit deleted regains its history."""
    old_numbers, new_numbers = set(card_numbers(old)), set(card_numbers(new))
    _save_snapshot(records, old, new, now, deletion_id)
    cards.rewrite(records, new, edited or now)
    if not (added := new_numbers - old_numbers):
        return
    for deletion in deleted_cards.list_newest(records, now, flashcard_id=old.id):
        former = deletion.snapshot.entry.flashcard
        same = {
            card.number
            for card in deletion.snapshot.cards
            if card.number in added
            and get_expected_answer(former, card.number) == get_expected_answer(new, card.number)
        }
        if same:
            _restore_cards(records, deletion, new, same)


def list_deleted(
    records: Records, now: datetime, *, limit: int = 50, offset: int = 0
) -> list[list[DeletedCard]]:
    """The cards of each deletion, newest first."""
    return [
        [
            DeletedCard(
                cards.card_id(deletion.snapshot.entry.flashcard.id, card.number),
                *sides(deletion.snapshot.entry.flashcard, card.number),
                deletion.deleted + RETENTION,
            )
            for card in deletion.snapshot.cards
        ]
        for deletion in deleted_cards.list_newest(records, now, limit=limit, offset=offset)
    ]


def restore_card(records: Records, card_id: str, now: datetime, zone: tzinfo) -> list[Card]:
    """Undo the latest deletion that included `card_id`. Returns the cards of its flashcard."""
    flashcard_id = card_id.rpartition("-")[0]
    for deletion in deleted_cards.list_newest(records, now, flashcard_id=flashcard_id):
        if any(cards.card_id(flashcard_id, c.number) == card_id for c in deletion.snapshot.cards):
            return undo_deletion(records, deletion, now, zone)
    raise NotFoundError(f"There is no deleted card {card_id!r}.")


def undo_deletion(records: Records, deletion: Deletion, now: datetime, zone: tzinfo) -> list[Card]:
    """If the flashcard was added again meanwhile, the two histories are merged."""
    snapshot, former = deletion.snapshot, deletion.snapshot.entry.flashcard
    numbers = {card.number for card in snapshot.cards}
    for name, content in snapshot.images.items():
        images.put(records, name, b64decode(content))
        records.released.add(images.get_key(records, name))  # deleted again if no card shows it
    cards.remove_hidden(records, former.id, snapshot.entry.guid)
    if (entry := cards.find_entry(records, former.id, snapshot.entry.guid)) is None:
        cards.add(records, [snapshot.entry], now)
        current = former
    elif cards.wording_key(entry.flashcard) == snapshot.replacement_key:
        current = replace(entry.flashcard, kind=former.kind, front=former.front, back=former.back)
        _save_snapshot(records, entry.flashcard, current, now, None)
        cards.rewrite(records, current, now)
    elif numbers and numbers <= set(card_numbers(entry.flashcard)):
        current = entry.flashcard
    else:
        raise InputError("That card has been edited since: put its gap back, then restore it.")
    _restore_cards(records, deletion, current, numbers)
    exams.retime(records, [current.id], day_of(now, zone), zone)
    return cards.of_flashcard(records, current.id)


def _save_snapshot(
    records: Records, old: Flashcard, new: Flashcard | None, now: datetime, deletion_id: str | None
) -> None:
    kept_numbers = card_numbers(new) if new else []
    serials = cards.get_serials(records, old.id)
    removed = [
        CardSnapshot(
            serial=serials[card.number],
            number=card.number,
            suspended=card.suspended,
            schedule=card.schedule,
            reviews=reviews.list_for_cards(records, [card.id]),
        )
        for card in cards.of_flashcard(records, old.id)
        if card.number not in kept_numbers
    ]
    contents = {}
    for name in images.named_in(old) - (images.named_in(new) if new else set()):
        with suppress(NotFoundError):  # a card may name an image that was never stored
            contents[name] = b64encode(images.get(records, name)).decode()
    entry = cards.find_entry(records, old.id)
    assert entry is not None
    snapshot = Snapshot(entry, removed, contents, cards.wording_key(new) if new else None)
    deleted_cards.add(records, Deletion(deletion_id or uuid4().hex, now, snapshot))


def _restore_cards(
    records: Records, deletion: Deletion, flashcard: Flashcard, numbers: Collection[int]
) -> None:
    """Move the history of these card numbers from `deletion` to the cards of `flashcard`."""
    existing = {card.number: card for card in cards.of_flashcard(records, flashcard.id)}
    remaining = [card for card in deletion.snapshot.cards if card.number not in numbers]
    for saved in (card for card in deletion.snapshot.cards if card.number in numbers):
        card = existing[saved.number]
        last_review, saved_last_review = card.schedule.last_review, saved.schedule.last_review
        if last_review is None:
            cards.set_serial(records, card.id, saved.serial)  # its position in the deck
        if last_review is None or (saved_last_review and saved_last_review >= last_review):
            cards.set_schedules(records, {card.id: saved.schedule})
            cards.set_suspended(records, [card.id], saved.suspended)
        logged = {review.id for review in reviews.list_for_cards(records, [card.id])}
        missing = [review for review in saved.reviews if review.id not in logged]
        reviews.add(records, [replace(review, card=card.id) for review in missing])
    if remaining:
        snapshot = replace(deletion.snapshot, cards=remaining)
        deleted_cards.add(records, replace(deletion, snapshot=snapshot))
    else:
        deleted_cards.remove(records, deletion.id)
