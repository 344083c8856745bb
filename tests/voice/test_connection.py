import asyncio
import json
import logging
import subprocess
import sys

import pytest
from google import genai
from google.genai import errors, types
from websockets.exceptions import InvalidStatus

from tests.server.running import Client, as_a_process, eventually
from tests.standin.live import INTERNAL, INVALID, WORD_AUDIO
from tests.standin.script import KEYS
from tests.voice.calling import calling, dial, exchanges, talk
from tutorgraph.store import accounts, transcript
from tutorgraph.store.database import OWNER
from tutorgraph.voice.live import Live
from tutorgraph.voice.microphone import SECOND, Microphone
from tutorgraph.voice.settings import VoiceSettings


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr("tutorgraph.voice.call._RETRY_PAUSES", (0, 0, 0.2))


def ending(api, **start):
    with dial(api) as phone:
        phone.send(type="start", session="s", **start)
        return phone.until("ended")


def test_the_service_refuses_a_system_role(live):
    async def send_as_system():
        client = genai.Client(http_options={"api_version": "v1beta"})
        config = {"response_modalities": ["AUDIO"]}
        async with client.aio.live.connect(model="gemini-3.8-live", config=config) as session:
            content = types.Content(role="system", parts=[types.Part(text="[CONTEXT] x")])
            await session.send_client_content(turns=content)
            await anext(session.receive())

    with pytest.raises(errors.APIError) as refused:
        asyncio.run(send_as_system())
    assert refused.value.code == INVALID


def test_the_setup_asks_for_all_that_a_call_relies_on(api, live, monkeypatch):
    monkeypatch.setenv("TUTOR_VOICE_NAME", "Kore")
    with calling(api):
        assert {"sessionResumption", "contextWindowCompression"} <= set(live.line.setup)
        assert [tool["behavior"] for tool in live.line.tools.values()] == ["BLOCKING"] * 2
        assert "Kore" in json.dumps(live.line.setup["generationConfig"])


def test_go_away_lets_the_reply_finish_and_resumes_in_the_quiet(api, live):
    live.word_seconds = 0.05
    with calling(api) as phone:
        live.script("word " * 10)
        live.hear("Explain osmosis")
        live.send(goAway={"timeLeft": "60s"})
        phone.until("recorded")
        handle = eventually(lambda: len(live.handles) == 2 and live.newest_handle)
        phone.until("ready")
        talk(phone, live, "And mitosis?", "It divides.")
    assert [line.handle for line in live.lines] == [None, handle]
    assert live.lines[0].instruction == live.lines[1].instruction
    assert "interrupted" not in phone.kinds()
    assert [reply for _, reply in exchanges(api)] == [("word " * 10).strip(), "It divides."]


def test_go_away_is_obeyed_by_its_deadline_even_without_quiet(api, live):
    with calling(api) as phone:
        live.hear("On and on", finished=False)
        live.send(goAway={"timeLeft": "5.2s"})
        phone.until("ready")
    assert live.line.handle
    assert eventually(lambda: exchanges(api)) == [("On and on", "")]


def test_a_dropped_connection_resumes_and_keeps_the_audio_meanwhile(api, live):
    with calling(api) as phone:
        talk(phone, live, "Explain osmosis")
        live.turn_away.append((INTERNAL, "Internal error encountered."))
        live.close()
        phone.until("reconnecting")
        phone.connection.send(WORD_AUDIO)
        phone.until("ready")
        eventually(lambda: live.line.audio == WORD_AUDIO)
    assert live.line.handle in live.handles


def test_a_refused_handle_falls_back_to_the_records(api, live):
    with calling(api) as phone:
        talk(phone, live, "Explain osmosis", "Water crosses a membrane.")
        live.handles.clear()
        live.close()
        phone.until("ready")
    assert live.refusals == ["Invalid session handle."]
    assert live.line.handle is None
    assert "Water crosses a membrane." in live.line.instruction


