"""The event stream, through a reload, a dropped socket or a restart in mid-answer."""

import signal

import pytest

from tests.server.running import Client, as_a_process, eventually, shown
from tests.standin import Answer
from tutorgraph.server import channel, runs

QUESTION = "Why is the sky blue?"
REPLY = " ".join(f"word{n}" for n in range(40))


@pytest.fixture
def slowly(model):
    model.respond, model.tokens_per_second = lambda _: REPLY, 150
    return model


def said(api):
    return [message["content"] for message in api.read("/conversation/s")["messages"]]


def again(turn):
    return {name: turn[name] for name in ("message", "session", "key", "options")}


def test_streams_numbered_events_and_then_the_stored_turn(api):
    with api.socket() as socket:
        socket.say("explain osmosis and then quiz me")
        started, *events, done = socket.until("done")
    assert started["type"] == "started"
    assert [frame["number"] for frame in events] == list(range(1, len(events) + 1))
    assert {"step", "text", "item", "usage"} <= {frame["event"]["type"] for frame in events}
    assert [done["turn"]] == api.turns()
    assert [part["part"] for part in done["turn"]["parts"]] == [
        artifact["id"] for artifact in done["turn"]["artifacts"]
    ]
    for part in done["turn"]["parts"]:
        own = [frame for frame in events if frame["event"].get("part") == part["part"]]
        assert shown(own).strip() == part["text"]


def test_a_dropped_socket_resumes_with_no_text_lost_or_doubled(api, slowly):
    with api.socket() as socket:
        socket.say(QUESTION)
        before = socket.until("text")
    with api.socket() as socket:
        socket.say(QUESTION, run=before[0]["run"], after=before[-1]["number"])
        after = socket.until("done")
    assert after[0]["number"] == before[-1]["number"] + 1
    assert shown(before + after) == REPLY
    assert (said(api), len(slowly.requests)) == ([QUESTION, REPLY], 1)


def test_a_reloaded_page_picks_the_turn_up_from_its_history(api, slowly):
    with api.socket() as socket:
        socket.say(f" {QUESTION}\n", options={"deep_thinking": True})
        socket.until("text")
    (turn,) = api.turns()
    assert (turn["status"], turn["options"]["deep_thinking"]) == ("running", True)
    with api.socket() as socket:
        socket.say(**again(turn))
        assert shown(socket.until("done")) == REPLY
    assert (said(api), len(slowly.requests)) == ([QUESTION, REPLY], 1)


def test_a_turn_finishes_with_nobody_listening(api, slowly):
    with api.socket() as socket:
        socket.say(QUESTION)
        before = socket.until("text")
    eventually(lambda: api.turns()[0]["status"] == "done")
    with api.socket() as socket:
        socket.say(QUESTION, run=before[0]["run"], after=before[-1]["number"])
        after = socket.until("done")
    assert after[-1]["turn"]["reply"] == REPLY
    assert len(slowly.requests) == 1


def test_another_server_waits_for_the_turn_and_gives_its_reply(api, start, slowly):
    other = Client(start().url)
    with api.socket() as socket:
        socket.say(QUESTION)
        socket.until("text")
    with other.socket() as socket:
        socket.say(QUESTION)
        assert socket.until("done")[-1]["turn"]["reply"] == REPLY
    assert (said(api), len(slowly.requests)) == ([QUESTION, REPLY], 1)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_after_a_restart_the_turn_is_retried_without_a_duplicate(start, model, tmp_path, ending):
    model.script("Hello.", Answer("Half of a", hang=True), REPLY)
    with as_a_process(tmp_path / "log") as (process, url), Client(url).socket() as socket:
        Client(url).say("hi")
        socket.say(QUESTION)
        before = socket.until("text")
        process.send_signal(ending)
        process.wait(15)
    api = Client(start().url)
    eventually(lambda: api.turns()[1]["status"] == "interrupted")
    assert said(api) == ["hi", "Hello.", QUESTION]
    with api.socket() as socket:
        socket.say(**again(api.turns()[1]), run=before[0]["run"], after=before[-1]["number"])
        assert shown(before + socket.until("done")) == REPLY
    assert said(api) == ["hi", "Hello.", QUESTION, REPLY]
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_a_shutdown_lets_a_turn_finish(start, slowly, tmp_path):
    with as_a_process(tmp_path / "log") as (process, url), Client(url).socket() as socket:
        socket.say(QUESTION)
        socket.until("text")
        process.send_signal(signal.SIGINT)
        process.wait(15)
    assert said(Client(start().url)) == [QUESTION, REPLY]


