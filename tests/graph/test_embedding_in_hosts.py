"""The graph inside other programs."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from tests.standin import Answer
from tutorgraph import build_graph
from tutorgraph.errors import InputError
from tutorgraph.graph.conversation import Conversations
from tutorgraph.stopping import Stop
from tutorgraph.store import transcript

THREAD = {"configurable": {"thread_id": "s1"}}
ADA = {"learner_id": "ada"}


def said(chat, session="s1"):
    with chat.records() as records:
        return [message.text for message in transcript.messages(records, session, 1, 999)]


def test_runs_sync_and_async_on_one_thread(chat):
    graph = build_graph()
    graph.invoke({"messages": [("user", "Explain tides")]}, THREAD)
    for _ in range(2):
        result = asyncio.run(graph.ainvoke({"messages": [("user", "2 questions")]}, THREAD))
    assert result["artifacts"][0]["topic"] == "tides"
    assert [message.type for message in result["messages"]] == ["human", "ai"] * 3


def test_takes_the_models_of_its_host(standin):
    graph = build_graph(model=FakeListChatModel(responses=["From the host."]))
    assert (
        graph.invoke({"messages": "Explain tides"}, THREAD)["messages"][-1].text == "From the host."
    )
    assert standin.requests == []


@pytest.mark.parametrize("saver", [InMemorySaver(), None])
def test_as_a_subgraph_of_a_host_with_its_own_context(chat, saver):
    @dataclass
    class Host:
        tenant: str

    host = StateGraph(MessagesState, Host).add_node("tutor", build_graph(checkpointer=None))
    app, messages = host.add_edge(START, "tutor").compile(saver), []
    for text in ("Explain tides", "2 questions", "why is question 2 so?"):
        sent = [("user", text)] if saver else [*messages, ("user", text)]
        messages = app.invoke({"messages": sent}, THREAD if saver else {}, context=Host("x"))[
            "messages"
        ]
    assert len(messages) == 6
    assert "<referred>" in chat.standin.requests[-1].prompt


def test_a_resent_history_is_recorded_once(chat):
    history = [("user", "I like otters"), ("assistant", "Noted."), ("user", "ok"), ("user", "ok")]
    for text in ("Explain tides", "Why?", "Why?"):
        history += [("user", text), ("assistant", chat(text, earlier=history))]
    assert said(chat) == [text for _, text in history]
    assert [message.text for message in chat.result["messages"]] == said(chat)


def test_a_missing_thread_id_is_named(chat):
    with pytest.raises(InputError, match="thread_id"):
        chat.graph.invoke({"messages": "hi"})


def test_a_message_sent_again_is_answered_once(chat, standin):
    asked = {"messages": [HumanMessage("2 questions on tides", id="m1")]}
    first, second = (chat.graph.invoke(asked, THREAD, context=ADA) for _ in range(2))
    assert [m.text for m in first["messages"]] == [m.text for m in second["messages"]] == said(chat)
    assert (first["artifacts"], len(standin.requests)) == (second["artifacts"], 1)


def test_a_failed_message_can_be_sent_again(chat, standin):
    asked = {"messages": [HumanMessage("Explain tides", id="m1")]}
    standin.script(Answer("No such model", status=404), "Tides rise.")
    assert chat.graph.invoke(asked, THREAD, context=ADA)["error"]
    assert chat.graph.invoke(asked, THREAD, context=ADA)["error"] is None
    assert said(chat) == ["Explain tides", "Tides rise."]


def test_threads_without_a_learner_share_nothing(chat, standin):
    graph = build_graph()
    graph.invoke({"messages": "I'm in 10th grade and my locker code is zebra"}, THREAD)
    graph.invoke(
        {"messages": "What did I say my locker code is?"}, {"configurable": {"thread_id": "s2"}}
    )
    assert "zebra" not in standin.requests[-1].prompt
    assert "10th" not in standin.requests[-1].prompt


def test_authentication_wins_over_the_context(chat):
    config = {"configurable": {"thread_id": "s1", "langgraph_auth_user": {"identity": "eve"}}}
    chat.graph.invoke({"messages": "hi"}, config, context=ADA)
    assert said(chat) == []


def test_overlapping_turns_run_one_at_a_time(chat, standin):
    standin.respond = lambda seen: f"Reply to {seen.messages[-1].text[-1]}"
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda n: chat.graph.invoke({"messages": f"note {n}"}, THREAD, context=ADA),
                range(8),
            )
        )
    asked, replies = said(chat)[::2], said(chat)[1::2]
    assert replies == [f"Reply to {text[-1]}" for text in asked]
    assert all(
        reply in call.prompt for reply, call in zip(replies, standin.requests[1:], strict=False)
    )
    assert len(asked) == 8


def test_the_checkpoint_stays_small_and_plain(chat, tutor):
    for _ in range(30):
        chat("Explain tides")
    (only,) = chat.graph.get_state_history(THREAD)
    assert len(only.values["messages"]) <= 21
    assert {type(value) for value in only.values.values()} <= {list, dict, type(None)}


def test_the_messages_stream_holds_the_reply_once(chat):
    for text in ("Why are there tides?", "2 questions on tides"):
        stream = chat.graph.stream({"messages": text}, THREAD, context=ADA, stream_mode="messages")
        streamed = "".join(message.text for message, _ in stream)
        assert streamed.strip() == said(chat)[-1]


def test_a_stopped_reply_keeps_what_was_said(chat, standin):
    standin.script(Answer("Tides follow the moon.", hang=True))
    stop = Stop()

    def on_event(event):
        if event["type"] == "text":
            stop.pull()

    asyncio.run(
        Conversations(chat.services).reply(
            "Explain tides", "s1", learner="ada", emit=on_event, stop=stop
        )
    )
    assert said(chat) == ["Explain tides", "Tides follow the moon."]
    chat("2 questions")
    assert chat.result["artifacts"][0]["topic"] == "tides"


@pytest.mark.parametrize(
    "messages", [[], [("user", " \0 ")], [("assistant", "Hi")], [("user", "x" * 1_000_001)]]
)
def test_bad_input_is_refused(chat, messages):
    with pytest.raises(InputError):
        chat.graph.invoke({"messages": messages}, THREAD)
