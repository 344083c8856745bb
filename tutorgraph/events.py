"""The one event stream of a turn. Events are plain JSON, the same at every door.

A reply is made of parts, each named by a string: one for a plain answer, one per step of a plan.
Parts may stream side by side. The reply is their texts, in the order of the plan.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Literal, TypedDict

REPLY = "reply"
"""The part of an answer that has no plan."""


class TextEvent(TypedDict):
    type: Literal["text", "thinking"]
    part: str
    text: str


class ResetEvent(TypedDict):
    """What the part has said so far is void, and it starts again."""

    type: Literal["reset"]
    part: str


class ItemEvent(TypedDict):
    """A question, card or branch that is whole and valid. A question comes without its key."""

    type: Literal["item"]
    part: str
    artifact: str
    skill: str
    number: int
    item: dict[str, Any]


class StepEvent(TypedDict):
    type: Literal["step"]
    part: str
    skill: str
    topic: str
    status: Literal["waiting", "running", "done", "failed"]


class ToolEvent(TypedDict):
    type: Literal["tool"]
    name: str
    arguments: dict[str, Any]


class ProgressEvent(TypedDict):
    type: Literal["progress"]
    what: str
    done: int
    total: int


class PassageEvent(TypedDict):
    """The best sentences of the best passage, shown while a small model reads its prompt."""

    type: Literal["passage"]
    document: str
    document_id: str
    passage: int
    place: str
    text: str


class NoticeEvent(TypedDict):
    """One line about the turn that is no part of the reply."""

    type: Literal["notice", "error"]
    text: str


class UsageEvent(TypedDict):
    type: Literal["usage"]
    usage: dict[str, Any]


class SubsessionEnterEvent(TypedDict):
    type: Literal["subsession_enter"]
    subsession: str
    mode: Literal["geek", "evolution"]


class SubsessionInputEvent(TypedDict):
    type: Literal["subsession_input"]
    subsession: str
    number: int
    status: Literal["queued", "processing", "completed", "interrupted"]


class SubsessionPermissionEvent(TypedDict):
    """The agent waits for a yes or a no."""

    type: Literal["subsession_permission"]
    subsession: str
    id: str
    title: str
    detail: str


class SubsessionExitEvent(TypedDict):
    type: Literal["subsession_exit"]
    subsession: str
    files: list[str]


Event = (
    TextEvent
    | ResetEvent
    | ItemEvent
    | StepEvent
    | ToolEvent
    | ProgressEvent
    | PassageEvent
    | NoticeEvent
    | UsageEvent
    | SubsessionEnterEvent
    | SubsessionInputEvent
    | SubsessionPermissionEvent
    | SubsessionExitEvent
)
Emit = Callable[[Event], None]

current_emit: ContextVar[Emit | None] = ContextVar("current_emit", default=None)
"""Set by our own doors. A graph that is streamed pays for several tasks at every step."""
