"""What flows through the graph.

Between turns the state is small and plain: the last messages, and what came beside the last reply.
The dataclasses live only within a turn; the compressor clears them.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypedDict, cast

from langchain_core.messages import AnyMessage, BaseMessage, RemoveMessage
from langgraph.graph import add_messages

from tutorgraph.checkpoints.leases import Lease
from tutorgraph.context.packer import Context, Line, Prompt
from tutorgraph.context.working_set import WorkingSet
from tutorgraph.events import REPLY, SubsessionPermissionEvent
from tutorgraph.graph.options import Options
from tutorgraph.library.sources import Named
from tutorgraph.material import Passage
from tutorgraph.models.contract import Usage
from tutorgraph.study.artifact import Artifact, Task
from tutorgraph.study.effort import Effort
from tutorgraph.study.focus import Focus
from tutorgraph.study.mastery import Attempt
from tutorgraph.study.messages.profile import Profile
from tutorgraph.study.messages.references import Reference
from tutorgraph.text import Language

KEPT_MESSAGES = 20
ASKED = "tutor_asked"
"""Marks the message that a run began with. Only that run records it: it is no other's history."""


@dataclass(frozen=True, kw_only=True)
class Turn:
    """The accepted message, and where its session stands."""

    lease: Lease
    number: int
    message: str
    language: Language
    reply_language: str | None
    """The tag of the language that the learner chose for the model's replies, if any."""
    options: Options
    profile: Profile
    working: WorkingSet
    history_tokens: int
    attached: list[str]
    host_instructions: str
    started: float

    @property
    def id(self) -> str:
        return self.lease.turn

    @property
    def learner(self) -> str:
        return self.lease.learner

    @property
    def session(self) -> str:
        return self.lease.session


@dataclass(frozen=True, kw_only=True)
class Intent:
    """What the router made of the message."""

    kind: Literal["talk", "skills", "quiz", "practice", "subsession", "fixed"]
    """"fixed" is a reply that needs no model, such as asking for a topic."""
    plan: list[Task] = field(default_factory=list)
    reference: Reference | None = None
    follow_up: bool = False
    named: Named = field(default_factory=Named)
    pasted_in: int | None = None
    """The turn, this or an earlier one, whose message holds the material to work from."""
    reply: str = ""
    is_answer: bool = False
    """The message answers the open card or question, so no later node may read it as a command."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """One part of the reply, and what is to be recorded with it."""

    part: str = REPLY
    text: str = ""
    artifact: Artifact | None = None
    """One that was made, or a quiz that was worked on."""
    attempts: list[Attempt] = field(default_factory=list)
    cited: dict[str, Passage] = field(default_factory=dict)
    lookups: list[str] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    prompt: Prompt | None = None
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Loop:
    """The tool loop so far."""

    prompt: Prompt
    messages: list[BaseMessage]
    sources: list[Passage]
    """Those of the prompt, then those that tools found, in the order of their labels."""
    usage: list[Usage]
    rounds: int = 0


def _append(kept: list[AnyMessage], arriving: Any) -> list[AnyMessage]:
    """Like `add_messages`, but old ones fall away, and one that is sent again moves to the end."""
    new: list[Any] = arriving if isinstance(arriving, list) else [arriving]
    again = {m.get("id") if isinstance(m, dict) else getattr(m, "id", None) for m in new}
    instructions = [message for message in kept[:-KEPT_MESSAGES] if message.type == "system"]
    old: list[Any] = [m for m in (*instructions[-1:], *kept[-KEPT_MESSAGES:]) if m.id not in again]
    added: list[Any] = [message for message in new if not isinstance(message, RemoveMessage)]
    merged = cast(list[AnyMessage], add_messages(old, added))
    fresh = merged[len(old) :]
    return [*merged[: len(old)], *(_marked(one, one is fresh[-1]) for one in fresh)]


def _marked(message: AnyMessage, last: bool) -> AnyMessage:
    if (asked := last and message.type == "human") == (ASKED in message.response_metadata):
        return message
    rest = {name: value for name, value in message.response_metadata.items() if name != ASKED}
    return message.model_copy(update={"response_metadata": rest | {ASKED: True} if asked else rest})


def _gather(outcomes: list[Outcome], arriving: list[Outcome] | None) -> list[Outcome]:
    return [] if arriving is None else [*outcomes, *arriving]


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], _append]


class Output(Input):
    artifacts: list[dict[str, Any]]
    citations: list[dict[str, Any]]
    usage: dict[str, Any]
    report: dict[str, Any]
    error: str | None


class Seen(TypedDict):
    """The messages that intake has dealt with, and for whom."""

    owner: str
    ids: list[str]


class Following(TypedDict):
    """A turn that is on record, and waits for a coding agent. Plain, as an interrupt saves it."""

    learner: str
    session: str
    turn: str
    subsession: str
    first: int
    interrupts: bool
    permission: SubsessionPermissionEvent | None


class State(Output):
    seen: Seen
    turn: Turn
    focus: Focus
    intent: Intent
    coaching: list[Line]
    effort: Effort
    thinking: dict[str, Any]
    context: Context
    loop: Loop | None
    following: Following | None
    outcomes: Annotated[list[Outcome], _gather]


Update = dict[str, Any]

CLEARED: Update = dict.fromkeys(State.__annotations__.keys() - {*Output.__annotations__, "seen"})
