"""Every route of the OpenAPI document. The client runs in the same process, so its CPU counts."""

import os
import re
import threading
from collections.abc import Iterable, Iterator

from benchmarks.scale.timing import CAPPED, LINEAR, Call, Cost, cost
from tests.server.running import Client, in_a_thread
from tutorgraph.server.app import create_app
from tutorgraph.store import accounts
from tutorgraph.store.database import OWNER

LEFT_OUT = {
    "/api/subsessions/{child}…": "they need a coding agent, and follow its run, not the home",
}

CALLS = [
    Call("GET /"),
    Call("GET /health"),
    Call("POST /query", body={"user_query": "Why is that?", "session_id": "long"}),
    Call("GET /conversation/long", LINEAR),
    Call("GET /api/sessions?limit=20"),
    Call("GET /api/sessions?limit=20&q=derivatives", LINEAR),
    Call("GET /api/sessions/long"),
    Call("PATCH /api/sessions/long", body={"title": "Week $n"}),
    Call("DELETE /api/sessions/short-$n"),
    Call("GET /api/subsessions?session=long"),
    Call("GET /api/turns?session=long"),
    Call(
        "POST /api/turns", CAPPED, {"session": "long", "message": "Give me 5 questions on memory"}
    ),
    Call("POST /api/quizzes/$quiz/moves", body={"action": "answer", "answers": {"$n": "A"}}),
    Call("PUT /api/ratings", body={"session": "long", "turn": "$n", "helpful": True}),
    Call("GET /api/ratings"),
    Call("GET /api/artifacts"),
    Call("GET /api/artifacts?session=long&skill=quiz&limit=10"),
    Call("GET /api/artifacts/$quiz"),
    Call("GET /api/documents?limit=10"),
    Call("GET /api/documents/$document"),
    Call("GET /api/documents/$document/passages"),
    Call("POST /api/documents", files={"files": ("new-$n.md", "$chapter")}),
    Call("DELETE /api/documents/$document"),
    Call("GET /api/collections", LINEAR),
    Call("GET /api/search?q=what does the hippocampus do"),
    Call("GET /api/embedding"),
    Call("GET /api/cards"),
    Call("GET /api/cards?q=what ba", LINEAR),
    Call("GET /api/cards/$card"),
    Call("GET /api/images/$image"),
    Call("POST /api/import", LINEAR, files={"file": ("words.tsv", "$table")}),
    Call("PUT /api/cards/$card/suspension", body={"suspended": False}),
    Call("GET /api/reviews/due", LINEAR),
    # A card that changes is timed afresh for each exam ahead.
    Call("PATCH /api/cards/$card", LINEAR, {"back": "Answer $n"}),
    Call("POST /api/reviews", LINEAR, {"card": "$card", "rating": "hard"}),
    Call("DELETE /api/reviews/$review", LINEAR),
    Call("DELETE /api/cards/$card"),
    Call("GET /api/deleted-cards"),
    Call("POST /api/deleted-cards/$deleted_card/restore", LINEAR, runs=3),
    Call("DELETE /api/deleted-cards", LINEAR, runs=1),
    Call("GET /api/progress", LINEAR),
    Call("GET /api/plans", LINEAR),
    Call("GET /api/plans/$exam"),
    Call("PATCH /api/plans/$exam", LINEAR, {"minutes": "3$n"}),
    Call("POST /api/plans/$exam/done", LINEAR),
    Call("POST /api/plans", LINEAR, {"day": "$day", "title": "Finals $n"}),
    Call("DELETE /api/plans/$exam", LINEAR),
    Call("GET /api/export/apkg", LINEAR, runs=3),
    Call("GET /api/export/csv", LINEAR),
    Call("GET /api/export/ics", LINEAR),
    Call("GET /api/export/markdown?session=long", LINEAR),
    Call("GET /api/export/markdown?artifact=$quiz"),
    Call("GET /api/export/mermaid"),
    Call("GET /api/export/opml"),
    Call("GET /api/export/archive", LINEAR, runs=1),
    Call("GET /api/downloads/$download"),
    Call("GET /api/memories"),
    Call("POST /api/memories", LINEAR, {"text": "I keep an axolotl in tank $n"}),
    Call("PATCH /api/memories/$memory", LINEAR, {"text": "I keep a newt in pond $n"}, runs=3),
    Call("DELETE /api/memories/$memory", LINEAR, runs=3),
    Call("GET /api/profile"),
    Call("PATCH /api/profile", body={"level": "year $n"}),
    Call("DELETE /api/profile"),
    Call("GET /api/voice"),
    Call("GET /api/model"),
    Call("POST /api/model/test"),
    Call("PUT /api/model", body={"provider": "openai", "name": "stand-in"}),
    Call("GET /api/me"),
    Call("POST /api/sign-in", body={"token": "$token"}),
    Call("DELETE /api/sign-in"),
    Call("DELETE /api/model"),
    Call("DELETE /api/me?confirm=everything", LINEAR, runs=1),
]


def untimed() -> list[str]:
    timed = [call.text.partition("?")[0] for call in CALLS]
    left_out = tuple(name.rstrip("…") for name in LEFT_OUT)
    paths = create_app().openapi()["paths"]
    return [
        route
        for path, methods in paths.items()
        for route in (f"{method.upper()} {path}" for method in methods)
        if not path.startswith(left_out)
        and not any(re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), one) for one in timed)
    ]


def costs(calls: Iterable[Call]) -> Iterator[Cost]:
    with in_a_thread() as server, Client(server.url) as api:
        with server.service.services.store.write(OWNER) as records:
            token = accounts.issue_token(records)
        link = api.say("Export this session as Markdown", "short-0")["reply"]
        download = link.rpartition("/")[2].rstrip(").")

        def request(call: Call) -> None:
            method, path = call.text.split(maxsplit=1)
            if method == "PUT" and path == "/api/model":
                os.environ.pop("TUTOR_MODEL", None)  # it would forbid the choice
            response = api.request(method, path, json=call.body, files=call.files)
            if not response.is_success:
                raise RuntimeError(f"{call.text} failed: {response.text}")

        for call in calls:
            for thread in threading.enumerate():
                if thread.name == "upkeep":  # or this call would pay for what the last one left
                    thread.join()
            yield cost(call, request, token=token, download=download)
