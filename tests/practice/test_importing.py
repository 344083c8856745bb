"""An import is written in many transactions, and still takes effect whole or not at all."""

from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import pytest
from sqlalchemy import func, select

from tests.practice.scene import NOW, ZONE, flashcard, later
from tutorgraph import material
from tutorgraph.errors import InputError
from tutorgraph.practice import attempts, deck, plans, trash
from tutorgraph.practice.anki import reading
from tutorgraph.practice.anki.arrivals import Arrival, Arrivals, History
from tutorgraph.practice.anki.importing import import_deck
from tutorgraph.practice.maintenance import recover_decks
from tutorgraph.store import batching, card_imports, cards, images, reviews
from tutorgraph.store.card_tables import flashcards

PNG = b"\x89PNG\r\n pixels"
IMAGE = images.name_for(PNG)


class Killed(BaseException):
    pass


def build_deck():
    """Notes 0 and 1 are known and were edited in Anki. The others are new."""
    history = {1: History([(later(-1), "again"), (later(minutes=-5), "good")], suspended=False)}
    notes = [
        Arrival(flashcard(n, back=f"from Anki ![](images/{IMAGE})"), f"g{n}", later(-1), history)
        for n in range(6)
    ]
    return Arrivals(notes, {IMAGE: PNG})


def get_visible_state(store, learner):
    with store.read(learner) as records:
        return (
            deck.search(records),
            deck.counts(records, NOW, ZONE),
            deck.due_cards(records, later(30), ZONE),
            reviews.history(records),
            attempts.masteries(records, NOW),
            [plan.cards for plan in plans.ahead(records, NOW, ZONE)],
        )


def add_known_cards(store, learner):
    with store.write(learner) as records:
        cards.add(records, [cards.Entry(flashcard(n), f"g{n}", later(-9)) for n in (0, 1)], NOW)
    return get_visible_state(store, learner)


def count_rows(store, learner):
    with store.read(learner) as records:
        return records.db.scalar(select(func.count()).where(flashcards.c.learner == learner))


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batching, "MAX_BATCH_WEIGHT", 15)


@contextmanager
def call_before_each_batch(store, callback):
    write_batch, numbers = store.write_batch, count()

    def intercept(learner):
        callback(next(numbers))
        return write_batch(learner)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "write_batch", intercept)
        yield


def test_a_kill_before_any_transaction_leaves_all_or_nothing(store, monkeypatch):
    empty = add_known_cards(store, "reference")
    expected_result = import_deck(store, "reference", build_deck(), NOW, ZONE)
    whole = get_visible_state(store, "reference")
    assert (expected_result.flashcards, expected_result.updated, expected_result.reviews) == (
        4,
        2,
        12,
    )
    monkeypatch.setattr(card_imports, "LEASE_DURATION", timedelta(0))
    outcomes = []
    for kill_at in count():
        learner = f"learner{kill_at}"
        add_known_cards(store, learner)

        def kill(number, kill_at=kill_at):
            if number >= kill_at:  # the rollback cannot write either
                raise Killed

        try:
            with call_before_each_batch(store, kill):
                import_deck(store, learner, build_deck(), NOW, ZONE)
            break
        except Killed:
            with monkeypatch.context() as patch:
                patch.setattr("tutorgraph.practice.maintenance.now", lambda: NOW)
                recover_decks(store, lambda _: ZONE)
        state = get_visible_state(store, learner)
        assert state in (empty, whole), kill_at
        outcomes.append(state == whole)
        card_imports.roll_back_abandoned(store, material.now())
        assert count_rows(store, learner) == (6 if state == whole else 2)
        assert any(IMAGE in key for key in list_blobs(store, learner)) == (state == whole)
    assert outcomes == sorted(outcomes) and outcomes.count(False) > 3 and outcomes.count(True) > 1


def list_blobs(store, learner):
    with store.read(learner) as records:
        return list(store.blobs.under(images.get_key(records, "")))


def test_nothing_shows_until_the_commit_even_with_an_exam_ahead(store):
    with store.write("ada") as records:
        plans.create(records, "e", later(3).date(), NOW, ZONE)
    expected, states = get_visible_state(store, "ada"), []
    with call_before_each_batch(store, lambda _: states.append(get_visible_state(store, "ada"))):
        import_deck(store, "ada", build_deck(), NOW, ZONE)
    assert states[:-1] == [expected] * 5  # four batches and the commit
    assert get_visible_state(store, "ada")[-1] == [6]


def test_a_failure_rolls_back_at_once(store):
    def fail_once(number):
        if number == 3:
            raise OSError

    with call_before_each_batch(store, fail_once), pytest.raises(OSError):
        import_deck(store, "ada", build_deck(), NOW, ZONE)
    assert (count_rows(store, "ada"), list_blobs(store, "ada")) == (0, [])


def test_an_import_replaces_an_abandoned_one_which_can_then_write_nothing(store, monkeypatch):
    monkeypatch.setattr(card_imports, "LEASE_DURATION", timedelta(0))
    abandoned = card_imports.begin(store, "ada")
    assert import_deck(store, "ada", build_deck(), NOW, ZONE).flashcards == 6
    with pytest.raises(card_imports.ImportInterruptedError):
        card_imports.commit(abandoned)


@pytest.mark.parametrize("restore_at", [0, 2])
def test_a_card_can_be_restored_while_its_deck_is_imported(store, restore_at):
    add_known_cards(store, "ada")
    with store.write("ada") as records:
        rated = deck.rate(records, "f0-1", "easy", NOW, ZONE)
        deck.delete(records, "f0-1", NOW)

    def restore(number):
        if number == restore_at:
            with store.write("ada") as records:
                trash.restore_card(records, "f0-1", NOW, ZONE)

    with call_before_each_batch(store, restore):
        import_deck(store, "ada", build_deck(), NOW, ZONE)
    with store.read("ada") as records:
        assert (deck.search(records).total, deck.get(records, "f0-1")) == (6, rated)


def test_cloze_cards_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(reading, "MAX_CARDS", 3)
    with pytest.raises(InputError, match="over 3 cards"):
        reading.read_deck("a.tsv", b"{{c1::a}} {{c2::b}}\tx\n{{c1::c}} {{c2::d}}\ty\n")
