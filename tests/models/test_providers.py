import asyncio
import subprocess
import sys
import time

import pytest
from blockbuster import blockbuster_ctx
from langchain_core.messages import HumanMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph

from tests.models.asking import QUESTION, READ, SCHEMA, ask, request, shown
from tests.standin import Answer, Call, StandIn, openai_wire
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError, Text, Thinking
from tutorgraph.settings import Settings

PHOTO = HumanMessage([{"type": "image", "base64": "aGk=", "mime_type": "image/png"}])


@pytest.fixture(params=["openai", "kimi", "gemini"])
def provider(request, standin):
    standin.use(request.param)
    return request.param


def test_streams_the_answer_apart_from_the_reasoning(standin, provider):
    standin.script(Answer("水 moves across a membrane.", reasoning="Let me see."))
    pieces = ask(level="low")
    reply = pieces[-1]
    assert shown(pieces) == reply.text == reply.message.text == "水 moves across a membrane."
    assert "".join(p.text for p in pieces if isinstance(p, Thinking)) == "Let me see."
    assert reply.usage.input_tokens == standin.requests[0].prompt_tokens
    assert (reply.finish, standin.requests[0].system) == ("stop", "You are a tutor.")


def test_text_arrives_while_it_is_written(standin, provider):
    standin.tokens_per_second = 400
    standin.script("word " * 100)
    pieces = ask()
    assert sum(isinstance(piece, Text) for piece in pieces) > 2
    assert shown(pieces) == "word " * 100


@pytest.mark.parametrize(
    ("providers", "role", "sent"),
    [
        ("gemini", "main", ["low", "low", "medium", "high"]),
        ("gemini", "fast", [None, "low", "medium", "high"]),
        ("kimi", "fast", ["low", "low", "high", "max"]),
        ("openai", "main", [None] * 4),
    ],
)
def test_maps_reasoning_levels(standin, providers, role, sent):
    standin.use(providers)
    for level in (None, "low", "medium", "high"):
        ask(role=role, level=level, max_tokens=100)
    assert [seen.level for seen in standin.requests] == sent
    assert all(seen.max_tokens > 100 for seen in standin.requests)


@pytest.mark.parametrize(
    ("answer", "finish"),
    [
        (Answer(block="prompt"), "blocked"),
        (Answer("Half", block="answer"), "blocked"),
        (Answer(reasoning="On and on", finish="length"), "length"),
    ],
)
def test_says_why_it_stopped(standin, provider, answer, finish):
    standin.script(answer)
    assert ask()[-1].finish == finish


def test_sends_the_schema(standin, provider):
    ask(schema=SCHEMA)
    assert list(standin.requests[0].schema["properties"]) == ["kind", "pattern"]


def test_runs_a_tool_loop(standin, provider):
    calls = [Call("read", {"id": "a1"}), Call("read", {"id": "甲"})]
    standin.script(Answer(calls=calls, reasoning="Look first."), "Found.")
    message = ask(tools=[READ], level="low")[-1].message
    results = [ToolMessage("Text", tool_call_id=call["id"]) for call in message.tool_calls]
    assert ask(tools=[READ], messages=[*QUESTION, message, *results])[-1].text == "Found."
    second = standin.requests[1]
    assert (second.messages[1].calls, second.tool_names) == (calls, ["read"])
    assert not second.skipped_signature
    replayed = second.body.get("messages", [{}] * 3)[2].get("reasoning_content")
    assert replayed == ("Look first." if provider == "kimi" else None)


@pytest.mark.parametrize("arguments", ['{"id": "a', "id=a1", "[1]"])
@pytest.mark.parametrize("then", ["kimi", "gemini"])
def test_malformed_arguments_come_back_and_can_be_answered(standin, arguments, then):
    standin.use("kimi").script(Answer(calls=[Call("read", arguments)]), "Sorry.")
    message = ask(tools=[READ])[-1].message
    [call] = message.invalid_tool_calls
    assert (call["args"], message.tool_calls) == (arguments, [])
    standin.use(then)
    result = ToolMessage("Not JSON", tool_call_id=call["id"])
    assert ask(tools=[READ], messages=[*QUESTION, message, result])[-1].text == "Sorry."
    assert standin.requests[1].messages[-1].text == "Not JSON"


def test_prices_cached_tokens_lower(standin):
    standin.use("gemini").script(Answer("Yes", cached_tokens=10))
    usage = ask()[-1].usage
    fresh = standin.requests[0].prompt_tokens - 10
    assert usage.cost == pytest.approx((fresh * 1.5 + 10 * 0.075 + 7.5) / 1e6)


