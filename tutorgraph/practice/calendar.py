"""Exam plans as an iCalendar file."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from icalendar import Calendar, Event

from tutorgraph.practice import wording
from tutorgraph.practice.plans import Plan
from tutorgraph.prompts import say
from tutorgraph.text import Language, fingerprint

_FIRST_REVISION = datetime(2025, 1, 1, tzinfo=UTC)


def export_ics(plans: Iterable[Plan], learner: str, now: datetime, language: Language) -> bytes:
    """An all-day event for each exam and each day before it. Imported again, they are updated."""
    calendar = Calendar()
    calendar.add("prodid", "-//tutorgraph//exam plan//EN")
    calendar.add("version", "2.0")
    for plan in plans:
        exam, name = plan.exam, wording.exam_name(plan.exam, language)
        for day in plan.layout.days:
            lines = wording.sittings(day, language)
            if day.cards:
                lines.append(say(language, "plan.event_cards", count=day.cards))
            summary = say(language, "plan.event", minutes=day.minutes or exam.minutes, exam=name)
            event = _event(fingerprint(learner, exam.id, str(day.day)), day.day, summary, now)
            event.add("description", "\n".join(lines) or say(language, "plan.free"))
            calendar.add_component(event)
        calendar.add_component(_event(fingerprint(learner, exam.id), exam.day, name, now))
    return bytes(calendar.to_ical())


def _event(name: str, day: date, summary: str, now: datetime) -> Event:
    event = Event()
    event.add("uid", f"{name[:32]}@tutorgraph")
    event.add("dtstamp", now.astimezone(UTC))
    # A calendar takes a known event again only if this number has grown.
    event.add("sequence", max(0, int((now - _FIRST_REVISION).total_seconds())))
    event.add("dtstart", day)
    event.add("dtend", day + timedelta(days=1))
    event.add("summary", summary)
    event.add("transp", "TRANSPARENT")
    return event
