"""A scripted model, and readers of what it was sent and of what is stored."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.chat import LEARNER
from tests.standin.script import Answer
from tutorgraph.library.memories.retraction import forget_memories
from tutorgraph.store import memories, transcript
from tutorgraph.store.compression import decompress
from tutorgraph.store.schema import all_tables


class ScriptedModel:
    """`replies` and `facts` are set beforehand. `on_extraction` runs during an extraction call."""

    def __init__(self, fallback):
        self.replies, self.facts, self.extractions = [], [], []
        self.on_extraction = lambda: None
        self._fallback = fallback

    def __call__(self, seen):
        if seen.schema and seen.schema["title"] == "memories":
            self.extractions.append(seen)
            self.on_extraction()
            return Answer(json.dumps({"memories": self.facts}))
        reply = self.replies.pop(0) if self.replies else self._fallback
        reply = reply(seen) if callable(reply) else reply
        return Answer(reply) if isinstance(reply, str) else reply


@pytest.fixture
def model(standin, tutor):
    standin.respond = ScriptedModel(tutor)
    return standin.respond


def send_message(chat, message, session=None, **options):
    chat.session = session or chat.session
    reply = chat(message, **options)
    chat.services.upkeep.settle()
    return reply


def list_memory_texts(chat):
    with chat.records() as records:
        return [memory.text for memory in memories.newest(records)]


def read_transcript(chat, session="s1"):
    """As the learner sees it."""
    with chat.records() as records:
        found = transcript.messages(records, session, 0, 99, include_withheld=True)
    return [message.text for message in found]


def delete_all_memories(chat):
    with chat.services.store.write(LEARNER) as records:
        forget_memories(records, [memory.id for memory in memories.newest(records)])
    chat.services.finish_retractions(LEARNER)


def join_requests(standin, start):
    """Return the bodies of the chat requests from index `start`, of which there must be some."""
    assert standin.requests[start:]
    return json.dumps([seen.body for seen in standin.requests[start:]], ensure_ascii=False)


def find_stored(chat, home, word):
    """Return the rows, blobs and checkpoints that hold `word`, with texts decompressed."""
    store = chat.services.store
    chat.services.search.index_pending(LEARNER)
    stored = [store.blobs.get(key).decode() for key in store.blobs.under("")]
    with store.connection() as db:
        for table in all_tables():
            for row in db.execute(table.select()).mappings():
                text = decompress(row["text"] or b"") if table.name == "materials" else ""
                stored.append(f"{table.name}: {dict(row)} {text}")
    for path in home.glob("checkpoints.db"):
        with closing(sqlite3.connect(path)) as db:
            for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
                stored += (f"{name}: {row}" for row in db.execute(f"SELECT * FROM {name}"))
    return [one for one in stored if word.casefold() in one.casefold()]
