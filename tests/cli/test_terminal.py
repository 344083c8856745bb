"""The program on a pseudo-terminal."""

from pathlib import Path

import pytest

from tests.cli.terminal import Terminal
from tests.standin.script import Answer


@pytest.fixture
def terminal():
    opened = []
    yield lambda *arguments: opened.append(Terminal(arguments)) or opened[-1]
    for one in opened:
        one.process.close(force=True)


def test_ctrl_c_keeps_the_session_and_a_restart_resumes_it(terminal, model):
    model.script(Answer("Water moves from weak to strong", hang=True), "Because of salt.", "Yes.")
    chat = terminal()
    chat.wait_for("What would you like to study?")
    chat.send("Explain osmosis\r")
    chat.wait_for("weak to strong")
    chat.send("\x03")
    chat.wait_for("Stopped.\n\n›")
    chat.send("\x1b[200~why is that?\rtell me\x1b[201~\r")
    chat.wait_for("tokens in")
    chat.wait_for("›", last=True)
    chat.send("\x04")
    assert chat.exit_code() == 0
    assert model.requests[0].abandoned
    assert "weak to strong" in model.requests[1].prompt
    assert "why is that?\ntell me" in model.requests[1].prompt

    chat = terminal()
    chat.wait_for("Continuing “Explain osmosis”.")
    chat.wait_for("›", last=True)
    chat.send("\x1b[A")
    chat.wait_for("tell me")
    chat.send("\r")
    chat.wait_for("Yes.")
    assert "Because of salt." in model.requests[2].prompt


def test_an_open_question_is_put_again_and_has_first_claim_on_a_bare_exit(terminal, tutor):
    asked = [line for line in tutor("ask", "/quiz 2 doors").out.split("\n") if "Which" in line]
    tutor("ask", "A")
    chat = terminal()
    chat.wait_for(asked[1].replace("*", ""))
    chat.send("exit\r")
    chat.wait_for("Quiz stopped.")
    chat.send("exit\r")
    assert chat.exit_code() == 0


def test_ctrl_c_ends_ask_with_130(terminal, model):
    model.script(Answer("Water moves", hang=True))
    asking = terminal("ask", "hi")
    asking.wait_for("Water moves")
    asking.send("\x03")
    assert asking.exit_code() == 130


@pytest.mark.parametrize("joint", ["\n\n", "\n- "])
def test_a_tall_reply_shows_once_though_its_stream_broke(terminal, model, joint):
    lines = [f"Line {number}." for number in range(30)]
    model.tokens_per_second = 300
    model.script(Answer(joint.join(lines[:25]), cut="drop"), joint.join(lines))
    asking = terminal("ask", "hi")
    assert asking.exit_code() == 0
    assert [line.strip("• ") for line in asking.text.split("\n") if "Line" in line] == lines


def test_void_text_that_has_scrolled_away_is_marked(terminal, model):
    model.tokens_per_second = 100
    model.script(Answer("Wrong.\n\n" * 30, cut="drop"), "Right.")
    asking = terminal("ask", "hi")
    assert asking.exit_code() == 0
    _, after = asking.text.split("Withdrawn")
    assert "Right." in after
    assert "Wrong." not in after


def test_review_by_single_keys(terminal, tutor):
    Path("deck.csv").write_text("front,back\nWhat is $x^2$ at 3?,nine\n")
    tutor("import", "deck.csv")
    review = terminal("review")
    review.wait_for("Space shows")
    assert "x² at 3?" in review.text
    assert "nine" not in review.text
    review.send(" 4")
    review.wait_for("any other key")
    review.send("q")
    assert review.exit_code() == 0
    assert "Nothing is due" in tutor("review").out