def test_estimates_usage_that_the_server_leaves_out(standin, provider):
    standin.script(Answer("One two three", usage=False))
    usage = ask()[-1].usage
    assert usage.output_tokens == 3
    assert usage.input_tokens == pytest.approx(standin.requests[0].prompt_tokens, abs=2)


@pytest.mark.parametrize("providers", ["gemini", "kimi"])
def test_images_pass_through(standin, providers):
    standin.use(providers)
    ask(messages=[PHOTO])
    assert standin.requests[0].messages[0].images == 1


def test_a_blind_model_does_not_pretend_to_see(standin):
    standin.use("openai")
    with pytest.raises(ModelError, match=r"cannot see images.*TUTOR_MODEL"):
        ask(messages=[PHOTO])


def test_serves_several_event_loops(standin, provider):
    models = Models(Settings())
    assert [ask(models)[-1].finish for _ in range(3)] == ["stop"] * 3
    assert len(standin.requests) == 3


@pytest.mark.parametrize("reading", [True, False])
def test_cancelling_closes_the_connection(standin, provider, reading):
    standin.script(Answer("Begun", hang=True))

    async def cancel_midway():
        begun = asyncio.Event()

        async def listen():
            async for _ in Models(Settings()).stream(request()):
                begun.set()
                await asyncio.sleep(0 if reading else 60)

        listening = asyncio.create_task(listen())
        await begun.wait()
        await asyncio.sleep(0.02)
        listening.cancel()
        del listening
        deadline = time.monotonic() + 5
        while time.monotonic() < deadline:
            if standin.requests[0].abandoned:
                return True
            await asyncio.sleep(0.01)
        return False

    assert asyncio.run(cancel_midway())


def test_is_traced_but_stays_out_of_the_messages_stream(standin, provider):
    async def node(state):
        await Models(Settings()).complete(request())

    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()

    async def watch():
        messages = [one async for one in graph.astream({"messages": []}, stream_mode="messages")]
        return messages, {one["event"] async for one in graph.astream_events({"messages": []})}

    messages, events = asyncio.run(watch())
    assert messages == []
    assert "on_chat_model_end" in events


def first_call_on_a_watched_loop():
    with blockbuster_ctx():
        print(ask(tools=[READ], schema=SCHEMA)[-1].text)
    print(*sorted({"langchain_openai", "langchain_google_genai"} & set(sys.modules)))


@pytest.mark.parametrize(
    ("providers", "library"),
    [("gemini+kimi", "langchain_google_genai"), ("openai", "langchain_openai")],
)
def test_a_cold_start_never_blocks_the_loop(standin, pytestconfig, providers, library):
    standin.use(providers).script("Cold.")
    code = "from tests.models.test_providers import *; first_call_on_a_watched_loop()"
    command = [sys.executable, "-c", f"import sys; sys.path.append(sys.argv[1]); {code}"]
    done = subprocess.run([*command, pytestconfig.rootpath], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["Cold.", library], "")
    assert len(standin.requests) == 1


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(standin, monkeypatch):
    standin.use("openai")
    with StandIn() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert ask()[-1].text == "A reply from the stand-in."
    assert (len(standin.requests), proxy.requests, proxy.refusals) == (1, [], [])


@pytest.mark.parametrize(("field", "returned"), [("reasoning_content", "Hm."), ("reasoning", None)])
def test_reasoning_goes_back_to_a_server_that_wants_it(standin, monkeypatch, field, returned):
    standin.use("openai")
    monkeypatch.setattr(openai_wire, "_reasoning_field", lambda _: field)
    standin.script(Answer(reasoning="Hm.", calls=[Call("read", {"id": "a"})]))
    called = ask(tools=[READ])[-1].message
    result = ToolMessage("Read.", tool_call_id=called.tool_calls[0]["id"])
    ask(messages=[*QUESTION, called, result], tools=[READ])
    assert standin.requests[-1].body["messages"][-2].get("reasoning_content") == returned


@pytest.mark.parametrize(
    ("reason", "finish"),
    [("sensitive", "blocked"), ("MODEL_ARMOR", "blocked"), ("model_length", "length")],
)
def test_an_answer_that_was_stopped_is_not_taken_for_whole(standin, reason, finish):
    standin.use("openai")
    standin.script(Answer("Half of", finish=reason))
    assert ask()[-1].finish == finish
