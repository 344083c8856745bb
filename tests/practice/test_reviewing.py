import pytest

from tests.practice.scene import NOW, ZONE, flashcard
from tutorgraph.practice import deck
from tutorgraph.practice.reviewing import Reviewing
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages.errands import read_card_move

CHOICE = {"front": "Capital of France?\n\n- A. Rome\n- B. Paris", "back": "B. Paris\n\nIt is."}
WRITTEN = {"front": "A prime?", "back": "7"}


@pytest.mark.parametrize(
    ("sides", "answer", "opening"),
    [
        (CHOICE, "b", "**✓"),
        (CHOICE, "paris", "**✓"),
        (CHOICE, "A", "**✗"),
        (CHOICE, "no idea", "B. Paris"),
        (WRITTEN, "seven", "**✓"),
        (WRITTEN, "11", "7"),
    ],
)
def test_a_typed_answer_gets_a_verdict_only_where_it_is_certain(records, sides, answer, opening):
    deck.add(records, [flashcard(1, **sides)], NOW, ZONE)
    reviewing = Reviewing(records, Focus(card="f1-1"), NOW, ZONE, "en")
    reply, _ = reviewing.play(read_card_move(answer, shown=False), "r1")
    assert reply.startswith(opening)


@pytest.mark.parametrize(
    ("said", "rating"),
    [
        ("3", "good"),
        ("got it 👍", "good"),
        ("会了", "good"),
        ("i forgot", "again"),
        ("忘了", "again"),
    ],
)
def test_a_rating_in_words(said, rating):
    assert read_card_move(said, shown=True).rating == rating
