import json
from datetime import timedelta

import pytest

from tests.standin.script import Answer
from tutorgraph.material import now
from tutorgraph.store import sessions
from tutorgraph.store.database import OWNER


def leave_idle(store):
    with store.write(OWNER) as records:
        for session in sessions.newest(records):
            sessions.amend(records, session.id, active=session.active - timedelta(hours=2))


def session_of(tutor, *arguments):
    return json.loads(tutor("ask", "--json", *arguments).out)["session"]


def test_stdout_holds_the_reply_once_though_the_stream_broke(tutor, model):
    model.script(Answer("Water mo", cut="drop"), "Water moves.")
    ran = tutor("ask", "what", "is", "osmosis?")
    assert (ran.code, ran.out) == (0, "Water moves.\n")


def test_control_characters_are_shown_in_text_and_kept_in_json(tutor, model):
    said = "a\x1b]0;title\x07b\x9b2J"
    model.script(said, said)
    assert tutor("ask", "hi").out == "a␛]0;title␇b\ufffd2J\n"
    out = tutor("ask", "hi", "--json").out
    assert out.strip().isprintable()
    assert json.loads(out)["reply"] == said


def test_json_holds_what_comes_beside_the_reply(tutor):
    answer = json.loads(tutor("ask", "2 questions on osmosis", "--json", "--session", "s").out)
    assert answer.keys() >= {"reply", "artifacts", "citations", "usage", "report"}
    assert (answer["session"], answer["error"]) == ("s", None)
    assert len(answer["artifacts"][0]["items"]) == 2


def test_a_wrong_key_is_one_line_and_exit_1(tutor, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "wrong")
    ran = tutor("ask", "hi")
    assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert "OPENAI_API_KEY" in ran.err
    assert "OPENAI_API_KEY" in json.loads(tutor("ask", "hi", "--json").out)["error"]


@pytest.mark.parametrize(
    "arguments",
    [[], [" "], ["-"], ["hi", "--session", ""], ["hi", "--attach", "no.pdf"], ["hi", "--nope"]],
)
def test_bad_input_is_exit_2_and_no_model_call(tutor, model, arguments):
    ran = tutor("ask", *arguments)
    assert (ran.code, ran.out, model.requests) == (2, "", [])


@pytest.mark.parametrize("words", [["-5"], ["-b/2a"], ["-5 kWh"], ["x", "=", "-.5"], ["-sinh(x)"]])
def test_a_negative_answer_is_no_option(tutor, model, words):
    assert session_of(tutor, *words, "--session", "-1") == "-1"
    assert model.requests[0].messages[-1].text.endswith(" ".join(words))


