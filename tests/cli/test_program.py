"""The program as a process: what it loads, and how it ends."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

TUTOR = [sys.executable, "-m", "tutorgraph"]


def run(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [*TUTOR, *arguments],
        input="",
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"PYTHONUNBUFFERED": ""} | environment,
    )


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"rich", "pydantic", "sqlalchemy", "prompt_toolkit", "langgraph"}),
        ("review", {"langgraph", "langchain_openai", "openai"}),
    ],
)
def test_loads_only_what_it_needs(command, unwanted):
    ran = run(command, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert (ran.returncode, "typer" in loaded, loaded & unwanted) == (0, True, set())


def test_chinese_under_an_ascii_locale(model):
    model.script("叶绿素。")
    ran = run("ask", "叶子为什么是绿的？", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert ran.stdout == "叶绿素。\n"
    assert "叶子为什么是绿的？" in model.requests[0].prompt


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as pipe:  # noqa: PTH123
        assert run("progress", stdout=pipe).stderr == ""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        ran = run("progress", stdout=full)
    assert (ran.returncode, ran.stderr) == (1, "No space left on device.\n")


def test_a_bad_setting_in_dotenv_is_one_line():
    Path(".env").write_text("TUTOR_PROMPT_BUDGET=lots\n")
    ran = run("progress")
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "TUTOR_PROMPT_BUDGET" in ran.stderr


def test_a_broken_database_is_one_line(tutor, home):
    home.mkdir()
    (home / "tutor.db").write_text("junk" * 100)
    ran = tutor("progress")
    assert (ran.code, ran.err.count("\n")) == (1, 0)
    assert "database" in ran.err


def test_an_unreachable_database_is_one_line_without_its_password(tutor, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgresql://me:hunter2@127.0.0.1:{deaf.getsockname()[1]}/tutor"
        monkeypatch.setenv("TUTOR_DATABASE_URL", url)
        ran = tutor("progress")
    assert ran.code in (1, 2)
    assert "TUTOR_DATABASE_URL" in ran.err
    assert "hunter2" not in ran.err
