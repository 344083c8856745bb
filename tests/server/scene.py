"""A learner who has one of everything."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from tests.server.running import eventually
from tutorgraph.settings import Settings
from tutorgraph.store import images
from tutorgraph.store.database import open_store
from tutorgraph.store.schema import all_tables, owned_by

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
SECRET = "zanzibar"
"""Stands in all that the learner wrote."""
NOTES = f"# Osmosis\n\nOsmosis moves water across a membrane in {SECRET} towards the solutes."


def in_days(days):
    return (datetime.now(UTC) + timedelta(days)).date().isoformat()


def furnish(api, server):
    """The id of each thing, by the name that routes give it."""
    session = f"{SECRET}/1"
    document = api.upload(f"{SECRET}.md", NOTES, collection=SECRET)
    api.say(f"make flashcards on {SECRET} osmosis", session)
    quiz = api.say(f"quiz me on {SECRET}", session)["artifacts"][0]
    deleted_card = api.read("/api/cards")["items"][-1]
    api.delete(f"/api/cards/{deleted_card['id']}").raise_for_status()
    download = api.say("export my cards to Anki", session)["reply"].rpartition("/")[2].rstrip(").")
    card = api.read("/api/cards")["items"][0]
    review = api.ok("POST", "/api/reviews", {"card": card["id"], "rating": "again"})
    plan = api.ok("POST", "/api/plans", {"day": in_days(9), "title": SECRET})
    api.ok("PATCH", "/api/profile", {"level": SECRET})
    api.ok("PUT", "/api/ratings", {"session": session, "turn": 1, "helpful": True})
    memory = api.ok("POST", "/api/memories", {"text": f"I grew up in {SECRET}"})
    with server.service.services.store.write(api.read("/api/me")["learner"]) as records:
        images.put(records, images.name_for(PNG), PNG)
    return {
        "session": session,
        "session_id": session,
        "artifact": quiz["id"],
        "quiz": quiz["id"],
        "document": document["id"],
        "collection": SECRET,
        "card": card["id"],
        "deleted_card": deleted_card["id"],
        "review": review["id"],
        "exam": plan["exam"]["id"],
        "image": images.name_for(PNG),
        "download": download,
        "memory": memory["id"],
    }


def nest(api):
    """A nested session that has written a file and waits for a permission. It needs an agent."""
    api.say(f"/geek write a.txt {SECRET}\n\nask", "nest")
    child = api.read("/api/subsessions", session="nest")["items"][0]["id"]
    permission = eventually(lambda: api.read(f"/api/subsessions/{child}")["permission"])
    return {"child": child, "permission": permission["id"], "path": "a.txt"}


def rows_of(learner):
    """All the learner's rows, but for the index and what changes in the background."""
    store = open_store(Settings())
    with store.connection() as db:
        rows = [
            (table.name, row._asdict() | {"indexed": None, "lease_until": None})
            for table in all_tables()
            if table.name not in ("passages", "vectors")
            for row in db.execute(
                select(table).where(owned_by(table, learner)).order_by(*table.primary_key)
            )
        ]
    store.engine.dispose()
    return rows
