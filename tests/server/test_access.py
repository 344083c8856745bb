"""Host, Origin, tokens, limits and the log."""

import logging
import signal
import socket
import subprocess

from fastapi.testclient import TestClient
from websockets.exceptions import InvalidStatus

from tests.server.running import TUTOR, Client, as_a_process
from tests.server.scene import SECRET, furnish, rows_of
from tests.standin import Answer
from tutorgraph.server import limits, serving
from tutorgraph.server.app import create_app
from tutorgraph.store import accounts, sessions


def handshake(api, **options):
    try:
        with api.socket(**options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def tutor(*arguments):
    return subprocess.run([TUTOR, *arguments], capture_output=True, text=True, input="")


def test_on_loopback_only_its_own_pages_are_served(api, server):
    for headers, status in [
        ({}, 200),
        ({"Host": "localhost:5173", "Origin": "http://localhost:5173"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": server.url, "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"X-Forwarded-For": "203.0.113.9"}, 403),
    ]:
        assert (headers, api.get("/api/me", headers=headers).status_code) == (headers, status)
    assert handshake(api, origin=server.url) == 101
    assert handshake(api, origin="http://other.example") == 403


def test_without_tokens_another_machine_is_refused_however_the_app_is_run():
    remote = TestClient(create_app(), base_url="http://localhost", client=("203.0.113.9", 1))
    assert remote.get("/api/me").status_code == 403


def test_a_listed_origin_may_call(start):
    api = Client(start(origins="https://school.example").url)
    response = api.get("/api/me", headers={"Origin": "https://school.example"})
    assert response.json()["learner"] == "owner"
    assert response.headers["access-control-allow-origin"] == "https://school.example"


def test_any_other_address_requires_tokens(monkeypatch):
    settled, bind = [], serving._bind
    monkeypatch.setattr(serving, "_bind", lambda _, port: bind("127.0.0.1", port))
    monkeypatch.setattr(serving, "_log_discreetly", lambda: None)
    monkeypatch.setattr(serving._Server, "run", lambda self, _: settled.append(self.config.app))
    for host in ("127.0.0.1", "localhost", "::1", "0.0.0.0", "", "::", "tutor.example"):
        serving.serve(host, 0, print)
    assert [app.state.service.settings.require_tokens for app in settled] == 3 * [False] + 4 * [
        True
    ]


def test_a_browser_signs_in_once_for_requests_and_the_socket(start):
    server = start(require_tokens=True)
    token = server.learner("ada").bearer["Authorization"].split()[1]
    browser = Client(server.url)
    assert handshake(browser) == 401
    signed = browser.post("/api/sign-in", json={"token": f" {token}\n"})
    assert {"HttpOnly", "SameSite=strict"} <= set(signed.headers["set-cookie"].split("; "))
    assert browser.read("/api/me") == {"learner": "ada", "owner": False, "signed_in": True}
    cookie = {"Cookie": f"tutor_token={browser.cookies['tutor_token']}"}
    assert handshake(browser, additional_headers=cookie, origin=server.url) == 101
    assert handshake(browser, additional_headers=cookie, origin="http://other.example") == 403
    browser.ok("DELETE", "/api/sign-in")
    assert browser.get("/api/me").status_code == 401


def test_the_user_command(start, home):
    server = start(require_tokens=True)
    tokens = [tutor("user", "add", "ada").stdout.strip() for _ in range(2)]
    phone, laptop = (Client(server.url, token) for token in tokens)
    furnish(phone, server)
    assert not any(tokens[0].encode() in file.read_bytes() for file in home.glob("*.db*"))

    listed = [line.split() for line in tutor("user", "list").stdout.splitlines()]
    assert [name for _, _, name in listed] == ["ada", "ada"]
    tutor("user", "revoke", "ada", "--token", listed[0][0])
    assert [api.get("/api/me").status_code for api in (phone, laptop)] == [401, 200]
    assert tutor("user", "revoke", "bob").returncode == 2

    server.service.services.upkeep.settle()
    assert tutor("user", "remove", "ada", "--yes").returncode == 0
    assert laptop.get("/api/me").status_code == 401
    assert [table for table, _ in rows_of("ada") if table != "learners"] == []
    assert not [path for path in (home / "blobs").rglob("*") if path.is_file()]


def test_a_large_body_is_refused_before_it_is_read(api, server, monkeypatch):
    with socket.create_connection((api.base_url.host, api.base_url.port), 10) as raw:
        raw.sendall(b"POST /query HTTP/1.1\r\nHost: localhost\r\nContent-Length: 16000001\r\n\r\n")
        assert raw.recv(100).startswith(b"HTTP/1.1 413")
    monkeypatch.setattr(limits, "LARGEST_BODY", 1000)
    unmeasured = api.post("/query", content=iter([b" " * 600] * 2))
    assert (unmeasured.status_code, list(unmeasured.json())) == (413, ["detail"])
    assert api.upload("long.md", "Words. " * 1000)


def test_the_rate_limit_is_each_learners_own(start):
    server = start(require_tokens=True, requests_per_minute=5)
    ada, bob = server.learner("ada"), server.learner("bob")
    responses = [ada.get("/api/me") for _ in range(6)]
    assert [response.status_code for response in responses] == 5 * [200] + [429]
    assert 0 < int(responses[-1].headers["retry-after"]) <= 12
    assert bob.get("/api/me").status_code == ada.get("/health").status_code == 200


def test_turns_and_sockets_are_limited(start, model):
    api = Client(start(at_once=1).url)
    model.script(Answer("Half of a", hang=True))
    with api.socket() as opened:
        opened.say("Why is the sky blue?")
        opened.until("text")
        assert api.post("/query", json={"user_query": "hi"}).status_code == handshake(api) == 429
        opened.send(type="cancel", session="s", key="k")
        opened.until("done")
    assert api.say("hi")["status"] == "done"


def test_the_log_holds_no_token_key_or_learner_text(store, model, tmp_path):
    with store.write("ada") as records:
        token = accounts.issue_token(records)
    model.script(Answer(f"{SECRET} openai-secret", status=400))
    with as_a_process(tmp_path / "log", environment={"TUTOR_REQUIRE_TOKENS": "1"}) as (
        process,
        url,
    ):
        api = Client(url, token)
        with api.socket() as opened:
            opened.say(f"What is {SECRET}?", SECRET)
            opened.until("done")
        for path in (f"/api/search?q={SECRET}", f"/conversation/{SECRET}", f"/{SECRET}/{token}"):
            api.get(path)
        api.post("/query", json={"user_query": [SECRET]})
        process.send_signal(signal.SIGTERM)
        process.wait(15)
    log = (tmp_path / "log").read_text()
    assert "GET /conversation/{session_id} 200" in log
    assert not [word for word in (SECRET, token, "openai-secret") if word in log]


def test_a_bug_is_logged_by_its_place_and_not_by_its_words(api, monkeypatch, caplog):
    def broken(*_):
        raise RuntimeError(SECRET)

    monkeypatch.setattr(sessions, "newest", broken)
    response = api.get("/api/sessions")
    assert (response.status_code, list(response.json())) == (500, ["detail"])
    assert "RuntimeError at" in caplog.text
    assert SECRET not in caplog.text + response.text
    foreign = {"name": "asyncio", "msg": f"Lost {SECRET}", "exc_info": (0, OSError(SECRET), 0)}
    assert SECRET not in serving._Discreet().format(logging.makeLogRecord(foreign))


def test_a_port_in_use_is_one_line(api):
    refused = tutor("serve", "--port", str(api.base_url.port))
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "choose another" in refused.stderr
