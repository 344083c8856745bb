"""What an import changes in flashcards that are already in the deck."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cache

from pydantic import TypeAdapter

from tutorgraph.practice import trash
from tutorgraph.practice.anki.arrivals import Arrival, History
from tutorgraph.practice.anki.histories import find_new_reviews, replay_reviews
from tutorgraph.practice.anki.markup import to_html, to_markdown
from tutorgraph.store import card_imports, cards, exams, images, reviews
from tutorgraph.store.database import Records, Store
from tutorgraph.study.deck.cards import Flashcard, card_numbers
from tutorgraph.study.deck.scheduling import Review, Schedule, day_of


@dataclass(frozen=True)
class Edit:
    flashcard: Flashcard
    replaces: datetime
    """When the text that it replaces was edited. An edit made here since then wins."""
    edited: datetime
    images: dict[str, str]
    """Base64 content by name."""


@dataclass(frozen=True)
class Update:
    flashcard_id: str
    edit: Edit | None = None
    histories: dict[int, History] = field(default_factory=dict)
    """By card number, only those that add something."""
    review_count: int = 0


def plan_updates(
    records: Records,
    arrivals: Mapping[str, Arrival],
    contents: Mapping[str, bytes],
    now: datetime,
) -> Iterator[Update]:
    """Reads only. `arrivals` is by the flashcard's id here, and `contents` holds the images."""
    entries = cards.find_entries(records, list(arrivals))
    stages = cards.get_stages(records, list(arrivals))
    logs = _load_logs(records, list(stages))
    for entry in entries:
        arrival = arrivals[entry.flashcard.id]
        edit = _plan_edit(entry, arrival, contents)
        histories, review_count = {}, 0
        for number in card_numbers(edit.flashcard if edit else entry.flashcard):
            card_id = cards.card_id(entry.flashcard.id, number)
            if history := arrival.histories.get(number):
                added = find_new_reviews(card_id, history, logs[card_id], now)
                is_unseen = stages.get(card_id, "new") == "new" and not logs[card_id]
                if added or (is_unseen and history.due):
                    histories[number], review_count = history, review_count + len(added)
        if edit or histories:
            yield Update(entry.flashcard.id, edit, histories, review_count)


def apply_committed_updates(store: Store, learner: str, now: datetime, zone: tzinfo) -> None:
    """Any process may call this: a batch is dequeued in the transaction that applies it."""
    while True:
        with store.write_batch(learner) as records:
            if (batch := card_imports.pop_committed_updates(records)) is None:
                break
            _apply_batch(records, _get_adapter().validate_python(batch), now, zone)
    store.finish_erasures(learner)


def _plan_edit(entry: cards.Entry, arrival: Arrival, contents: Mapping[str, bytes]) -> Edit | None:
    """Take the text from Anki if it was changed there after it was last changed here."""
    if arrival.edited is None or arrival.edited <= entry.edited:
        return None
    ours, theirs = entry.flashcard, arrival.flashcard

    def merge_side(own: str, arrived: str) -> str:
        exported = to_html(own, cloze=ours.kind == "cloze")
        unchanged = own == arrived or arrived == to_markdown(exported, lambda s: f"images/{s}")
        return own if unchanged else arrived

    front, back = merge_side(ours.front, theirs.front), merge_side(ours.back, theirs.back)
    merged = replace(ours, kind=theirs.kind, front=front, back=back)
    if merged == ours:
        return None
    names = images.named_in(merged) & contents.keys()
    encoded = {name: b64encode(contents[name]).decode() for name in names}
    return Edit(merged, entry.edited, arrival.edited, encoded)


def _apply_batch(records: Records, updates: Sequence[Update], now: datetime, zone: tzinfo) -> None:
    flashcard_ids = [update.flashcard_id for update in updates]
    for edit in (update.edit for update in updates if update.edit):
        entry = cards.find_entry(records, edit.flashcard.id)
        if entry and entry.edited == edit.replaces:
            for name, content in edit.images.items():
                images.put(records, name, b64decode(content))
            trash.rewrite_flashcard(
                records, entry.flashcard, edit.flashcard, now, edited=edit.edited
            )
    stages = cards.get_stages(records, flashcard_ids)
    logs = _load_logs(records, list(stages))
    added: list[Review] = []
    schedules: dict[str, Schedule] = {}
    for update in updates:
        for number, history in update.histories.items():
            if (card_id := cards.card_id(update.flashcard_id, number)) in stages:
                new = find_new_reviews(card_id, history, logs[card_id], now)
                added += new
                schedules[card_id] = replay_reviews(logs[card_id] + new, history, now, zone)
    reviews.add(records, added)
    cards.set_schedules(records, schedules)
    exams.retime(records, flashcard_ids, day_of(now, zone), zone)


def _load_logs(records: Records, card_ids: list[str]) -> defaultdict[str, list[Review]]:
    logs = defaultdict(list)
    for review in reviews.list_for_cards(records, card_ids):
        logs[review.card].append(review)
    return logs


@cache
def _get_adapter() -> TypeAdapter[list[Update]]:
    return TypeAdapter(list[Update])
