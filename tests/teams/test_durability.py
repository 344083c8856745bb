"""Short runs of what benchmarks/measure_durability.py runs at length, and the outages."""

import os
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import pytest

from tests.backends import on_both
from tests.server.running import eventually
from tests.standin import Answer
from tests.teams import trials
from tests.teams.outages import OwnPostgres, Relay
from tests.teams.processes import Learner, ServerProcess
from tests.teams.trials import LONG, findings
from tutorgraph.store.leases import LEASE_SECONDS


def refusal(response):
    assert response.status_code >= 500
    detail = response.json()["detail"]
    assert "\n" not in detail
    return detail


@on_both
def test_kills_lose_and_double_nothing(model):
    tally = trials.kill_under_load(model, kills=6, seed=5)
    assert tally.faults == []
    assert tally.cut_off > 0
    assert len(tally.acknowledged) >= 6


@on_both
def test_overlapping_messages_run_one_at_a_time(model):
    assert trials.overlap(model) == []


@on_both
def test_after_a_crash_the_next_turn_does_not_wait_out_the_lease(model):
    with ServerProcess() as doomed, ServerProcess() as spare, ThreadPoolExecutor() as pool:
        other = Learner(spare.url)
        other.answer("Why is the sea salty?", "warming")
        model.script(Answer("Half an", hang=True), "Second.", "First.")
        cut = pool.submit(Learner(doomed.url).ask, "Why one?", key="k")
        eventually(lambda: len(model.queue) == 2)
        doomed.kill()
        began = time.monotonic()
        assert other.answer("Why two?") == "Second."
        assert time.monotonic() - began < LEASE_SECONDS - 2
        with suppress(httpx.TransportError):
            cut.result()
        assert other.answer("Why one?", key="k") == "First."
        assert other.conversation() == ["Why one?", "First.", "Why two?", "Second."]


@on_both
def test_every_session_goes_on_after_a_kill(model):
    with ServerProcess() as server:
        learner = Learner(server.url)
        model.script("The moon pulls.")
        learner.answer("Why are there tides?", "talk")
        learner.answer("Quiz me on tides", "quiz")
        server.kill()
        server.start()
        learner = Learner(server.url)
        learner.answer("Why is that?", "talk")
        assert "The moon pulls." in model.requests[-1].prompt
        assert learner.ask("1 A", "quiz").json()["detected_intent"] == "QUIZ"
        assert len(learner.conversation("talk")) == len(learner.conversation("quiz")) == 4


@on_both
def test_an_embedded_session_goes_on_without_its_checkpoints(chat, standin):
    standin.script("The moon pulls.")
    chat("Why are there tides?")
    chat.graph.checkpointer.delete_thread(chat.session)
    assert list(chat.graph.checkpointer.list(None)) == []
    chat("Why is that?")
    assert "The moon pulls." in chat.prompt


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.usefixtures("servers")
def test_a_database_restart(model, monkeypatch):
    with OwnPostgres() as postgres:
        monkeypatch.setenv("TUTOR_DATABASE_URL", postgres.url)
        with ServerProcess() as server:
            learner = Learner(server.url)
            first = learner.answer("Why one?")
            postgres.crash()
            postgres.start()
            second = learner.answer("Why two?")  # the pool's dead connections are not used

            tutor, model.respond = model.respond, lambda _: postgres.crash() or "Never kept."
            for message in ("Why three?", "Why four?"):  # in mid-turn, and before one
                detail = refusal(learner.ask(message, key=message))
                assert "The database at postgresql://127.0.0.1" in detail
                assert postgres.password not in detail
            postgres.start()
            model.respond = tutor
            third = learner.answer("Why three?", key="Why three?")
            said = ["Why one?", first, "Why two?", second, "Why three?", third]
            assert learner.conversation() == said
        assert findings() == []


@pytest.mark.parametrize("backend", ["postgres"])
def test_an_s3_outage(model):
    port = urlsplit(os.environ["AWS_ENDPOINT_URL"]).port
    with Relay(port) as relay, ServerProcess(AWS_ENDPOINT_URL=relay.url) as server:
        learner = Learner(server.url)
        model.script(f"Before.{LONG}", f"During.{LONG}")
        before = learner.answer("Why before?", "old")
        relay.mode = "drop"
        during = learner.answer("Why during?", "new")  # the row keeps the text
        detail = refusal(learner.ask("Why is that?", "old", key="k"))
        assert "The blob store at s3://" in detail
        assert os.environ["AWS_SECRET_ACCESS_KEY"] not in detail
        relay.mode = "up"
        after = learner.answer("Why is that?", "old", key="k")
        assert learner.conversation("old") == ["Why before?", before, "Why is that?", after]
        assert learner.conversation("new") == ["Why during?", during]
    assert findings() == []


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_full_disk(model):
    """The kernel refuses the server's every write, as it does on a disk with no room."""

    def room(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with ServerProcess() as server:
        learner = Learner(server.url)
        first = learner.answer("Why one?")
        tutor, model.respond = model.respond, lambda _: room(1) and f"Never kept.{LONG}"
        for message in ("Why two?", "Why three?"):  # in mid-turn, and before one
            assert "disk has room" in refusal(learner.ask(message, key=message))
        assert learner.conversation() == ["Why one?", first, "Why two?"]
        room(resource.RLIM_INFINITY)
        model.respond = tutor
        second = learner.answer("Why two?", key="Why two?")
        assert learner.conversation() == ["Why one?", first, "Why two?", second]
    assert findings() == []


@pytest.mark.parametrize("fallback", [False, True])
def test_a_failing_model(model, fallback):
    failures = {
        "429": Answer(status=429),
        "500": Answer(status=500),
        "hang": Answer("Half an", hang=True),
        "cut": Answer("Half an", cut="drop"),
    }
    spare = {"TUTOR_FALLBACK_MODEL": "openai:spare"} if fallback else {}
    with ServerProcess(TUTOR_MODEL_TIMEOUT="1", **spare) as server:
        learner = Learner(server.url)
        for name, failure in failures.items():
            model.respond = lambda seen, bad=failure: "Whole." if seen.model == "spare" else bad
            response = learner.ask("Why so?", name, key=name)
            if not fallback:
                assert "stand-in" in refusal(response)
                assert learner.conversation(name)[0] == "Why so?"
                model.respond = lambda _: "Whole."
                response = learner.ask("Why so?", name, key=name)
            assert response.json()["final_answer"] == "Whole."
            assert learner.conversation(name) == ["Why so?", "Whole."]
    assert findings() == []
