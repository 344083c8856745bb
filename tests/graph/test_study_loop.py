"""Taking a quiz, reviewing and planning, in chat."""

import json
import re
from datetime import timedelta

import pytest

from tests.standin import Answer
from tests.standin.tutor import as_items
from tutorgraph.material import now
from tutorgraph.nodes import marker
from tutorgraph.practice import attempts, deck
from tutorgraph.store import materials

PAPER = """1. Which gas do plants release?
A. Argon
B. Oxygen
C. Neon
D. Helium

2. Calculate 12 x 12. [2 marks]
"""


@pytest.fixture
def written(chat, standin, tutor):
    """A quiz whose first question takes a sentence."""
    short = tutor.quiz(
        kind="short", question="Why do cells swell in pure water?", answer="Water enters by osmosis"
    )
    standin.script(as_items(short, tutor.quiz()))
    chat("2 questions on osmosis")
    return chat


def cards(chat):
    with chat.records() as records:
        return deck.search(records).cards


def test_several_answers_are_marked_at_once_for_no_tokens(chat):
    chat("3 questions on osmosis")
    reply = chat(f"1{chat.letter(1)} 2{chat.letter(2, right=False)} 3{chat.letter(3)}")
    missed = chat.questions()[1]
    assert chat.calls == []
    assert re.findall("[✓✗]", reply) == ["✓", "✗", "✓"]
    assert "is unrelated." in reply and "Score: 2 of 3" in reply
    assert [missed.question in card.question for card in cards(chat)] == [True]
    with chat.records() as records:
        assert f"is {missed.labelled_key}" in materials.newest(records, "artifact")[0].digest


def test_mistakes_steer_the_next_quiz_and_the_profile(chat, open_chat):
    chat("3 questions on osmosis")
    missed = chat.questions()[0]
    chat(" ".join(f"{n}{chat.letter(n, right=False)}" for n in (1, 2, 3)))
    later = open_chat(session="s2")
    later("quiz me on osmosis")
    assert missed.question in later.section("inputs")
    assert "Weak on osmosis" in later.section("progress")
    assert "easy overall" in later.prompt


@pytest.mark.parametrize("message", ["quiz me on my weak points", "考考我的错题"])
def test_a_quiz_on_weak_points(chat, message):
    chat("/quiz 1 osmosis")
    missed = chat.questions()[0]
    chat(chat.letter(1, right=False))
    chat("why was that wrong?")
    assert missed.question in chat.section("referred")
    chat("Explain tides")
    chat(message)
    assert missed.question in chat.section("inputs")
    assert chat.result["artifacts"][0]["topic"] == "osmosis"


def test_a_side_question_leaves_the_quiz_where_it_was(written):
    written("wait, what does osmosis mean?")
    assert written.result["report"]["intent"] == "talk"
    assert "Water enters" not in written.prompt
    assert written("hint").startswith("Hint for question 1")
    assert "**2.**" in written("skip")
    assert "Not answered: 1, 2" in written("stop")
    assert cards(written) == []


def test_a_free_answer_gets_partial_credit_from_the_model(written):
    reply = written("because water moves")
    assert "Partly right (50%)" in reply and "Half of it is there." in reply
    assert "Water enters by osmosis" in written.prompt
    assert written.calls[0].model == "main"


def test_a_remark_taken_for_an_answer_is_handed_to_the_tutor(written, standin):
    standin.script(json.dumps({"marks": [{"feedback": "", "score": 0, "aside": True}]}), "No rush.")
    assert written("my cat is sitting on the keyboard") == "No rush."
    assert written("hint").startswith("Hint for question 1")


def test_with_the_model_down_the_learner_marks_themselves(written, standin):
    standin.respond = lambda seen: Answer("Busy", status=503)
    assert "Did you get it right?" in written("because water moves")
    assert "✓" in written("yes")


def test_with_a_small_model_the_learner_marks_themselves(written, open_chat):
    small = open_chat(model="openai:tiny-1b")
    assert "Water enters by osmosis" in small("because water moves")
    assert "✗" in small("no")
    assert (small.calls, len(cards(small))) == ([], 1)


def test_a_sentence_long_after_a_quiz_is_no_answer(written):
    for _ in range(5):
        written("Why is the sky blue?")
    written("the sea is salty too")
    assert written.result["report"]["intent"] == "talk"


