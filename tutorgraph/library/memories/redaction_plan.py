"""Find what a retraction changes. This reads the whole history, and holds no lock."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import batched
from typing import Any

from pydantic import BaseModel

from tutorgraph.coach.disclosure import is_personal
from tutorgraph.coach.exposure import TurnInputs, trace_exposures
from tutorgraph.coach.redaction import Exposure, Redactor
from tutorgraph.library.memories.retraction import Retraction, list_profile_facts
from tutorgraph.material import Material
from tutorgraph.store import coaching, erasing, memories, sessions
from tutorgraph.store.database import Records
from tutorgraph.store.erasing import TurnRecord
from tutorgraph.store.sessions import Session
from tutorgraph.store.transcript import make_title

_TURNS_PER_READ = 500
_MAX_REPLIES_WITH_TERM = 10
"""A term that more replies use is part of the course, however rare it is elsewhere."""
_BEGINNING = datetime.min.replace(tzinfo=UTC)


class SessionPlan(BaseModel):
    turns: dict[int, Exposure] = {}
    states_fact: bool = False
    """Some message or reply holds the fact's own words."""
    resets_summary: bool = False
    resets_title: bool = False
    resets_topic: bool = False


class RedactionPlan(BaseModel):
    sessions: dict[str, SessionPlan]
    common_terms: list[str]


@dataclass(frozen=True)
class _ScannedTurn:
    inputs: TurnInputs
    message: str
    outputs: list[str]
    """Like `message`, only those that share a term with the fact."""
    has_match_elsewhere: bool


def create_redactor(
    records: Records, retraction: Retraction, common_terms: Iterable[str] = ()
) -> Redactor:
    kept = [text for memory in memories.newest(records) for text in (memory.text, memory.quote)]
    kept += list_profile_facts(sessions.profile(records))
    return Redactor(retraction.wordings, kept, common_terms)


def read_session_turns(records: Records, session: Session) -> Iterator[TurnRecord]:
    for numbers in batched(range(1, session.turns + 1), _TURNS_PER_READ, strict=False):
        yield from erasing.read_turns(records, session.id, numbers)


def plan_redaction(records: Records, retraction: Retraction) -> RedactionPlan:
    redactor = create_redactor(records, retraction)
    cued = coaching.turns_that_recalled(records, retraction.memory_ids)
    all_sessions = sessions.newest(records, children=True)
    scanned = {
        (session.id, turn.number): _scan_turn(session, turn, redactor, retraction, turn.id in cued)
        for session in all_sessions
        for turn in read_session_turns(records, session)
        if turn.texts
    }
    common_terms = _find_common_terms(list(scanned.values()), redactor)
    redactor = create_redactor(records, retraction, common_terms)
    stating = {key for key, one in scanned.items() if redactor.changes_message(one.message)}
    inputs = [
        replace(turn.inputs, states_fact=True) if key in stating else turn.inputs
        for key, turn in scanned.items()
    ]

    def repeats_fact(turn: TurnInputs, exposure: Exposure) -> bool:
        outputs = scanned[turn.session, turn.number].outputs
        return any(redactor.redact_reply(text, exposure) != text for text in outputs)

    summaries = {
        session.id
        for session in all_sessions
        if redactor.redact_reply(session.summary, "indirect") != session.summary
    }
    exposures = trace_exposures(
        inputs,
        repeats_fact,
        stored_since=retraction.stored_since,
        standing_since=_find_standing_since(retraction, (scanned[key] for key in stating)),
        stating_summaries=summaries,
    )
    plans = {session.id: SessionPlan() for session in all_sessions}
    for (name, number), turn in scanned.items():
        exposure = exposures.turns.get((name, number))
        if exposure or turn.has_match_elsewhere:
            plans[name].turns[number] = exposure or "none"
        if exposure and not plans[name].states_fact:
            plans[name].states_fact = (name, number) in stating or repeats_fact(
                turn.inputs, exposure
            )
    for session in all_sessions:
        plan, first = plans[session.id], scanned.get((session.id, 1))
        inherited = not session.folded_through or (first and first.inputs.inherits_summary)
        plan.resets_summary = bool(session.summary) and (
            session.id in summaries
            or any((session.id, n) in exposures.turns for n in range(session.folded_through + 1))
            or bool(inherited and exposures.first_time and exposures.first_time <= session.created)
        )
        plan.resets_topic = redactor.changes_topic(session.focus.topic or "")
        first_message = first.message if first else ""
        plan.resets_title = retraction.erases and (
            redactor.changes_topic(session.title)
            or ((session.id, 1) in stating and session.title == make_title(first_message))
        )
    return RedactionPlan(sessions=plans, common_terms=sorted(common_terms))


