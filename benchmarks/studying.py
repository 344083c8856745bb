"""A scripted learner, and the tutor that they talk to through the stand-in."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.chat import Chat
from tests.standin import StandIn
from tests.standin.tutor import Tutor

TOPICS = [
    "photosynthesis",
    "osmosis",
    "plate tectonics",
    "supply and demand",
    "the French Revolution",
    "derivatives",
    "enzymes",
]
FOLLOW_UPS = [
    "Why does that happen?",
    "Can you give an example?",
    "What about at night?",
    "Why is that the answer to question 2?",
    "Where does the energy go?",
    "Say that more simply",
    "How does it differ from respiration?",
    "What should I remember about this?",
]


def script(turns: int) -> list[str]:
    """Rounds of ten: an explanation, a five-question quiz, and eight follow-ups."""
    rounds = ([f"Explain {topic}", "Give me 5 questions", *FOLLOW_UPS] for topic in cycle(TOPICS))
    return list(islice((message for one in rounds for message in one), turns))


@contextmanager
def studying(providers: str = "gemini", **settings: object) -> Iterator[Chat]:
    """In a new home folder, with 400-token replies."""
    with TemporaryDirectory() as home, StandIn() as standin:
        standin.respond = Tutor()
        with patch.dict(os.environ, standin.environment(providers)):
            chat = Chat(standin, home=home, _env_file=None, **settings)
            try:
                yield chat
            finally:
                chat.services.close()
