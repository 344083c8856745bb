"""The examples in the docs run, and what the docs point at exists."""

import re

import pytest
from jinja2 import ChoiceLoader, DictLoader

from tests.conftest import ROOT
from tests.standin import Answer, Call
from tests.standin.tutor import as_items
from tutorgraph import prompts
from tutorgraph.study import skills
from tutorgraph.study.routing.lexicon import lexicon

PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


def test_the_python_page(standin, tutor):
    def respond(seen):
        if seen.tool_names == ["ask_tutor"] and seen.messages[-1].role == "user":
            return Answer(calls=[Call("ask_tutor", {"request": "quiz me on tides"})])
        return tutor(seen)

    standin.use("openai").respond = respond
    exec("\n".join(blocks("docs/python.md", "python")), {})
    assert (standin.refusals, standin.requests[-1].messages[-1].role) == ([], "tool")


@pytest.fixture
def timeline(tmp_path, monkeypatch):
    (tmp_path / "timeline.py").write_text(*blocks("docs/skills.md", "python"), "utf-8")
    monkeypatch.setattr(skills, "__path__", [*skills.__path__, str(tmp_path)])
    added = DictLoader({"timeline.md": blocks("docs/skills.md", "jinja")[0]})
    monkeypatch.setattr(
        prompts._TEMPLATES, "loader", ChoiceLoader([prompts._TEMPLATES.loader, added])
    )
    forget_skills()
    yield
    forget_skills()


def forget_skills():
    skills.skills.cache_clear()
    lexicon.cache_clear()


def test_a_skill_is_one_declaration_and_one_prompt(timeline, open_chat, standin):
    standin.script(
        as_items({"when": "1789", "what": "Bastille"}, {"when": "1793", "what": "Terror"})
    )
    reply = open_chat()("画一个法国大革命的时间线")
    assert reply == "## 时间线：法国大革命\n\n- **1789** Bastille\n- **1793** Terror"


def test_the_picture_is_that_of_the_graph(chat):
    drawn = chat.graph.get_graph().draw_mermaid(with_styles=False)
    assert blocks("docs/architecture.md", "mermaid") == [drawn]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
