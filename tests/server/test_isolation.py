"""Each route in the OpenAPI document, asked by a second learner and by nobody."""

import re
from io import BytesIO
from urllib.parse import quote
from zipfile import ZipFile, is_zipfile

import pytest
from websockets.exceptions import InvalidStatus

from tests.server.running import Client
from tests.server.scene import SECRET, furnish, in_days, nest, rows_of
from tests.standin import Call
from tests.voice.calling import calling, dial, talk

PUBLIC = {"about", "health", "sign_out"}
NAMES_NOTHING = {"q", "topic", "skill", "limit", "offset", "before", "days", "language", "keys"}
NAMES_NOTHING |= {"suspended", "confirm", "form", "tag", "revision", "cursor"}
NAMES_NOTHING |= {"Idempotency-Key"}
"""Every other parameter must be given one of the first learner's ids, so none is forgotten."""
OWNERS_ONLY = {"set_model", "forget_model", "try_model"}
FIND_NOTHING = {"list_artifacts", "list_documents", "list_cards", "search_library"}
FIND_NOTHING |= {"list_subsessions"}
"""An id in their query is a filter, and so is not refused."""


def bodies(ids):
    """By operation: what to send, and whether it names something that must be refused."""
    session, file = ids["session"], ("a.csv", b"osmosis,water moves")
    recall = {"recall_doc_ids": [ids["document"]], "recall_index_names": [ids["collection"]]}
    attached = {"attached_ids": [ids["document"]]}
    return {
        "query": ({"json": {"user_query": "What is osmosis?", **recall}}, False),
        "run_turn": ({"json": {"session": "own", "message": "hi", "options": attached}}, True),
        "rename_session": ({"json": {"title": "mine"}}, True),
        "rate_reply": ({"json": {"session": session, "turn": 1, "helpful": False}}, True),
        "play_quiz": ({"json": {"action": "reveal"}}, True),
        "upload_documents": ({"files": {"files": file}}, False),
        "import_cards": ({"files": {"file": file}}, False),
        "edit_card": ({"json": {"front": "mine"}}, True),
        "suspend_card": ({"json": {"suspended": True}}, True),
        "review_card": ({"json": {"card": ids["card"], "rating": "easy"}}, True),
        "create_plan": ({"json": {"day": in_days(3), "documents": [ids["document"]]}}, True),
        "change_plan": ({"json": {"minutes": 50}}, True),
        "correct_profile": ({"json": {"level": "mine"}}, False),
        "add_memory": ({"json": {"text": "I like tea"}}, False),
        "edit_memory": ({"json": {"text": "I like coffee"}}, True),
        "decide_permission": ({"json": {"allowed": False}}, True),
        "sign_in": ({"json": {"token": "tutor_guess"}}, True),
        "try_model": ({"json": {"provider": "gemini", "key": "mine"}}, True),
        "set_model": ({"json": {"provider": "gemini", "key": "mine"}}, True),
    }


def requests_for(document, ids):
    """Each operation with its required parameters, and once more with each optional id."""
    values = ids | {"q": SECRET, "confirm": "everything", "form": "markdown"}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            name, parameters = operation["operationId"], operation.get("parameters", [])
            body, refused = bodies(ids)[name] if "requestBody" in operation else ({}, False)
            url = re.sub(r"{(\w+)}", lambda m: quote(values[m[1]], safe=""), path)
            given = [p["name"] for p in parameters if p["required"] or p["name"] == "q"]
            query = {key: values[key] for key in given if f"{{{key}}}" not in path}
            optional = {p["name"] for p in parameters} - {*given} - NAMES_NOTHING
            names_something = bool({*given} - NAMES_NOTHING) and name not in FIND_NOTHING
            refused = refused or name in OWNERS_ONLY or names_something
            request = {"method": method, "url": url, **body}
            if name != "export":  # which needs one of its optional ids
                yield name, request | {"params": query}, refused
            for key in sorted(optional):
                yield name, request | {"params": query | {key: ids[key]}}, name not in FIND_NOTHING


@pytest.fixture
def team(agent, start):
    server = start(require_tokens=True, agent_learners="first,second")
    first = server.learner("first")
    ids = furnish(first, server) | nest(first)
    return server, first, ids, list(requests_for(first.read("/openapi.json"), ids))


def test_a_second_learner_is_refused_everything_of_the_first(team, home, model):
    server, first, ids, requests = team
    second, before, prompts = server.learner("second"), rows_of("first"), len(model.requests)
    for name, request, refused in requests:
        response = second.request(**request)
        assert (name, response.status_code in (401, 403, 404)) == (name, refused), response.text
        assert refused or (response.is_success and SECRET not in response.text), name

    with second.socket() as socket:
        socket.say("show the answers", ids["session"], options={"quiz_id": ids["quiz"]})
        assert socket.until("done")[-1]["turn"]["artifacts"] == []
    for form in ("apkg", "csv", "ics", "mermaid", "opml", "archive"):
        content = second.get(f"/api/export/{form}", params={"artifact": ids["quiz"]}).content
        packed = ZipFile(BytesIO(content)) if is_zipfile(BytesIO(content)) else None
        texts = map(packed.read, packed.namelist()) if packed else [content]
        assert not any(b"Osmosis" in text or b"Which" in text for text in texts), form
    assert not any(SECRET in seen.prompt for seen in model.requests[prompts:])
    assert rows_of("first") == before

    # The same requests are sound: the learner whose things they name is served.
    for name, request, _ in sorted(requests, key=lambda one: order(*one)):
        if name not in {*OWNERS_ONLY, "sign_in"}:
            assert first.request(**request).is_success, name


def order(name, request, _):
    """Undo before another review, and delete last."""
    return name != "undo_review", request["method"] == "delete", name == "delete_everything"


def test_nobody_gets_past_the_door_without_a_token(team):
    server, _, _, requests = team
    for token in (None, "tutor_guess"):
        stranger = Client(server.url, token)
        served = {name for name, sent, _ in requests if stranger.request(**sent).status_code != 401}
        assert served == PUBLIC


def test_a_second_learner_cannot_hear_or_stop_a_running_turn(start, model):
    server = start(require_tokens=True)
    model.script(" ".join([SECRET] * 20), "Something else.")
    model.tokens_per_second = 50
    with server.learner("first").socket() as own, server.learner("second").socket() as other:
        own.say("Why is the sky blue?")
        run = own.until("text")[0]["run"]
        other.send(type="cancel", session="s", key="k")
        other.say("Why is the sky blue?", run=run)
        assert SECRET not in str(other.until("done"))
        assert own.until("done")[-1]["turn"]["reply"].count(SECRET) == 20


def test_a_second_learners_call_knows_nothing_of_the_first(live, start):
    server = start(require_tokens=True)
    first, second = server.learner("first"), server.learner("second")
    session = furnish(first, server)["session"]

    def told(learner):
        """All that the voice model is sent in a call that searches the library."""
        with calling(learner, session) as phone:
            search = Call("recall", {"query": "osmosis"})
            talk(phone, live, "What do my notes say of osmosis?", search, "Water moves.")
            phone.hang_up()
        return str(live.line.sent)

    before = rows_of("first")
    assert SECRET not in told(second)
    assert rows_of("first") == before
    assert SECRET in told(first)
    with pytest.raises(InvalidStatus, match="401"), dial(Client(server.url)):
        pass
