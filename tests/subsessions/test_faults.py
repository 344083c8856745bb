"""Agents that misbehave. No input is lost, and the `agent` fixture sees that no process stays."""

import re

import pytest

from tests.server.running import eventually
from tests.subsessions.agents import SCRIPTED
from tutorgraph.errors import TutorError
from tutorgraph.store.failures import StorageError
from tutorgraph.subsessions import runner


@pytest.mark.parametrize("loads", [True, False])
def test_a_crash_in_mid_answer(learner, agent, loads):
    owner = learner(agent=SCRIPTED + " --loads" * loads)
    owner.send("/geek spawn\n\nsay half\n\nhold\n\ncrash")
    eventually(lambda: agent.prompts)
    owner.send("say next")
    agent.let_go()
    crashed, following = owner.settled()
    assert crashed.status == "interrupted"
    assert crashed.answer.startswith("half")
    assert "Segmentation fault" in crashed.answer
    assert (following.status, following.answer.strip()) == ("completed", "next")
    assert agent.alive == agent.pids[3:]
    again = agent.prompts[1]
    assert again.endswith("unless asked.\n\nThe learner says:\nsay next")
    assert ("Learner: spawn" in again) == ("study tutor" in again) == (not loads)
    loaded = [params["sessionId"] for params in agent.sent("session/load")]
    assert loaded == [f"agent-{agent.pids[0]}"] * loads


def test_a_hang(learner, agent):
    owner = learner(agent_silence_seconds=1)
    assert "went silent" in owner("/geek hang")
    assert agent.alive == []
    assert owner("say back") == "back"
    assert owner.statuses == ["interrupted", "completed"]


def test_waiting_for_the_learner_is_no_hang(learner):
    owner = learner(agent_silence_seconds=1, agent_permission_seconds=1.5)
    owner.send("/geek ask")
    assert owner.settled()[0].status == "completed"


@pytest.mark.parametrize(
    ("work", "shown"),
    [
        ("revise", ("Terminal", "command: make clean")),
        ("edit", ("Edit", 'path: /a.py\nnew_text: x = "1"\ny = 2')),
    ],
)
def test_the_learner_is_shown_the_action_as_it_now_stands(owner, work, shown):
    owner.send(f"/geek {work}")
    asked = eventually(lambda: owner.child.question)
    assert (asked.title, asked.detail) == shown


def test_a_request_that_the_agent_takes_back_is_no_longer_asked(owner, agent):
    owner.send("/geek retract")
    eventually(lambda: owner.child.question)
    agent.let_go()
    eventually(lambda: owner.child.question is None)
    assert owner.statuses == ["processing"]


@pytest.mark.parametrize("noise", ["garbage", "flood"])
def test_noise_is_passed_over(owner, noise, caplog):
    assert owner(f"/geek say before\n\n{noise}\n\nsay after") == "before\nafter"
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_a_lasting_failure_to_close_ends_the_wait_and_loses_nothing(owner, monkeypatch):
    def fail(*_):
        raise StorageError("The disk is full.")

    owner("/geek write kept.txt Osmosis moves water.")
    with monkeypatch.context() as broken:
        broken.setattr(runner, "hand_back", fail)
        with pytest.raises(TutorError, match=r"work is kept.*The disk is full"):
            owner.children.exit(owner.name, owner.child.id)
    assert owner.children.exit(owner.name, owner.child.id).result.files == ["kept.txt"]


def test_an_endless_answer_is_ended(owner, agent):
    owner.send("/geek babble")
    assert owner.settled()[0].answer.endswith("a million characters.*")
    assert agent.alive == []


@pytest.mark.parametrize(("work", "starts"), [("hold", 1), ("ask", 1), ("hang", 2)])
def test_cancel_ends_one_answer_and_the_queue_goes_on(owner, agent, monkeypatch, work, starts):
    monkeypatch.setattr(runner, "CANCEL_SECONDS", 1)
    owner.send(f"/geek say begun\n\n{work}")
    eventually(lambda: agent.prompts)
    owner.send("say next")
    owner("/cancel")
    stopped, following = owner.settled()
    assert (stopped.status, following.status) == ("interrupted", "completed")
    assert stopped.answer.startswith("begun")
    assert "allow" not in stopped.answer
    assert len(agent.sent("initialize")) == starts


def test_exit_during_work_keeps_every_input(owner, agent):
    owner.send("/geek spawn\n\nhang")
    eventually(lambda: len(agent.pids) == 3)
    owner.send("say never")
    digest = owner("/exit")
    assert agent.alive == []
    assert owner.statuses == ["interrupted", "interrupted"]
    assert "> say never\n\n*Not run" in digest


def test_an_idle_child_closes_and_the_parent_has_the_result(learner, agent):
    owner = learner(agent_idle_seconds=1)
    owner("/geek spawn\n\nwrite a.txt kept\n\nsay The loop was off by one.")
    eventually(lambda: owner.child.state == "closed")
    assert agent.alive == []
    owner("why was that?")
    assert "The loop was off by one." in owner.chat.prompt
    assert "a.txt" in owner.chat.prompt


@pytest.mark.parametrize(
    ("command", "message", "cause"),
    [
        (f"{SCRIPTED} --broken", "say hi", "did not start.*Please log in first"),
        (SCRIPTED, "refuse Out of credit", "Out of credit"),
        ("no-such-agent --acp", "say hi", "no-such-agent, which is not installed"),
        ("agent 'unclosed", "say hi", "check its quotes"),
    ],
    ids=["broken", "refusing", "missing", "misquoted"],
)
def test_an_agent_that_cannot_work_says_why(learner, command, message, cause):
    assert re.search(cause, learner(agent=command)(f"/geek {message}"))


def test_another_process_appends_and_hears_the_answer(learner, agent):
    here, there = learner(), learner()
    here("/geek say one")
    assert there("say two") == there.chat.streamed == "two"
    there("/exit")
    assert (len(agent.sent("initialize")), agent.alive) == (1, [])


def test_queued_input_outlives_an_orderly_stop(learner, agent):
    before = learner()
    before.send("/geek say begun\n\nhang")
    eventually(lambda: agent.prompts)
    before.send("say next")
    before.chat.services.close()
    assert agent.alive == []
    after = learner()
    after.children.recover()
    stopped, following = after.settled()
    assert (stopped.status, following.answer.strip()) == ("interrupted", "next")
    assert stopped.answer.startswith("begun")
