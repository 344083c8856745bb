from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from tests.chat import LEARNER, chat, open_chat, tutor  # noqa: F401
from tests.coach.scenarios import model  # noqa: F401
from tutorgraph.library.memories.following import Coach, Heard
from tutorgraph.library.memories.keeping import remember
from tutorgraph.library.search import Search
from tutorgraph.material import now
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import Settings

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


class Call:
    """The coach as a live transcript meets it, with no graph."""

    def __init__(self, store, embedder):
        self.store, self.search = store, Search(store, embedder)
        self.coach = Coach(store, self.search, embedder)
        self._turns = count()

    def heard(self, text, minute=0, **changes):
        usual = {"learner": LEARNER, "session": "s", "turn": f"t{next(self._turns)}"}
        moment = NOON + timedelta(minutes=minute)
        return Heard(**usual | {"language": "en"} | changes, text=text, now=moment)

    def __call__(self, text, minute=0, patience=30, **changes):
        return self.coach.follow(self.heard(text, minute, **changes), patience)

    def knows(self, tag, *facts):
        with self.store.write(LEARNER) as records:
            return [remember(records, fact, now(), tag) for fact in facts]


@pytest.fixture
def call(store):
    return Call(store, Embedder(Settings(embedding_model="off")))


@pytest.fixture
def call_with_vectors(store):
    if not (embedder := Embedder(Settings(embedding_model="embedded"))).available:
        pytest.skip("needs the embedded embedding model")
    return Call(store, embedder)