def test_cancel_keeps_what_was_said_and_hangs_up_on_the_model(api, model):
    model.script(Answer("Half of a", hang=True))
    with api.socket() as socket:
        socket.say(QUESTION)
        socket.until("text")
        socket.send(type="cancel", session="s", key="k")
        turn = socket.until("done")[-1]["turn"]
    assert turn["reply"].startswith("Half")
    eventually(lambda: model.requests[0].abandoned)


def test_a_failed_turn_is_marked_and_retried_in_its_place(api, model):
    model.script(Answer("No.", status=401), REPLY)
    failed = api.say(QUESTION)
    assert (failed["status"], failed["reply"]) == ("failed", "")
    assert "OPENAI_API_KEY" in api.turns()[0]["error"]
    with api.socket() as socket:
        socket.say(**again(failed))
        socket.until("done")
    assert [(turn["status"], turn["error"]) for turn in api.turns()] == [("done", None)]


def test_deleting_a_session_ends_its_turn(api, model):
    model.script(Answer("Half of a", hang=True))
    with api.socket() as socket:
        socket.say(QUESTION)
        socket.until("text")
        api.ok("DELETE", "/api/sessions/s")
        socket.until("refused")
    assert api.read("/api/sessions")["items"] == []


def test_a_bad_frame_is_refused_and_the_socket_goes_on(api):
    with api.socket() as socket:
        for text, status in [
            ("{", 400),
            ("[" * 100_000, 400),
            (b"\xff", 400),
            ('{"type": "dance"}', 400),
            ('{"type": "send", "session": "\\ud800", "key": "k", "message": "hi"}', 400),
            ('{"type": "send", "session": "s", "key": "k", "message": " "}', 400),
            ('{"type":"send","session":"s","key":"k","message":"hi",'
             '"options":{"attached_ids":["x"]}}', 404),
        ]:  # fmt: skip
            socket.connection.send(text)
            assert socket.until("refused")[-1]["status"] == status
        socket.send(type="ping")
        assert socket.next() == {"type": "pong"}


def test_a_client_that_does_not_read_is_dropped(api, server, model, monkeypatch):
    monkeypatch.setattr(channel, "PATIENCE_SECONDS", 0.2)
    message = "x" * 900_000
    monkeypatch.setattr(runs, "MOST_EVENT_BYTES", 100 * len(message))
    model.script(Answer("Half of a", hang=True))
    with api.socket(max_queue=1, compression=None, close_timeout=0) as socket:
        socket.say(QUESTION)
        socket.until("text")
        run = server.service.runs.find("owner", "s", "k")
        for _ in range(40):
            run.outcome.get_loop().call_soon_threadsafe(
                run.emit, {"type": "notice", "text": message}
            )
        eventually(lambda: not server.service.sockets.held)
        assert api.turns()[0]["status"] == "running"
    run.stop.pull()


def test_events_past_the_buffer_are_dropped_but_the_reply_is_whole(api, slowly, monkeypatch):
    monkeypatch.setattr(runs, "MOST_EVENT_BYTES", 150)
    with api.socket() as socket:
        socket.say(QUESTION)
        frames = socket.until("done")
    assert REPLY.startswith(shown(frames))
    assert len(shown(frames)) < 150 < len(frames[-1]["turn"]["reply"]) == len(REPLY)
