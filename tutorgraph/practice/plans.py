"""Exam plans: making and changing them, and what they ask of each day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo
from math import ceil

from tutorgraph.context.escaping import one_line
from tutorgraph.errors import InputError
from tutorgraph.library.scope import Scope
from tutorgraph.practice.syllabus import syllabus
from tutorgraph.prompts import say
from tutorgraph.store import attempts, cards, exams
from tutorgraph.store.database import Records, Store
from tutorgraph.study.deck.cards import label
from tutorgraph.study.deck.scheduling import day_of, start_of
from tutorgraph.study.exam import layout
from tutorgraph.study.exam.dates import FURTHEST, Problem, problem_with
from tutorgraph.study.exam.goal import Exam, Part
from tutorgraph.study.exam.request import MINUTES_A_DAY, ExamRequest
from tutorgraph.text import Language, storable

USUAL_MINUTES = 30
MOST_EXAMS = 20
PASSAGES_PER_QUESTION = 4
"""A part is done once a question or a card has come from one of this many of its passages."""
QUESTIONS_PER_TOPIC = 3


@dataclass(frozen=True, kw_only=True)
class Plan:
    exam: Exam
    layout: layout.Layout
    minutes_needed: int
    cards: int
    other_cards: int
    """Those of the deck that the exam does not cover."""
    done: tuple[Part, ...]


@dataclass(frozen=True)
class Outcome:
    """What came of a request: plans to show, or an exam that was cancelled."""

    plans: tuple[Plan, ...] = ()
    cancelled: Exam | None = None


def create(
    records: Records,
    exam_id: str,
    day: date,
    now: datetime,
    zone: tzinfo,
    *,
    minutes: int = USUAL_MINUTES,
    title: str = "",
    topics: Sequence[str] = (),
    scope: Scope | None = None,
) -> Exam:
    """Plan for the scope and the topics or, with neither, for the title's subject or everything."""
    today, title = day_of(now, zone), " ".join(storable(title).split())
    if (
        len([exam for exam in exams.ahead(records, today).values() if exam.id != exam_id])
        >= MOST_EXAMS
    ):
        raise InputError(f"At most {MOST_EXAMS} exams can be planned at once: cancel one.")
    parts, covered = syllabus(records, title, topics, scope)
    exam = Exam(
        id=exam_id, title=title, day=day, minutes=minutes, made=today, parts=parts, topics=covered
    )
    return _save(records, exam, now, zone)


def change(
    records: Records,
    exam_id: str,
    now: datetime,
    zone: tzinfo,
    *,
    day: date | None = None,
    minutes: int | None = None,
) -> Exam:
    exam = exams.get(records, exam_id)
    minutes = exam.minutes if minutes is None else minutes
    return _save(records, replace(exam, day=day or exam.day, minutes=minutes), now, zone)


def tick_today(records: Records, current: Plan, now: datetime, zone: tzinfo) -> None:
    """The learner has studied what the plan gave for today."""
    _check_day(current.exam, now, zone)
    today = current.layout.days[0]
    read = {sitting.part: sitting.minutes for sitting in today.sittings}
    parts = tuple(
        replace(part, studied=part.studied + read[part], ticked=today.day) if part in read else part
        for part in current.exam.parts
    )
    if exams.get(records, current.exam.id) == current.exam:  # it was read before this transaction
        exams.save_parts(records, replace(current.exam, parts=parts))


def cancel(records: Records, exam_id: str) -> Exam:
    """Its cards go back to their own schedules."""
    exam = exams.get(records, exam_id)
    exams.remove(records, exam_id)
    records.erased.add(exam_id)
    return exam


def ahead(records: Records, now: datetime, zone: tzinfo) -> list[Plan]:
    """The plans for today's and later exams, soonest first."""
    coming = exams.ahead(records, day_of(now, zone)).values()
    return [plan_for(records, exam, now, zone) for exam in coming]


def load_plan(store: Store, learner: str, exam_id: str, now: datetime, zone: tzinfo) -> Plan:
    """Call it after a change is committed: for a large deck, the work is too slow for one lock."""
    exams.finish_timing(store, learner, zone)
    with store.read(learner) as records:
        return plan_for(records, exams.get(records, exam_id), now, zone)


def plan_for(records: Records, exam: Exam, now: datetime, zone: tzinfo) -> Plan:
    today = day_of(now, zone)
    finished = _finished(records, exam, zone)
    schedules = exams.schedules(records, exam.id)
    reviewed = exams.reviews_since(records, exam.id, start_of(today, zone))
    work = layout.Work(
        days=layout.study_days(exam, today),
        reviews=layout.expected_reviews(exam, schedules, today, zone),
        spent_today=reviewed // layout.CARDS_A_MINUTE
        + sum(part.minutes - part.studied for part, day in finished.items() if day == today),
        read_today=any(part.ticked == today for part in exam.parts) and (exam.day - today).days > 1,
        parts=tuple(part for part in exam.parts if part not in finished),
    )
    return Plan(
        exam=exam,
        layout=layout.lay_out(work, exam.minutes),
        minutes_needed=layout.minutes_needed(work),
        cards=len(schedules),
        other_cards=cards.count(records) - len(schedules),
        done=tuple(p for p in exam.parts if p in finished or p.studied >= p.minutes),
    )


