"""Reading, by rules, a message that asks for an exam plan or for a change to one.

A message that only mentions an exam is left to the tutor: each of its clauses must be understood,
unless it asks for a plan outright or says how much time there is each day.
"""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from tutorgraph.study.deck.cards import searchable
from tutorgraph.study.exam import patterns
from tutorgraph.study.exam.dates import (
    Problem,
    When,
    find_day,
    find_minutes,
    find_shift,
    find_time_left,
)

Action = Literal["plan", "change", "cancel", "show", "done"]

LONGEST_REQUEST = 400
MINUTES_A_DAY = range(5, 16 * 60 + 1)

_COMMANDS: dict[Action, re.Pattern[str]] = {
    "cancel": patterns.CANCEL,
    "show": patterns.SHOW,
    "done": patterns.DONE,
}


@dataclass(frozen=True, kw_only=True)
class ExamRequest:
    action: Action
    subject: str = ""
    """As in "my biology exam"."""
    day: date | None = None
    any_month: bool = False
    """Only the day of the month was given, and `day` is the next such."""
    shift: int = 0
    """Days by which the exam has moved."""
    minutes: int | None = None
    topics: tuple[str, ...] = ()
    """What it covers, but for chapters and files: those are for the library to find."""
    problem: Problem | None = None
    quoted: str = ""
    """The words that have the problem."""


def read_request(message: str, today: date) -> ExamRequest | None:
    if len(message) > LONGEST_REQUEST or not patterns.CUE.search(message.lower()):
        return None
    text = searchable(message).replace("’", "'").replace("。", ".").replace("@", " ")
    text = patterns.COURTESY.sub("", text.strip(" .!~"))
    for action, command in _COMMANDS.items():
        if command.fullmatch(text.rstrip("?吧")):
            return ExamRequest(action=action, subject=_subject(patterns.NAMED_EXAM.search(text)))
    said, minutes = find_minutes(text) or _last_evening(text, today) or ("", None)
    request = _request(text.replace(said, ",") if said else text, today, timed=bool(said))
    if request and minutes is not None and minutes not in MINUTES_A_DAY:
        return replace(request, problem="minutes", quoted=said)
    return request and replace(request, minutes=minutes)


def _last_evening(text: str, today: date) -> tuple[str, int] | None:
    """With one day to go, the time that is left is the time for that day."""
    when = find_day(text, today)
    return find_time_left(text) if when and when.day and (when.day - today).days <= 1 else None


def _request(text: str, today: date, *, timed: bool) -> ExamRequest | None:
    when = find_day(text, today)
    preparing = bool(when and when.day and patterns.ASKS_TO_PREPARE.search(text))
    planning = preparing and patterns.ASKS_FOR_PLAN.search(text)
    if not (patterns.EXAM.search(text) or planning or text.startswith("/plan")):
        only_minutes = timed and not patterns.AROUND_MINUTES.sub("", text)
        return ExamRequest(action="change") if only_minutes else None
    outright = bool(patterns.ASKS_FOR_PLAN.search(text)) or (
        preparing and not patterns.MOVED.search(text)
    )
    if not outright and (
        patterns.NOT_AHEAD.search(text) or patterns.ASKS_FOR_SOMETHING_ELSE.search(text)
    ):
        return None
    if (moved := patterns.MOVED.search(text)) and not outright:
        return _moved(text, moved.start(), today, timed=timed)
    if when is None:
        return ExamRequest(action="plan", problem="vague") if outright else None
    text = patterns.TIME_OF_DAY.sub("", text.replace(when.text, "@", 1)).strip(" ,")
    request = _stated(text, outright=outright, timed=timed)
    return request and _dated(request, when)


def _moved(text: str, verb: int, today: date, *, timed: bool) -> ExamRequest | None:
    request = ExamRequest(action="change", subject=_subject(patterns.NAMED_EXAM.search(text)))
    after = patterns.NEW_DAY_FOLLOWS.split(text[verb:])[-1]
    if when := find_day(after, today):
        return _dated(request, when)
    if days := find_shift(after):
        return replace(request, shift=-days if patterns.EARLIER.search(text) else days)
    return request if timed else None


def _dated(request: ExamRequest, when: When) -> ExamRequest:
    return replace(
        request, day=when.day, any_month=when.any_month, problem=when.problem, quoted=when.text
    )


def _stated(text: str, *, outright: bool, timed: bool) -> ExamRequest | None:
    """The subject and the topics, if the text gives an exam's day and says nothing else."""
    text = re.sub(r"^((?:on )?@),", r"\1", text)
    opening, *rest = patterns.CLAUSE_END.split(text, maxsplit=1)
    opening = opening.strip()
    match = next(filter(None, (form.fullmatch(opening) for form in patterns.STATEMENTS)), None)
    if match is None and not (outright or (timed and patterns.OWN.search(text))):
        return None
    about = _group(match, "about")
    topics, understood = _topics([about, *rest], listing=bool(about or (match and timed)))
    if not (understood or outright or timed):
        return None
    subject = _subject(match or patterns.NAMED_EXAM.search(text))
    return ExamRequest(action="plan", subject=subject, topics=topics)


def _topics(texts: list[str], *, listing: bool) -> tuple[tuple[str, ...], bool]:
    """The topics listed, and whether all that was not one is at least about the plan."""
    topics, understood = [], True
    for clause in map(str.strip, patterns.BETWEEN_TOPICS.split(",".join(texts))):
        if opens := patterns.COVERS.match(clause):
            listing, clause = True, clause[opens.end() :]
        if patterns.ASKS_FOR_PLAN.search(clause) or not patterns.AROUND_MINUTES.sub("", clause):
            continue
        if patterns.SPEECH.search(clause):
            understood = False
        elif not patterns.FOR_THE_LIBRARY.search(clause):
            understood &= listing
            topics += [clause] if listing else []
    return tuple(topics), understood


def _subject(match: re.Match[str] | None) -> str:
    subject = _group(match, "subject")
    return "" if patterns.FOR_THE_LIBRARY.search(subject) else subject


def _group(match: re.Match[str] | None, prefix: str) -> str:
    groups = match.groupdict("") if match else {}
    return " ".join(
        text.strip() for name, text in groups.items() if name.startswith(prefix)
    ).strip()
