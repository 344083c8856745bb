"""Deleted means gone: plant unique words, delete them in a random order, and search everywhere."""

import json
import random
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

import pytest
from langchain_core.messages import HumanMessage

from tests.server.running import Client, eventually, in_a_thread
from tests.server.scene import in_days
from tests.standin.script import Answer, Call
from tests.standin.tutor import FILLER, SYLLABLES
from tests.teams.forensics import Snapshot, find_word
from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.graph.build import compile_graph
from tutorgraph.store import migrations
from tutorgraph.store.database import OWNER


@dataclass
class Secret:
    source: str
    word: str
    deletions: list
    """Each is a way to delete it."""


class Scenario:
    """The owner, using the HTTP API, the terminal and an app that embeds the graph."""

    def __init__(self, server, api, model, run, home, seed):
        self.api, self.model, self.run, self.home = api, model, run, home
        self.services, self.random = server.service.services, random.Random(seed)
        self.download_urls = []

    def create_word(self):
        return "q" + "".join(self.random.sample(SYLLABLES, 5)) + "x"

    def create_text(self, word, word_count):
        """200 words are stored compressed, and 900 as a blob."""
        return f"The tide at {word} is high. {' '.join(self.random.choices(FILLER, k=word_count))}."

    def send(self, method, path, body=None, **options):
        """With an idempotency key, as the web page sends it, so that a receipt is stored."""
        return self.api.ok(method, path, body, uuid4().hex, **options)

    def run_command(self, *arguments):
        code, output = self.run(*arguments)
        assert code == 0, output

    def export_in_chat(self, request, session):
        reply = self.api.say(request, session)["reply"]
        self.download_urls.append(f"/api/downloads/{reply.rpartition('/')[2].rstrip(').')}")
        assert self.api.get(self.download_urls[-1]).is_success

    def search_with_tool(self, query):
        """A turn of another session keeps what a tool found."""
        self.model.script(Answer(calls=[Call("search_artifacts", {"query": query})]))
        self.api.say("What did we say about the tide before?", "bystander")

    def list_session_deletions(self, session):
        return [
            partial(self.send, "DELETE", f"/api/sessions/{session}"),
            partial(self.run_command, "sessions", "delete", session),
        ]

    def plant_message(self, word):
        for word_count in (3, 200, 900):
            self.api.say(self.create_text(word, word_count), "chat")
        self.send("PATCH", "/api/sessions/chat", {"title": f"About {word}"})
        self.export_in_chat("export this conversation", "chat")
        self.search_with_tool("tide is high")
        return self.list_session_deletions("chat")

    def plant_embedded_message(self, word):
        saver = open_saver(self.services.settings)
        drop_checkpoints = self.services.drop_checkpoints
        graph = compile_graph(self.services, saver)
        self.services.drop_checkpoints = drop_checkpoints
        for word_count in (3, 200):
            graph.invoke(
                {"messages": [HumanMessage(self.create_text(word, word_count))]},
                {"configurable": {"thread_id": "embedded"}},
                context={"learner_id": OWNER},
            )
        saver.close()
        return self.list_session_deletions("embedded")

    def plant_document(self, word):
        text = f"# Estuaries\n\nAn estuary like {word} mixes river water with the sea.\n\n"
        files = {"files": ("estuaries.md", f"{text}{self.create_text('Dover', 900)}".encode())}
        document = self.send("POST", "/api/documents", files=files)[0]["document"]["id"]
        self.model.script(Answer("It mixes two kinds of water [S1]."))
        turn = self.api.say("What does an estuary mix, according to estuaries.md?", "bystander")
        assert word in json.dumps(turn["citations"])
        self.search_with_tool("estuary mixes river water")
        return [
            partial(self.send, "DELETE", f"/api/documents/{document}"),
            partial(self.run_command, "documents", "remove", "estuaries.md"),
        ]

    def plant_agent_file(self, word):
        self.api.say(f"/geek write result.dat {word}\n\nsay I wrote {word}", "coding")
        [child] = self.api.read("/api/subsessions", session="coding")["items"]
        url = f"/api/subsessions/{child['id']}/file?path=result.dat"
        eventually(lambda: word in self.api.get(url).text)
        self.download_urls.append(url)
        return self.list_session_deletions("coding")

    def plant_card(self, word):
        self.send("POST", "/api/import", files={"file": ("deck.csv", f"Highest tide?,{word}")})
        [card] = self.api.read("/api/cards", q="highest tide")["items"]
        self.send("POST", "/api/reviews", {"card": card["id"], "rating": "again"})
        self.export_in_chat("export my cards to Anki", "bystander")

        def delete_and_purge(delete, purge):
            delete()
            assert not self.find_in_downloads(word) | self.find_in_later_requests(word)
            purge()

        return [
            partial(
                delete_and_purge,
                partial(self.send, "DELETE", f"/api/cards/{card['id']}"),
                partial(self.send, "DELETE", "/api/deleted-cards"),
            ),
            partial(
                delete_and_purge,
                partial(self.run_command, "cards", "delete", card["id"]),
                partial(self.run_command, "cards", "purge"),
            ),
        ]

    def plant_memory(self, word):
        """Added on the page, then recalled in a turn whose reply repeats it."""
        memory = self.send("POST", "/api/memories", {"text": f"I am allergic to {word}"})["id"]
        self.model.script(Answer(f"Since you are allergic to {word}, take another snack."))
        self.api.say("What snack is safe, given what I am allergic to?", "snacks")
        path = f"/api/memories/{memory}"
        return [
            partial(self.send, "DELETE", path),
            partial(self.run_command, "memories", "delete", memory),
            partial(self.send, "PATCH", path, {"text": "I am allergic to shellfish"}),
        ]

    def plant_memory_in_chat(self, word):
        self.api.say(f"Remember that my violin teacher is called {word}", "remembering")
        [memory] = [one for one in self.api.read("/api/memories")["items"] if word in one["text"]]
        return [
            partial(self.api.say, f"/forget my violin teacher is called {word}", "forgetting"),
            partial(self.send, "DELETE", f"/api/memories/{memory['id']}"),
        ]

    def plant_profile_fact(self, word):
        self.send("PATCH", "/api/profile", {"goals": [f"pass the {word} exam"]})
        self.api.say("Why is the sky blue?", "sky")
        return [
            partial(self.send, "DELETE", "/api/profile"),
            partial(self.send, "PATCH", "/api/profile", {"goals": ["learn to sail"]}),
        ]

    def plant_exam_plan(self, word):
        exam = self.send("POST", "/api/plans", {"day": in_days(9), "title": word})["exam"]["id"]
        return [partial(self.send, "DELETE", f"/api/plans/{exam}")]

    def plant_all(self):
        sources = sorted(name for name in vars(Scenario) if name.startswith("plant_"))
        sources.remove("plant_all")
        self.random.shuffle(sources)
        words = [self.create_word() for _ in sources]
        secrets = [
            Secret(source, word, getattr(self, source)(word))
            for source, word in zip(sources, words, strict=True)
        ]
        self.services.upkeep.settle()
        self.services.search.index_pending(OWNER)
        self.services.store.backups.create(self.services.store.blobs, migrations.revisions()[-1])
        self.export_in_chat("export everything", "bystander")
        return secrets

    def take_snapshot(self):
        self.services.upkeep.settle()
        return Snapshot(self.services.store, self.home)

    def find_in_downloads(self, word):
        urls = [*self.download_urls, "/api/export/archive"]
        responses = {url: self.api.get(url) for url in urls}
        return find_word(word, [(url, r.content) for url, r in responses.items() if r.is_success])

    def find_in_later_requests(self, *words):
        """Those of `words` that the model is sent in two more turns."""
        first_index = len(self.model.requests)
        self.search_with_tool("tide estuary")
        self.api.say("What do you know about me, my allergy and my estuary notes?", "bystander")
        self.services.upkeep.settle()
        sent = json.dumps([request.body for request in self.model.requests[first_index:]]).lower()
        return {word for word in words if word in sent}

    def assert_gone(self, secrets, before):
        after = self.take_snapshot()
        locations = {
            secret.source: after.find(secret.word, before) | self.find_in_downloads(secret.word)
            for secret in secrets
        }
        assert locations == {secret.source: set() for secret in secrets}


