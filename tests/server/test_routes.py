"""The routes under /api, used as a page would."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.running import Client
from tests.server.scene import NOTES, PNG, SECRET, furnish, in_days, rows_of
from tests.standin.tutor import Tutor, as_items
from tutorgraph.graph.options import Options


def test_sessions_are_paged_searched_renamed_and_deleted(api, model):
    model.script("Hello.", "Rayleigh scattering.", "Hello.")
    for session, message in [("a", "hi"), ("b", "Why is the sky blue?"), ("c", "hello")]:
        api.say(message, session)

    def listed(**params):
        page = api.read("/api/sessions", **params)
        return [session["id"] for session in page["items"]], page["next"]

    assert (listed(limit=2), listed(limit=2, offset=2)) == ((["c", "b"], 2), (["a"], None))
    api.ok("PATCH", "/api/sessions/a", {"title": " 100% 光合作用\0 "})
    assert api.read("/api/sessions/a")["title"] == "100% 光合作用"
    assert [listed(q=words)[0] for words in ("rayleigh", "光合", "%")] == [["b"], ["a"], ["a"]]
    api.ok("DELETE", "/api/sessions/b")
    assert (listed()[0], listed(q="rayleigh")[0]) == (["c", "a"], [])


def test_turns_are_paged_from_the_newest_with_their_ratings(api):
    for number in range(1, 6):
        api.say(f"Why is {number} a number?", deep_thinking=number == 5)
    for turn, helpful in [(5, False), (5, True), (4, False), (3, True), (3, None)]:
        api.ok("PUT", "/api/ratings", {"session": "s", "turn": turn, "helpful": helpful})
    newest = api.read("/api/turns", session="s", limit=3)
    older = api.read("/api/turns", session="s", limit=3, before=newest["next"])
    rated = [(turn["number"], turn["helpful"]) for turn in newest["items"]]
    assert rated == [(3, None), (4, False), (5, True)]
    assert ([turn["number"] for turn in older["items"]], older["next"]) == ([1, 2], None)
    assert newest["items"][-1]["report"]["prompts"][0]["tokens"] > 0
    totals = {total.pop("mode"): total for total in api.read("/api/ratings")}
    assert totals["deep"]["helpful"] == sum(total["unhelpful"] for total in totals.values()) == 1


def test_a_turn_from_another_door_is_listed_whatever_its_options(api, server):
    options = Options(recall_collections=["c" * 300])
    asyncio.run(server.service.runs.conversations.reply("hi", "s", options=options))
    assert api.turns()[0]["options"]["recall_collections"] == ["c" * 300]


@pytest.mark.parametrize(
    "message", ["Explain osmosis, then quiz me with 2 questions", "讲解一下 osmosis，再出2道题"]
)
def test_a_parts_body_leaves_out_what_comes_as_data(api, model, message):
    api.upload("osmosis.md", NOTES)
    explained = "Water moves [S1].\n\nSources:\n- a list of the model's own"
    quoted = Tutor().quiz(quote=NOTES.splitlines()[-1])
    model.script(explained, as_items(quoted), as_items(), as_items())
    explanation, quiz = api.say(message)["parts"]
    assert explanation["body"] == explained != explanation["text"]
    assert re.fullmatch(r"\*(I could make only 1 of 2|要求 2 个).*\*", quiz["body"])


@pytest.fixture
def quiz(api, model):
    write = Tutor().quiz
    fill = {"kind": "fill", "distractors": [], "hint": "A sign.", "rationale": "Because reasons."}
    questions = [
        write(answer="xylem", rationale="Because reasons."),
        write(question="A red octagon means ____.", answer="stop", **fill),
        write(answer="phloem", rationale="Because reasons."),
    ]
    model.script(as_items(*questions))
    return api.say("3 questions on plants")["artifacts"][0]


def play(api, quiz, action, key=None, **move):
    turn = api.ok("POST", f"/api/quizzes/{quiz['id']}/moves", {"action": action, **move}, key)
    assert turn["status"] == "done", turn["error"]
    return turn["artifacts"][0]


def test_a_quiz_is_taken_by_moves(api, quiz, model):
    assert play(api, quiz, "hint", number=2)["items"][1]["hint"] == "A sign."
    assert play(api, quiz, "skip", number=1)["sitting"]["current"] == 2
    assert play(api, quiz, "answer", answers={2: "stop"})["items"][1]["score"] == 1
    wrong = next(option for option in quiz["items"][0]["options"] if option != "xylem")
    for _ in range(2):
        missed = play(api, quiz, "answer", "once", answers={1: wrong})["items"][0]
        assert (missed["score"], missed["key"]) == (0, ["xylem"])
    ended = play(api, quiz, "hand_in")
    assert (ended["sitting"]["over"], ended["items"][2]["key"]) == (True, None)
    assert [turn["artifacts"] for turn in api.turns()] == [[ended]] * 6
    assert (len(api.read("/api/reviews/due")["cards"]), len(model.requests)) == (1, 1)
    assert api.read("/api/progress")["masteries"][0]["attempts"] == 2

    model.script(json.dumps({"reasoning": "None fits.", "answer": "", "flawed": True}))
    assert play(api, quiz, "dispute", number=1)["items"][0]["withdrawn"]
    for move in ({"action": "hint"}, {"action": "answer"}, {"action": "skip", "number": 4}):
        assert api.post(f"/api/quizzes/{quiz['id']}/moves", json=move).status_code == 400


def test_keys_stay_hidden_on_every_route_until_asked_for(api, quiz):
    api.say("Why was question 2 of that quiz set?")
    sheet = f"/api/export/markdown?artifact={quiz['id']}"
    paths = [
        sheet,
        f"/api/artifacts/{quiz['id']}",
        "/api/artifacts",
        "/api/turns?session=s",
        "/conversation/s",
        "/api/export/markdown?session=s",
        "/api/sessions?q=octagon",
        "/api/search?q=octagon",
        "/api/cards",
        "/api/progress",
    ]
    for path in paths:
        response = api.get(path)
        assert response.is_success
        assert not any(hidden in response.text for hidden in ("reasons", 'stop"]', "A sign")), path
    assert api.get(f"/api/documents/{quiz['id']}/passages").status_code == 404
    assert api.get(f"{sheet}&keys=true").text.count("Because reasons") == 3
    play(api, quiz, "reveal", number=2)
    assert [api.get(path).text.count("Because reasons") for path in paths[:2]] == [1, 1]


def test_a_mock_exam_shows_nothing_until_it_is_handed_in(api):
    mock = api.say("give me a 10 minute mock exam on osmosis")["artifacts"][0]
    sitting = play(api, mock, "answer", answers={1: "A"})
    assert sitting["sitting"]["holds_back"]
    assert [sitting["items"][0][name] for name in ("answer", "score", "key")] == ["A", None, None]
    assert all(item["key"] for item in play(api, mock, "hand_in")["items"])


def test_the_library_reports_each_file_and_opens_a_citation(api, model):
    files = [("../../第一章.md", NOTES.encode()), ("broken.pdf", b"%PDF-"), ("empty.txt", b"")]
    sent = {"files": [("files", file) for file in files], "data": {"collection": "biology"}}
    good, *bad = results = api.ok("POST", "/api/documents", key="k", **sent)
    assert (good["status"], good["document"]["name"]) == ("added", "第一章.md")
    assert all(one["status"] == "failed" and one["name"] in one["error"] for one in bad)
    assert api.ok("POST", "/api/documents", key="k", **sent) == results
    assert api.read("/api/collections") == [{"name": "biology", "documents": 1}]
    assert api.read("/api/documents", collection="biology")["items"] == [good["document"]]
    assert api.read("/api/embedding")["keywords_only"]

    model.script("Osmosis moves water across a membrane [S1].")
    (cited,) = api.say("What does osmosis move?")["citations"]
    path = f"/api/documents/{cited['document_id']}"
    assert (
        cited["text"] in api.read(f"{path}/passages", offset=cited["passage"])["items"][0]["text"]
    )
    assert api.read("/api/search", q="membrane")[0]["document_id"] == cited["document_id"]
    api.ok("DELETE", path)
    assert (api.get(path).status_code, api.read("/api/search", q="membrane")) == (404, [])


def test_cards_are_reviewed_edited_and_exported(api):
    made = api.say("make 3 flashcards on osmosis")["artifacts"][0]
    due = api.read("/api/reviews/due")
    first, intervals = due["cards"][0].values()
    assert due["counts"]["new"] == len(made["cards"]) == 3
    assert 0 < intervals["again"] <= intervals["hard"] <= intervals["good"] < intervals["easy"]
    review = api.ok("POST", "/api/reviews", {"card": first["id"], "rating": "good"})
    assert api.read("/api/reviews/due")["counts"]["new"] == 2
    assert api.ok("DELETE", f"/api/reviews/{review['id']}") == first

    path = f"/api/cards/{first['id']}"
    assert len(api.ok("PATCH", path, {"front": "渗透", "kind": "reversed"})) == 2
    assert "渗透" in str(api.read(f"/api/artifacts/{made['id']}")["cards"])
    assert api.ok("PUT", f"{path}/suspension", {"suspended": True})["suspended"]
    assert api.read("/api/cards", suspended=True)["total"] == 1
    package = api.get("/api/export/apkg")
    assert package.headers["content-disposition"].startswith("attachment")
    api.ok("DELETE", path)
    imported = api.ok("POST", "/api/import", files={"file": ("cards.apkg", package.content)})
    assert (imported["flashcards"], imported["duplicates"]) == (1, 2)
    assert api.post("/api/import", files={"file": ("cards.apkg", b"junk")}).status_code == 400


def test_a_key_runs_once_across_servers_and_for_one_request_only(api, start):
    api.say("make 3 flashcards on osmosis")
    review = {"card": api.read("/api/cards")["items"][0]["id"], "rating": "good"}
    clients = [api, Client(start().url)] * 4
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda one: one.ok("POST", "/api/reviews", review, "k"), clients))
    assert answers == [answers[0]] * 8
    assert api.read("/api/reviews/due")["counts"]["reviewed_today"] == 1
    other = api.post(
        "/api/reviews", json=review | {"rating": "easy"}, headers={"Idempotency-Key": "k"}
    )
    assert other.status_code == 409

    api.ok("DELETE", "/api/sessions/s", key="gone")
    api.say("hi")
    api.ok("DELETE", "/api/sessions/s", key="gone")
    assert len(api.turns()) == 1


def test_an_exam_is_planned_changed_and_cancelled(api):
    asked = {"day": in_days(9), "title": "生物", "documents": [api.upload("a.md", NOTES)["id"]]}
    plan = api.ok("POST", "/api/plans", asked, "k")
    assert api.ok("POST", "/api/plans", asked, "k") == plan
    assert api.read("/api/plans") == [plan]
    assert plan["layout"]["fits"]
    assert plan["layout"]["days"][0]["minutes"] > 0
    path = f"/api/plans/{plan['exam']['id']}"
    assert api.ok("POST", f"{path}/done")["done"]
    assert api.ok("PATCH", path, {"minutes": 45})["exam"]["minutes"] == 45
    assert api.patch(path, json={"day": in_days(-3)}).status_code == 400
    assert "生物" in api.get("/api/export/ics").text
    api.ok("DELETE", path)
    assert api.read("/api/plans") == []


def test_the_profile_is_corrected_and_forgotten(api):
    api.say("I'm in year 11. I prefer short answers.")
    changed = api.ok("PATCH", "/api/profile", {"preferences": None, "timezone": "Pacific/Apia"})
    assert (changed["level"], changed["preferences"]) == ("I'm in year 11", [])
    assert api.patch("/api/profile", json={"timezone": "../etc"}).status_code == 400
    api.ok("DELETE", "/api/profile")
    assert [value for value in api.read("/api/profile").values() if value] == ["Pacific/Apia"]


def test_deleting_everything_leaves_only_the_token(start):
    server = start(require_tokens=True)
    api = server.learner("ada")
    ids = furnish(api, server)
    picture = api.get(f"/api/images/{ids['image']}")
    assert (picture.content, picture.headers["content-type"]) == (PNG, "image/png")
    assert api.get(f"/api/downloads/{ids['download']}").content.startswith(b"PK")
    assert api.read("/api/search", q=SECRET)
    assert api.delete("/api/me").status_code == 400

    api.ok("DELETE", "/api/me?confirm=everything")
    server.service.services.upkeep.settle()
    assert sorted(table for table, _ in rows_of("ada")) == ["learners", "tokens"]
    assert (api.read("/api/profile")["level"], api.read("/api/search", q=SECRET)) == (None, [])
    assert list(server.service.services.store.blobs.under("")) == []


def test_a_one_word_level_and_a_memory_with_that_word_are_separate_facts(api):
    api.ok("PATCH", "/api/profile", {"level": "beginner"})
    piano, chess = (
        api.ok("POST", "/api/memories", {"text": f"I am a beginner at {hobby}"})
        for hobby in ("playing the piano", "chess openings and endgames")
    )
    api.delete(f"/api/memories/{chess['id']}").raise_for_status()
    assert api.read("/api/profile")["level"] == "beginner"
    api.ok("PATCH", "/api/profile", {"level": "advanced"})
    assert [memory["id"] for memory in api.read("/api/memories")["items"]] == [piano["id"]]
