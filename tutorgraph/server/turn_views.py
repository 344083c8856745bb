"""A turn as the records have it: the message, the reply, and all that came beside it."""

import time
from datetime import datetime
from functools import cache
from typing import Literal

from pydantic import Field

from tutorgraph.models.contract import Usage
from tutorgraph.server.artifact_views import ArtifactView, artifact_view
from tutorgraph.server.reply_parts import ReplyPart, reply_parts
from tutorgraph.server.shapes import View
from tutorgraph.server.turn_requests import TurnOptions
from tutorgraph.store import browsing, materials, transcript
from tutorgraph.store.browsing import StoredTurn
from tutorgraph.store.database import Records
from tutorgraph.text import Language

TurnStatus = Literal["running", "done", "failed", "interrupted"]


class Citation(View):
    label: str
    """As the reply has it, such as S1."""
    part: str
    document: str
    document_id: str
    passage: int
    place: str
    text: str


class TurnUsage(View):
    model: str
    input_tokens: int
    output_tokens: int
    cost: float | None
    """US dollars, where the price is known."""
    seconds: float
    calls: list[Usage]
    whole_history_tokens: int
    whole_history_cost: float | None


class PlanStep(View):
    part: str
    skill: str
    topic: str
    count: int | None
    done: bool


class Thinking(View):
    mode: Literal["deep", "light", "code"] = "code"
    reason: str = ""
    model: str | None = None
    small: bool = False
    level: str | None = None
    template: str | None = None
    budget: int | None = None
    relative_cost: float | None = None


class PromptReport(View):
    part: str
    tokens: int
    sizes: dict[str, int]
    """Tokens by section."""
    held: dict[str, list[str]]
    """How the first lines of each section start."""


class Report(View):
    language: Language
    intent: str
    follow_up: bool
    plan: list[PlanStep]
    thinking: Thinking
    prompts: list[PromptReport]


class TurnView(View):
    session: str
    number: int
    key: str | None = None
    """Sent again with this key, message and options, the turn is joined, replayed or retried."""
    options: TurnOptions = Field(default_factory=TurnOptions)
    status: TurnStatus
    created: datetime
    message: str
    reply: str
    parts: list[ReplyPart]
    """The reply, divided as its events were."""
    error: str | None = None
    artifacts: list[ArtifactView]
    """Those that it made or worked on, as they are now."""
    citations: list[Citation] = Field(default_factory=list)
    usage: TurnUsage | None = None
    report: Report | None = None
    spoken: bool = False
    helpful: bool | None
    """The learner's rating."""


def turn_views(records: Records, session: str, first: int, last: int) -> list[TurnView]:
    # Read in this order, a turn that ends meanwhile is never done without its reply.
    stored = browsing.turns_between(records, session, first, last)
    messages = transcript.messages(records, session, first, last, include_withheld=True)
    said = {(m.turn, m.speaker): m for m in messages}

    @cache
    def current(artifact_id: str) -> ArtifactView | None:
        material = materials.find(records, artifact_id)
        return artifact_view(records, material) if material else None

    views = []
    for turn in stored:
        asked, answered = said.get((turn.number, "learner")), said.get((turn.number, "tutor"))
        if not (opening := asked or answered):
            continue
        status, reply = _status(turn), answered.text if answered else ""
        beside = turn.report or {} if status != "running" else {}
        shown = {
            "session": session,
            "number": turn.number,
            "status": status,
            "created": opening.created,
            "message": asked.text if asked else "",
            "reply": reply,
            "parts": reply_parts(reply, turn.report or {}),
            "artifacts": list(
                filter(None, (current(a["id"]) for a in beside.get("artifacts", [])))
            ),
            "helpful": turn.helpful,
        }
        # Another door may have sent options that this API does not take.
        views.append(TurnView.model_validate(beside | (turn.request or {}) | shown, extra="ignore"))
    return views


def _status(turn: StoredTurn) -> TurnStatus:
    if turn.status == "done":
        return "done"
    if (turn.lease_until or 0) > time.time():
        return "running"
    return "failed" if turn.status == "failed" and turn.report else "interrupted"
