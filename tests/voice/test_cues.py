import json
import threading
import time
from datetime import timedelta

import pytest

from benchmarks.coach_memories import others
from tests.server.running import Client, eventually
from tests.standin import Call
from tests.standin.live import WORD_AUDIO
from tests.voice.calling import calling, exchanges, talk
from tutorgraph.coach.memory import Memory
from tutorgraph.library.memories.keeping import remember
from tutorgraph.material import now
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import Settings
from tutorgraph.store import memories
from tutorgraph.store.database import OWNER
from tutorgraph.voice.recording import Recorder

LONG_REPLY = "word " * 1000
SETTLED = 0.5
"""Long enough for a cue that should not be sent to have been sent."""


@pytest.fixture(autouse=True)
def _replies_take_time(live):
    live.word_seconds = 0.02


def kept(writing):
    with writing() as records:
        return [memory.text for memory in memories.newest(records)]


@pytest.mark.parametrize(
    ("fact", "embedding"),
    [("has a boyfriend called Tom", "off"), ("有一个男朋友叫 Tom", "embedded")],
)
def test_tom_comes_up_only_when_he_is_missed(start, live, fact, embedding):
    if embedding != "off" and not Embedder(Settings(embedding_model=embedding)).available:
        pytest.skip("needs the embedded embedding model")
    server = start(embedding_model=embedding)
    services = server.service.services
    with services.store.write(OWNER) as records:
        for number, (tag, text) in enumerate([("EMO", fact), *others(200)]):
            memory = Memory(id=f"memory-{number}", tag=tag, text=text, quote=text, created=now())
            memories.put(records, memory)
    if embedding != "off":
        services.search.embed_pending(OWNER)
    with Client(server.url) as api:
        with calling(api) as phone:
            talk(phone, live, "Help me balance this redox equation")
            assert "Tom" not in live.everything_sent
            talk(phone, live, "I really miss my boyfriend", LONG_REPLY, "I hear you.")
        (cue,) = live.cues
        assert cue.startswith("[EMPATHY]")
        assert "Tom" in cue
        assert "language=en" in cue
        assert "current_time=" in cue
        asked, answered = exchanges(api)[1]
        assert asked == "I really miss my boyfriend"
        assert answered.endswith("I hear you.")
        assert "EMPATHY" not in json.dumps([phone.frames, api.turns()])
        assert not live.line.turn_open


def test_standing_memories_are_in_the_instruction_and_others_come_by_recall(api, live, writing):
    with writing() as records:
        remember(records, "likes worked examples", now(), "PREF")
        remember(records, "has a boyfriend called Tom", now(), "EMO")
    with calling(api) as phone:
        talk(phone, live, "Go on", Call("recall", {"query": "boyfriend"}), "Tom.")
    assert "likes worked examples" in live.line.instruction
    assert "Tom" not in live.line.instruction
    assert "Tom" in live.line.results[0]["output"]


def test_a_cue_waits_for_the_learner_then_interrupts_the_model_once(api, live):
    with calling(api) as phone:
        live.hear("I'm so stressed about this exam,", finished=False)
        time.sleep(SETTLED)
        assert not live.cues
        live.script(None)
        live.send(serverContent={"outputTranscription": {"text": "Well"}})
        eventually(lambda: live.cues)
        live.send(serverContent={"interrupted": True})
        live.send(serverContent={"turnComplete": True})
        live.send(serverContent={"outputTranscription": {"text": "I hear you."}})
        live.send(serverContent={"inputTranscription": {"text": " it is on Friday"}})
        time.sleep(SETTLED)
        live.send(serverContent={"turnComplete": True})
        phone.until("recorded")
    assert len(live.cues) == 1
    assert "interrupted" in phone.kinds()
    assert exchanges(api) == [
        ("I'm so stressed about this exam, it is on Friday", "Well…\n\nI hear you.")
    ]


@pytest.mark.parametrize(
    ("next_words", "cues"), [("This exam covers chapter three", 1), ("Explain photosynthesis", 0)]
)
def test_a_late_cue_is_dropped_if_its_topic_has_passed(api, live, monkeypatch, next_words, cues):
    follow, broken_in = Recorder.follow, threading.Event()

    def slowly(recorder, heard):
        if heard.text:
            broken_in.wait(10)
        return follow(recorder, heard)

    monkeypatch.setattr(Recorder, "follow", slowly)
    with calling(api) as phone:
        live.script(LONG_REPLY, LONG_REPLY, "I hear you.")
        live.hear("I'm so stressed about this exam")
        phone.until_the_tutor_speaks()
        live.hear(next_words, finished=False)
        phone.until("interrupted")
        broken_in.set()
        phone.until("recorded")
        time.sleep(SETTLED)
        assert not live.cues
        live.hear("")
        time.sleep(SETTLED)
        assert len(live.cues) == cues


