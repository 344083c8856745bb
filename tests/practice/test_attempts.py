import pytest

from tests.practice.scene import NOW, ZONE, attempt, flashcard, later
from tutorgraph.practice import attempts, deck


def answer(records, scores, **fields):
    for number, score in enumerate(scores):
        attempts.record(records, attempt(number, score, **fields))


@pytest.mark.parametrize(
    ("scores", "hinted", "difficulty"),
    [
        ([], False, "medium"),
        ([1], False, "medium"),
        ([1, 1, 1], False, "hard"),
        ([1, 1, 1], True, "medium"),
        ([0, 0, 1, 0], False, "easy"),
        ([0] * 5 + [1] * 15, False, "hard"),
        ([1] * 15 + [0] * 5, False, "medium"),
    ],
)
def test_difficulty_follows_recent_answers(records, scores, hinted, difficulty):
    answer(records, scores, hinted=hinted)
    assert attempts.next_difficulty(records, "osmosis", NOW) == difficulty
    assert attempts.next_difficulty(records, "history", NOW) == "medium"


def test_mastery_fades_and_counts_an_attempt_once(records):
    for _ in range(2):
        answer(records, [1] * 5)
    [fresh], [stale] = attempts.masteries(records, NOW), attempts.masteries(records, later(365))
    assert (fresh.attempts, fresh.level > 0.85, stale.level < 0.55) == (5, True, True)


def test_a_review_weighs_less_than_a_question_and_a_second_look_nothing(records):
    deck.add(records, [flashcard(1, topic="Cells")], NOW, ZONE)
    deck.rate(records, "f1-1", "again", NOW, ZONE)
    deck.rate(records, "f1-1", "good", later(minutes=1), ZONE)
    answer(records, [0])
    quizzed, reviewed = attempts.masteries(records, NOW)
    assert (quizzed.level, reviewed.level) == pytest.approx((1 / 4, 1 / 3))


def test_a_mistake_is_a_weak_point_until_it_is_put_right_or_withdrawn(records):
    def mistakes():
        return [m.number for point in attempts.weak_points(records, NOW) for m in point.mistakes]

    attempts.record(records, attempt(1, 0, concept="direction"))
    attempts.record(records, attempt(2, 0, concept="membrane"))
    attempts.record(records, attempt(3, 1, concept="Direction", hinted=True))
    assert mistakes() == [2, 1]
    attempts.record(records, attempt(4, 1, concept="Direction"))
    assert mistakes() == [2]
    attempts.withdraw(records, "quiz", 2)
    attempts.record(records, attempt(2, 0, concept="membrane"))
    assert attempts.weak_points(records, NOW) == []
