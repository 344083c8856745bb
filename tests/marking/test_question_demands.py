import pytest

from tutorgraph.study.quizzes.questions import Question
from tutorgraph.study.quizzes.taking import mark_question


@pytest.mark.parametrize(
    ("text", "key", "answer", "expected_verdict"),
    [
        ("How many km is 5000 m?", "5", "5 m", "unsure"),
        ("5000 米是多少千米？", "5", "5米", "unsure"),
        ("How many km is 5000 m?", "5", "5", "right"),
        ("How many km is 5000 m?", "5", "6 km", "wrong"),
        ("How far is it?", "5 km", "5000 m", "right"),
        ("How many apples are left?", "5", "5 apples", "right"),
        ("Give 5/2 to 3 s.f.", "2.50", "2.5", "unsure"),
        ("计算 5÷2，保留两位小数", "2.50", "2.500", "unsure"),
        ("Give 5/2 to 3 significant figures.", "2.50", "2.50", "right"),
        ("What is 5/2?", "2.50", "2.5", "right"),
    ],
)
def test_a_unit_or_precision_that_only_the_question_shows_is_not_passed(
    text, key, answer, expected_verdict
):
    question = Question(kind="fill", question=text, key=[key])
    assert mark_question(question, answer).verdict == expected_verdict
