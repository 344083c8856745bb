import pytest

from tutorgraph import mark
from tutorgraph.study.drafting.gaps import find_gaps
from tutorgraph.study.quizzes.questions import make_question


def question(**draft):
    return make_question({"question": "Which?", "answer": "Moon"} | draft, "en", "seed")


@pytest.mark.parametrize(
    ("answer", "distractors", "choices"),
    [
        ("A. Moon", ["B. Sun", "C. Mars"], ["Mars", "Moon", "Sun"]),
        ("Moon", ["(b) Sun", "(c) Mars", "(d) Venus"], ["Mars", "Moon", "Sun", "Venus"]),
        ("Ａ．月亮", ["Ｂ．太阳"], ["太阳", "月亮"]),
        (
            "E. coli",
            ["B. subtilis", "Yeast", "Mould"],
            ["B. subtilis", "E. coli", "Mould", "Yeast"],
        ),
        ("Aa", ["AA", "aa"], ["AA", "Aa", "aa"]),
        ("B. Whale", ["Shark", "Trout"], ["Shark", "Trout", "Whale"]),
        (4, [3, 5], ["3", "4", "5"]),
    ],
)
def test_labels_are_stripped_and_nothing_else(answer, distractors, choices):
    assert sorted(question(answer=answer, distractors=distractors).choices) == choices


@pytest.mark.parametrize(
    "draft",
    [
        {"distractors": ["Sun", "moon."]},
        {"distractors": ["Venus", "venus"]},
        {"kind": "choice"},
        {"options": ["Sun", "Mars"]},
        {"distractors": ["Sun", "Both A and B"]},
        {"answer": "B", "distractors": ["Shark", "Whale"]},
        {"kind": "fill", "question": "____ and ____", "also_right": ["Sun"]},
        {"kind": "truefalse"},
        {"answer": " "},
    ],
)
def test_an_unsound_draft_is_turned_down(draft):
    with pytest.raises(ValueError, match=r"option|answer"):
        question(**draft)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("The answer is A.", "The answer is “Moon”."),
        ("A is correct, as it is nearest.", "“Moon” is correct, as it is nearest."),
        ("It is near. Option C is too far.", "It is near."),
        ("(B) is a star, while (C) is red. It is near.", "It is near."),
        ("故选A。B、C都太远。", "故选“Moon”。"),
        ("故选A。", "故选“Moon”。"),
        (
            "A body that lacks vitamin C is wrong here.",
            "A body that lacks vitamin C is wrong here.",
        ),
    ],
)
def test_no_rationale_names_a_stale_letter(written, shown):
    assert question(distractors=["Sun", "Mars"], rationale=written).rationale == shown


def test_options_listed_in_the_question_are_dropped():
    asked = question(question="1. Which?\nA. Moon\nB. Sun", distractors=["Sun"])
    assert asked.question == "Which?"


@pytest.mark.parametrize("answer", [False, "false", "错误"])
def test_true_or_false(answer):
    assert question(kind="truefalse", answer=answer).key == ["False"]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (
            "Plants absorb carbon dioxide through the stomata of their leaves.",
            {"carbon dioxide", "stomata"},
        ),
        ("The **Calvin cycle** was first described in 1950 at Berkeley.", {"Calvin cycle", "1950"}),
        ("光合作用发生在植物细胞的叶绿体中，并释放出氧气。", {"叶绿体", "氧气"}),
    ],
)
def test_a_gap_is_a_term_of_the_source_sentence(text, answers):
    gaps = find_gaps([text], "photosynthesis")
    assert answers <= {gap.answer for gap in gaps}
    assert {gap.filled("____").replace("____", gap.answer) for gap in gaps} == {
        text.replace("*", "")
    }


def test_a_letter_that_the_question_uses_is_no_label():
    said = "The determinant is zero, so A is singular."
    assert (
        question(
            question="Is the matrix A invertible?", distractors=["Sun"], rationale=said
        ).rationale
        == said
    )


@pytest.mark.parametrize(
    ("answer", "key"), [("46 pairs", "46"), ("46对", "46"), ("the 1960s", "1960")]
)
def test_a_word_that_changes_the_number_is_not_taken_for_a_unit(answer, key):
    assert mark(answer, key).verdict == "unsure"


def test_a_distractor_is_an_option_with_why_it_is_wrong():
    options = question(distractors=[["Sun", "It is too far."]]).options
    assert {one.text: one.why for one in options} == {"Moon": "", "Sun": "It is too far."}
    with pytest.raises(ValueError, match="zip"):
        question(distractors=[["Sun", "Mars", "Venus"]])