def list_strings(value: Any) -> list[str]:
    """Return every string in a JSON value, except the keys."""
    if isinstance(value, dict | list):
        elements = value.values() if isinstance(value, dict) else value
        return [text for element in elements for text in list_strings(element)]
    return [value] if isinstance(value, str) else []


def _scan_turn(
    session: Session, turn: TurnRecord, redactor: Redactor, retraction: Retraction, is_cued: bool
) -> _ScannedTurn:
    message = next((text for material, text in turn.texts if material.type == "learner"), "")
    outputs = [(material, text) for material, text in turn.texts if material.type != "learner"]
    details = turn.report.get("report", {})
    prompts = details.get("prompts", [])
    sections = {section for prompt in prompts for section in prompt["sizes"]}
    # A spoken or imported turn, or one with a coding agent, has no report of its prompts.
    is_unreported = not details or details["intent"] == "subsession"
    inputs = TurnInputs(
        session=session.id,
        number=turn.number,
        time=turn.texts[-1][0].created,
        uses_model=(is_unreported and bool(outputs))
        or bool(prompts or turn.report.get("usage", {}).get("calls")),
        states_fact=retraction.covers_personal_messages and is_personal(message),
        is_cued=is_cued,
        has_profile=is_unreported or "profile" in sections,
        inherits_summary=turn.number == 1
        and ("summary" in sections or (bool(session.summary) and not session.folded_through)),
        recalled_turns=None if is_unreported else _list_recalled_turns(prompts, outputs),
    )
    elsewhere = [
        [[material.title, material.data] for material, _ in outputs],
        [turn.report.get("artifacts"), details.get("plan")],
    ]
    return _ScannedTurn(
        inputs,
        message if redactor.may_match(message) else "",
        [text for _, text in outputs if redactor.may_match(text)],
        redactor.may_match("\n".join(list_strings(elsewhere))),
    )


def _list_recalled_turns(
    prompts: Sequence[dict[str, Any]], outputs: Sequence[tuple[Material, str]]
) -> list[tuple[str, int]] | None:
    """None if a tool was called, or if release 0.2.0 recalled something: neither left a record."""
    if any("lookups" in material.data for material, _ in outputs) or any(
        "recalled_turns" not in prompt and {"recalled", "referred"} & prompt["sizes"].keys()
        for prompt in prompts
    ):
        return None
    return [
        (name, number) for prompt in prompts for name, number in prompt.get("recalled_turns", [])
    ]


def _find_common_terms(turns: Sequence[_ScannedTurn], redactor: Redactor) -> set[str]:
    reply_counts = Counter(
        term for turn in turns for term in redactor.find_terms("\n".join(turn.outputs))
    )
    frequent = {term for term, count in reply_counts.items() if count > _MAX_REPLIES_WITH_TERM}
    return frequent.union(*(redactor.find_study_terms(turn.message) for turn in turns))


def _find_standing_since(
    retraction: Retraction, stating: Iterable[_ScannedTurn]
) -> datetime | None:
    """A profile fact is in the learner's own words. If no message has them, it was set by hand."""
    turns = list(stating)
    times = [
        min((turn.inputs.time for turn in turns if fact in turn.message), default=_BEGINNING)
        for fact in retraction.profile_facts
    ]
    return min(filter(None, [retraction.standing_since, *times]), default=None)
