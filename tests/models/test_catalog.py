import pytest

from tutorgraph.models.catalog import choose_lineup, find_account, parse_choice, usual_window
from tutorgraph.models.contract import ModelError
from tutorgraph.settings import Settings

HYDROGEN, LITE = "gemini:gemini-4-hydrogen", "gemini:gemini-3.5-flash-lite"
KIMI, LOCAL = "kimi:kimi-k3.1-pro", "openai:qwen3:8b"
BOTH_KEYS = {"google_api_key": "g", "moonshot_api_key": "m"}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["embedded:", "embedded:", None]),
        ({"google_api_key": "g"}, [HYDROGEN, LITE, None]),
        ({"moonshot_api_key": "m"}, [KIMI, KIMI, None]),
        (BOTH_KEYS, [HYDROGEN, LITE, KIMI]),
        ({**BOTH_KEYS, "model": LOCAL}, [LOCAL, LOCAL, None]),
        ({"model": " Google_GenAI: models/gemini-4-hydrogen"}, [HYDROGEN, HYDROGEN, None]),
        ({"model": LOCAL, "fallback_model": "moonshot:kimi-k3.1-pro"}, [LOCAL, LOCAL, KIMI]),
    ],
)
def test_chooses_main_fast_and_fallback(settings, expected):
    lineup = choose_lineup(Settings(**settings))
    chosen = (lineup.main, lineup.fast, lineup.fallback)
    assert [one and f"{one.provider}:{one.name}" for one in chosen] == expected


@pytest.mark.parametrize(
    ("model", "url", "local", "window"),
    [
        (LOCAL, "http://localhost:11434/v1", True, 4096),
        (LOCAL, "HTTP://192.168.1.5:11434/v1/", False, 4096),
        ("openai:gpt-oss:120b-cloud", "http://[::1]:11434/v1", True, 128_000),
        (LOCAL, "http://127.0.0.1:8000/v1", True, 128_000),
        (LOCAL, "https://127.0.0.1.example.com/v1", False, 128_000),
    ],
)
def test_reads_what_an_address_tells(model, url, local, window):
    choice = parse_choice(model, "TUTOR_MODEL")
    account = find_account(choice, Settings(openai_base_url=url))
    assert (account.is_local, usual_window(choice, account)) == (local, window)


@pytest.mark.parametrize("url", ["localhost:11434", "http://", "http://host:port", "http://[::1"])
def test_a_bad_address_is_named(url):
    with pytest.raises(ModelError, match="OPENAI_BASE_URL"):
        find_account(parse_choice(LOCAL, "TUTOR_MODEL"), Settings(openai_base_url=url))