def test_several_right_options(chat, standin, tutor):
    standin.script(
        as_items(
            tutor.quiz(kind="multi", answer="Oak", also_right=["Elm"], distractors=["Cod", "Eel"])
        )
    )
    assert "Choose all that are right" in chat("/quiz 1 trees")
    assert "✓" in chat(
        ", ".join(reversed(re.findall(r"([A-D])\. ", chat.questions()[0].labelled_key)))
    )


def test_the_form_and_tolerance_are_stated_and_held_to(chat, standin, tutor):
    expand = tutor.quiz(
        kind="short", question="Multiply out 2(x+1).", answer="2x+2", form="expanded"
    )
    gravity = tutor.quiz(kind="short", question="What is g?", answer="9.8", tolerance=0.02)
    standin.script(as_items(expand, gravity))
    shown = chat("2 questions on basics")
    assert "expanded form" in shown and "Within 2%" in shown
    assert "not in the form asked for" in chat("2(x+1)")
    assert ("✓" in chat("9.81"), chat.calls) == (True, [])


@pytest.mark.parametrize("model_agrees", [True, False])
def test_a_disputed_key_is_solved_again_without_sight_of_it(chat, standin, tutor, model_agrees):
    draft = tutor.quiz()
    standin.script(as_items(draft))
    chat("/quiz 1 tides")
    chat(chat.letter(1, right=False))
    solution = {"reasoning": "So.", "answer": chat.letter(1, right=model_agrees), "flawed": False}
    standin.script(json.dumps(solution))
    reply = chat("I think the key is wrong")
    assert draft["rationale"] not in chat.prompt and "Answer:" not in chat.prompt
    assert ("the key stands" in reply) == model_agrees
    with chat.records() as records:
        assert len(attempts.masteries(records, now())) == len(cards(chat)) == model_agrees


def test_a_withdrawn_question_never_returns(chat, open_chat, standin, tutor):
    draft = tutor.quiz()
    standin.script(as_items(draft), json.dumps({"reasoning": "", "answer": "", "flawed": True}))
    chat("/quiz 1 tides")
    chat("the key to question 1 is wrong")
    standin.script(as_items(draft))
    assert draft["question"] not in open_chat(session="s2")("/quiz 1 the sea")


def test_a_mock_exam_holds_feedback_and_reports_by_topic(chat):
    assert "20 minutes" in chat("give me a mock exam on tides and osmosis, 4 questions, 20 minutes")
    for message in (
        f"1{chat.letter(1, right=False)}",
        "hint",
        "show answers",
        f"1{chat.letter(1)} 2{chat.letter(2)}",
    ):
        assert not re.search("[✓✗]|Answer:", chat(message))
        assert "key" not in chat.result["artifacts"][0]["items"][0]
    reply = chat("stop")
    assert "| tides | 1 / 2 |" in reply and "| osmosis | 1 / 2 |" in reply


def test_a_studied_topic_with_and_in_it_stays_whole(chat):
    chat("Explain supply and demand")
    chat("mock exam on supply and demand, 2 questions")
    assert {question.topic for question in chat.questions()} == {"supply and demand"}


def test_an_answer_after_the_time_does_not_count(chat, monkeypatch):
    chat("来一场关于潮汐的模拟考试，2道题，5分钟")
    monkeypatch.setattr(marker, "now", lambda: now() + timedelta(minutes=6))
    reply = chat(f"1{chat.letter(1)}")
    assert "时间已到" in reply and "0 / 2" in reply


def test_a_past_paper_is_practised_with_its_own_mark_scheme(chat):
    chat.add("2023-paper.md", PAPER)
    chat.add("2023-mark-scheme.md", "1. B\n2. 144")
    chat.add("2022-mark-scheme.md", "1. D\n2. 7")
    assert "- B. Oxygen" in chat("let's do the past paper 2023-paper.md")
    assert "Score: 2 of 2" in chat("1. B\n2. 144")
    assert chat.standin.requests == []
    chat("write 2 questions like the past paper")
    assert "Which gas do plants release?" in chat.prompt and "past paper" in chat.section(
        "turn_instructions"
    )


