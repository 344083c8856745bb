import pytest
from langchain_core.messages import ToolMessage

from tests.models.asking import QUESTION, READ, SCHEMA, ask, shown
from tests.standin import Answer, Call
from tutorgraph.models import chat
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError, Restart
from tutorgraph.settings import Settings

OUTAGES = [
    Answer(status=503),
    Answer(status=429),
    Answer("Half an ans", cut="drop"),
    Answer("Half an ans", cut="end"),
    Answer(cut="end"),
    Answer(""),
]


def providers_asked(standin):
    return [seen.provider for seen in standin.requests]


@pytest.mark.parametrize("providers", ["gemini", "kimi"])
@pytest.mark.parametrize("outage", OUTAGES)
def test_asks_again_without_doubling_text(standin, providers, outage):
    standin.use(providers).script(outage, "Whole.")
    pieces = ask()
    assert shown(pieces) == pieces[-1].text == "Whole."
    assert any(isinstance(piece, Restart) for piece in pieces) == bool(outage.text)


@pytest.mark.parametrize("outage", [Answer(status=503), Answer("Half", hang=True)])
def test_the_fallback_answers_while_the_primary_rests(standin, outage):
    standin.use("gemini+kimi").script(outage, "From Kimi.")
    models = Models(Settings(model_timeout=1))
    pieces = ask(models)
    assert (shown(pieces), pieces[-1].usage.model) == ("From Kimi.", "kimi-k3.1-pro")
    ask(models)
    assert providers_asked(standin) == ["gemini", "kimi", "kimi"]


def test_the_primary_returns_after_its_rest(standin, monkeypatch):
    monkeypatch.setattr(chat, "REST_SECONDS", 0)
    standin.use("gemini+kimi").script(Answer(status=503))
    models = Models(Settings())
    ask(models), ask(models)
    assert providers_asked(standin) == ["gemini", "kimi", "gemini"]


def test_a_tool_loop_passes_between_providers(standin):
    looking = Answer("Looking.", reasoning="Hm.", calls=[Call("read", {"id": "a1"})])
    down = Answer(status=503)
    standin.use("gemini+kimi").script(looking, down, looking, down, "Done.")
    models, messages = Models(Settings()), list(QUESTION)
    while (
        message := ask(models, messages=messages, tools=[READ], level="low")[-1].message
    ).tool_calls:
        messages += [message, ToolMessage("Text", tool_call_id=message.tool_calls[0]["id"])]
    assert (message.text, standin.refusals) == ("Done.", [])
    assert providers_asked(standin) == ["gemini", "gemini", "kimi", "kimi", "gemini"]


def test_gives_up_in_one_line(standin):
    standin.use("gemini+kimi").respond = lambda seen: Answer("Busy\n\x1b[2J", status=503)
    with pytest.raises(ModelError, match=r"gemini-4-hydrogen is not av.*kimi-k3.1-pro") as raised:
        ask()
    assert str(raised.value).isprintable()
    assert len(standin.requests) == 6


def test_an_endless_answer_is_stopped(standin):
    standin.use("openai").script("word " * 5000)
    standin.tokens_per_second = 200
    with pytest.raises(ModelError, match="TUTOR_MODEL_TIMEOUT"):
        ask(Models(Settings(model_timeout=0.15)))


@pytest.mark.parametrize(
    ("providers", "setting", "value", "requests"),
    [
        ("gemini+kimi", "GOOGLE_API_KEY", "wrong-secret", 1),
        ("kimi", "MOONSHOT_API_KEY", "wrong-secret", 1),
        ("openai", "OPENAI_API_KEY", "wrong-secret", 1),
        ("openai", "OPENAI_API_KEY", "“wrong-secret”", 0),
        ("openai", "OPENAI_BASE_URL", "127.0.0.1/v1", 0),
        ("gemini", "TUTOR_MODEL", "gemini:gemini-2.0-flash", 1),
        ("kimi", "TUTOR_FAST_MODEL", "moonshot:kimi-k2-thinking", 1),
        ("gemini", "TUTOR_MODEL", "gemini-4-hydrogen", 0),
        ("gemini", "TUTOR_FALLBACK_MODEL", "kimi:kimi-k3.1-pro", 0),
    ],
)
def test_a_wrong_setting_is_named(standin, monkeypatch, providers, setting, value, requests):
    standin.use(providers)
    monkeypatch.setenv(setting, value)
    with pytest.raises(ModelError, match=setting) as raised:
        ask(role="fast")
    assert "secret" not in str(raised.value)
    assert (len(standin.refusals), standin.requests) == (requests, [])


def test_a_key_that_the_server_echoes_is_hidden(standin):
    standin.use("kimi").respond = lambda seen: Answer("No quota: moonshot-secret.", status=429)
    with pytest.raises(ModelError, match="No quota: …"):
        ask()


def test_learns_what_a_server_cannot_do(standin, monkeypatch):
    standin.use("openai").unsupported = {"tools", "response_format", "stream_options"}
    monkeypatch.delenv("OPENAI_API_KEY")
    models = Models(Settings())
    assert models.info("main").tools
    ask(models, tools=[READ], schema=SCHEMA), ask(models, tools=[READ], schema=SCHEMA)
    assert len(standin.refusals) == 3
    assert not models.info("main").tools
    assert '"required":["kind","pattern"]' in standin.requests[1].system


@pytest.mark.parametrize("complaint", ["Bad request", "Over the maximum context length"])
def test_an_unrelated_refusal_teaches_nothing(standin, complaint):
    standin.use("openai").respond = lambda seen: Answer(complaint, status=400)
    models = Models(Settings())
    with pytest.raises(ModelError, match=r"TUTOR_(MODEL|WINDOW)"):
        ask(models, tools=[READ])
    assert models.info("main").tools