@pytest.fixture
def start_scenario(agent, model, run, home):
    with ExitStack() as stack:

        def start(seed):
            server = stack.enter_context(in_a_thread())
            return Scenario(server, stack.enter_context(Client(server.url)), model, run, home, seed)

        yield start


@pytest.mark.parametrize(("backend", "seed"), [("sqlite", 0), ("sqlite", 1), ("postgres", 2)])
def test_each_deletion_leaves_no_trace_and_spares_the_rest(start_scenario, seed):
    scenario = start_scenario(seed)
    remaining = scenario.plant_all()
    scenario.random.shuffle(remaining)
    while remaining:
        before = scenario.take_snapshot()
        assert all(before.find(secret.word) for secret in remaining)
        secret = remaining.pop()
        secret.deletions[seed % len(secret.deletions)]()
        scenario.assert_gone([secret], before)
        assert not scenario.find_in_later_requests(secret.word), secret.source


@pytest.mark.parametrize(
    ("backend", "deletion"),
    [("sqlite", "everything"), ("sqlite", "learner"), ("postgres", "learner")],
)
def test_deleting_all_of_a_learner_leaves_no_trace(start_scenario, deletion):
    scenario = start_scenario(deletion)
    secrets = scenario.plant_all()
    words = [secret.word for secret in secrets]
    assert scenario.find_in_later_requests(*words)
    before = scenario.take_snapshot()
    assert all(before.find(one.word) and scenario.find_in_downloads(one.word) for one in secrets)
    if deletion == "everything":
        scenario.send("DELETE", "/api/me?confirm=everything")
    else:
        scenario.run_command("user", "remove", OWNER, "--yes")
    scenario.assert_gone(secrets, before)
    assert not scenario.find_in_later_requests(*words)