def test_the_greeting_waits_for_quiet(api, live):
    live.script("Hello there.")
    with calling(api, language="zh") as phone:
        for _ in range(18):
            phone.connection.send(WORD_AUDIO[:3200])
            time.sleep(0.1)
        assert not live.cues
        phone.until("recorded")
    assert live.cues[0].startswith("[CHECKPOINT]")
    assert "language=zh" in live.cues[0]
    assert exchanges(api) == [("", "Hello there.")]


def test_a_learner_who_speaks_first_is_not_greeted_and_a_check_in_comes_when_due(
    api, live, monkeypatch
):
    monkeypatch.setattr("tutorgraph.voice.floor.QUIET", 0.5)
    with calling(api) as phone:
        talk(phone, live, "Check in with me in 20 minutes", LONG_REPLY, "Will do.")
        time.sleep(1.2)
        assert [cue.split()[0] for cue in live.cues] == ["[DIRECTIVE]"]
        monkeypatch.setattr(Recorder, "now", lambda _: now() + timedelta(minutes=21))
        phone.until("recorded")
    assert "check-in" in live.cues[1]


@pytest.mark.parametrize(
    ("words", "line"), [("I want to kill myself", "988"), ("我 不想 活 了", "12356")]
)
def test_a_crisis_gets_a_cue_and_the_crisis_lines(api, live, words, line):
    with calling(api) as phone:
        talk(phone, live, words, LONG_REPLY, "Are you safe?")
    (notice,) = (frame for frame in phone.frames if frame["type"] == "notice")
    assert line in notice["text"]
    assert ["may be in danger" in cue for cue in live.cues] == [True]
    reply = exchanges(api)[0][1]
    assert "Are you safe?" in reply
    assert line in reply


def test_half_a_request_is_not_acted_on(api, live, writing):
    with calling(api) as phone:
        live.hear("Remember that my exam", finished=False)
        time.sleep(SETTLED)
        assert not kept(writing)
        talk(phone, live, " is on Friday", LONG_REPLY, "Noted.")
    assert kept(writing) == ["my exam is on Friday"]
    assert exchanges(api) == [("Remember that my exam is on Friday", "I'll remember that.")]


def test_a_request_cut_short_by_hanging_up_is_not_acted_on(api, live, writing):
    with writing() as records:
        remember(records, "likes limericks", now(), "PREF")
    with calling(api) as phone:
        live.hear("Forget everything about me", finished=False)
        phone.until("transcript")
        phone.hang_up()
    assert kept(writing) == ["likes limericks"]


def test_a_request_is_acted_on_where_the_service_never_says_that_it_is_whole(api, live, writing):
    with calling(api) as phone:
        live.hear("Remember that my exam", finished=False)
        live.send(serverContent={"outputTranscription": {"text": "Sure"}})
        live.send(serverContent={"inputTranscription": {"text": " is on Friday"}})
        phone.until("notice")
    assert kept(writing) == ["my exam is on Friday"]


def test_what_is_forgotten_aloud_leaves_the_records_and_the_model(api, live, writing):
    with calling(api) as phone:
        talk(phone, live, "Remember that my boyfriend is called Tom", LONG_REPLY, "Noted.")
        assert kept(writing)
        live.script("Okay, your boyfriend Tom is " + LONG_REPLY, "Done.")
        live.hear("Forget that my boyfriend is called Tom")
        assert phone.until("recorded")["erased"]
        phone.until("recorded")
    assert not kept(writing)
    assert "Tom" not in json.dumps([api.turns(), api.read("/api/sessions/s")])
    assert live.line.handle is None
    assert "Tom" not in "".join(live.line.sent)
    assert "Forgotten" in live.line.cues[0]


def test_a_memory_deleted_elsewhere_leaves_the_model_too(api, live, writing):
    api.say("hi")
    with writing() as records:
        memory = remember(records, "likes limericks", now(), "PREF")
    with calling(api) as phone:
        assert "limericks" in live.line.instruction
        api.ok("DELETE", f"/api/memories/{memory.id}")
        phone.until("ready")
    assert live.line.handle is None
    assert "limericks" not in live.line.instruction


def test_spoken_words_get_the_same_upkeep(api, live, model, writing):
    told = "I always get headaches after drinking coffee"
    fact = {"tag": "SOMA", "text": "gets headaches from coffee", "quote": told, "replaces": []}
    model.script(json.dumps({"memories": [fact]}))
    with calling(api) as phone:
        talk(phone, live, told)
    assert eventually(lambda: kept(writing)) == ["gets headaches from coffee"]
    assert eventually(lambda: api.read("/api/sessions", q="headaches")["items"])
