"""Sessions, their turns, and ratings of replies."""

from datetime import datetime
from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Query
from pydantic import Field, StringConstraints

from tutorgraph.errors import NotFoundError
from tutorgraph.graph.prefill import prefill_next_prompt
from tutorgraph.library.search import Filter
from tutorgraph.server.caller import Caller, Changing, Key, Reading
from tutorgraph.server.routes.subsessions import ChildView
from tutorgraph.server.shapes import (
    CLEANED,
    HIGHEST_NUMBER,
    LONGEST_PAGE,
    Asked,
    Id,
    Limit,
    Line,
    Offset,
    Page,
    View,
    page_of,
)
from tutorgraph.server.turn_requests import TurnRequest
from tutorgraph.server.turn_views import TurnView, turn_views
from tutorgraph.store import browsing, ratings, sessions, subsessions
from tutorgraph.store.database import Records
from tutorgraph.store.ratings import RatingTotal

_EXCERPT = 200

router = APIRouter(prefix="/api", tags=["sessions"])


class SessionView(View):
    id: str
    title: str
    turns: int
    total_tokens: int
    created: datetime
    active: datetime
    excerpt: str | None = None
    """In a search: the start of the message that matched."""
    children: list[ChildView] = Field(default_factory=list)
    """In a list: its nested sessions."""


class Renaming(Asked):
    title: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), CLEANED
    ]


class TurnPage(View):
    items: list[TurnView]
    """Oldest first."""
    next: int | None
    """The `before` of the page of older turns, if there are any."""


class ReplyRating(Asked):
    session: Id
    turn: int = Field(ge=1, le=HIGHEST_NUMBER)
    helpful: bool | None
    """Null takes a rating back."""


@router.get("/sessions")
def list_sessions(
    caller: Reading, q: Line = "", limit: Limit = 50, offset: Offset = 0
) -> Page[SessionView]:
    """The latest first or, with `q`, those whose title or messages match."""
    matching = _matching(q.strip(), caller)[offset : offset + limit + 1] if q.strip() else None
    with caller.read() as records:
        found = sessions.newest(records, limit + 1, offset) if matching is None else matching
        nested = subsessions.children(records, [one.id for one in found])
    views = [SessionView.model_validate(one) for one in found]
    for view in views:
        view.children = [ChildView.model_validate(child) for child in nested.get(view.id, [])]
    return page_of(views, limit, offset)


@router.get("/sessions/{session:any}")
def get_session(session: str, caller: Reading) -> SessionView:
    with caller.read() as records:
        return SessionView.model_validate(sessions.get(records, session))


@router.patch("/sessions/{session:any}")
def rename_session(session: str, asked: Renaming, caller: Changing) -> SessionView:
    def rename(records: Records) -> SessionView:
        sessions.amend(records, session, title=" ".join(asked.title.split()))
        return SessionView.model_validate(sessions.get(records, session))

    return caller.write(rename)


@router.delete("/sessions/{session:any}", status_code=204)
async def delete_session(session: str, caller: Changing) -> None:
    """With its artifacts and checkpoints. Its cards stay in the deck."""
    conversations = caller.service.runs.conversations
    await caller.erase(lambda: conversations.delete(session, caller.learner), session)


@router.get("/turns")
def list_turns(
    caller: Reading,
    session: Id,
    before: Annotated[int, Query(ge=1, le=HIGHEST_NUMBER)] = HIGHEST_NUMBER,
    limit: Limit = 20,
) -> TurnPage:
    """A session's messages with their replies, a page at a time from the newest."""
    with caller.read() as records:
        last = min(before - 1, sessions.get(records, session).turns)
        first = max(last - limit + 1, 1)
        found = turn_views(records, session, first, last)
    if before == HIGHEST_NUMBER:  # the learner has opened the session, and is about to type
        prefill_next_prompt(caller.services, caller.learner, session)
    return TurnPage(items=found, next=first if first > 1 else None)


@router.post("/turns")
async def run_turn(asked: TurnRequest, caller: Reading, key: Key = None) -> TurnView:
    """One turn, without streaming. If its model failed, its status is `failed`."""
    options, key = asked.options.for_graph(), key or uuid4().hex
    run = caller.service.runs.start(caller.learner, asked.session, key, asked.message, options)
    return await run.turn()


@router.put("/ratings", status_code=204)
def rate_reply(asked: ReplyRating, caller: Changing) -> None:
    def rate(records: Records) -> None:
        found = turn_views(records, asked.session, asked.turn, asked.turn)
        if not found or not found[0].reply:
            raise NotFoundError(f"There is no reply {asked.turn} in session {asked.session!r}.")
        mode = found[0].report.thinking.mode if found[0].report else "code"
        ratings.put(records, asked.session, asked.turn, mode, asked.helpful)

    caller.write(rate)


@router.get("/ratings")
def rating_totals(caller: Reading) -> list[RatingTotal]:
    with caller.read() as records:
        return ratings.totals(records)


def _matching(words: str, caller: Caller) -> list[SessionView]:
    said = Filter(kinds=["turn", "artifact"])
    hits = caller.services.search.find(caller.learner, [words], said, LONGEST_PAGE)
    with caller.read() as records:
        excerpts = dict.fromkeys(browsing.sessions_titled(records, words, LONGEST_PAGE), "")
        for passage in (hit.passage for hit in hits if hit.relevant or hit.coverage == 1):
            # An artifact's text may hold a quiz's keys.
            excerpt = passage.text[:_EXCERPT] if passage.kind == "turn" else ""
            child = subsessions.find(records, passage.session or "")
            name = child.parent if child else passage.session or ""
            excerpts[name] = excerpts.get(name) or excerpt
        found = filter(None, (sessions.find(records, name) for name in excerpts))
        return [SessionView(**vars(one), excerpt=excerpts[one.id] or None) for one in found]
