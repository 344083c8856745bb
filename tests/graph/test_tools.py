"""The retrieval loop."""

import pytest

from tests.standin import Answer, Call


def calling(name, args=None):
    return Answer(calls=[Call(name, args or {})])


@pytest.mark.parametrize("provider", ["gemini", "kimi"])
def test_the_model_lists_searches_and_reads_over_several_rounds(open_chat, standin, provider):
    chat = open_chat(provider)
    standin.script("Tides follow the moon.\nSpring tides are largest.\nNeap tides are least.")
    chat("Explain tides")
    name = chat.result["artifacts"][0]["id"]
    standin.script(
        calling("list_artifacts"),
        calling("search_artifacts", {"query": "neap", "artifact_type": "explain"}),
        calling("read_artifact", {"artifact_id": name, "lines": "2-2"}),
        "Found it.",
    )
    assert chat("What did we say before?") == "Found it."
    listed, found, read = (m.text for m in chat.calls[-1].messages if m.role == "tool")
    assert f"{name} | explain | tides" in listed
    assert "Neap tides" in found
    assert ("Spring" in read, "Neap" in read) == (True, False)
    assert not any(call.skipped_signature for call in chat.calls)
    assert [e["name"] for e in chat.events if e["type"] == "tool"][-1] == "read_artifact"


@pytest.mark.parametrize(
    ("name", "args", "told"),
    [
        ("read_artifact", {"artifact_id": "../x"}, "list_artifacts has the ids"),
        ("read_artifact", {}, "artifact_id: Field required"),
        ("read_artifact", '{"artifact_id": ', "not valid JSON"),
        ("search_artifacts", {"query": "x", "artifact_type": "poem"}, "is one of"),
        ("start_skill", {"skill": "dance", "topic": "x"}, "use one of"),
        ("web_search", {"query": "x"}, "no such tool"),
    ],
)
def test_a_bad_call_goes_back_to_the_model(chat, standin, name, args, told):
    standin.script(Answer(calls=[Call(name, args)]), "Sorry.")
    assert chat("What have we covered?") == "Sorry."
    assert told in chat.calls[1].messages[-1].text


def test_one_learner_cannot_read_the_artifact_of_another(chat, standin):
    text = chat("Explain tides")
    standin.script(
        calling("read_artifact", {"artifact_id": chat.result["artifacts"][0]["id"]}), "No."
    )
    chat("Read it to me", learner_id="eve")
    assert text[:60] not in chat.calls[1].prompt
    assert len(chat.result["messages"]) == 2


def test_the_loop_is_bounded_and_ends_with_an_answer(chat, standin):
    standin.respond = lambda seen: calling("list_artifacts") if seen.tools else "Nothing yet."
    assert chat("What have we covered?") == "Nothing yet."
    assert len(chat.calls) == 5


def test_what_was_read_never_overflows_the_window(open_chat, standin):
    chat = open_chat(window=4096)
    book = chat.add("book.txt", "\n\n".join(f"Line {n} of a long book." for n in range(3000)))
    standin.script(*[calling("read_artifact", {"artifact_id": book.id})] * 3, "Done.")
    assert chat("Why is that?") == "Done."
    assert all(call.prompt_tokens < 3000 for call in chat.calls)


def test_the_model_starts_a_skill_that_the_router_missed(chat, standin):
    chat("Explain tides")
    standin.script(calling("start_skill", {"skill": "quiz", "topic": "tides", "count": 2}))
    chat("see if any of that stuck")
    assert [call.model for call in chat.calls] == ["fast", "main"]
    assert (len(chat.questions()), len(chat.result["usage"]["calls"])) == (2, 2)


def test_one_odd_refusal_does_not_turn_tools_off(chat, standin):
    standin.script(Answer("The response was filtered.", status=400))
    for _ in range(2):
        chat("What is osmosis?")
    assert chat.calls[0].tools
