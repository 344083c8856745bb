import json
import threading

import pytest

from tests.server.running import eventually
from tests.standin import Answer, Call
from tests.standin.live import WORD_AUDIO
from tests.voice.calling import calling, exchanges, talk
from tutorgraph.context.tokens import count_tokens
from tutorgraph.material import now
from tutorgraph.practice import deck
from tutorgraph.store import sessions
from tutorgraph.study.deck.cards import Flashcard

LONG_REPLY = "word " * 400


def test_audio_goes_both_ways_and_the_turn_is_recorded(api, live):
    live.utterances.append("What is osmosis?")
    live.script("Osmosis moves water.")
    sound = WORD_AUDIO * 2 + bytes(16_000)
    with calling(api) as phone:
        phone.connection.send(WORD_AUDIO * 2)
        eventually(lambda: live.line.audio)
        phone.connection.send(bytes(16_000))
        assert phone.until("recorded")["number"] == 1
        phone.send(type="mute")
        eventually(lambda: live.line.muted == 1)
        assert phone.hang_up()["reason"] == "stopped"
    assert live.line.audio == sound
    assert phone.audio == WORD_AUDIO * 3
    shown = {f["speaker"]: f["text"] for f in phone.frames if f["type"] == "transcript"}
    assert shown == {"learner": "What is osmosis?", "tutor": "Osmosis moves water."}
    assert exchanges(api) == [("What is osmosis?", "Osmosis moves water.")]
    assert api.turns()[0]["spoken"]
    assert api.read("/api/sessions/s")["title"] == "What is osmosis?"
    assert not live.refusals
    eventually(lambda: live.line.closed)


def test_barge_in_flushes_playback_and_starts_a_turn(api, live):
    live.word_seconds = 0.02
    live.script(LONG_REPLY, "Mitosis divides.")
    with calling(api) as phone:
        live.hear("Explain osmosis")
        phone.until_the_tutor_speaks()
        live.hear("No wait,", finished=False)
        phone.until("interrupted")
        phone.until("recorded")
        talk(phone, live, " explain mitosis")
    first, second = exchanges(api)
    assert first[0] == "Explain osmosis"
    assert 0 < len(first[1]) < len(LONG_REPLY) / 2
    assert second == ("No wait, explain mitosis", "Mitosis divides.")


def test_a_transcript_that_trails_the_reply_joins_its_turn(api, live):
    with calling(api) as phone:
        live.send(serverContent={"inputTranscription": {"text": "What is"}})
        live.send(serverContent={"outputTranscription": {"text": "Water moving."}})
        live.send(serverContent={"inputTranscription": {"text": " osmosis?"}})
        live.send(serverContent={"turnComplete": True})
        phone.until("recorded")
    assert exchanges(api) == [("What is osmosis?", "Water moving.")]


def test_a_turn_under_way_is_recorded_when_the_page_goes(api, live):
    with calling(api) as phone:
        live.hear("I was about to", finished=False)
        phone.until("transcript")
    assert eventually(lambda: exchanges(api)) == [("I was about to", "")]


def test_a_turn_with_no_reply_does_not_hold_up_typing(api, live, monkeypatch):
    monkeypatch.setattr("tutorgraph.voice.floor.STALLED", 0.3)
    live.script(None)
    with calling(api) as phone:
        live.hear("Hmm")
        phone.until("recorded")
        assert api.say("What is osmosis?")["number"] == 2


def test_typing_and_talking_continue_each_other(api, live, model):
    model.script("Typed reply about zebras.")
    api.say("Tell me of zebras")
    with calling(api) as phone:
        assert "Typed reply about zebras." in live.line.instruction
        talk(phone, live, "And giraffes?", "Spoken reply about giraffes.")
        model.script("Typed reply about okapis.")
        api.say("Go on")
        assert "Spoken reply about giraffes." in json.dumps(model.requests[-1].body)
        phone.until("ready")
        assert live.line.handle is None
        assert "Typed reply about okapis." in live.line.instruction
        talk(phone, live, "Thanks", "Any time.")
    assert [asked for asked, _ in exchanges(api)] == [
        "Tell me of zebras",
        "And giraffes?",
        "Go on",
        "Thanks",
    ]
    assert len(live.lines) == 2


