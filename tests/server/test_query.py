import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from fastapi.testclient import TestClient

from tests.server.running import Client
from tests.standin import Answer
from tutorgraph.server.app import create_app

FIELDS = {
    "success", "session_id", "detected_intent", "plan", "final_answer", "execution_time", "error",
    "session_total_tokens", "session_message_count", "compression_threshold",
    "tokens_until_compression", "artifacts", "citations", "usage",
}  # fmt: skip


def ask(api, user_query, key=None, **more):
    return api.ok("POST", "/query", {"user_query": user_query, **more}, key)


def test_a_session_is_made_up_and_then_continued(api, model):
    model.script("Water crosses a membrane.", "Because of the solutes.")
    first = ask(api, "Why does a raisin swell in water?")
    second = ask(api, "why?", session_id=first["session_id"])

    assert set(first) == FIELDS
    assert (first["success"], first["error"], first["plan"]) == (True, None, None)
    assert (first["session_message_count"], second["session_message_count"]) == (2, 4)
    assert second["compression_threshold"] == 102_400
    assert second["tokens_until_compression"] == 102_400 - second["session_total_tokens"] < 102_400
    assert api.read(f"/conversation/{first['session_id']}") == {
        "session_id": first["session_id"],
        "message_count": 4,
        "messages": [
            {"type": "HumanMessage", "content": "Why does a raisin swell in water?"},
            {"type": "AIMessage", "content": "Water crosses a membrane."},
            {"type": "HumanMessage", "content": "why?"},
            {"type": "AIMessage", "content": "Because of the solutes."},
        ],
    }


def test_names_the_intent(api):
    for message, intent, skills in [
        ("hello", "SIMPLE_INTERACTION", []),
        ("Why is the sky blue?", "QUESTION_ANSWERING", []),
        ("why?", "SIMPLE_INTERACTION", []),
        ("讲讲光合作用", "QUESTION_ANSWERING", ["explain"]),
        ("make flashcards on osmosis", "FLASHCARDS", ["flashcards"]),
        ("explain mitosis and then quiz me", "QUIZ", ["explain", "quiz"]),
        ("A", "QUIZ", []),
    ]:
        answer = ask(api, message, session_id="s")
        ran = [step["skill"] for step in answer["plan"] or []]
        assert (message, answer["detected_intent"], ran) == (message, intent, skills)


def test_any_string_names_a_session(api, home):
    for name in ("user123-chat-2024-01-27", "a/b.c/", "../../x", "会话 1?#%", "two\nlines", "/"):
        assert ask(api, "hi", session_id=name)["session_id"] == name
        assert api.read(f"/conversation/{quote(name, safe='')}")["session_id"] == name
        assert api.read(f"/api/sessions/{quote(name, safe='')}")["id"] == name
    assert api.read("/conversation/a/b.c/")["message_count"] == 2
    assert set(home.parent.iterdir()) <= {home}


def test_bad_parameters_are_400_with_a_sentence(api, model):
    for body, named in [
        ("{}", "user_query"),
        ('{"user_query": ""}', "user_query"),
        ('{"user_query": "\\u0000\\ud800"}', "user_query"),
        ('{"user_query": "   "}', "empty"),
        (json.dumps({"user_query": "x" * 10_001}), "10000"),
        ('{"user_query": "hi", "mode_type": "poem"}', "mode_type"),
        ('{"user_query": "hi", "session_id": "a\\u0000"}', "session_id"),
        ('{"user_query": "hi", "recall_doc_ids": ["\\ud800"]}', "recall_doc_ids"),
        ('{"user_query": "hi", "deep_thinking": "very"}', "deep_thinking"),
        ("[]", "JSON object"),
        ("{", "JSON"),
        ("[" * 100_000, "body"),
    ]:
        response = api.post("/query", content=body, headers={"content-type": "application/json"})
        assert (response.status_code, list(response.json())) == (400, ["detail"])
        assert named in response.json()["detail"]
    assert not model.requests
    assert ask(api, "长" * 10_000, mode_type=None, content=None, unknown=1)["success"]


def test_health_and_unknown_things(api):
    assert api.read("/health") == {"status": "healthy", "agent_ready": True}
    assert set(api.read("/")) == {"service", "version", "status"}
    assert api.read("/")["status"] == "running"
    missing = api.get("/conversation/nobody")
    assert (missing.status_code, missing.json()) == (
        404,
        {"detail": "There is no session 'nobody'."},
    )


def test_is_503_until_it_is_ready():
    early = TestClient(create_app(), base_url="http://localhost")
    assert early.get("/health").json()["agent_ready"] is False
    for response in (early.post("/query", json={"user_query": "hi"}), early.get("/conversation/x")):
        assert (response.status_code, response.json()) == (503, {"detail": "Agent not initialized"})


def test_a_failed_model_loses_nothing(api, model):
    model.script(Answer("No.", status=401))
    body, key = {"user_query": "Why is the sky blue?"}, {"Idempotency-Key": "k"}
    failed = api.post("/query", json=body, headers=key)
    assert (failed.status_code, failed.json()["success"]) == (500, False)
    assert "OPENAI_API_KEY" in failed.json()["detail"]
    path = f"/conversation/{failed.json()['session_id']}"
    assert api.read(path)["message_count"] == 1

    assert api.post("/query", json=body, headers=key).json()["success"]
    assert api.read(path)["message_count"] == 2


def test_one_key_runs_once_through_two_servers(start, model):
    model.first_token_delay = 0.2
    clients = [Client(start().url), Client(start().url)] * 2
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda api: ask(api, "Why is the sky blue?", "k"), clients))
    assert len({(one["session_id"], one["final_answer"]) for one in answers}) == 1
    assert len(model.requests) == 1


@pytest.mark.parametrize(("force_recall", "whole"), [(False, True), (True, False)])
def test_content_goes_whole_unless_recall_is_forced(api, model, force_recall, whole):
    chapters = [f"# Part {n}\n\n" + f"Filler about topic{n} goes on. " * 150 for n in range(20)]
    content = "\n\n".join([*chapters, "# Zebras\n\nZebras sleep standing up."])
    ask(api, "How do zebras sleep?", content=content, force_recall=force_recall)
    assert "standing up" in model.requests[0].prompt
    assert all(f"topic{n} " in model.requests[0].prompt for n in range(20)) == whole


def test_recalls_from_the_default_collection_or_from_each_document_named(start, model):
    api = Client(start(recall_index_names="rivers, lakes").url)
    api.upload("nile.md", "The Nile has a length of 6650 km.", collection="rivers")
    rumour = api.upload("rumour.md", "The Nile has a length of 9 km.", collection="rumours")
    ask(api, "What length has the Nile?")
    assert "6650" in model.requests[-1].prompt
    assert "9 km" not in model.requests[-1].prompt

    named = ["nile.md", rumour["id"], "unknown"]
    ask(api, "Compare the length given", recall_doc_ids=named, mode_type="comparison_evaluation")
    assert all(fact in model.requests[-1].prompt for fact in ("6650", "9 km"))
    ask(api, "What length has the Nile?", recall_doc_ids=[rumour["id"]])
    assert "9 km" in model.requests[-1].prompt
