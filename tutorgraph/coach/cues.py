"""Cues steer the model. A turn gets at most one, and those that lose are not kept for later."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from tutorgraph.coach.crisis import Danger
from tutorgraph.coach.memory import Memory, Tag
from tutorgraph.coach.mood import Mood
from tutorgraph.coach.own_words import defused
from tutorgraph.coach.tracker import Notes, Tracker
from tutorgraph.prompts import render
from tutorgraph.study.messages import signals
from tutorgraph.text import Language

Kind = Literal["EMPATHY", "DIRECTIVE", "CONTEXT", "CHECKPOINT"]
Priority = Literal["urgent", "high", "normal", "low"]
Purpose = Literal[
    "crisis", "concern", "comfort", "ease_off", "past_success", "recall", "check_in", "greet"
]

_PRIORITIES: dict[Kind, Priority] = {
    "EMPATHY": "urgent",
    "DIRECTIVE": "high",
    "CONTEXT": "normal",
    "CHECKPOINT": "low",
}
_PURPOSES: dict[Purpose, tuple[Kind, int]] = {  # with the minutes of its cooldown
    "crisis": ("EMPATHY", 0),
    "concern": ("EMPATHY", 0),
    "comfort": ("EMPATHY", 2),
    "ease_off": ("DIRECTIVE", 3),
    "past_success": ("DIRECTIVE", 10),
    "recall": ("CONTEXT", 0),
    "check_in": ("CHECKPOINT", 0),
    "greet": ("CHECKPOINT", 60),
}
_MEMORY_COOLDOWN = timedelta(minutes=5)
_ORDER: tuple[Tag, ...] = ("EFFECTIVE", "EMO", "PREF", "PROC", "SOMA")
"""What has helped, past events, preferences, habits."""


@dataclass(frozen=True, kw_only=True)
class Cue:
    purpose: Purpose
    text: str
    """For the model alone."""
    memories: Sequence[Memory] = ()
    about: str | None = None
    """The message that it answers."""

    @property
    def kind(self) -> Kind:
        return _PURPOSES[self.purpose][0]

    @property
    def priority(self) -> Priority:
        return _PRIORITIES[self.kind]

    def has_passed(self, later: Tracker) -> bool:
        """Whether the talk has left its topic, so that it must be dropped."""
        if self.about is None or self.purpose in ("crisis", "concern") or later.topic is None:
            return False
        # A live transcript grows, so the message may have become longer since.
        return not any(message.startswith(self.about) for message in later.topic.messages)


@dataclass(frozen=True, kw_only=True)
class Situation:
    tracker: Tracker
    notes: Notes
    language: Language
    now: datetime
    """In the learner's time zone."""
    moods: Sequence[Mood] = ()
    """Those of the present message."""
    recalled: Sequence[Memory] = ()
    danger: Danger | None = None
    silent: bool = False
    """Nobody is speaking, as when a voice call has just begun."""


def choose_cue(situation: Situation) -> tuple[Cue | None, Notes]:
    """The highest cue that is not cooling down, and the notes with its cooldown begun."""
    notes, now, tracker = situation.notes, situation.now, situation.tracker
    cooling = {key: until for key, until in notes.cued.items() if until > now}
    about = None if situation.silent else tracker.messages[-1]
    asked = about is not None and signals.looks_back(about)
    memories = [one for one in situation.recalled if asked or one.id not in cooling]
    memories.sort(key=lambda memory: _ORDER.index(memory.tag))
    candidates = _candidates(situation, memories)
    purpose, key = next((pair for pair in candidates if pair[1] not in cooling), (None, ""))
    if notes.check_in and _check_in_is_due(situation):
        notes = notes.checking_in(notes.check_in if notes.check_in.repeats else None, now)
    if purpose is None:
        return None, notes
    cooling[key] = now + timedelta(minutes=_PURPOSES[purpose][1])
    cooling |= dict.fromkeys((memory.id for memory in memories), now + _MEMORY_COOLDOWN)
    text = render(
        "cue",
        kind=_PURPOSES[purpose][0],
        purpose=purpose,
        tracker=tracker,
        memories=[f"({one.created:%Y-%m-%d}) {memory_line(one)}" for one in memories],
        language=situation.language,
        time=f"{now:%a %Y-%m-%d %H:%M}",
    )
    cue = Cue(purpose=purpose, text=text, memories=memories, about=about)
    return cue, notes.model_copy(update={"cued": cooling})


def memory_line(memory: Memory) -> str:
    """On one line and in quotes, since it comes from the learner and must stay data."""
    words = " ".join(defused(memory.text).replace('"', "'").split())
    return f'{memory.tag}: "{words}"'


def _candidates(situation: Situation, memories: Sequence[Memory]) -> Iterator[tuple[Purpose, str]]:
    """Highest first, each with the name under which it cools down."""
    emotions = [mood.emotion for mood in situation.moods]
    if situation.danger == "stated":
        yield "crisis", "crisis"
    if situation.danger == "hinted":
        yield "concern", "concern"
    yield from (("comfort", emotion) for emotion in emotions if emotion != "reluctant")
    if "reluctant" in emotions:
        yield "ease_off", "ease_off"
    if emotions and any(memory.tag == "EFFECTIVE" for memory in memories):
        yield "past_success", "past_success"
    if memories:
        yield "recall", "recall"
    if _check_in_is_due(situation):
        yield "check_in", "check_in"
    if situation.silent and not situation.tracker.messages:
        yield "greet", "greet"


def _check_in_is_due(situation: Situation) -> bool:
    due = situation.notes.check_in_due
    return due is not None and due <= situation.now
