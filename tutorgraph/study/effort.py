"""How much model a turn deserves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tutorgraph.study.artifact import Task
from tutorgraph.study.messages import signals
from tutorgraph.study.messages.references import Reference
from tutorgraph.study.plan import same_topic
from tutorgraph.study.skills import skills

Level = Literal["low", "medium", "high"]
RECENT_ARTIFACTS = 5


@dataclass(frozen=True)
class Effort:
    """Deep is the main model at a reasoning level. Light is the fast one with a template."""

    reason: str
    """The name of a phrase in the effort book."""
    level: Level | None = None
    template: str | None = None

    @property
    def mode(self) -> Literal["deep", "light"]:
        return "deep" if self.level else "light"

    @property
    def role(self) -> Literal["main", "fast"]:
        return "main" if self.level else "fast"


@dataclass(frozen=True, kw_only=True)
class Situation:
    message: str
    plan: Sequence[Task] = ()
    artifact_topics: Sequence[str] = ()
    """Newest first."""
    reference: Reference | None = None
    follow_up: bool = False
    has_source: bool = False
    deep_thinking: bool = False


def choose_effort(situation: Situation) -> Effort:
    return _for_safety(situation) or _for_plan(situation) or _for_talk(situation)


def _for_safety(situation: Situation) -> Effort | None:
    """Asked for, or a slip would teach something false."""
    message = situation.message
    if situation.deep_thinking:
        return Effort("asked", "high")
    if len(situation.plan) > 2:
        return Effort("pack", "high")
    if signals.asks_proof(message):
        return Effort("proof", "high")
    if signals.disputes(message):
        return Effort("dispute", "medium")
    if signals.is_still_lost(message):
        return Effort("still_lost", "medium", "another_way")
    if signals.asks_calculation(message):
        return Effort("calculation", "medium")
    return None


def _for_plan(situation: Situation) -> Effort | None:
    if not situation.plan:
        return None
    task, *others = situation.plan
    if others:
        return Effort("two_steps", "medium")
    if skills()[task.skill].always_deep:
        return Effort("always_deep", "medium")
    if task.skill == "quiz" and not situation.has_source:
        return Effort("unchecked_keys", "medium")
    if any(same_topic(task.topic, t) for t in situation.artifact_topics[:RECENT_ARTIFACTS]):
        return Effort("recent_topic")
    return Effort("new_topic", "low")


def _for_talk(situation: Situation) -> Effort:
    if reference := situation.reference:
        template = "worked_step" if reference.target == "step" else "why_this_answer"
        return Effort("reference", template=template)
    if signals.is_small_talk(situation.message):
        return Effort("greeting", template="greeting")
    if situation.follow_up:
        template = "compare" if signals.compares(situation.message) else "follow_up"
        return Effort("follow_up", template=template)
    return Effort("in_doubt", "low")