@pytest.mark.parametrize(
    "words",
    [
        ("what's due?", "show", "good", "undo", "edit back: New", "suspend", "/delete"),
        ("今天复习什么", "答案", "良好", "撤销", "修改背面：New", "暂停", "/删除"),
    ],
)
def test_the_queue_runs_in_chat_with_no_model(chat, standin, words):
    due, show, good, undo, edit, suspend, delete = words
    chat("2 flashcards on tides")
    first, second = chat.result["artifacts"][0]["items"]
    assert first["back"] not in chat(due)
    assert first["back"] in chat(show)
    assert second["front"] in chat(good)
    assert first["front"] in chat(undo)
    chat(edit)
    assert "✓" in chat("new")
    assert second["front"] in chat(suspend)
    chat(delete)
    assert [(card.answer, card.suspended) for card in cards(chat)] == [("New", True)]
    assert len(standin.requests) == 1


@pytest.mark.parametrize(
    ("message", "words"),
    [("My exam is in 9 days, 40 minutes a day", "Minutes a day: 40"), ("下周五考试", "tides")],
)
def test_an_exam_date_makes_a_plan(chat, message, words):
    chat("2 flashcards on tides")
    assert words in chat(message)
    assert chat.calls == []


@pytest.mark.parametrize(
    ("message", "content"),
    [
        ("export my cards to Anki", b"PK"),
        ("导出思维导图为 OPML", b"<opml"),
        ("export this conversation", b"### Learner"),
        ("export the mind map as mermaid", b"mindmap\n"),
        ("export everything", b"records/cards.jsonl"),
    ],
)
def test_export_from_chat(chat, message, content):
    chat("a mind map and 2 flashcards on tides")
    assert re.search("`(.+)`", chat(message))
    with chat.records() as records:
        (key,) = (key for key in records.blobs.under("") if "/exports/" in key)
        assert content in records.blobs.get(key)


@pytest.mark.parametrize("reply", ["yes", "B", "I don't know", "next"])
def test_a_reply_to_the_tutor_is_not_marked(chat, standin, tutor, reply):
    first = tutor.quiz(kind="truefalse", answer="false") if reply == "yes" else tutor.quiz()
    standin.script(as_items(first), "It carries energy. Would you like A) more or B) an example?")
    chat("/quiz 1 cells")
    chat("wait, what is ATP?")
    chat(reply)
    assert chat.result["report"]["intent"] == "talk"
    assert "✓" in chat("1. false" if reply == "yes" else f"1 {chat.letter(1)}")


@pytest.mark.parametrize(
    "message", ["explain question 2 without giving the answer", "第2题是什么意思？不要告诉我答案"]
)
def test_help_with_no_spoiler_gets_no_key(chat, message):
    chat("2 questions on tides")
    chat(message)
    assert "still open" in chat.section("referred")
    assert "Answer:" not in chat.prompt


def test_another_right_answer_is_right(chat, standin, tutor):
    standin.script(as_items(tutor.quiz(kind="short", answer="11", also_right=["13", "17"])))
    chat("/quiz 1 primes")
    assert "✓" in chat("13")


def test_two_quizzes_are_taken_in_order_and_can_be_returned_to(chat):
    chat("2 questions on osmosis and 2 questions on mitosis")
    assert "quiz on mitosis" in chat("stop")
    assert "Score: 2 of 2" in chat(f"1{chat.letter(1)} 2{chat.letter(2)}")
    assert chat("go back to the osmosis quiz").startswith("## Quiz: osmosis")
    chat("1A 2A")
    assert (chat.result["artifacts"][0]["topic"], chat.calls) == ("osmosis", [])


def test_a_self_mark_waits_its_turn(written, open_chat):
    small = open_chat(model="openai:tiny-1b")
    small("because water moves")
    assert "Did you get it right?" in small(f"2 {small.letter(2)}")
    assert "Score: 2 of 2" in small("right")


def test_a_mock_exam_cannot_be_exported_before_it_is_handed_in(chat):
    chat("mock exam on tides, 2 questions")
    assert "Hand in" in chat("export the quiz")
    assert "Score" in chat("hand in")


def test_a_side_question_does_not_end_a_review(chat):
    chat("2 flashcards on tides")
    for message in ("what's due?", "show", "what does that word mean"):
        chat(message)
    assert len(chat.calls) == 1
    assert cards(chat)[0].question in chat("good")


def test_a_numbered_answer_is_for_the_quiz_though_a_card_is_open(chat):
    chat("2 flashcards on tides")
    chat("3 questions on tides")
    chat("what's due?")
    assert chat(f"2 {chat.letter(2)}").startswith("**2. ✓")
