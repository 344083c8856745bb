"""What goes over the WebSocket, each frame as one JSON text."""

from typing import Annotated, Literal

from pydantic import Field

from tutorgraph.events import Event
from tutorgraph.server.shapes import Asked, Id, View
from tutorgraph.server.turn_requests import TurnRequest
from tutorgraph.server.turn_views import TurnView


class SendFrame(TurnRequest):
    """Start a turn or, with the same key and message, pick it up again."""

    type: Literal["send"]
    key: Id
    run: Id | None = None
    """From the `started` frame, when resuming."""
    after: int = Field(0, ge=0)
    """The number of the last event received of that run."""


class CancelFrame(Asked):
    """Stop the turn. It keeps what it has said, and ends with `done` as usual."""

    type: Literal["cancel"]
    session: Id
    key: Id


class PingFrame(Asked):
    type: Literal["ping"]


ClientFrame = Annotated[SendFrame | CancelFrame | PingFrame, Field(discriminator="type")]


class StartedFrame(View):
    """Events follow from number 1. Whatever the client holds of this turn's reply is void."""

    type: Literal["started"] = "started"
    session: str
    key: str
    run: str


class EventFrame(View):
    type: Literal["event"] = "event"
    session: str
    key: str
    number: int
    event: Event


class DoneFrame(View):
    """The turn as it was recorded, which replaces all that was streamed."""

    type: Literal["done"] = "done"
    session: str
    key: str
    turn: TurnView


class RefusedFrame(View):
    """A frame could not be acted on, or its turn broke off. The status is HTTP's."""

    type: Literal["refused"] = "refused"
    session: str | None = None
    key: str | None = None
    status: int
    detail: str


class PongFrame(View):
    type: Literal["pong"] = "pong"


ServerFrame = Annotated[
    StartedFrame | EventFrame | DoneFrame | RefusedFrame | PongFrame, Field(discriminator="type")
]
