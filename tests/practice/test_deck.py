import subprocess
import sys
from datetime import UTC, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.practice.scene import NOW, ZONE, attempt, flashcard, later
from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.practice import attempts, deck
from tutorgraph.study.deck.cards import cloze_numbers, rewrite_clozes, sides


def queue(records, now=NOW, zone=ZONE, **options):
    return [due.card.id for due in deck.due_cards(records, now, zone, **options)]


@pytest.mark.parametrize(
    ("text", "number", "question", "answer"),
    [
        (
            "{{c1::Paris}} is in {{c2::France::land}}",
            2,
            "Paris is in [land]",
            "Paris is in **France**",
        ),
        (r"$y = {{c1::\frac{1}{x^{2}}}}$", 1, "$y = [...]$", r"$y = \frac{1}{x^{2}}$"),
        ("{{c1::a {{c2::b}}}} c", 2, "a [...] c", "a **b** c"),
        ("{{c1,2::a}} {{c2::b}}", 1, "[...] b", "**a** b"),
        ("水是{{c1::$H_2O$}}", 1, "水是[...]", "水是$H_2O$"),
    ],
)
def test_cloze_sides(text, number, question, answer):
    assert sides(flashcard(1, kind="cloze", front=text, back=""), number) == (question, answer)


@given(st.lists(st.sampled_from(["{{c1::", "{{c2::", "}}", "{", "}", "::", "x", "\\"])))
def test_text_without_a_closed_gap_is_left_alone(pieces):
    text = "".join(pieces)
    assert (rewrite_clozes(text, lambda gap, inner: inner) == text) == (not cloze_numbers(text))


@pytest.mark.parametrize(
    "fields", [{"front": " "}, {"back": "\0"}, {"kind": "cloze"}, {"back": "x" * 50_001}]
)
def test_refuses_a_card_that_cannot_be_reviewed(records, fields):
    with pytest.raises(InputError):
        deck.add(records, [flashcard(1), flashcard(2, **fields)], NOW, ZONE)
    assert deck.search(records).total == 0


def test_adds_each_thing_once(records):
    batch = [
        flashcard(1, front="What is osmosis?", back="Diffusion of water"),
        flashcard(2, front="Define osmosis.", back="The diffusion of water"),
        flashcard(3, kind="reversed", front="猫", back="cat"),
        flashcard(4, front="cat", back="猫"),
        flashcard(5, kind="cloze", front="{{c1::a}} and {{c3::b}}"),
    ]
    for _ in range(2):
        assert deck.add(records, batch, NOW, ZONE) == deck.Added(("f1", "f3", "f5"), ("f2", "f4"))
    assert [card.id for card in deck.search(records).cards] == [
        "f5-3", "f5-1", "f3-2", "f3-1", "f1-1"
    ]  # fmt: skip


def test_adding_does_not_load_fsrs():
    script = """
import sys
from tests.practice.scene import *
from tutorgraph.practice import deck
from tutorgraph.settings import Settings
from tutorgraph.store.database import open_store
with open_store(Settings()).write("ada") as records:
    deck.add(records, [flashcard(1)], NOW, ZONE)
    deck.add_missed(records, flashcard(2), NOW, ZONE)
assert "fsrs" not in sys.modules"""
    root = __file__.rpartition("tests")[0]
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path += [{root!r}]{script}"], check=True
    )


def test_a_button_gives_the_interval_that_it_shows(records):
    deck.add(records, [flashcard(1)], NOW, ZONE)
    intervals = deck.next_card(records, NOW, ZONE).intervals
    assert intervals["again"] == timedelta(minutes=10)
    assert intervals["good"] == timedelta(days=2)
    deck.rate(records, "f1-1", "good", NOW, ZONE)
    assert [day.cards for day in deck.forecast(records, NOW, ZONE, days=4)] == [0, 0, 1, 0]
    assert queue(records, later(1, hours=3, minutes=59)) == []
    assert queue(records, later(1, hours=4)) == ["f1-1"]  # midnight in Shanghai


def test_last_night_was_yesterday_where_the_learner_lives(records):
    deck.add(records, [flashcard(1), flashcard(2)], NOW, ZONE)
    grown = {}
    for card, zone in (("f1-1", ZONE), ("f2-1", UTC)):
        deck.rate(records, card, "good", NOW, zone)
        grown[zone] = deck.rate(records, card, "good", later(hours=11), zone).schedule.stability
    assert grown[ZONE] > 2 * grown[UTC]


def test_a_forgotten_card_waits_its_turn_but_not_for_an_empty_queue(records):
    deck.add(records, [flashcard(1), flashcard(2)], NOW, ZONE)
    deck.rate(records, "f1-1", "again", NOW, ZONE)
    assert queue(records) == ["f2-1", "f1-1"]
    assert queue(records, later(minutes=11)) == ["f1-1", "f2-1"]


