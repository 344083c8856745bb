"""Exam plans and progress."""

from datetime import date
from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Query
from pydantic import Field

from tutorgraph.library.scope import Scope, Selection
from tutorgraph.material import now
from tutorgraph.practice import deck, plans, progress
from tutorgraph.server.caller import Caller, Changing, Reading
from tutorgraph.server.shapes import Asked, Ids, Line, View
from tutorgraph.store import materials
from tutorgraph.store.database import Records
from tutorgraph.study.exam.goal import Exam, Part
from tutorgraph.study.exam.layout import Sitting

router = APIRouter(prefix="/api", tags=["plans"])


class PlanDay(View):
    day: date
    sittings: list[Sitting]
    cards: int
    minutes: int


class PlanLayout(View):
    days: list[PlanDay]
    """From today to the eve of the exam."""
    fits: bool
    left_over: list[Sitting]
    reviews_left_over: int


class PlanView(View):
    exam: Exam
    layout: PlanLayout
    minutes_needed: int
    """A day, for everything to fit."""
    cards: int
    other_cards: int
    done: list[Part]


class NewPlan(Asked):
    """With no topics and no documents, it covers what the title names, or else everything."""

    day: date
    title: Line = ""
    minutes: int = plans.USUAL_MINUTES
    topics: list[Line] = Field(default_factory=list, max_length=100)
    documents: Ids = Field(default_factory=list)


class PlanChange(Asked):
    day: date | None = None
    minutes: int | None = None


@router.get("/plans")
def list_plans(caller: Reading) -> list[PlanView]:
    """For today's and later exams, soonest first."""
    with caller.read() as records:
        return [_view(plan) for plan in plans.ahead(records, now(), caller.zone(records))]


@router.post("/plans")
def create_plan(asked: NewPlan, caller: Changing) -> PlanView:
    caller.services.search.index_pending(caller.learner)
    scope = _scope(asked.documents, caller) if asked.documents else None

    def create(records: Records) -> str:
        exam = plans.create(
            records,
            uuid4().hex[:24],
            asked.day,
            now(),
            caller.zone(records),
            minutes=asked.minutes,
            title=asked.title,
            topics=asked.topics,
            scope=scope,
        )
        return exam.id

    return _view(_load_plan(caller.write(create), caller))


@router.get("/plans/{exam}")
def get_plan(exam: str, caller: Reading) -> PlanView:
    return _view(_load_plan(exam, caller))


@router.patch("/plans/{exam}")
def change_plan(exam: str, asked: PlanChange, caller: Changing) -> PlanView:
    caller.write(lambda r: plans.change(r, exam, now(), caller.zone(r), **dict(asked)).id)
    return _view(_load_plan(exam, caller))


@router.post("/plans/{exam}/done")
def finish_today(exam: str, caller: Changing) -> PlanView:
    """The learner has studied what the plan gave for today."""
    current = _load_plan(exam, caller)
    caller.write(lambda records: plans.tick_today(records, current, now(), caller.zone(records)))
    return _view(_load_plan(exam, caller))


@router.delete("/plans/{exam}", status_code=204)
def cancel_plan(exam: str, caller: Changing) -> None:
    caller.write(lambda records: plans.cancel(records, exam).id)


@router.get("/progress")
def get_progress(
    caller: Reading, days: Annotated[int, Query(ge=1, le=deck.LONGEST_FORECAST)] = 7
) -> progress.Progress:
    """Mastery, weak points, the queue, the forecast for so many days, and coverage."""
    caller.services.search.index_pending(caller.learner)
    with caller.read() as records:
        return progress.report(records, now(), caller.zone(records), days=days)


def _load_plan(exam_id: str, caller: Caller) -> plans.Plan:
    with caller.read() as records:
        zone = caller.zone(records)
    return plans.load_plan(caller.services.store, caller.learner, exam_id, now(), zone)


def _scope(ids: list[str], caller: Caller) -> Scope:
    with caller.read() as records:
        chosen = [materials.get(records, one, "document") for one in dict.fromkeys(ids)]
    selections = tuple(
        Selection(one, tuple(caller.services.search.passages(caller.learner, one.id)), whole=True)
        for one in chosen
    )
    return Scope(selections, missing=(), ambiguous=False, rest="")


def _view(plan: plans.Plan) -> PlanView:
    return PlanView.model_validate(plan)
