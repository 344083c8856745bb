"""The API that existing clients speak. Its names and shapes are fixed."""

import asyncio
import time
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated, Literal
from uuid import uuid4

from fastapi import APIRouter, Response
from pydantic import BaseModel, BeforeValidator, Field

from tutorgraph.context import summary
from tutorgraph.errors import NotFoundError, TutorError
from tutorgraph.graph.options import Options, TaskType
from tutorgraph.library import documents
from tutorgraph.models.catalog import DEFAULT_WINDOW
from tutorgraph.server.artifact_views import ArtifactView
from tutorgraph.server.caller import Caller, Key, Reading, Serving
from tutorgraph.server.shapes import CLEANED, Id, Ids, Text, View
from tutorgraph.server.turn_requests import DOWNLOADS
from tutorgraph.server.turn_views import Citation, PlanStep, Report, TurnUsage, TurnView
from tutorgraph.store import materials, sessions, transcript
from tutorgraph.text import fingerprint

LONGEST_QUERY = 10_000
VERSION = version("tutorgraph")

router = APIRouter(tags=["query"])
_BLANK_IS_ABSENT = BeforeValidator(lambda value: None if value == "" else value)


class QueryRequest(BaseModel):
    user_query: Annotated[str, Field(min_length=1, max_length=LONGEST_QUERY), CLEANED]
    session_id: Annotated[Id | None, _BLANK_IS_ABSENT] = None
    mode_type: Annotated[TaskType | None, _BLANK_IS_ABSENT] = None
    enable_web_search: bool | None = False
    deep_thinking: bool | None = False
    force_recall: bool | None = False
    content: Text | None = None
    recall_index_names: Ids | None = None
    recall_doc_ids: Ids | None = None


class QueryResponse(View):
    success: bool
    session_id: str
    detected_intent: str
    plan: list[PlanStep] | None
    final_answer: str
    execution_time: float
    error: str | None
    session_total_tokens: int
    session_message_count: int
    compression_threshold: int
    tokens_until_compression: int
    artifacts: list[ArtifactView]
    citations: list[Citation]
    usage: TurnUsage | None


class FailedQuery(QueryResponse):
    """It names the session, which holds the message."""

    detail: str


class ConversationMessage(View):
    type: Literal["HumanMessage", "AIMessage"]
    content: str


class Conversation(View):
    session_id: str
    message_count: int
    messages: list[ConversationMessage]


class Health(View):
    status: Literal["healthy"] = "healthy"
    agent_ready: bool


class About(View):
    service: str = "tutorgraph"
    version: str = VERSION
    status: Literal["running"] = "running"


@router.get("/")
async def about() -> About:
    return About()


@router.get("/health")
async def health(service: Serving) -> Health:
    return Health(agent_ready=service.ready)


@router.post("/query", response_model=QueryResponse)
async def query(asked: QueryRequest, caller: Reading, key: Key = None) -> QueryResponse | Response:
    began, key = time.perf_counter(), key or uuid4().hex
    # Made from the key, so that a repeat of the request finds the session that the first began.
    session = asked.session_id or fingerprint(caller.learner, key)[:32]
    options = await _options(asked, caller)
    run = caller.service.runs.start(caller.learner, session, key, asked.user_query, options)
    response = await asyncio.to_thread(_response, await run.turn(), caller, began)
    if response.success:
        return response
    failed = FailedQuery(**dict(response), detail=response.error or "")
    return Response(failed.model_dump_json(), 500, media_type="application/json")


@router.get("/conversation/{session_id:any}")
def conversation(session_id: str, caller: Reading) -> Conversation:
    with caller.read() as records:
        last = sessions.get(records, session_id).turns
        said = transcript.messages(records, session_id, 1, last, include_withheld=True)
    messages = [
        ConversationMessage(
            type="HumanMessage" if one.speaker == "learner" else "AIMessage", content=one.text
        )
        for one in said
    ]
    return Conversation(session_id=session_id, message_count=len(messages), messages=messages)


async def _options(asked: QueryRequest, caller: Caller) -> Options:
    settings = caller.service.settings
    collections, named = asked.recall_index_names or [], asked.recall_doc_ids or []
    if not (collections or named):  # mixed with the caller's choice, a default might empty it
        collections, named = settings.recall_index_names, settings.recall_doc_ids
    return Options(
        task_type=asked.mode_type,
        web_search=bool(asked.enable_web_search),
        deep_thinking=bool(asked.deep_thinking),
        force_recall=bool(asked.force_recall),
        attached_text=asked.content,
        recall_collections=collections,
        recall_documents=named and await asyncio.to_thread(_document_ids, named, caller),
        download_url=DOWNLOADS,
    )


def _document_ids(references: list[str], caller: Caller) -> list[str]:
    """A file's name serves as well as its id. One that names nothing is searched in vain."""
    ids = list(references)
    with caller.read() as records:
        for place, reference in enumerate(references):
            with suppress(NotFoundError):
                found = materials.find(records, reference) or documents.resolve(records, reference)
                ids[place] = found.id
    return ids


def _response(turn: TurnView, caller: Caller, began: float) -> QueryResponse:
    with caller.read() as records:
        session = sessions.get(records, turn.session)
    threshold = summary.threshold(_window(caller))
    return QueryResponse(
        success=turn.error is None,
        session_id=session.id,
        detected_intent=_intent(turn.report),
        plan=(turn.report and turn.report.plan) or None,
        final_answer=turn.reply,
        execution_time=round(time.perf_counter() - began, 3),
        error=turn.error,
        session_total_tokens=session.live_tokens,
        session_message_count=session.live_messages,
        compression_threshold=threshold,
        tokens_until_compression=max(threshold - session.live_tokens, 0),
        artifacts=turn.artifacts,
        citations=turn.citations,
        usage=turn.usage,
    )


def _window(caller: Caller) -> int:
    try:
        return caller.services.models.info("main").window
    except TutorError:  # a turn that needs no model is answered without one
        return caller.service.settings.window or DEFAULT_WINDOW


def _intent(report: Report | None) -> str:
    if report and report.intent == "quiz":
        return "QUIZ"
    if report and report.plan:
        made = [step.skill for step in report.plan if step.skill != "explain"]
        return made[0].upper() if made else "QUESTION_ANSWERING"
    asks = report and report.intent == "talk" and not report.follow_up
    return "QUESTION_ANSWERING" if asks else "SIMPLE_INTERACTION"