def test_options_are_still_options(tutor, model):
    assert "Usage:" in tutor("ask", "-h").out
    assert (tutor("ask", "hi", "-json").code, model.requests) == (2, [])
    tutor("ask", "--", "--json")
    assert model.requests[0].messages[-1].text.endswith("--json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_reads_stdin(tutor, model, encoding):
    tutor("ask", "-", stdin="为什么叶子是绿色的呢？".encode(encoding))
    assert "为什么叶子是绿色的呢？" in model.requests[0].prompt


def test_an_attachment_reaches_the_model(tutor, model, tmp_path):
    (tmp_path / "notes.md").write_text("The zorb membrane lets only water through.")
    tutor("ask", "what does it say?", "--attach", "notes.md")
    assert "zorb membrane" in model.requests[0].prompt


def test_continues_the_latest_session_until_an_hour_has_passed(tutor, store):
    first = session_of(tutor, "Explain osmosis")
    assert session_of(tutor, "why?") == first
    leave_idle(store)
    heir = json.loads(tutor("ask", "give me 2 questions", "--json").out)
    assert heir["session"] != first
    assert heir["artifacts"][0]["topic"] == "osmosis"
    assert session_of(tutor, "why?", "--session", first) == first


def test_the_chat_takes_a_message_a_line(tutor, model):
    model.script("One.", "Two.")
    ran = tutor(stdin="hi\n\n/qiuz cells\n/deep why?\n/quit\nnever sent\n")
    assert ran.out.split() == ["One.", "Two."]
    assert "Did you mean /quiz?" in ran.err
    assert (ran.code, len(model.requests)) == (1, 2)


@pytest.mark.parametrize("line", ["/quiz osmosis", "/QUIZ osmosis", "／quiz渗透"])
def test_a_skill_command_goes_to_the_graph(tutor, model, line):
    tutor(stdin=line)
    assert model.requests[0].schema["title"] == "quiz"


def test_memory_commands_go_to_the_graph(tutor):
    tutor(stdin="/remember that I like zorb examples")
    assert "zorb" in tutor(stdin="/memories").out


@pytest.mark.parametrize("line", ["/usr/bin is what?", "/s/ or /z/?", "/θ/"])
def test_a_path_or_a_phoneme_is_no_command(tutor, model, line):
    tutor(stdin=line)
    assert line in model.requests[0].prompt


@pytest.mark.parametrize(
    "typed", ["/add my notes.md {here}/b.md", "'{here}/my notes.md' {here}/b.md"]
)
def test_files_are_added_in_the_chat_with_no_model(tutor, model, tmp_path, typed):
    (tmp_path / "my notes.md").write_text("The zorb membrane lets only water through.")
    (tmp_path / "b.md").write_text("Enzymes are catalysts.")
    ran = tutor(stdin=typed.format(here=tmp_path))
    assert (ran.code, ran.out.count("Added"), model.requests) == (0, 2, [])
    assert "zorb" in tutor("search", "membrane").out


def test_a_missing_file_is_named_whole(tutor):
    ran = tutor(stdin="/add my lost\0 notes.md")
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert "my lost notes.md" in ran.err


def test_the_path_of_a_file_that_is_no_document_is_a_message(tutor, model, tmp_path):
    (tmp_path / "passwd").write_text("zorb")
    tutor(stdin=f"{tmp_path}/passwd")
    assert "zorb" not in model.requests[0].prompt
    assert tutor("documents").out == ""


def test_an_error_is_in_the_language_of_the_chat(tutor, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    (tmp_path / "a.md").touch()
    assert tutor(stdin="/add a.md\n/attach a.md").err.count("a.md 是空文件") == 2


def test_resume_shows_the_last_exchange_and_its_context(tutor, model, store):
    model.script("About osmosis.", "About enzymes.")
    tutor(stdin="Explain osmosis\n/new\nExplain enzymes")
    leave_idle(store)
    ran = tutor(stdin="/sessions\n/resume 2\n/context\nwhy?")
    assert "About osmosis." in ran.out
    assert f"{model.requests[0].prompt_tokens:,} tokens in" in ran.out
    assert "About osmosis." in model.requests[-1].prompt
    assert tutor("sessions").out.splitlines()[0].split("\t")[2:] == ["2", "Explain osmosis"]


@pytest.mark.parametrize(("chosen", "count"), [([], 2), (["--session", "mine"], 1)])
def test_an_hour_with_the_chat_open(tutor, store, monkeypatch, chosen, count):
    monkeypatch.setattr("tutorgraph.cli.desk.now", lambda: now() + timedelta(hours=2))
    tutor(*chosen, stdin="hi\nhi again")
    assert len(tutor("sessions").out.splitlines()) == count


def test_fixed_text_follows_the_locale_and_then_the_session(tutor, monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_TW.UTF-8")
    assert "開始新會話" in tutor(stdin="/help").out
    tutor("ask", "Explain osmosis")
    assert "Start a new session" in tutor(stdin="/help").out


@pytest.mark.parametrize(
    "typed", ["my notes.md", r"my\ notes.md", "'my notes.md'", '"my notes.md"', "~/my notes.md"]
)
def test_attach_finds_a_path_with_spaces(tutor, model, tmp_path, monkeypatch, typed):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "my notes.md").write_text("The zorb membrane lets only water through.")
    tutor(stdin=f"/attach {typed} what's in it?")
    assert "zorb membrane" in model.requests[0].prompt
    assert model.requests[0].messages[-1].text.endswith("what's in it?")