def test_siblings_come_on_different_days(records):
    deck.add(records, [flashcard(1, kind="reversed")], NOW, ZONE)
    assert queue(records) == ["f1-1"]
    assert deck.counts(records, NOW, ZONE).total == 1
    deck.rate(records, "f1-1", "good", NOW, ZONE)
    assert (queue(records), queue(records, later(1))) == ([], ["f1-2"])


def test_a_flood_of_new_cards_is_let_in_by_the_day_and_the_latest_batch_first(records):
    deck.add(records, map(flashcard, range(50)), later(-1), ZONE)
    deck.add(records, [flashcard(98), flashcard(99)], NOW, ZONE)
    shown = queue(records, limit=100)
    assert (len(shown), shown[:3]) == (20, ["f98-1", "f99-1", "f0-1"])
    for card in shown:
        deck.rate(records, card, "easy", NOW, ZONE)
    counts = deck.counts(records, NOW, ZONE)
    assert (counts.total, counts.new_waiting, counts.reviewed_today) == (0, 32, 20)
    assert len(queue(records, new_per_day=25)) == 5
    assert deck.counts(records, later(1), ZONE).new == 20


@pytest.mark.parametrize(
    ("topic", "found"),
    [
        ("cell", ["f1-1"]),
        ("BIOLOGY", ["f1-1"]),
        ("art", []),
        ("光合", ["f3-1"]),
        ("期末", ["f2-1"]),
    ],
)
def test_filters_by_topic_or_tag(records, topic, found):
    batch = [
        flashcard(1, topic="Biology::Cells"),
        flashcard(2, topic="Heart", tags=("期末",)),
        flashcard(3, topic="光合作用"),
    ]
    deck.add(records, batch, NOW, ZONE)
    assert queue(records, topic=topic) == found


def test_rating_is_idempotent_and_can_be_undone(records):
    deck.add(records, [flashcard(1)], NOW, ZONE)
    fresh = deck.get(records, "f1-1")
    first = deck.rate(records, "f1-1", "good", NOW, ZONE, review_id="r1")
    assert deck.rate(records, "f1-1", "good", later(1), ZONE, review_id="r1") == first
    assert deck.rate(records, "f1-1", "again", later(2), ZONE).schedule.lapses == 1
    with pytest.raises(InputError, match="reviewed again"):
        deck.undo(records, NOW, ZONE, review_id="r1")
    assert [deck.undo(records, NOW, ZONE) for _ in range(3)] == [first, fresh, None]
    assert deck.get(records, "f1-1") == fresh


def test_editing_keeps_the_schedule_of_the_gaps_that_stay(records):
    deck.add(records, [flashcard(1, kind="cloze", front="{{c1::a}} {{c2::b}}")], NOW, ZONE)
    rated = deck.rate(records, "f1-1", "easy", NOW, ZONE)
    one, three = deck.edit(records, "f1-2", NOW, ZONE, front="{{c1::Z}} b {{c3::c}}", topic="New")
    assert (one.schedule, three.id, three.schedule.stage) == (rated.schedule, "f1-3", "new")
    assert deck.search(records, "z", topic="new").total == 2


def test_suspend_resume_delete_and_page(records):
    deck.add(records, [*map(flashcard, range(3)), flashcard(3, front="100% sure")], NOW, ZONE)
    deck.suspend(records, "f0-1")
    deck.delete(records, "f1-1", NOW)
    assert queue(records) == ["f2-1", "f3-1"]
    assert deck.search(records, suspended=True).total == deck.search(records, "%").total == 1
    deck.resume(records, "f0-1")
    assert queue(records)[0] == "f0-1"
    page = deck.search(records, limit=2, offset=2)
    assert ([card.id for card in page.cards], page.total) == (["f0-1"], 3)


def test_a_missed_question_is_due_at_once_each_time_until_it_is_withdrawn(records):
    missed = flashcard(1, artifact="quiz", question=1)
    attempts.record(records, attempt(1, 0))
    deck.add_missed(records, missed, NOW, ZONE)
    assert queue(records, new_per_day=0) == ["f1-1"]
    known = deck.rate(records, "f1-1", "easy", NOW, ZONE).schedule
    for _ in range(2):
        deck.add_missed(records, flashcard(1, id="other"), later(1), ZONE)
    [due] = deck.due_cards(records, later(1), ZONE)
    assert (due.card.id, due.card.schedule.lapses) == ("f1-1", 1)
    assert due.card.schedule.stability < known.stability
    attempts.withdraw(records, "quiz", 1)
    deck.add_missed(records, missed, later(1), ZONE)
    assert deck.search(records).total == 0


def test_learners_share_nothing(store):
    with store.write("ada") as records:
        deck.add(records, [flashcard(1)], NOW, ZONE)
        deck.rate(records, "f1-1", "again", NOW, ZONE)
    with store.write("bo") as records:
        assert (queue(records), deck.undo(records, NOW, ZONE)) == ([], None)
        with pytest.raises(NotFoundError):
            deck.delete(records, "f1-1", NOW)
        assert deck.add(records, [flashcard(1)], NOW, ZONE).added == ("f1",)
