import random
from contextlib import closing
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.practice.scene import NOW, ZONE, flashcard, later
from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.material import now
from tutorgraph.practice import attempts, deck, trash
from tutorgraph.practice.exporting import Exporter
from tutorgraph.services import Services
from tutorgraph.settings import Settings
from tutorgraph.store import deleted_cards, images, reviews
from tutorgraph.study.deck.scheduling import RATINGS

CLOZE = "{{c1::Paris}} is in {{c2::France}}"
PNG = b"\x89PNG\r\n" + b"pixels"


def get_deck_state(records):
    cards = deck.search(records).cards
    return cards, reviews.list_for_cards(records, [card.id for card in cards])


@pytest.fixture
def cloze_state(records):
    deck.add(records, [flashcard(1, kind="cloze", front=CLOZE), flashcard(2)], NOW, ZONE)
    for day, rating in enumerate(["again", "good", "easy"]):
        deck.rate(records, "f1-2", rating, later(day), ZONE)
    deck.suspend(records, "f1-2")
    return get_deck_state(records)


@pytest.mark.parametrize("seed", range(5))
def test_restoring_every_deletion_gives_back_the_same_deck(records, seed):
    rng = random.Random(seed)
    deck.add(
        records, [flashcard(n, kind="cloze", front=f"{CLOZE} {n}") for n in range(4)], NOW, ZONE
    )
    for minute in range(15):
        card_id = f"f{rng.randrange(4)}-{rng.randint(1, 2)}"
        deck.rate(records, card_id, rng.choice(RATINGS), later(minutes=minute), ZONE)
    expected, deleted = get_deck_state(records), []
    for step in range(1, 5):
        card, moment = rng.choice(deck.search(records).cards), later(1, minutes=step)
        if "c2" in card.flashcard.front and rng.random() < 0.5:
            deck.edit(records, card.id, moment, ZONE, front="{{c1::Paris}} only")
            deleted.append(f"{card.flashcard.id}-2")
        else:
            deck.delete(records, card.id, moment)
            deleted.append(card.id)
    for card_id in reversed(deleted):
        trash.restore_card(records, card_id, later(2), ZONE)
    assert get_deck_state(records) == expected
    assert trash.list_deleted(records, later(2)) == []


def test_putting_a_gap_back_restores_its_history(records, cloze_state):
    deck.edit(records, "f1-1", later(3), ZONE, front="{{c1::Paris}} is in {{c2:France}}")
    assert [[card.id for card in one] for one in trash.list_deleted(records, later(3))] == [
        ["f1-2"]
    ]
    deck.edit(records, "f1-1", later(3), ZONE, front=CLOZE)
    assert get_deck_state(records) == cloze_state


def test_a_different_gap_with_the_same_number_starts_new(records, cloze_state):
    deck.edit(records, "f1-1", later(3), ZONE, front="{{c1::Paris}}")
    deck.edit(records, "f1-1", later(3), ZONE, front="{{c1::Paris}} on the {{c2::Seine}}")
    assert deck.get(records, "f1-2").schedule.stage == "new"


def test_restoring_a_gap_does_not_overwrite_a_later_edit(records, cloze_state):
    deck.edit(records, "f1-1", later(3), ZONE, front="{{c1::Paris}}")
    deck.edit(records, "f1-1", later(3), ZONE, front="{{c1::Paris}} is big")
    with pytest.raises(InputError, match="edited since"):
        trash.restore_card(records, "f1-2", later(3), ZONE)


def test_a_card_that_was_added_again_keeps_both_histories(records):
    deck.add(records, [flashcard(1)], NOW, ZONE)
    deck.rate(records, "f1-1", "good", NOW, ZONE)
    deck.delete(records, "f1-1", later(1))
    deck.add(records, [flashcard(1)], later(1), ZONE)
    latest = deck.rate(records, "f1-1", "again", later(2), ZONE)
    assert trash.restore_card(records, "f1-1", later(3), ZONE) == [latest]
    assert [review.rating for review in get_deck_state(records)[1]] == ["good", "again"]


def test_the_card_of_a_withdrawn_question_can_be_restored(records):
    deck.add(records, [flashcard(1, artifact="quiz", question=1)], NOW, ZONE)
    attempts.withdraw(records, "quiz", 1)
    [[deleted]] = trash.list_deleted(records, later(-9999))
    assert deleted.id == "f1-1"


def test_a_deleted_card_and_its_image_are_in_no_download_but_come_back(store):
    name = images.name_for(PNG)
    with store.write("ada") as records:
        images.put(records, name, PNG)
        deck.add(records, [flashcard(1, front=f"zebrafinch ![](images/{name})")], NOW, ZONE)
    with store.write("ada") as records:
        deck.delete(records, "f1-1", NOW)
    with store.read("ada") as records:
        archive = ZipFile(BytesIO(Exporter(records, ZONE).export("archive").content))
    contents = b"".join(map(archive.read, archive.namelist()))
    assert b"zebrafinch" not in contents and PNG not in contents
    assert not any("deleted" in member for member in archive.namelist())
    with store.write("ada") as records:
        trash.restore_card(records, "f1-1", later(1), ZONE)
    with store.read("ada") as records:
        assert images.get(records, name) == PNG


def test_a_deletion_expires_and_only_expired_ones_are_purged(store):
    with store.write("ada") as records:
        deck.add(records, [flashcard(1), flashcard(2)], NOW, ZONE)
        deck.delete(records, "f1-1", NOW)
        deck.delete(records, "f2-1", later(2))
        with pytest.raises(NotFoundError):
            trash.restore_card(records, "f1-1", later(8), ZONE)
    assert deleted_cards.purge(store, later(9), "bo") == 0
    assert deleted_cards.purge_expired(store, later(8)) == 1
    with store.read("ada") as records:
        assert [card.id for [card] in trash.list_deleted(records, later(2))] == ["f2-1"]


def test_expired_deletions_are_purged_when_the_store_is_opened(store):
    with store.write("ada") as records:
        deck.add(records, [flashcard(1)], NOW, ZONE)
        deck.delete(records, "f1-1", now() - timedelta(8))
    with closing(Services(Settings())) as services:
        assert deleted_cards.purge(services.store, now()) == 0
