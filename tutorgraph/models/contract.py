"""What the rest of the tutor knows about a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from tutorgraph.errors import TutorError
from tutorgraph.study.effort import Level

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage, BaseMessage

Role = Literal["main", "fast"]
Progress = Callable[[str, int, int], None]
"""Told what is under way, how much of it is done, and how much there is."""


class ModelError(TutorError):
    """No model answered. The message names the setting to look at."""


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens."""

    input: float
    cached: float
    output: float


@dataclass(frozen=True, kw_only=True)
class ModelInfo:
    name: str
    window: int
    tools: bool
    vision: bool
    small: bool
    """Too small to be trusted with a key or a mark: true of every embedded model."""
    price: Price | None
    chinese: bool = True
    """Whether it can write Chinese."""
    embedded: bool = False
    """It runs in this process, where an uncached token costs time and a prefill costs no money."""


@dataclass(frozen=True, kw_only=True)
class Request:
    role: Role
    messages: Sequence[BaseMessage]
    level: Level | None = None
    """How hard to reason. None is as little as the model allows."""
    tools: Sequence[dict[str, Any]] = ()
    """Function declarations in OpenAI's form."""
    schema: dict[str, Any] | None = None
    """The JSON schema, with a `title`, that the reply's text must follow."""
    max_tokens: int = 4000
    """Room for the answer. Room for reasoning is added to it."""


@dataclass(frozen=True)
class Usage:
    model: str
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: float | None
    """US dollars; None where the model's price is not known."""
    seconds: float


@dataclass(frozen=True)
class Text:
    """The next piece of the answer. Reasoning is never in it."""

    text: str


@dataclass(frozen=True)
class Thinking:
    """The next piece of the model's reasoning."""

    text: str


@dataclass(frozen=True)
class PromptProgress:
    """How many of the prompt's uncached tokens the model has processed."""

    done: int
    total: int


@dataclass(frozen=True)
class Restart:
    """The text so far is void: the answer begins again, perhaps on the fallback."""

    reason: str


@dataclass(frozen=True)
class Reply:
    """The last piece of every stream."""

    text: str
    message: AIMessage
    """Holds the tool calls, and must go back unchanged in a tool loop."""
    finish: Literal["stop", "length", "blocked"]
    usage: Usage


Piece = Text | Thinking | PromptProgress | Restart | Reply
