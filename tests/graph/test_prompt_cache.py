"""The prompts that the embedded backend sends, with the fake server in place of llama.cpp."""

import time
from types import SimpleNamespace

import pytest

from tests.chat import LEARNER
from tests.standin.script import Answer
from tutorgraph.graph.prefill import prefill_next_prompt
from tutorgraph.library.memories.retraction import replace_profile
from tutorgraph.models import embedded, prefill
from tutorgraph.models.llama_server import Running
from tutorgraph.store.deletion import delete_document
from tutorgraph.study.messages.profile import Profile

SLEEP_FACT = "The hippocampus consolidates memories during sleep."
QUESTION = "What does the hippocampus do during sleep?"


@pytest.fixture
def chat(open_chat, standin, monkeypatch, tmp_path):
    server = SimpleNamespace(listening_address=standin.url)
    monkeypatch.setattr(embedded, "running", lambda *_: Running(server, "none"))
    monkeypatch.setattr(prefill, "_DELAY_SECONDS", 0)
    (model_file := tmp_path / "tiny.gguf").touch()
    return open_chat(model=f"embedded:{model_file}")


def get_last_messages(chat):
    return chat.standin.requests[-1].body["messages"]


def wait_for_prefill(chat):
    request_count, deadline = len(chat.standin.requests), time.monotonic() + 20
    prefill_next_prompt(chat.services, LEARNER, chat.session)
    while len(chat.standin.requests) == request_count:
        assert time.monotonic() < deadline, "no prefill request after 20 seconds"
        time.sleep(0.01)
    assert chat.standin.requests[-1].body["max_tokens"] == 1
    return get_last_messages(chat)


def test_follow_up_extends_the_previous_prompt(chat):
    chat.add("brain.md", SLEEP_FACT)
    chat(QUESTION)
    first = get_last_messages(chat)
    chat("Why?")
    assert SLEEP_FACT in first[-1]["content"]
    assert get_last_messages(chat)[: len(first)] == first


def test_deleted_document_is_not_replayed(chat):
    document = chat.add("brain.md", SLEEP_FACT)
    chat.standin.script("It stores things.")
    chat(QUESTION)
    delete_document(chat.services.store, LEARNER, document.id)
    chat("Why?")
    assert SLEEP_FACT not in chat.prompt


def test_deleted_profile_fact_is_not_replayed(chat):
    chat("I'm preparing for the MCAT")
    chat.session = "s2"
    chat("What did I say earlier that I am preparing for?")
    assert "MCAT" in chat.section("recalled")
    with chat.services.store.write(LEARNER) as records:
        replace_profile(records, Profile())
    chat("Why?")
    assert "MCAT" not in chat.prompt


@pytest.mark.parametrize(
    "messages",
    [[], [QUESTION], ["I am a beginner. Remember that I prefer examples.", "Explain sleep"]],
)
def test_prefill_is_the_start_of_the_next_prompt(chat, messages):
    chat.add("brain.md", SLEEP_FACT)
    chat.services.models.preload()
    for message in messages:
        chat(message)
    prefilled = wait_for_prefill(chat)
    chat("And what about the amygdala?")
    assert get_last_messages(chat)[:-1] == prefilled[:-1]


def test_real_request_cancels_the_prefill(chat):
    chat.services.models.preload()
    chat.standin.script(Answer(hang=True), "It stores things.")
    wait_for_prefill(chat)
    assert chat(QUESTION) == "It stores things."
    assert not chat.services.models.cancel_prefill()


def test_hosted_model_is_never_prefilled(open_chat):
    chat = open_chat(model="openai:tiny-1b")
    chat(QUESTION)
    prefill_next_prompt(chat.services, LEARNER, chat.session)
    assert not chat.services.models.cancel_prefill()
    assert len(chat.standin.requests) == 1
