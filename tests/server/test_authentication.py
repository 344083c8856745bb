"""When tokens are required, and what signing out and revoking end."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from websockets.exceptions import ConnectionClosed

from tests.server.running import TUTOR, Client, eventually
from tests.standin import Answer
from tutorgraph.server import authentication, serving
from tutorgraph.store import accounts


def run_tutor(*arguments):
    return subprocess.run([TUTOR, *arguments], capture_output=True, text=True, check=True)


def get_status(server, token=None):
    with Client(server.url, token) as client:
        return client.get("/api/me").status_code


def revoke_tokens(store, learner):
    with store.write(learner) as records:
        accounts.revoke(records)


def assert_socket_refused(socket):
    assert socket.until("refused")[-1]["status"] == 401
    with pytest.raises(ConnectionClosed) as closed:
        socket.next()
    assert closed.value.rcvd.code == 1008


@pytest.fixture
def polling_disabled(monkeypatch):
    monkeypatch.setattr(authentication, "POLL_INTERVAL_SECONDS", 3600)


def test_an_account_added_to_a_running_server_makes_tokens_required(server, api):
    api.say("Remember that my cat is called Miso")
    with api.socket() as socket:
        added = run_tutor("user", "add", "ada")
        assert_socket_refused(socket)
    assert "tutor user add owner" in added.stderr
    assert [get_status(server, token) for token in (None, "wrong", "tutor_wrong")] == [401] * 3
    with Client(server.url, added.stdout.strip()) as ada, server.learner("owner") as owner:
        assert ada.read("/api/me") == {"learner": "ada", "owner": False, "signed_in": True}
        assert "Miso" not in ada.get("/api/memories").text
        assert "Miso" in owner.get("/api/memories").text


def test_serve_tells_the_owner_how_to_sign_in(store):
    settings = serving.load(serving.ServerSettings)
    assert serving._get_sign_in_hint(settings) is None
    with store.write("ada") as records:
        accounts.issue_token(records)
    assert "tutor user add owner" in serving._get_sign_in_hint(settings)


@pytest.mark.parametrize(("learner", "expected_status"), [("ada", 401), ("owner", 200)])
def test_only_the_owners_account_ends_with_its_last_token(store, start, learner, expected_status):
    with store.write(learner) as records:
        token = accounts.issue_token(records)
        accounts.revoke(records)
    server = start()
    assert (get_status(server), get_status(server, token)) == (expected_status, 401)


def test_a_removed_learner_does_not_become_the_owner(server, store):
    with server.learner("ada") as ada, Client(server.url) as browser:
        browser.sign_in(ada.token)
        assert browser.read("/api/me")["learner"] == "ada"
        with store.write("ada") as records:
            accounts.remove(records)
        assert browser.get("/api/me").status_code == 401


@pytest.mark.parametrize("next_step", ["sign out", "sign in as another learner"])
def test_a_sign_in_ends_for_all_its_tabs_and_no_other_device(polling_disabled, server, next_step):
    ada, browser, phone = server.learner("ada"), Client(server.url), Client(server.url)
    with ada, browser, phone, server.learner("bo") as bo:
        browser.sign_in(ada.token)
        phone.sign_in(ada.token)
        old_cookie = browser.bearer
        assert ada.token not in str(old_cookie)
        with browser.socket() as other_tab, phone.socket() as phone_socket:
            if next_step == "sign out":
                browser.ok("DELETE", "/api/sign-in")
            else:
                browser.sign_in(bo.token)
            assert_socket_refused(other_tab)
            phone_socket.send(type="ping")
            assert phone_socket.next() == {"type": "pong"}
        assert browser.get("/api/me", headers=old_cookie).status_code == 401


def test_a_page_from_an_earlier_sign_in_cannot_use_the_new_cookie(server):
    with server.learner("ada") as ada, server.learner("bo") as bo, Client(server.url) as browser:
        browser.sign_in(ada.token)
        page_parameters = {"sign_in": browser.cookies["tutor_sign_in"]}
        assert browser.read("/api/me", **page_parameters)["learner"] == "ada"
        browser.sign_in(bo.token)
        assert browser.get("/api/me", params=page_parameters).status_code == 401


def test_a_sign_in_expires_and_survives_deleting_all_data(server, monkeypatch):
    with server.learner("ada") as ada, Client(server.url) as browser:
        browser.sign_in(ada.token)
        browser.ok("DELETE", "/api/me?confirm=everything")
        assert browser.read("/api/me")["learner"] == "ada"
        later = accounts.now() + timedelta(days=31)
        monkeypatch.setattr(accounts, "now", lambda: later)
        assert browser.get("/api/me").status_code == 401


def test_revoking_in_another_process_ends_sockets_and_waiting_requests(server, model):
    model.script(*[Answer("Half of a", hang=True)] * 2)
    with server.learner("ada") as ada, Client(server.url) as browser, ThreadPoolExecutor() as pool:
        browser.sign_in(ada.token)
        with ada.socket() as streaming, browser.socket() as idle:
            streaming.say("Why is the sky blue?")
            streaming.until("text")
            waiting = pool.submit(ada.post, "/query", json={"user_query": "Why is ice cold?"})
            eventually(lambda: len(model.requests) == 2)
            run_tutor("user", "revoke", "ada")
            assert_socket_refused(streaming)
            assert_socket_refused(idle)
            assert waiting.result().status_code == 401


def test_a_frame_after_a_revocation_starts_no_turn(polling_disabled, server, store, model):
    with server.learner("ada") as ada, ada.socket() as socket:
        revoke_tokens(store, "ada")
        socket.say("hi")
        assert_socket_refused(socket)
    assert model.requests == []
