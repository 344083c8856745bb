import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.asking import ask, shown
from tests.standin import Answer
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import Restart, Text
from tutorgraph.models.reasoning import ThinkSplitter
from tutorgraph.settings import Settings

FRAGMENTS = ["<think>", "</think>", "<", "</", "think", ">", "`", " ", "\n", "a", "水"]


def split(chunks, hold=False):
    splitter = ThinkSplitter(hold=hold)
    pieces = [piece for chunk in chunks for piece in splitter.feed(chunk)] + splitter.close()
    assert shown(pieces) == splitter.text
    return splitter.text


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<think>Hm.</think>\n\nFour.", "Four."),
        ("<think>Hm, and so on", ""),
        ("Hm.</think>Four.", "Four."),
        ("<think></think>Four.", "Four."),
        ("<think>Hm.</think>Use <think> and </think>.", "Use <think> and </think>."),
        ("x < y, and y <thin", "x < y, and y <thin"),
        ("It writes `<think>`, then `</think>`.", "It writes `<think>`, then `</think>`."),
    ],
)
def test_keeps_reasoning_out_of_the_answer(reply, answer):
    assert split([reply]) == split(list(reply)) == split(list(reply), hold=True) == answer


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12), st.integers(1, 9), st.booleans())
def test_the_answer_does_not_depend_on_the_chunks(fragments, size, hold):
    reply = "".join(fragments)
    chunks = [reply[at : at + size] for at in range(0, len(reply), size)]
    assert split(chunks, hold) == split([reply])


def test_a_model_that_omits_the_opener_is_found_out(standin):
    standin.use("openai").respond = lambda seen: Answer(["Hm.", "</think>", "Four."])
    models = Models(Settings())
    first, second = ask(models), ask(models)
    assert shown(first) == first[-1].text == "Four."
    assert [piece for piece in second if isinstance(piece, Text | Restart)] == [Text("Four.")]
