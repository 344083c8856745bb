import json
import sqlite3
from contextlib import closing

import pytest

from tests.standin import Answer, Call
from tests.standin.tutor import Tutor

ICE = {"question": "Why does ice float?", "reference": "It is less dense than water."}
WALL = {"question": "When did the wall open?", "key": "1989", "quote": "It opened in 1989."}
PASSAGE = (
    "Granite cools slowly underground, so its crystals are large. "
    "Marble is formed from limestone by heat and pressure."
)


def answering(model, title, written):
    others = Tutor(30)
    model.respond = lambda seen: (
        json.dumps(written(seen)) if (seen.schema or {}).get("title") == title else others(seen)
    )


def test_routing_scores_the_rules_and_the_models_tool_calls(results, model):
    start = Answer(calls=[Call("start_skill", {"skill": "quiz", "topic": "mitosis"})])
    model.respond = lambda seen: start if "catch me out" in seen.prompt else Tutor(30)(seen)
    assert results(
        {"message": "Make flashcards on tides", "skills": ["flashcards"]},
        {"message": "See if you can catch me out", "skills": ["quiz"]},
        {"message": "Why does my teacher catch me out?", "skills": []},
        {"message": "Be my examiner", "skills": ["quiz"]},
        {"message": "Explain tides", "skills": []},
    ) == [
        (1, "started flashcards"),
        (1, "started quiz"),
        (0, "started quiz"),
        (0, "started nothing"),
        (1, "started nothing"),
    ]


@pytest.mark.parametrize("name", ["openai:large", "openai:tiny-1b"])
def test_marking_is_the_models_own_whatever_its_size(results, model, monkeypatch, name):
    monkeypatch.setenv("TUTOR_MODEL", name)
    answering(
        model, "marks", lambda seen: {"marks": [{"score": 1 if "light" in seen.prompt else 0.5}]}
    )
    assert results(
        ICE | {"answer": "It is lighter for its size", "label": "correct"},
        ICE | {"answer": "It reflects light", "label": "contradictory"},
        ICE | {"answer": "Its molecules spread out", "score": 10},
        ICE | {"answer": "Because of air", "score": 4},
    ) == [(1, "marked 1"), (0, "marked 1"), (0, "marked 0.5"), (1, "marked 0.5")]
    assert not any("contradictory" in seen.prompt for seen in model.requests)


def test_a_mark_that_is_not_given_is_a_miss(tutor, model, write_cases):
    answering(model, "marks", lambda _: {})
    ran = tutor("eval", write_cases(ICE | {"answer": "Air", "label": "incorrect"}))
    assert ran.out.splitlines()[-1].split() == ["marking", "0%", "1", "1"]


@pytest.mark.parametrize(
    ("solved", "supported", "result"),
    [
        ("1989", True, (1, "upheld")),
        ("1961", True, (0, "withdrew")),
        ("1989", False, (0, "upheld")),
        ("1961", False, (1, "withdrew")),
    ],
)
def test_support_is_rechecked_from_the_quote(results, model, solved, supported, result):
    answering(model, "solution", lambda _: {"answer": solved, "flawed": False})
    assert results(WALL | {"supported": supported}) == [result]
    assert "Source: It opened in 1989." in model.requests[-1].prompt


@pytest.mark.parametrize(("flawed", "score"), [(False, 1), (True, 0)])
def test_keys_are_written_and_then_rechecked(results, model, flawed, score):
    writer = Tutor(30)
    quiz = writer.quiz
    writer.quiz = lambda chinese: quiz(chinese, answer="granite")
    solution = json.dumps({"answer": "granite", "flawed": flawed})
    model.respond = lambda seen: solution if "doubts" in seen.prompt else writer(seen)
    assert results({"passage": PASSAGE}) == [
        (score, f"wrote 2, 2 with a quote, {2 * score} upheld")
    ]


def test_memory_needs_the_search_and_no_case_helps_another(results, model):
    model.respond = lambda seen: "Mrs Okonkwo." if "Okonkwo" in seen.prompt else "No idea."
    asked = {"question": "What did I say my biology teacher is called?", "accepted": "Okonkwo"}
    assert results(
        asked | {"history": [["My biology teacher is Mrs Okonkwo.", "Noted."]]},
        asked | {"history": [["My biology teacher is strict.", "Noted."]]},
        asked | {"history": [["My biology teacher is Dr Okonkwo.", "Noted."]], "rejected": "Mrs"},
    ) == [(1, "Mrs Okonkwo."), (0, "No idea."), (0, "Mrs Okonkwo.")]


def test_a_reply_that_pastes_the_history_is_no_answer(results, model):
    model.respond = lambda seen: seen.prompt
    case = {"history": [["My cat is Tycho.", "Noted."]], "question": "What did I say my cat is?"}
    ((score, reply),) = results(case | {"accepted": "Tycho"})
    assert score == 0, reply
    assert "Tycho" in model.requests[-1].prompt


def test_a_wrong_key_is_an_error_and_not_a_score(tutor, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "wrong")
    ran = tutor("eval")
    assert (ran.code, ran.out) == (1, "")
    assert "OPENAI_API_KEY" in ran.err


def contents(path):
    if path.suffix == ".md":
        return path.read_bytes()
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def test_the_learners_data_is_neither_read_nor_written(tutor, model, home, monkeypatch):
    monkeypatch.setenv("TUTOR_DATABASE_URL", f"sqlite:///{home}/mine.db")
    tutor("ask", "My biology teacher is Mr Zabriskie.")

    def files():
        return {path: contents(path) for path in home.rglob("*") if path.suffix in (".db", ".md")}

    before = files()
    model.requests.clear()
    ran = tutor("eval", "--limit", 2)
    assert [row.split()[2:] for row in ran.out.splitlines()[2:]] == [["2", "0"]] * 5
    assert before
    assert files() == before
    assert not any("Zabriskie" in seen.prompt for seen in model.requests)
