"""A conversation's messages, as prompt assembly sees them."""

from dataclasses import dataclass
from typing import Literal

Speaker = Literal["learner", "tutor"]

TURN_ID_PREFIX = "turn-"
"""With a turn's number, the id by which `read_artifact` reads that turn of the session."""


@dataclass(frozen=True, kw_only=True)
class HistoryMessage:
    turn: int
    speaker: Speaker
    text: str
    tokens: int
    topic: str = ""
    digest: str = ""
    """Replaces `text` when the message is abridged. If empty, one is extracted from `text`."""
    is_finished_set: bool = False
    """The message only shows a card set, a mind map or a quiz that is no longer open."""

    @property
    def index(self) -> int:
        return get_message_index(self.turn, self.speaker)


def get_message_index(turn: int, speaker: Speaker) -> int:
    """Return a message's position in its session."""
    return 2 * turn + (speaker == "tutor")
