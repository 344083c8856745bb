"""A memory replaces another only where they contradict, and the learner is told."""

import pytest

from tests.coach.scenarios import join_requests, list_memory_texts, read_transcript, send_message


def make_fact(quote, replaces=()):
    return {"tag": "EMO", "text": quote, "quote": quote, "replaces": list(replaces)}


@pytest.mark.parametrize(
    ("verb", "old", "new"),
    [
        ("Remember that ", "my exam is in room 12", "my exam is open book"),
        ("记住：", "我的考试在12号教室", "我的考试是开卷的"),
    ],
)
def test_compatible_facts_are_kept_even_if_the_model_says_otherwise(chat, model, verb, old, new):
    send_message(chat, verb + old)
    model.facts = [make_fact(new, replaces=[1])]
    send_message(chat, verb + new)
    send_message(chat, "Explain osmosis")  # extraction follows a turn that used a model
    assert old in model.extractions[-1].prompt
    assert list_memory_texts(chat) == [new, old]


@pytest.mark.parametrize("request_text", ["", ". Explain osmosis"])
def test_a_replaced_fact_is_announced_withheld_and_still_readable(chat, model, request_text):
    send_message(chat, "Remember that my exam is in room 12")
    model.replies = ["It is in the twelfth room."]
    send_message(chat, "Where is my exam?")
    before, start = read_transcript(chat), len(chat.standin.requests)
    assert "- my exam is in room 12" in send_message(
        chat, f"Remember that my exam is in room 14{request_text}"
    )
    assert list_memory_texts(chat) == ["my exam is in room 14"]
    for session in ("s1", "s2"):
        send_message(chat, "Which room did I say my exam is in?", session)
        assert "room 14" in chat.prompt
    sent = join_requests(chat.standin, start)
    assert "room 12" not in sent
    assert "twelfth" not in sent
    assert read_transcript(chat)[: len(before)] == before


def test_a_replacement_by_the_model_is_announced_once_in_the_next_reply(chat, model):
    send_message(chat, "Remember that I am allergic to peanuts")
    model.facts = [make_fact("I am allergic to shellfish", replaces=[1])]
    send_message(chat, "I was wrong. I am allergic to shellfish")
    start = len(chat.standin.requests)
    assert "replaced an earlier memory" in send_message(chat, "What am I allergic to?")
    assert "replaced an earlier memory" not in send_message(chat, "Explain osmosis")
    assert list_memory_texts(chat) == ["I am allergic to shellfish"]
    assert "peanuts" not in join_requests(chat.standin, start)


def test_a_repeated_fact_replaces_nothing(chat):
    send_message(chat, "Remember that my exam is in room 12")
    assert send_message(chat, "Remember that My exam is in room 12.") == "I'll remember that."
    assert len(list_memory_texts(chat)) == 1
