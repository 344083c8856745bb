"""What goes over a call's WebSocket beside the audio, each frame as one JSON text."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Reason = Literal["stopped", "idle", "too_long", "deleted", "unavailable", "refused", "failed"]


class _Frame(BaseModel):
    model_config = ConfigDict(
        use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class VoiceReady(_Frame):
    """The model is listening: at the start, and again after `reconnecting`."""

    type: Literal["ready"] = "ready"


class VoiceReconnecting(_Frame):
    """Keep sending audio. It is passed on once the model is back."""

    type: Literal["reconnecting"] = "reconnecting"


class VoiceTranscript(_Frame):
    type: Literal["transcript"] = "transcript"
    turn: str
    speaker: Literal["learner", "tutor"]
    text: str
    """All that this speaker has said in this turn so far. It replaces the earlier text."""


class VoiceInterrupted(_Frame):
    """Drop the audio that has not been played yet."""

    type: Literal["interrupted"] = "interrupted"


class VoiceNotice(_Frame):
    """Markdown that code wrote, to show at once: crisis lines, or the answer to "forget…"."""

    type: Literal["notice"] = "notice"
    turn: str
    text: str


class VoiceRecorded(_Frame):
    """The turn is in the session, and its record replaces its transcripts and notice."""

    type: Literal["recorded"] = "recorded"
    turn: str
    number: int
    erased: bool
    """A "forget…" has changed earlier turns too, so load them again."""


class VoiceEnded(_Frame):
    """The last frame."""

    type: Literal["ended"] = "ended"
    reason: Reason
    detail: str
    """One sentence for the learner."""


VoiceServerFrame = Annotated[
    VoiceReady
    | VoiceReconnecting
    | VoiceTranscript
    | VoiceInterrupted
    | VoiceNotice
    | VoiceRecorded
    | VoiceEnded,
    Field(discriminator="type"),
]


class CallEndedError(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        self.frame = VoiceEnded(reason=reason, detail=detail)
