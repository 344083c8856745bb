import pytest

from tests.chat import open_chat, tutor  # noqa: F401
from tests.server.running import eventually
from tests.subsessions.agents import agent  # noqa: F401
from tutorgraph.nodes.subsession import subsessions_of
from tutorgraph.store import subsession_inputs, subsessions


class Learner:
    """One who talks to the embedded graph, and can look at their latest nested session."""

    def __init__(self, chat, name):
        self.chat, self.name = chat, name

    def __call__(self, message, **options):
        return self.chat(message, learner_id=self.name, **options)

    def send(self, message):
        """As the page and the terminal do, without waiting for the agent."""
        return self(message, follow_agent="no")

    @property
    def children(self):
        return subsessions_of(self.chat.services)

    def records(self):
        return self.chat.services.store.read(self.name)

    @property
    def child(self):
        with self.records() as records:
            found = subsessions.children(records, [self.chat.session])
        return found[self.chat.session][-1] if found else None

    @property
    def workspace(self):
        return self.children.workspace(self.name, self.child)

    @property
    def inputs(self):
        with self.records() as records:
            return subsession_inputs.listed(records, self.child.id)

    @property
    def statuses(self):
        return [one.status for one in self.inputs]

    def settled(self):
        eventually(lambda: self.child.state != "active")
        return self.inputs


@pytest.fixture
def learner(agent, open_chat, monkeypatch):  # noqa: F811
    def open_one(name="owner", session="s1", **settings):
        for setting, value in settings.items():
            monkeypatch.setenv(f"TUTOR_{setting.upper()}", str(value))
        return Learner(open_chat(session=session), name)

    return open_one


@pytest.fixture
def owner(learner):
    return learner()
