"""Where a conversation stands: its topics, the learner's mood, and its phase."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tutorgraph.coach.mood import MILD, Mood
from tutorgraph.coach.requests import CheckIn
from tutorgraph.context.terms import topic_terms
from tutorgraph.study.messages import signals
from tutorgraph.study.messages.reader import Reader, Words

RECENT_MESSAGES = 6
SAME_TOPIC = 0.35
"""The closeness in meaning, from 0 to 1, at which two messages share a topic."""
_MOOD_HALF_LIFE = timedelta(minutes=10)
_LABEL_TERMS = 4
_FAREWELL = Words(
    "bye|good bye|good night|see you|done for (?:today|the day)|再见|拜拜|晚安|今天就到这"
)

Phase = Literal["opening", "studying", "struggling", "recovering", "closing"]
Closeness = Callable[[str, str], float]


class Notes(BaseModel):
    """What the transcript cannot tell. It holds none of the learner's words."""

    model_config = ConfigDict(frozen=True)

    mood: Mood | None = None
    felt: datetime | None = None
    cued: dict[str, datetime] = {}
    """Until when each cue, and each memory, is not to be repeated."""
    check_in: CheckIn | None = None
    check_in_due: datetime | None = None

    def feeling(self, moods: Sequence[Mood], now: datetime) -> Notes:
        return self.model_copy(update={"mood": moods[0], "felt": now}) if moods else self

    def checking_in(self, asked: CheckIn | None, now: datetime) -> Notes:
        due = now + timedelta(minutes=asked.minutes) if asked and asked.minutes else None
        return self.model_copy(update={"check_in": asked if due else None, "check_in_due": due})

    def mood_at(self, now: datetime) -> Mood | None:
        """A feeling fades unless it is voiced again."""
        if self.mood is None or self.felt is None:
            return None
        strength = self.mood.strength * 0.5 ** max(0, (now - self.felt) / _MOOD_HALF_LIFE)
        return Mood(self.mood.emotion, round(strength, 1)) if strength >= MILD / 2 else None


@dataclass(frozen=True)
class Topic:
    messages: tuple[str, ...]

    @property
    def label(self) -> str:
        """Bare terms, so that no sentence of the learner's can pass for part of a cue."""
        return " ".join(list(dict.fromkeys(topic_terms(self.messages[0])))[:_LABEL_TERMS])


@dataclass(frozen=True, kw_only=True)
class Tracker:
    messages: Sequence[str]
    """The learner's recent ones, ending with the present one."""
    flow: Sequence[Topic]
    """Ends with the current topic. One that is taken up again moves to the end."""
    mood: Mood | None
    phase: Phase

    @property
    def topic(self) -> Topic | None:
        return self.flow[-1] if self.flow else None


def track(
    messages: Sequence[str], notes: Notes, now: datetime, closeness: Closeness | None = None
) -> Tracker:
    """Without `closeness`, topics are matched by their terms alone."""
    flow: list[Topic] = []
    for message in messages:
        if not flow or not signals.is_brief_follow_up(message) or not flow[-1].label:
            known = (old for old in reversed(flow) if _is_about(message, old, closeness))
            topic = next(known, Topic(()))
            flow = [*(other for other in flow if other is not topic), topic]
        flow[-1] = Topic((*flow[-1].messages, message))
    mood = notes.mood_at(now)
    return Tracker(messages=messages, flow=flow, mood=mood, phase=_phase(messages, notes, now))


def _is_about(message: str, topic: Topic, closeness: Closeness | None) -> bool:
    subjects = signals.subjects(message)
    return any(
        not subjects.isdisjoint(signals.subjects(earlier))
        or (closeness is not None and closeness(message, earlier) >= SAME_TOPIC)
        for earlier in topic.messages
    )


def _phase(messages: Sequence[str], notes: Notes, now: datetime) -> Phase:
    if notes.felt == now:
        return "struggling"
    if messages and Reader.of(messages[-1]).has(_FAREWELL):
        return "closing"
    if notes.mood_at(now):
        return "recovering"
    return "opening" if len(messages) <= 1 else "studying"
