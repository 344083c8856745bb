"""Artifacts, and taking a quiz."""

import asyncio
from uuid import uuid4

from fastapi import APIRouter

from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.material import Material
from tutorgraph.prompts import say
from tutorgraph.server.artifact_views import (
    ArtifactSummary,
    ArtifactView,
    artifact_summary,
    artifact_view,
)
from tutorgraph.server.caller import Caller, Key, Reading
from tutorgraph.server.shapes import Id, Limit, Offset, Page, page_of
from tutorgraph.server.turn_requests import Move, TurnOptions
from tutorgraph.server.turn_views import TurnView
from tutorgraph.store import materials
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.skills.quiz import QUIZ

router = APIRouter(prefix="/api", tags=["artifacts"])


@router.get("/artifacts")
def list_artifacts(
    caller: Reading,
    session: Id | None = None,
    skill: Id | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[ArtifactSummary]:
    """Newest first."""
    types = [skill] if skill else []
    with caller.read() as records:
        found = materials.newest(
            records, "artifact", session=session, types=types, limit=limit + 1, offset=offset
        )
    return page_of([artifact_summary(one) for one in found], limit, offset)


@router.get("/artifacts/{artifact}")
def get_artifact(artifact: str, caller: Reading) -> ArtifactView:
    with caller.read() as records:
        return artifact_view(records, materials.get(records, artifact, "artifact"))


@router.post("/quizzes/{quiz}/moves")
async def play_quiz(quiz: str, move: Move, caller: Reading, key: Key = None) -> TurnView:
    """A turn in the quiz's session. Its reply is the feedback; its artifact, the quiz as it is now.

    `hint`, `skip`, `give_up` and `dispute` need a `number`. `reveal` without one shows every key.
    """
    material = await asyncio.to_thread(_quiz, quiz, caller)
    message = _in_words(move, Artifact.from_material(material))
    options = TurnOptions(quiz_id=quiz, quiz_move=move).for_graph()
    session, key = material.session or "", key or uuid4().hex
    return await caller.service.runs.start(caller.learner, session, key, message, options).turn()


def _quiz(quiz: str, caller: Caller) -> Material:
    with caller.read() as records:
        material = materials.find(records, quiz)
    if material is None or (material.kind, material.type) != ("artifact", QUIZ.name):
        raise NotFoundError(f"There is no quiz {quiz!r}.")
    return material


def _in_words(move: Move, quiz: Artifact) -> str:
    """It depends on nothing that a move changes, so a repeat is the same message."""
    language, count = quiz.language, len(quiz.items)
    if any(n is not None and not 1 <= n <= count for n in (move.number, *move.answers)):
        raise InputError(f"This quiz has questions 1 to {count}.")
    match move.action:
        case "answer":
            if not move.answers or not all(map(str.strip, move.answers.values())):
                raise InputError("An answer is missing: give `answers`, by question number.")
            given = sorted(move.answers.items())
            return "\n".join(say(language, "moves.answer", number=n, answer=a) for n, a in given)
        case "self_mark":
            return say(language, "moves.right" if move.right else "moves.wrong")
        case "hand_in":
            return say(language, "moves.hand_in")
        case "reveal" if move.number is None:
            return say(language, "moves.reveal_all")
    if move.number is None:
        raise InputError(f"The move {move.action} needs the `number` of a question.")
    return say(language, f"moves.{move.action}", number=move.number)