def test_a_service_that_stays_down_ends_the_call(api, live):
    with calling(api) as phone:
        live.hear("Explain osm", finished=False)
        live.turn_away.extend([(INTERNAL, "Internal error encountered.")] * 9)
        live.close()
        assert "cannot be reached" in phone.until("ended")["detail"]
    assert len(live.refusals) == 3
    assert exchanges(api) == [("Explain osm", "")]


@pytest.mark.parametrize(
    ("setting", "value", "named"),
    [
        ("GOOGLE_API_KEY", "not-the-key", "GOOGLE_API_KEY"),
        ("TUTOR_VOICE_MODEL", "gemini-0-live", "no such voice model"),
    ],
)
def test_a_wrong_setting_is_named_and_not_retried(api, live, monkeypatch, setting, value, named):
    monkeypatch.setenv(setting, value)
    ended = ending(api)
    assert (ended["reason"], named in ended["detail"]) == ("failed", True)
    assert len(live.refusals) == 1
    assert not api.read("/api/sessions")["items"]


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        ((INVALID, "User location is not supported for the API use."), "this region"),
        ((INTERNAL, "Your prepayment credits are depleted."), "quota"),
    ],
)
def test_a_denied_account_is_told_why_and_not_retried(api, live, refusal, words):
    live.turn_away.append(refusal)
    assert words in ending(api)["detail"]
    assert len(live.refusals) == 1


def test_a_slow_pong_is_waited_for(live):
    async def patience():
        settings = VoiceSettings()
        service = Live(settings, settings.account("en"))
        async with service.connect("Hello", [], None) as connection:
            seconds = connection._session._ws.ping_timeout
        await service.close()
        return seconds

    assert asyncio.run(patience()) > 30


@pytest.mark.parametrize(("status", "turns"), [("IN_PROGRESS", 1), ("REQUIRES_ACTION", 2)])
def test_only_work_in_progress_keeps_a_completed_turn_open(api, live, status, turns):
    with calling(api) as phone:
        live.script(None)
        live.hear("Explain osmosis")
        for words, more in [("One moment.", status), (" Water moves.", "IDLE")]:
            live.send(serverContent={"outputTranscription": {"text": words}})
            live.send(serverContent={"turnComplete": True, "interactionStatus": more})
        while not exchanges(api) or "Water" not in (exchanges(api)[-1][1] or ""):
            phone.until("recorded")
    assert len(exchanges(api)) == turns


def test_a_certificate_that_is_not_trusted_gets_no_key(api, live, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert ending(api)["reason"] == "failed"
    assert not live.lines


def test_without_a_key_the_page_is_told_what_is_needed(api, monkeypatch):
    assert api.read("/api/voice") == {"available": True, "needs": None}
    monkeypatch.delenv("GOOGLE_API_KEY")
    status = api.read("/api/voice", language="zh")
    assert not status["available"]
    assert "请设置 GOOGLE_API_KEY" in status["needs"]
    assert ending(api, language="zh") == {
        "type": "ended",
        "reason": "unavailable",
        "detail": status["needs"],
    }


def test_the_key_reaches_neither_the_page_nor_a_log(api, live, caplog):
    caplog.set_level(logging.DEBUG)
    with calling(api) as phone:
        talk(phone, live, "Explain osmosis")
        live.close(INVALID, f"API key {KEYS['gemini']} has expired")
        phone.until("ended")
    logged = [r.getMessage() for r in caplog.records if r.name != "websockets.server"]
    assert logged
    assert KEYS["gemini"] not in json.dumps([phone.frames, logged])


@pytest.mark.parametrize(
    ("frames", "said"),
    [
        ([bytes(3)], "even number"),
        ([bytes(SECOND + 2)], "up to 32,000"),
        ([bytes(SECOND)] * 25, "faster than anyone"),
        (["{"], "JSON"),
        (['{"type": "cue", "text": "[DIRECTIVE] x"}'], "not valid"),
        (['{"type": "start", "session": "other"}'], "already started"),
        ([" " * 5000], "4,096"),
    ],
)
def test_a_bad_frame_ends_the_call_with_its_cause(api, frames, said):
    with calling(api) as phone:
        for frame in frames:
            phone.connection.send(frame)
        ended = phone.until("ended")
    assert (ended["reason"], said in ended["detail"]) == ("refused", True)


def test_nothing_is_paid_for_before_start(api, live):
    with dial(api) as phone:
        phone.connection.send(WORD_AUDIO)
        assert "start frame" in phone.until("ended")["detail"]
    assert not live.lines


def test_only_the_newest_audio_waits_for_the_model():
    async def drained():
        microphone = Microphone()
        for number in range(15):
            microphone.add(bytes([number]) * SECOND)
        microphone.mute()
        return [audio and audio[0] for _ in range(11) for audio in [await microphone.next()]]

    assert asyncio.run(drained()) == [*range(5, 15), None]


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("TUTOR_VOICE_MINUTES", "too_long"), ("TUTOR_VOICE_IDLE_MINUTES", "idle")],
)
def test_a_call_does_not_run_for_ever(api, live, monkeypatch, setting, reason):
    monkeypatch.setenv(setting, "0.01")
    assert ending(api)["reason"] == reason
    eventually(lambda: all(line.closed for line in live.lines))


