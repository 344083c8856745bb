import time

import pytest
from langchain_core.messages import HumanMessage
from sqlalchemy import update

from tests.backends import on_both
from tests.server.running import eventually
from tutorgraph.checkpoints import leases as renewing
from tutorgraph.checkpoints.leases import Lease, Leases, expel_stale
from tutorgraph.errors import TutorError
from tutorgraph.store import sessions, transcript, turns
from tutorgraph.store.tables import turns as table

pytestmark = on_both


class Session:
    def __init__(self, store):
        self.store = store
        with store.write("ada") as records:
            sessions.add(records, sessions.Session(id="s"))
            turns.add(
                records, "s", [{"id": f"t{n}", "number": n, "status": "waiting"} for n in (1, 2, 3)]
            )

    def runs(self, lease):
        with self.store.write("ada") as records:
            return lease.queue(records, int(lease.turn[1]))

    def ends(self, lease):
        with self.store.write("ada") as records:
            return lease.end(records, status="done")


def lapse(store):
    with store.transaction() as db:
        db.execute(update(table).values(lease_until=table.c.lease_until - 60))


def lease(number):
    return Lease("ada", "s", f"t{number}")


@pytest.fixture
def session(store):
    return Session(store)


def test_turns_run_in_order(session):
    one, two, three = map(lease, (1, 2, 3))
    assert [session.runs(each) for each in (one, two, three, lease(1))] == [True] + [False] * 3
    assert session.ends(one)
    assert [session.runs(each) for each in (three, two, three)] == [False, True, False]


def test_a_machine_with_a_wrong_clock_takes_no_lease_away(session, monkeypatch):
    assert session.runs(lease(1))
    monkeypatch.setattr(time, "time", lambda: 9e9)
    assert not session.runs(lease(2))


def test_a_process_on_another_machine_is_not_taken_for_dead(session, store):
    assert session.runs(Lease("ada", "s", "t1", f"elsewhere:{2**22 + 1}:x"))
    assert not session.runs(lease(2))
    lapse(store)
    with store.write("ada") as records:
        assert expel_stale(records) == 2


@pytest.mark.parametrize("overtaken", [False, True])
def test_a_stalled_run_may_finish_only_if_none_overtook_it(session, store, overtaken):
    stalled = lease(1)
    assert session.runs(stalled)
    lapse(store)
    if overtaken:
        assert session.runs(lease(2))
    assert session.ends(stalled) != overtaken


def test_a_lease_in_use_is_renewed_until_it_is_abandoned(session, store, monkeypatch):
    monkeypatch.setattr(renewing, "_RENEW_EVERY", 0.02)
    kept = Leases(store)

    def lapsed():
        with store.read("ada") as records:
            return renewing.leases.held(records)[0].lapsed

    first = lease(1)
    assert session.runs(first)
    with kept.using(first):
        lapse(store)
        eventually(lambda: not lapsed())
        kept.abandon(first)
        time.sleep(0.1)
        assert lapsed()
        assert session.runs(lease(2))


def test_a_reply_that_was_not_recorded_is_not_given(chat, standin, store):
    def overtaken(seen):
        with store.write("ada") as records:
            renewing.leases.expel(records, *renewing.leases.held(records))
        return "Too late."

    standin.respond = overtaken
    with pytest.raises(TutorError, match="not kept"):
        chat("Why is it so?")


def test_a_run_that_starts_from_the_checkpoint_of_another_leaves_its_message_alone(chat, store):
    """On a server that saves every step, overlapping runs do this."""
    first = {"messages": [HumanMessage("Why one?", id="one")]}
    thread, context = {"configurable": {"thread_id": "s1"}}, {"learner_id": "ada"}
    chat.graph.invoke(first, thread, context=context, interrupt_before=["intake"])
    chat("Why two?")
    chat.graph.invoke(first, thread, context=context)
    with store.read("ada") as records:
        asked = [exchange.message for exchange in transcript.exchanges(records, "s1", 1, 9)]
    assert asked == ["Why two?", "Why one?"]
