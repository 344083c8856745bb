"""A learner talking to the graph, with the stand-in as its model."""

import re
from itertools import count

import pytest
from langchain_core.messages import HumanMessage

from tests.standin.tutor import Tutor
from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.graph.build import compile_graph
from tutorgraph.library import documents
from tutorgraph.services import Services
from tutorgraph.settings import Settings
from tutorgraph.store import artifacts
from tutorgraph.study.skills.quiz import QUIZ

LEARNER = "ada"
BACKGROUND = ("summary", "memories")


class Chat:
    def __init__(self, standin, session="s1", **settings):
        self.standin, self.session, self.settings = standin, session, settings
        self.services = Services(Settings(**settings))
        self.graph = compile_graph(self.services, open_saver(self.services.settings))
        # Fixed ids deal the options the same way in every run.
        self._ids = (f"{len(standin.requests)}-{n}" for n in count())
        self.result, self.events, self.calls = None, [], []

    def __call__(self, message, *, earlier=(), **options):
        """Say something. Returns the reply, and keeps the turn's result, events and model calls."""
        before, self.events = len(self.standin.requests), []
        for mode, payload in self.graph.stream(
            {"messages": [*earlier, HumanMessage(message, id=next(self._ids))]},
            {"configurable": {"thread_id": self.session}},
            context={"learner_id": LEARNER, **options},
            stream_mode=["custom", "values"],
        ):
            if mode == "custom":
                self.events.append(payload)
            else:
                self.result = payload
        made = self.standin.requests[before:]
        self.calls = [one for one in made if (one.schema or {}).get("title") not in BACKGROUND]
        return self.result["messages"][-1].text

    @property
    def prompt(self):
        return self.calls[0].prompt

    @property
    def thinking(self):
        return self.result["report"]["thinking"]

    @property
    def streamed(self):
        """What a learner who watched the events is left looking at."""
        parts = {event["part"]: "" for event in self.events if event["type"] == "step"}
        for event in self.events:
            if event["type"] in ("text", "reset"):
                so_far = parts.get(event["part"], "") if event["type"] == "text" else ""
                parts[event["part"]] = so_far + event.get("text", "")
        return "\n\n".join(text.strip() for text in parts.values() if text)

    def section(self, name):
        found = re.search(rf"^<{name}>\n(.*?)\n</{name}>", self.prompt, re.S | re.M)
        return found[1] if found else ""

    def records(self):
        return self.services.store.read(LEARNER)

    def questions(self):
        """Those of the latest quiz, keys and all."""
        with self.records() as records:
            return QUIZ.items(artifacts.newest(records, "quiz")[0])

    def letter(self, number, *, right=True):
        question = self.questions()[number - 1]
        return next(question.label(c)[0] for c in question.choices if (c in question.key) == right)

    def add(self, name, text, **details):
        content = text if isinstance(text, bytes) else text.encode()
        return documents.add_file(self.services.store, LEARNER, name, content, **details).document


@pytest.fixture
def tutor(standin):
    standin.respond = Tutor()
    return standin.respond


@pytest.fixture
def open_chat(standin, tutor):
    opened = []

    def open_one(providers="openai", **settings):
        standin.use(providers)
        opened.append(Chat(standin, **{"embedding_model": "off"} | settings))
        return opened[-1]

    yield open_one
    for chat in opened:
        chat.services.close()


@pytest.fixture
def chat(open_chat):
    return open_chat(model="openai:main", fast_model="openai:fast")
