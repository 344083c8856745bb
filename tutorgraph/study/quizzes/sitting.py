"""One sitting of a quiz: what was answered, skipped, hinted and withdrawn."""

from pydantic import BaseModel


class Result(BaseModel):
    answer: str
    score: float | None = None
    """From 0 to 1. None until it is marked, and for a key that was shown with no attempt."""


class Sitting(BaseModel):
    """Questions are named by their index. It is kept as the log of the quiz's artifact."""

    count: int
    results: dict[int, Result] = {}
    skipped: list[int] = []
    hinted: list[int] = []
    withdrawn: list[int] = []
    self_marking: list[int] = []
    """Questions whose key was shown for the learner to mark themselves against."""
    remarks: dict[int, str] = {}
    """What was said beside a key: why an answer is wrong, or the ruling on a dispute."""
    stopped: bool = False
    deadline: float | None = None
    """When a mock exam ends, in seconds since the epoch. A plain quiz has none."""

    @property
    def unanswered(self) -> list[int]:
        settled = {*self.results, *self.withdrawn}
        return [index for index in range(self.count) if index not in settled]

    @property
    def current(self) -> int | None:
        """The question that a bare answer is for."""
        return next((index for index in self.unanswered if index not in self.skipped), None)

    @property
    def over(self) -> bool:
        return self.stopped or (self.current is None and not self.self_marking)

    @property
    def can_go_on(self) -> bool:
        return self.holds_back or (self.deadline is None and bool(self.unanswered))

    @property
    def scores(self) -> dict[int, float]:
        marked = ((index, result.score) for index, result in self.results.items())
        return {i: score for i, score in marked if score is not None and i not in self.withdrawn}

    @property
    def holds_back(self) -> bool:
        """A mock exam gives no feedback until it is handed in."""
        return self.deadline is not None and not self.stopped

    def key_is_known(self, index: int) -> bool:
        return index not in self.unanswered and not self.holds_back