def test_a_typed_turn_waits_for_the_spoken_reply_before_it(api, live, model, writing):
    live.script(None)
    with calling(api) as phone:
        live.hear("Explain osmosis")
        eventually(lambda: api.read("/api/sessions/s")["turns"] == 1)
        typing = threading.Thread(target=api.say, args=["Why is that?"])
        typing.start()
        eventually(lambda: api.read("/api/sessions/s")["turns"] == 2)
        assert not model.requests
        live.send(serverContent={"outputTranscription": {"text": "Spoken first."}})
        live.send(serverContent={"turnComplete": True})
        phone.until("recorded")
        typing.join()
    assert "Spoken first." in json.dumps(model.requests[0].body)


def test_talking_goes_on_while_a_typed_turn_is_slow(api, live, model):
    model.script(Answer("Slow", hang=True))
    with calling(api) as phone, api.socket() as chat:
        chat.say("Tell me of zebras")
        eventually(lambda: model.requests)
        assert talk(phone, live, "And giraffes?")["number"] == 2
        chat.send(type="cancel", session="s", key="k")
        chat.until("done")
    assert [asked for asked, _ in exchanges(api)] == ["Tell me of zebras", "And giraffes?"]


def test_the_instruction_stays_within_the_prompt_budget(api, live):
    with calling(api) as phone:
        for number in range(14):
            talk(phone, live, f"What is topic {number}?", f"Topic {number} is {'wide-' * 150}open.")
    with calling(api):
        assert "What is topic 13?" in live.line.instruction
        assert "topic 0" in live.line.instruction
        assert count_tokens(live.line.instruction + json.dumps(live.line.tools)) < 4000


def test_recall_searches_documents_and_says_when_nothing_matches(api, live):
    api.upload("cells.md", "The Golgi apparatus packages proteins into vesicles.")
    with calling(api) as phone:
        for query in ("Golgi apparatus", "Napoleon"):
            talk(phone, live, "Look it up", Call("recall", {"query": query}), "Here it is.")
    found, nothing = (result["output"] for result in live.line.results)
    assert "packages proteins" in found
    assert nothing.startswith("No results")
    assert exchanges(api) == [("Look it up", "Here it is.")] * 2


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (Call("recall", {}), "query: Field required"),
        (Call("shell", {}), "no such tool"),
        (Call("review_cards", {"action": "delete"}), "action: Input should be"),
        (Call("review_cards", {"action": "good"}), "start first"),
    ],
)
def test_a_wrong_tool_call_is_told_what_to_do(api, live, call, error):
    with calling(api) as phone:
        talk(phone, live, "Go ahead", call, "Sorry.")
    assert error in live.line.results[0]["error"]


def test_due_cards_are_marked_and_scheduled_aloud_and_finished_by_typing(api, live, writing):
    cards = [
        Flashcard(id="half", front="One over two?", back="0.5"),
        Flashcard(id="paris", front="Capital of France?", back="Paris"),
    ]
    with writing() as records:
        deck.add(records, cards, now(), now().tzinfo)

    def review(said, **arguments):
        talk(phone, live, said, Call("review_cards", arguments), "Next.")
        return next(iter(live.line.results[-1].values()))

    with calling(api) as phone:
        assert "One over two?" in (front := review("Let's do my cards", action="start"))
        assert "0.5" not in front
        assert "has not tried" in review("Easy", action="easy")
        assert "Right" in review("A half", action="answer", answer="1/2")
        assert "Capital of France?" in review("Easy", action="easy")
        assert "has not tried" in review("Easy", action="easy")
    with writing() as records:
        assert deck.counts(records, now(), now().tzinfo).total == 1
        assert sessions.get(records, "s").focus.card
    assert "Right" in api.say("Paris")["reply"]
