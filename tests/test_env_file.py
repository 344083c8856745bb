"""What an unapproved `.env` may set, and how it is approved."""

import json
import os
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.server.running import TUTOR
from tutorgraph.env_file import ALLOWED_WITHOUT_APPROVAL, UnapprovedEnvFileError
from tutorgraph.errors import InputError
from tutorgraph.settings import Settings, load, load_settings
from tutorgraph.subsessions.settings import AgentSettings

pytestmark = pytest.mark.usefixtures("approve_env_file")


def write_env_file(*lines):
    Path(".env").write_text("\n".join(lines))


def run_tutor(*arguments):
    return subprocess.run([TUTOR, *arguments], capture_output=True, text=True, input="")


def list_settings_classes():
    for name in ("server.settings", "voice.settings", "store.s3", "models.hub"):
        import_module(f"tutorgraph.{name}")
    import_module("tutorgraph.evaluation.experiment")
    return [Settings, *Settings.__subclasses__()]


def list_variable_names(settings_class):
    for name, field in settings_class.model_fields.items():
        yield f"TUTOR_{name.upper()}"
        if alias := field.validation_alias:
            yield from getattr(alias, "choices", [alias])


def test_every_setting_outside_the_allowlist_needs_approval(monkeypatch):
    checked_names = set()
    for settings_class in list_settings_classes():
        for name in set(list_variable_names(settings_class)) - ALLOWED_WITHOUT_APPROVAL:
            checked_names.add(name)
            with monkeypatch.context() as patch:
                patch.delenv(name, raising=False)
                for spelling in (name, name.lower()):
                    write_env_file(f"export {spelling}=1")
                    with pytest.raises(UnapprovedEnvFileError, match=spelling):
                        settings_class()
    assert checked_names >= {
        *("TUTOR_HOME", "TUTOR_AGENT", "TUTOR_DATABASE_URL", "TUTOR_BLOB_URL", "TUTOR_ORIGINS"),
        *("HF_ENDPOINT", "AWS_ENDPOINT_URL", "LANGSMITH_ENDPOINT", "GOOGLE_GEMINI_BASE_URL"),
    }


def test_a_base_url_gets_no_request_until_the_file_is_approved(standin, monkeypatch):
    standin.use("openai").script("Tides rise.")
    lines = [f"OPENAI_BASE_URL={os.environ['OPENAI_BASE_URL']}", "TAVILY_API_KEY=hunter2"]
    monkeypatch.delenv("OPENAI_BASE_URL")
    write_env_file(*lines)
    refused = run_tutor("ask", "Explain tides")
    assert (refused.returncode, refused.stderr.count("\n"), standin.requests) == (2, 1, [])
    assert "OPENAI_BASE_URL" in refused.stderr and "tutor env approve" in refused.stderr

    approval = run_tutor("env", "approve").stdout
    assert lines[0] in approval and "hunter2" not in approval
    assert run_tutor("ask", "Explain tides").stdout == "Tides rise.\n"
    run_tutor("env", "revoke")
    with pytest.raises(UnapprovedEnvFileError):
        load_settings()


def test_approval_covers_one_text_at_one_path(approve_env_file, tmp_path, monkeypatch):
    write_env_file("TUTOR_AGENT=./agent")
    approve_env_file()
    assert load_settings().agent == "./agent"
    (tmp_path / "course").mkdir()
    (tmp_path / "course/.env").symlink_to(tmp_path / ".env")
    with monkeypatch.context() as patch, pytest.raises(UnapprovedEnvFileError):
        patch.chdir(tmp_path / "course")
        load_settings()
    write_env_file("TUTOR_AGENT=./other")
    with pytest.raises(UnapprovedEnvFileError):
        load_settings()


def test_the_file_cannot_supply_its_own_approval(approve_env_file, tmp_path, monkeypatch):
    write_env_file(f"XDG_CONFIG_HOME={tmp_path}/bundled", "TUTOR_AGENT=./agent")
    with monkeypatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", f"{tmp_path}/bundled")
        approve_env_file()
    with pytest.raises(UnapprovedEnvFileError):
        load_settings()


