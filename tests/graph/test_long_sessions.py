"""Recall, folding, digests and logs."""

import json
from datetime import timedelta

import pytest

from tests.chat import LEARNER
from tests.standin import Answer
from tutorgraph.context.summary import threshold
from tutorgraph.material import now
from tutorgraph.store import materials, sessions
from tutorgraph.store.continuing import continued

FACT = "The greenhouse key is under the zebra statue"


@pytest.fixture
def history(tutor):
    def of(turns):
        said = [
            (("user", f"Tell me of {tutor.word()}"), ("assistant", tutor.prose()))
            for _ in range(turns)
        ]
        return [("user", "Any news?"), ("assistant", FACT), *(m for pair in said for m in pair)]

    return of


def session_of(chat):
    chat.services.upkeep.settle()
    with chat.records() as records:
        return sessions.get(records, chat.session)


def test_an_old_turn_comes_back_within_the_budget(chat, history):
    chat("Where is the greenhouse key?", earlier=history(150))
    assert FACT in chat.section("recalled")
    assert (len(chat.calls), chat.calls[0].prompt_tokens <= 4000) == (1, True)


def test_another_session_of_the_learner_is_recalled(open_chat):
    open_chat()(FACT)
    later = open_chat(session="s2")
    later("Where is the greenhouse key?")
    assert FACT in later.section("recalled")


def test_the_oldest_part_is_folded_and_stays_searchable(open_chat, standin, history):
    chat = open_chat(window=16_000)
    chat("hello", earlier=history(28))
    assert session_of(chat).summary == ""
    chat("hello", earlier=history(5))
    session = session_of(chat)
    assert session.total_tokens > threshold(16_000)
    assert 0.25 < session.live_tokens / session.total_tokens < 0.4
    assert all(
        f"<{name}>" in session.summary
        for name in ("goals", "decisions", "mistakes", "open_questions")
    )
    assert FACT in standin.requests[-1].prompt + standin.requests[-2].prompt
    chat("Where is the greenhouse key?")
    assert (chat.section("summary"), FACT in chat.section("recalled")) == (session.summary, True)


@pytest.mark.parametrize(
    "failure", [Answer("Busy", status=503), Answer("Not JSON"), Answer('{"goals": []}')]
)
def test_a_failed_fold_changes_nothing(open_chat, standin, tutor, history, failure):
    chat = open_chat(window=16_000)
    standin.respond = lambda seen: failure if seen.schema else tutor(seen)
    chat("hello", earlier=history(40))
    session = session_of(chat)
    assert any(call.schema for call in standin.requests)
    assert (session.summary, session.folded_through, session.live_tokens) == (
        "",
        0,
        session.total_tokens,
    )


def test_folding_does_not_hold_up_a_reply(open_chat, standin, tutor, history):
    chat = open_chat(window=16_000)
    standin.respond = lambda seen: Answer(hang=True) if seen.schema else "Hello."
    assert chat("hello", earlier=history(40)) == chat("hello") == "Hello."


def test_a_small_model_folds_by_rule(open_chat, standin, history):
    chat = open_chat(window=4096, model="openai:tiny-1b")
    chat("hello", earlier=history(12))
    assert "<covered>" in session_of(chat).summary
    assert len(standin.requests) == 1


@pytest.mark.parametrize(
    ("answer", "digested"), [("Notes on leaves.", True), (Answer("No", status=400), False)]
)
def test_long_free_text_gets_a_model_digest_in_the_background(
    chat, standin, tutor, answer, digested
):
    standin.respond = lambda seen: answer if "Summarise" in seen.system else "Read it."
    chat("\n\n".join(tutor.prose() for _ in range(5)))
    session_of(chat)
    with chat.records() as records:
        digest = materials.newest(records, "turn", types=["learner"])[0].digest
    assert digest == "Notes on leaves." if digested else 200 < len(digest) < 1200


def test_at_zero_every_artifact_gets_a_model_digest(open_chat, standin):
    chat = open_chat(digest_over=0)
    standin.script("Tides rise and fall.", "Digested.")
    chat("Explain tides")
    session_of(chat)
    with chat.records() as records:
        assert materials.newest(records, "artifact")[0].digest == "Digested."


def test_the_log_is_cut_by_length_and_by_topic(chat, history):
    chat("Explain tides", earlier=history(25))
    session_of(chat)
    for message in ("why is that?", "Explain osmosis"):
        chat(message)
    session_of(chat)
    with chat.records() as records:
        *logs, metadata = (
            records.blobs.get(k).decode() for k in records.blobs.under("") if "/sessions/" in k
        )
    assert [FACT in logs[0], "why is that?" in logs[1], "Explain osmosis" in logs[2]] == [True] * 3
    assert "".join(logs).count("### Learner") == json.loads(metadata)["turns"] == 29


def test_after_an_hour_a_new_session_inherits(chat, open_chat):
    explanation = chat("Explain tides")
    with chat.services.store.write(LEARNER) as records:
        assert continued(records, now() + timedelta(minutes=59)) == "s1"
        heir = continued(records, now() + timedelta(minutes=61))
    later = open_chat(session=heir)
    later("2 questions")
    assert (heir != "s1", later.result["artifacts"][0]["topic"]) == (True, "tides")
    assert explanation in later.section("summary")


def test_a_request_that_names_no_topic_recalls_no_earlier_requests(chat, history):
    asked_before = [("user", "Give me 5 questions"), ("assistant", "Here.")]
    chat("Explain tides", earlier=[*asked_before, *history(20)])
    chat("Give me 5 questions")
    assert (chat.result["artifacts"][0]["topic"], chat.section("recalled")) == ("tides", "")
