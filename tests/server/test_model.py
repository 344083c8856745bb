import json
import subprocess

import pytest

from tests.server.running import TUTOR, Client
from tests.standin import StandIn
from tests.standin.script import KEYS


@pytest.fixture
def unchosen(start, monkeypatch):
    """The environment has OpenAI's key and address, but names no model."""
    monkeypatch.delenv("TUTOR_MODEL")
    return Client(start().url)


def test_a_key_works_at_once_also_in_the_terminal_and_is_never_sent_back(unchosen, model, home):
    choice = {"provider": "gemini", "key": "wrong-secret", "address": model.url}
    answers = [unchosen.ok("PUT", "/api/model", choice), unchosen.ok("POST", "/api/model/test")]
    assert "refused the key" in answers[-1]["error"]
    answers.append(unchosen.ok("PUT", "/api/model", choice | {"key": " google-secret\n"}))
    assert (answers[-1]["provider"], answers[-1]["saved"]) == ("gemini", True)
    assert answers[-1]["name"] != answers[-1]["fast"]
    assert unchosen.ok("POST", "/api/model/test")["ok"]
    assert unchosen.say("hi")["usage"]["model"].startswith("gemini")
    subprocess.run([TUTOR, "ask", "hi"], check=True, capture_output=True, input=b"")
    assert [seen.provider for seen in model.requests] == ["gemini"] * 4
    assert "secret" not in str(answers)
    assert (home / "models.json").stat().st_mode & 0o777 == 0o600
    assert not unchosen.ok("DELETE", "/api/model")["saved"]
    assert not (home / "models.json").exists()


def test_a_stored_key_never_goes_to_a_new_address(unchosen, model, home):
    local = {"provider": "openai", "name": "stand-in"}
    unchosen.ok("PUT", "/api/model", local | {"address": f"{model.url}/v1/"})
    assert "openai-secret" in (home / "models.json").read_text()
    with StandIn() as elsewhere:
        moved = local | {"address": f"{elsewhere.url}/v1"}
        for method, path in [("PUT", "/api/model"), ("POST", "/api/model/test")]:
            assert "given again" in unchosen.request(method, path, json=moved).json()["detail"]
        assert (elsewhere.requests, elsewhere.refusals) == ([], [])
        assert "openai-secret" in (home / "models.json").read_text()
        unchosen.ok("PUT", "/api/model", moved | {"key": ""})
        assert unchosen.ok("POST", "/api/model/test")["ok"]
        assert (len(elsewhere.requests), elsewhere.refusals) == (2, [])
    assert "secret" not in (home / "models.json").read_text()

    unchosen.ok("PUT", "/api/model", {"provider": "kimi", "key": "k", "address": model.url})
    moved = unchosen.put("/api/model", json={"provider": "kimi", "address": elsewhere.url})
    assert moved.status_code == 400


def test_saving_one_provider_keeps_the_keys_of_the_others(unchosen, model):
    gemini = {"provider": "gemini", "key": KEYS["gemini"], "address": model.url}
    unchosen.ok("PUT", "/api/model", gemini)
    saved = unchosen.ok("PUT", "/api/model", {"provider": "openai", "name": "stand-in"})
    assert saved["key_addresses"] == {"gemini": model.url, "openai": f"{model.url}/v1"}
    assert unchosen.read("/api/voice")["available"]
    assert unchosen.say("hi")["usage"]["model"] == "stand-in"
    unchosen.ok("PUT", "/api/model", {"provider": "gemini"})
    assert unchosen.say("hi again")["usage"]["model"].startswith("gemini")


def test_a_failing_key_does_not_replace_a_working_one(unchosen, model, home):
    """Kimi is configured too, and must not answer the test as a fallback."""
    kimi = {"provider": "kimi", "key": KEYS["kimi"], "address": f"{model.url}/kimi/v1"}
    gemini = {"provider": "gemini", "key": KEYS["gemini"], "address": model.url}
    for choice in (kimi, gemini):
        unchosen.ok("PUT", "/api/model", choice)
    expected_content = (home / "models.json").read_bytes()
    mistyped = gemini | {"key": "mistyped"}
    assert "refused the key" in unchosen.ok("POST", "/api/model/test", mistyped)["error"]
    refused = unchosen.put("/api/model", json=mistyped)
    assert (refused.status_code, "refused the key" in refused.text) == (400, True)
    assert unchosen.ok("POST", "/api/model/test", {"provider": "kimi"})["ok"]
    assert (home / "models.json").read_bytes() == expected_content


def test_the_displayed_address_keeps_its_password_and_key(unchosen, home):
    choice = {"provider": "openai", "name": "a"}
    home.mkdir(exist_ok=True)  # a store on Postgres does not create it
    home.joinpath("models.json").write_text(
        json.dumps({"openai_api_key": "k", "openai_base_url": "http://ada:pw@LOCALHOST:80/v1"})
    )
    displayed = unchosen.read("/api/model")["key_addresses"]["openai"]
    assert "pw" not in displayed
    unchosen.ok("PUT", "/api/model", choice | {"address": displayed})
    saved = json.loads((home / "models.json").read_text())
    assert (saved["openai_api_key"], "ada:pw@" in saved["openai_base_url"]) == ("k", True)


def test_the_environment_wins_and_says_so(api):
    shown = api.read("/api/model")
    assert (shown["name"], shown["editable"]) == ("stand-in", False)
    refused = api.put("/api/model", json={"provider": "gemini", "key": "k"})
    assert "TUTOR_MODEL" in refused.json()["detail"]
