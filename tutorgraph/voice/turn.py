"""One spoken turn, from its first word until it is recorded."""

import asyncio
import math
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tutorgraph.checkpoints.leases import Lease
from tutorgraph.library.memories.answering import Answer
from tutorgraph.text import HAN, storable

if TYPE_CHECKING:
    from google.genai.types import FunctionCall

LONGEST_SPEECH = 20_000
"""Characters of one speaker in one turn: some twenty minutes. Then a new turn begins."""
_SETTLE = 1.0
"""Seconds after which a transcript that trails behind the reply is taken to be whole."""
_NOT_WORDS = re.compile(rf"<noise>|(?<={HAN.pattern}) +(?={HAN.pattern}|[，。？！])")
_HESITATION = re.compile(
    r"(?<![\w-])(?<!\d )(?:[Uu](?:m+|h+m?)|[Ee]rm)(?![\w-])[,.…]* *|[嗯呃][，,。… ]*|^那个[，,…]+ *"
)


@dataclass(eq=False)
class SpokenTurn:
    lease: Lease
    heard: str = ""
    heard_at: float = -math.inf
    finished: bool = False
    """The service says that the transcript is whole."""
    said: str = ""
    replying: bool = False
    over: bool = False
    sealed: bool = False
    """Its message is on record and has been acted on, so further words are a new turn."""
    number: int | None = None
    answer: Answer | None = None
    cued: set[str] = field(default_factory=set)
    """The purposes and memories of the cues that it has had."""
    calls: list[FunctionCall] = field(default_factory=list)
    """Those that await their result."""
    news: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def id(self) -> str:
        return self.lease.turn

    @property
    def message(self) -> str:
        return as_written(self.heard)

    @property
    def reply(self) -> str:
        """Code's answer stands for the model's, which might repeat what was to be forgotten."""
        if self.answer and self.sealed:
            return self.answer.text
        crisis_lines = self.answer.text if self.answer else ""
        return f"{as_written(self.said)}\n\n{crisis_lines}".strip()

    @property
    def is_full(self) -> bool:
        return max(len(self.heard), len(self.said)) >= LONGEST_SPEECH

    def is_final(self, now: float) -> bool:
        """Never for a sentence that a hang-up cut short, which may have meant something else."""
        return self.finished or (self.replying and (self.over or now - self.heard_at >= _SETTLE))


def as_written(transcript: str) -> str:
    """Without what no rule expects: hesitations, and spaces between Chinese words."""
    words = _NOT_WORDS.sub("", storable(transcript)).strip()
    return _HESITATION.sub("", words).strip() or words  # alone, 嗯 is an answer
