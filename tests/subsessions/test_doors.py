"""Nested sessions through the server and the terminal."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.cli.terminal import Terminal
from tests.server.running import TUTOR, Client, as_a_process, eventually, in_a_thread
from tests.standin.script import Answer, Call


@pytest.fixture(autouse=True)
def model(standin, tutor, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return standin.use("openai")


def child_of(api):
    return f"/api/subsessions/{api.read('/api/subsessions', session='s')['items'][-1]['id']}"


def settled(api, child):
    eventually(lambda: api.read(child)["state"] != "active", 60)
    return api.read(child)


def test_an_agent_that_we_did_not_write(model, monkeypatch):
    if not (python := os.environ.get("TEST_AGENT_PYTHON")):
        pytest.skip("needs deepagents-acp: run .ci/agents")
    launcher = str(Path(__file__).with_name("deep_agent.py"))
    monkeypatch.setenv("TUTOR_AGENT", shlex.join([python, "-I", launcher]))
    monkeypatch.setenv("TUTOR_AGENT_ENV", "OPENAI_BASE_URL,OPENAI_API_KEY,LANGSMITH_TRACING")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    code = "from functools import cache\n"
    model.script(
        "Naive Fibonacci calls itself twice.",
        Answer(calls=[Call("write_file", {"file_path": "/fib.py", "content": code})]),
        "Caching makes it linear.",
        "Yes, no, and about forty.",
    )
    questions = ["Is it faster?", "Does it need more stack?", "How many calls?"]
    with in_a_thread() as server, Client(server.url) as api:
        api.say("Why is my Fibonacci slow?")
        api.say("/geek fix it")
        child = child_of(api)
        asked = eventually(lambda: api.read(child)["permission"], 90)
        for question in questions:
            api.say(question)
        waiting = api.read(child)
        assert [one["status"] for one in waiting["inputs"]] == ["processing", *["queued"] * 3]
        assert waiting["files"] == []
        assert code.strip() in asked["detail"]
        api.ok("PUT", f"{child}/permissions/{asked['id']}", {"allowed": True})

        done = settled(api, child)
        answers = [one["answer"] for one in done["inputs"]]
        assert answers == ["Caching makes it linear.", "", "", "Yes, no, and about forty."]
        first, _, last = (seen for seen in model.requests if seen.model == "coder")
        assert "Naive Fibonacci calls itself twice." in first.prompt
        assert last.messages[-1].text == "\n\n".join(questions)
        assert api.get(done["files"][0]["url"]).text == code

        api.say("/exit")
        api.say("Why did that help?")
        assert "Caching makes it linear." in model.requests[-1].prompt
        assert "fib.py" in model.requests[-1].prompt


def test_the_api_streams_and_keeps_learners_apart(agent, monkeypatch):
    monkeypatch.setenv("TUTOR_REQUIRE_TOKENS", "true")
    monkeypatch.setenv("TUTOR_AGENT_LEARNERS", "ada")
    with in_a_thread() as server, server.learner("ada") as api, server.learner("bob") as other:
        modes = [one.read("/api/subsessions", session="s")["modes"] for one in (api, other)]
        assert modes == [["geek"], []]
        api.say("/geek think so\n\nwrite a.html <script>\n\nsay begun\n\nask")
        child = child_of(api)
        asked = eventually(lambda: api.read(child)["permission"])
        live = api.read(f"{child}/live")
        assert [piece["kind"] for piece in live["pieces"]] == [
            *("thinking", "tool", "text", "text", "tool")
        ]
        permission, file = f"{child}/permissions/{asked['id']}", api.read(child)["files"][0]["url"]
        for method, path in [
            *(("GET", path) for path in (child, f"{child}/live", file)),
            *(("PUT", permission), ("POST", f"{child}/cancel")),
        ]:
            assert other.request(method, path, json={"allowed": True}).status_code == 404
        assert api.get(file).headers["content-type"] == "application/octet-stream"
        assert api.get(f"{child}/file", params={"path": "../lock"}).status_code == 404
        assert api.put(permission, json={"allowed": "yes"}).status_code == 400
        api.ok("PUT", permission, {"allowed": False})
        assert api.put(permission, json={"allowed": True}).status_code == 409
        settled(api, child)
        later = api.read(f"{child}/live", revision=live["revision"], cursor=live["cursor"])
        assert "".join(piece["text"] for piece in later["pieces"]).strip() == "reject_once"
        (listed,) = api.read("/api/sessions")["items"]
        assert [one["mode"] for one in listed["children"]] == ["geek"]


def test_a_killed_server_leaves_no_process_and_loses_no_input(agent, tmp_path):
    with as_a_process(tmp_path / "log") as (process, url), Client(url) as api:
        api.say("/geek spawn\n\nhang")
        eventually(lambda: len(agent.pids) == 3)
        api.say("say next")
        process.kill()
    eventually(lambda: not agent.alive)
    with in_a_thread() as server, Client(server.url) as api:
        eventually(lambda: len(agent.prompts) == 2)  # with no request to wake it
        cut_off, following = settled(api, child_of(api))["inputs"]
    assert (cut_off["status"], following["answer"].strip()) == ("interrupted", "next")
    assert len(agent.pids) == 5  # nothing was spawned again


def test_at_the_keyboard(agent):
    chat = Terminal([])
    try:
        for typed, seen in [
            ("", "What would you like to study?"),
            ("/geek ask\r", "Allow? y/n ›"),
            ("write a.txt hi\r", "1 queued"),
            ("y\r", "· Writing a.txt"),
            ("hold\r", "hold\nworking"),
            ("\x03", "you stopped it"),
            ("/exit\r", "The files are in"),
        ]:
            chat.send(typed)
            chat.wait_for(seen)
        assert "allow_once" in chat.text
        chat.wait_for("\n›", last=True)
        chat.send("/exit\r")
        assert chat.exit_code() == 0
    finally:
        chat.process.close(force=True)


def test_from_a_pipe(agent):
    lines = "/geek ask\nyes\nask\nsay \x1b[2Jnot a yes\n/exit\n/sessions\n"
    ran = subprocess.run([TUTOR], input=lines, capture_output=True, text=True, check=True)
    said = list(filter(None, ran.stdout.splitlines()))
    assert said[1:4] == ["allow_once", "reject_once", "␛[2Jnot a yes"]
    assert "geek" in said[-1]