def apply(
    store: Store,
    learner: str,
    request: ExamRequest,
    scope: Scope | None,
    now: datetime,
    zone: tzinfo,
    *,
    exam_id: str,
    language: Language,
) -> Outcome | None:
    """Do what a message asked. A new exam gets `exam_id`.

    Gives None where the message needs a plan and there is none, so it was about something else.
    Raises an InputError in the learner's language, before any write, where it must be said again.
    """
    with store.read(learner) as records:
        coming = exams.ahead(records, day_of(now, zone))
        if not coming and request.action in ("change", "done") and not request.day:
            return None
        undated = request.problem == "vague" and not request.quoted
        if request.action == "show" or (coming and undated):
            return Outcome(tuple(ahead(records, now, zone)))
        if request.problem:
            raise _refusal(language, request.problem, request.quoted)
        finished = ahead(records, now, zone) if request.action == "done" else None
    with store.write(learner) as records:
        if finished is None:
            saved = _change_as_asked(records, request, scope, now, zone, exam_id, language)
            if isinstance(saved, Outcome):
                return saved
            changed = [saved]
        else:
            for plan in finished:
                tick_today(records, plan, now, zone)
            changed = [plan.exam for plan in finished]
    return Outcome(tuple(load_plan(store, learner, exam.id, now, zone) for exam in changed))


def _change_as_asked(
    records: Records,
    request: ExamRequest,
    scope: Scope | None,
    now: datetime,
    zone: tzinfo,
    exam_id: str,
    language: Language,
) -> Exam | Outcome:
    """The exam that was saved, or the outcome if there is no plan to show."""
    today = day_of(now, zone)
    coming = exams.ahead(records, today)
    latest_first = [coming[serial] for serial in sorted(coming, reverse=True)]
    named = [
        e for e in latest_first if request.subject and label(request.subject) in label(e.title)
    ]
    meant = named or [exam for exam in latest_first if not (request.subject and exam.title)]
    if request.day and (request.action == "plan" or not meant):
        same = named or [exam for exam in meant if exam.day == request.day]
        return _state(records, request, request.day, scope, same, now, zone, exam_id)
    if not meant:
        return Outcome()
    if len(meant) > 1 and (request.action == "cancel" or request.day or request.shift):
        meant = [_only_untitled(meant, language)]
    if request.action == "cancel":
        return Outcome(cancelled=cancel(records, meant[0].id))
    day = _new_day(request, meant[0], today)
    if problem := problem_with(day, today):
        raise _refusal(language, problem, day.isoformat())
    return change(records, meant[0].id, now, zone, day=day, minutes=request.minutes)


def _state(
    records: Records,
    request: ExamRequest,
    day: date,
    scope: Scope | None,
    same: list[Exam],
    now: datetime,
    zone: tzinfo,
    exam_id: str,
) -> Exam:
    """An exam that is stated again keeps whatever the new message leaves unsaid."""
    if same and not (scope or request.topics):
        return change(records, same[0].id, now, zone, day=day, minutes=request.minutes)
    return create(
        records,
        same[0].id if same else exam_id,
        day,
        now,
        zone,
        minutes=request.minutes or (same[0].minutes if same else USUAL_MINUTES),
        title=request.subject or (same[0].title if same else ""),
        topics=request.topics,
        scope=scope,
    )


def _only_untitled(latest_first: list[Exam], language: Language) -> Exam:
    """An exam with a title can be named. Of those without, the one last spoken of is meant."""
    untitled = [exam for exam in latest_first if not exam.title]
    if untitled:
        return untitled[0]
    names = ", ".join(one_line(exam.title) for exam in latest_first)
    raise InputError(say(language, "plan.which", names=names))


def _new_day(request: ExamRequest, exam: Exam, today: date) -> date:
    if request.day and request.any_month:
        around = (exam.day + timedelta(days) for days in sorted(range(-62, 63), key=abs))
        return next(day for day in around if day.day == request.day.day and day >= today)
    return request.day or exam.day + timedelta(max(-FURTHEST, min(request.shift, FURTHEST + 1)))


def _refusal(language: Language, problem: Problem, quoted: str) -> InputError:
    return InputError(say(language, f"plan.{problem}", quoted=one_line(quoted)))


def _save(records: Records, exam: Exam, now: datetime, zone: tzinfo) -> Exam:
    _check_day(exam, now, zone)
    if exam.minutes not in MINUTES_A_DAY:
        raise _refusal("en", "minutes", str(exam.minutes))
    exams.put(records, exam, zone)
    return exam


def _check_day(exam: Exam, now: datetime, zone: tzinfo) -> None:
    if problem := problem_with(exam.day, day_of(now, zone)):
        raise _refusal("en", problem, exam.day.isoformat())


def _finished(records: Records, exam: Exam, zone: tzinfo) -> dict[Part, date]:
    """The parts that have been practised enough since the plan was made, and on which day."""
    since = start_of(exam.made, zone)
    passages: dict[str, dict[int, datetime]] = {}
    answers = attempts.since(records, since, {part.document for part in exam.parts})
    for answer in answers:
        if answer.document and answer.passage is not None:
            passages.setdefault(answer.document, {}).setdefault(answer.passage, answer.at)
    topics = [(label(answer.topic), answer.at) for answer in answers]
    finished = {}
    for part in exam.parts:
        if part.document:
            asked = passages.get(part.document, {}).items()
            times = [at for passage, at in asked if part.first <= passage <= part.last]
            needed = ceil((part.last - part.first + 1) / PASSAGES_PER_QUESTION)
        else:
            name = label(part.title)
            times, needed = [at for topic, at in topics if name in topic], QUESTIONS_PER_TOPIC
        if len(times) >= needed:
            finished[part] = day_of(times[needed - 1], zone)
    return finished