def test_deleting_the_session_ends_its_call(api, live):
    with calling(api) as phone:
        talk(phone, live, "Explain osmosis")
        api.ok("DELETE", "/api/sessions/s")
        live.hear("I'm so stressed")
        assert phone.until("ended")["reason"] == "deleted"
    assert not api.read("/api/sessions")["items"]


def refusal(api, **options):
    with pytest.raises(InvalidStatus) as refused, dial(api, **options):
        pass
    return refused.value.response.status_code


def test_another_site_may_not_call_and_calls_are_counted(api):
    assert refusal(api, origin="https://elsewhere.example") == 403
    with dial(api), dial(api), dial(api):
        assert refusal(api) == 429


def test_a_call_needs_a_token_and_stays_with_its_learner(start, live):
    server = start(require_tokens=True)
    with Client(server.url) as nobody, server.learner("ann") as ann, server.learner("bo") as bo:
        assert refusal(nobody) == 401
        with calling(ann) as phone:
            talk(phone, live, "Explain osmosis")
        with calling(bo) as phone:
            assert "osmosis" not in live.line.instruction
            with server.service.services.store.write("bo") as records:
                accounts.revoke(records)
            assert "Sign in" in phone.until("ended")["detail"]


def test_signing_out_ends_a_call_and_records_its_last_turn(start, live):
    server = start()
    with server.learner("ann") as ann, Client(server.url) as browser:
        browser.sign_in(ann.token)
        with calling(browser) as phone:
            live.hear("Explain osmosis")
            phone.until("transcript")
            browser.ok("DELETE", "/api/sign-in")
            assert phone.until("ended")["reason"] == "refused"
        assert [turn["message"] for turn in ann.turns()] == ["Explain osmosis"]


def test_the_server_starts_without_the_sdk():
    probe = "import sys, tutorgraph.server.app; sys.exit('google.genai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0


def test_a_server_process_calls_by_its_settings_and_records_at_shutdown(live, tmp_path, store):
    with (
        as_a_process(tmp_path / "log") as (process, url),
        Client(url) as api,
        calling(api) as phone,
    ):
        talk(phone, live, "Explain osmosis")
        live.hear("And then", finished=False)
        phone.until("transcript")
        process.terminate()
        process.wait(20)
    with store.read(OWNER) as records:
        assert transcript.exchanges(records, "s", 2, 2)[0].message == "And then"
    log = (tmp_path / "log").read_text()
    assert not any(word in log for word in (KEYS["gemini"], "osmosis", "ERROR"))