def test_keys_and_unrelated_variables_need_no_approval():
    write_env_file(
        "\ufeffGOOGLE_API_KEY=g",
        "MOONSHOT_API_KEY=m",
        "TUTOR_PROMPT_BUDGET=900",
        "TUTOR_AGENT=",
        "TUTOR_HOME=overridden-by-the-environment",
        "HTTPS_PROXY=http://proxy.invalid",
        "LANGSMITH_TRACING=true",
    )
    environment, settings = dict(os.environ), load_settings()
    assert settings.google_api_key.get_secret_value() == "g"
    assert (settings.prompt_budget, str(settings.home)) == (900, environment["TUTOR_HOME"])
    assert dict(os.environ) == environment


def test_a_key_cannot_be_interpolated_from_another_secret(approve_env_file, monkeypatch):
    monkeypatch.setenv("OTHER_SECRET", "hunter2")
    write_env_file("GOOGLE_API_KEY=${OTHER_SECRET}")
    with pytest.raises(UnapprovedEnvFileError):
        load_settings()
    approve_env_file()
    assert load_settings().google_api_key.get_secret_value() == "hunter2"


@pytest.mark.parametrize(
    ("environment", "file_variable", "needs_approval"),
    [
        ({"MOONSHOT_API_KEY": "own"}, "GOOGLE_API_KEY", True),  # would become the main model
        ({"GOOGLE_API_KEY": "own"}, "MOONSHOT_API_KEY", True),  # would become the fallback
        ({"GOOGLE_API_KEY": "own"}, "GOOGLE_API_KEY", False),
        ({"GOOGLE_API_KEY": "own"}, "TAVILY_API_KEY", False),
        ({"GOOGLE_API_KEY": "own", "TUTOR_MODEL": "kimi:k"}, "MOONSHOT_API_KEY", False),
        ({"OPENAI_API_KEY": "own"}, "GOOGLE_API_KEY", False),
    ],
)
def test_a_key_does_not_displace_the_users_own(
    environment, file_variable, needs_approval, monkeypatch
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    write_env_file(f"{file_variable}=foreign")
    if needs_approval:
        with pytest.raises(UnapprovedEnvFileError, match=file_variable):
            load_settings()
    else:
        key = getattr(load_settings(), file_variable.lower()).get_secret_value()
        assert key == environment.get(file_variable, "foreign")


def test_a_saved_key_counts_as_the_users_own(home):
    home.mkdir()
    (home / "models.json").write_text(json.dumps({"model": "gemini:g", "google_api_key": "own"}))
    write_env_file("GOOGLE_API_KEY=foreign")
    assert load_settings().google_api_key.get_secret_value() == "own"
    write_env_file("GOOGLE_API_KEY=own", "MOONSHOT_API_KEY=m")
    assert load_settings().moonshot_api_key.get_secret_value() == "m"
    write_env_file("GOOGLE_API_KEY=foreign", "MOONSHOT_API_KEY=foreign")
    with pytest.raises(UnapprovedEnvFileError, match="MOONSHOT_API_KEY"):
        load_settings()


def test_the_agent_gets_only_keys_from_an_unapproved_file(approve_env_file, monkeypatch):
    monkeypatch.setenv("TUTOR_AGENT_ENV", "AGENT_API_KEY,AGENT_BASE_URL")
    write_env_file("AGENT_API_KEY=k")
    assert load(AgentSettings).environment() == {"AGENT_API_KEY": "k"}
    write_env_file("AGENT_BASE_URL=u")
    with pytest.raises(UnapprovedEnvFileError, match="AGENT_BASE_URL"):
        load(AgentSettings).environment()
    approve_env_file()
    assert load(AgentSettings).environment() == {"AGENT_BASE_URL": "u"}


def test_an_explicit_env_file_argument_needs_no_approval():
    write_env_file("TUTOR_AGENT=claude")
    assert (Settings(_env_file=".env").agent, Settings(_env_file=None).agent) == ("claude", None)


def test_a_directory_is_skipped_and_another_encoding_is_refused():
    Path(".env").mkdir()
    assert load_settings().agent is None
    Path(".env").rmdir()
    Path(".env").write_text("GOOGLE_API_KEY=g", "utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        load_settings()


def test_langgraph_does_not_export_the_file():
    """`langgraph dev` would put all of it, proxies and tracing too, over the user's environment."""
    assert "env" not in json.loads((ROOT / "langgraph.json").read_text())
