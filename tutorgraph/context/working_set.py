"""The little of a session that routing looks at, however long the session is."""

from dataclasses import dataclass, field

from tutorgraph.material import Material

RECENT_TURNS = 3
RECENT_ARTIFACTS = 12


@dataclass(frozen=True)
class Exchange:
    """A turn word for word. Either side may be empty in a history that a host passed in."""

    number: int
    message: str
    reply: str


@dataclass(frozen=True, kw_only=True)
class WorkingSet:
    digests: list[str] = field(default_factory=list)
    """The topic and digest of each message of the last turns."""
    artifacts: list[Material] = field(default_factory=list)
    """Oldest first."""
    last: Exchange | None = None
    lookups: list[str] = field(default_factory=list)
    """The start of what each tool returned in the last turn."""

    def recent_text(self) -> str:
        return " ".join([*self.digests, self.last.reply[:4000] if self.last else ""])
