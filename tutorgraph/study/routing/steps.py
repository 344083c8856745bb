"""What the router decides."""

from dataclasses import dataclass, field

from tutorgraph.study.artifact import Difficulty


@dataclass(frozen=True)
class Step:
    skill: str
    count: int | None = None
    """As the learner gave it, however large."""
    topic: str | None = None
    """Set only where it differs from the route's."""
    variant: str | None = None
    difficulty: Difficulty | None = None


@dataclass(frozen=True)
class Route:
    steps: list[Step] = field(default_factory=list)
    """Empty when the router abstains."""
    topic: str | None = None
    """As the learner spelled it, or inherited. None when there is nothing to inherit."""
    more: bool = False
    """The learner wants more of what they had: "5 more", "another quiz"."""
    from_message: bool = False
    """The material to work from is pasted in the message."""
