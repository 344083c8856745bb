import json
import os
import socket
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import httpx
import pytest
from langchain_core.messages import HumanMessage

from tests.models.asking import SCHEMA, ask
from tutorgraph.models import embedded
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError, PromptProgress
from tutorgraph.models.embedded import BEST_FIRST
from tutorgraph.models.hub import HubModel
from tutorgraph.models.llama_server import Running, running
from tutorgraph.settings import Settings

SMALLEST = BEST_FIRST[-1]
ONE_TURN = """
from tests.models.asking import ask
from tutorgraph.models.contract import ModelError
try:
    print(ask(max_tokens=2)[-1].usage.model)
except ModelError as error:
    print(error)
"""


@pytest.fixture
def weights():
    try:
        return SMALLEST.fetch(Settings().model_cache, lambda *_: None)
    except ModelError as error:
        pytest.skip(str(error))


@pytest.fixture
def models(weights):
    prepared = Models(Settings(model=f"embedded:{SMALLEST.name}"))
    prepared.prepare(lambda *_: None)
    return prepared


@pytest.fixture
def turn_without_a_hub(pytestconfig):
    def run(cache):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            variables = {
                "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}",
                "TUTOR_MODEL_CACHE": str(cache),
                "PYTHONPATH": str(pytestconfig.rootpath),
            }
            command = [sys.executable, "-c", ONE_TURN]
            done = subprocess.run(command, env=os.environ | variables, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode().splitlines()

    return run


def test_is_held_to_a_schema(models):
    assert json.loads(ask(models, schema=SCHEMA, max_tokens=100)[-1].text)["kind"] == "basic"


def test_says_what_it_cannot_do(models):
    info = models.info("main")
    assert (info.small, info.tools, info.chinese) == (True, False, False)
    assert SMALLEST.name in models.notice("en")
    assert "中文" in models.notice("zh")


def test_reports_progress_through_the_prompt(models):
    pieces = ask(models, messages=[HumanMessage("One more word. " * 25)], max_tokens=1)
    reports = [piece for piece in pieces if isinstance(piece, PromptProgress)]
    assert any(0 < report.done < report.total for report in reports)
    assert reports[-1].done == reports[-1].total


@pytest.mark.parametrize(
    ("filenames", "expected_load_count"),
    [([], 0), (["SmolLM3-3B.gguf"], 0), (["SmolLM3-3B.Q4_0.gguf"], 1)],
)
def test_preload_never_downloads_or_converts(tmp_path, monkeypatch, filenames, expected_load_count):
    start_server = Mock(return_value=Running(SimpleNamespace(listening_address=""), "none"))
    monkeypatch.setattr(embedded, "running", start_server)
    monkeypatch.delattr(HubModel, "_download")
    (tmp_path / "default.txt").write_text("SmolLM3-3B.gguf")  # as release 0.2.0 wrote it
    for filename in filenames:
        (tmp_path / filename).touch()
    Models(Settings(model_cache=tmp_path)).preload()
    assert start_server.call_count == expected_load_count


def test_its_port_needs_the_key(models, weights):
    address = running(weights, models.info("main").window).server.listening_address
    refused = httpx.post(f"{address}/v1/chat/completions", json={"messages": []}, trust_env=False)
    assert refused.status_code == 401


def test_a_cached_model_runs_offline_and_exits_quietly(weights, tmp_path, turn_without_a_hub):
    (tmp_path / weights.name).symlink_to(weights)
    assert turn_without_a_hub(tmp_path) == [SMALLEST.name]


def test_with_no_hub_and_no_cache_one_line_says_what_to_do(tmp_path, turn_without_a_hub):
    [line] = turn_without_a_hub(tmp_path)
    assert "network" in line
    assert "GOOGLE_API_KEY" in line


@pytest.mark.parametrize("name", ["no-such-model", "missing.gguf"])
def test_an_unknown_model_names_the_setting(name):
    with pytest.raises(ModelError, match="TUTOR_MODEL"):
        ask(Models(Settings(model=f"embedded:{name}")))


@pytest.mark.parametrize(("name", "penalty"), [("SmolLM2-tuned", 1.1), ("SmolLM3-3B", None)])
def test_only_smollm2_is_kept_from_repeating_itself(standin, monkeypatch, tmp_path, name, penalty):
    server = SimpleNamespace(listening_address=standin.url)
    monkeypatch.setattr(embedded, "running", lambda *_: Running(server, "none"))
    (file := tmp_path / f"{name}.gguf").touch()
    ask(Models(Settings(model=f"embedded:{file}")))
    sent = standin.requests[0].body
    assert sent.get("repeat_penalty") == penalty
    assert sent["chat_template_kwargs"] == {"enable_thinking": False}
