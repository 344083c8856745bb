"""The one cue that may be waiting for the floor."""

from dataclasses import dataclass
from typing import get_args

from tutorgraph.coach.cues import Cue, Priority
from tutorgraph.voice.turn import SpokenTurn

_HIGHEST_FIRST = ("crisis", "answer", *get_args(Priority))


@dataclass(frozen=True)
class Waiting:
    text: str
    priority: Priority
    turn: SpokenTurn | None = None
    """The turn that raised it. None for a silence."""
    cue: Cue | None = None
    """None for code's answer to a request, which must be said whatever the topic."""

    @classmethod
    def of(cls, cue: Cue, turn: SpokenTurn | None) -> Waiting:
        return cls(cue.text, cue.priority, turn, cue)

    @property
    def memory_ids(self) -> list[str]:
        return [memory.id for memory in self.cue.memories] if self.cue else []

    @property
    def brings(self) -> set[str]:
        return {self.cue.purpose if self.cue else "answer", *self.memory_ids}

    @property
    def rank(self) -> int:
        names = {self.priority, *self.brings}
        return next(rank for rank, name in enumerate(_HIGHEST_FIRST) if name in names)


class Steering:
    def __init__(self) -> None:
        self.waiting: Waiting | None = None

    def offer(self, new: Waiting) -> None:
        """A growing transcript raises the same cue again. In a clash, the loser is not kept."""
        if new.turn and new.brings <= new.turn.cued:
            return
        if self.waiting is None or new.rank <= self.waiting.rank:
            self.waiting = new

    def take(self) -> Waiting:
        taken, self.waiting = self.waiting, None
        assert taken is not None
        if taken.turn:
            taken.turn.cued |= taken.brings
        return taken

    def learner_went_on(self, turn: SpokenTurn) -> None:
        """A cue for half a sentence may be wrong for the whole, and a greeting is now late."""
        if self.waiting and (self.waiting.turn is turn or "greet" in self.waiting.brings):
            self.waiting = None

    def tutor_finished(self) -> None:
        """A memory that comes after the reply is of no use."""
        if self.waiting and self.waiting.priority == "normal":
            self.waiting = None
