"""What a session is in the middle of."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from tutorgraph.context.history import Compaction
from tutorgraph.study.routing import Step
from tutorgraph.text import Language

_SIDE_TURNS = 3


class CardChange(BaseModel):
    """An action in a review that can be undone."""

    model_config = ConfigDict(frozen=True)

    action: Literal["rate", "suspend", "delete", "edit"]
    card: str
    id: str
    """The id of the review, or of the snapshot that a deletion or an edit saved."""


class Focus(BaseModel):
    model_config = ConfigDict(frozen=True)

    topic: str | None = None
    language: Language | None = None
    reply_language: str | None = None
    """The tag of a language that the learner asked this session's replies to be in."""
    compaction: Compaction = Compaction()
    last_skill: str | None = None
    waiting: list[Step] = []
    """A request that had no topic. The next message may complete it."""
    quiz: str | None = None
    """The artifact that answers are for."""
    quiz_turn: int = 0
    """The last turn in which that quiz was set or worked on."""
    later_quizzes: dict[str, str] = {}
    """The topics, by artifact, of quizzes that were set together with it."""
    card: str | None = None
    """The card that is being reviewed in chat."""
    card_shown: bool = False
    card_turn: int = 0
    card_changes: list[CardChange] = []
    """The undo stack of the review."""
    pasted_in: int | None = None
    """The turn whose message holds the text that the topic stands for."""
    documents: list[str] = []
    """What the learner attached or named last."""

    def quiz_at_hand(self, turn: int) -> bool:
        """After a few turns on other things, a bare sentence is no longer an answer."""
        return self.quiz is not None and turn - self.quiz_turn <= _SIDE_TURNS + 1

    def card_at_hand(self, turn: int) -> bool:
        in_review = self.card is not None or self.card_shown or bool(self.card_changes)
        return in_review and turn - self.card_turn <= _SIDE_TURNS

    def but(self, **changes: object) -> Focus:
        return self.model_copy(update=changes)
