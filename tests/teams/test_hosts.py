"""`langgraph.json` on real LangGraph servers, through the LangGraph SDK."""

from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from langgraph_sdk import get_sync_client

from tests.standin import Answer, Call
from tests.teams.hosts import fresh_copy, langgraph_dev, two_aegras
from tests.teams.processes import Learner
from tests.teams.trials import OneAtATime, findings, overlapping
from tutorgraph.store import accounts, sessions


def connect(url, token=None, **headers):
    bearer = {"Authorization": f"Bearer {token}"} if token else {}
    return get_sync_client(url=url, api_key=None, headers=bearer | headers)


def said(text):
    return {"messages": [{"role": "user", "content": text}]}


def reply(client, thread, text, **more):
    return client.runs.wait(thread, "tutor", input=said(text), **more)["messages"][-1]["content"]


def status_of(call, *arguments, **named):
    with pytest.raises(httpx.HTTPStatusError) as refused:
        call(*arguments, **named)
    return refused.value.response.status_code


def token_for(store, learner):
    with store.write(learner) as records:
        return accounts.issue_token(records)


def session_ids(store, learner):
    with store.read(learner) as records:
        return {session.id for session in sessions.newest(records)}


def converse(client, model):
    """A streamed skill, then a tool call that finds what the skill made."""
    thread = client.threads.create()["thread_id"]
    asked = said("Give me 2 flashcards on osmosis")
    parts = list(client.runs.stream(thread, "tutor", input=asked, stream_mode=["custom", "values"]))
    assert [part.data for part in parts if part.event == "error"] == []
    last = [part.data for part in parts if part.event == "values"][-1]
    [cards] = last["artifacts"]
    streamed = "".join(
        p.data["text"] for p in parts if p.event == "custom" and p.data["type"] == "text"
    )
    assert streamed.strip() == last["messages"][-1]["content"].strip()

    model.script(Answer(calls=[Call("read_artifact", {"artifact_id": cards["id"]})]), "Found.")
    assert reply(client, thread, "Is that hard?") == "Found."
    result = model.requests[-1].messages[-1]
    assert result.role == "tool"
    assert cards["items"][0]["front"] in result.text
    return thread


def keeps_learners_apart(url, store, thread, ada):
    bo = connect(url, token_for(store, "bo"))
    assert status_of(connect(url).threads.create) == 401
    assert status_of(connect(url, "tutor_wrong").threads.create) == 401
    assert status_of(connect(url, **{"x-auth-scheme": "langsmith"}).threads.create) == 401
    assert Learner(url).ask("Hello").status_code == 401
    assert bo.threads.search() == []
    for call in (bo.threads.get, bo.threads.get_state, bo.threads.get_history, bo.threads.delete):
        assert status_of(call, thread) in (403, 404)
    assert status_of(bo.runs.create, thread, "tutor", input=said("Hello")) in (403, 404)
    assert status_of(bo.store.put_item, ["shared"], "key", {"a": 1}) == 403
    assert ada.threads.get(thread)["thread_id"] == thread

    own = bo.threads.create(metadata={"owner": "ada"})["thread_id"]
    reply(bo, own, "Why is it so?", context={"learner_id": "ada"})
    assert own in session_ids(store, "bo") - session_ids(store, "ada")
    assert own not in {found["thread_id"] for found in ada.threads.search()}
    return bo


def assert_revocation_ends_stream(ada, thread, store, model):
    model.script(Answer("Half of a", hang=True))
    options = {"stream_mode": "custom", "stream_resumable": True}
    parts = ada.runs.stream(thread, "tutor", input=said("Why is ice cold?"), **options)
    next(part for part in parts if part.event == "custom" and part.data["type"] == "text")
    with store.write("ada") as records:
        accounts.revoke(records)
    # The SDK reconnects when its stream breaks.
    assert status_of(list, parts) == 401


def test_langgraph_dev_needs_no_token_on_loopback_until_an_account_exists(model, tmp_path, store):
    with langgraph_dev(fresh_copy(tmp_path / "project")) as url:
        studio = {"x-auth-scheme": "langsmith", "Origin": "https://smith.langchain.com"}
        client = connect(url, **studio)
        converse(client, model)
        named = client.threads.create()["thread_id"]
        reply(client, named, "Why is it so?", context={"learner_id": "ada"})
        assert session_ids(store, "ada") == {named}
        page = b64encode(b"<p>Spring tides follow the new moon.</p>").decode()
        attachment = {"type": "file", "base64": page, "mime_type": "text/html"}
        reply(client, named, [{"type": "text", "text": "What does it say?"}, attachment])
        assert any("Spring tides follow" in seen.prompt for seen in model.requests)

        ours = Learner(url)
        answer = ours.answer("Why are there tides?")
        assert ours.conversation() == ["Why are there tides?", answer]
        with ours.socket() as socket:
            socket.say("Why is that?")
            assert socket.until("done")
        assert status_of(connect(url, Origin="https://elsewhere.example").threads.search) == 403
        assert status_of(connect(url, Host="rebound.example").threads.search) == 403

        ada = connect(url, token_for(store, "ada"))
        assert status_of(client.threads.search) == 401
        thread = ada.threads.create()["thread_id"]
        reply(ada, thread, "Why is it so?")
        keeps_learners_apart(url, store, thread, ada)


def test_the_official_runtime_keeps_learners_apart(model, tmp_path, store):
    with langgraph_dev(fresh_copy(tmp_path / "project"), TUTOR_REQUIRE_TOKENS="true") as url:
        ada = connect(url, token_for(store, "ada"))
        thread = ada.threads.create()["thread_id"]
        reply(ada, thread, "Why is it so?")
        assert session_ids(store, "ada") == {thread}
        keeps_learners_apart(url, store, thread, ada)
        assert_revocation_ends_stream(ada, thread, store, model)


@pytest.mark.parametrize("backend", ["postgres"])
def test_aegra_with_two_processes(model, tmp_path, store, servers):
    with two_aegras(fresh_copy(tmp_path / "project"), servers.new_database()) as urls:
        token = token_for(store, "ada")
        clients = [connect(url, token) for url in urls]
        thread = converse(clients[0], model)
        bo = keeps_learners_apart(urls[1], store, thread, clients[1])
        own = bo.threads.create()["thread_id"]
        reply(bo, own, "Why so?", config={"configurable": {"langgraph_auth_user_id": "ada"}})
        assert session_ids(store, "ada") == {thread}

        model.respond = in_turn = OneAtATime()
        thread, marks = clients[0].threads.create()["thread_id"], [f"mk{n}x" for n in range(20)]
        with ThreadPoolExecutor(len(marks)) as pool:
            replies = pool.map(
                lambda n: reply(clients[n % 2], thread, overlapping(marks[n])), range(20)
            )
            assert list(replies) == [f"That is {mark}." for mark in marks]
        assert (sorted(in_turn.order), in_turn.most_at_once) == (sorted(marks), 1)
        assert Learner(urls[1], token).conversation(thread) == in_turn.expected()

        assert_revocation_ends_stream(clients[0], thread, store, model)
        assert status_of(clients[1].threads.get, thread) == 401
    # The last turn may still be running when the servers are killed.
    assert {finding.what for finding in findings()} <= {"ada: interrupted turns closed: 1"}
