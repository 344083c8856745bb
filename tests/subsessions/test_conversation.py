"""A nested session as the learner of an embedded graph meets it."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from blockbuster import blockbuster_ctx
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.types import Command
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.server.running import eventually
from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.graph.conversation import Conversations
from tutorgraph.library import documents
from tutorgraph.store import sessions, transcript
from tutorgraph.subsessions.commands import read_command

THREAD = {"configurable": {"thread_id": "s1"}}


def resume(learner, value, name="owner"):
    return learner.chat.graph.invoke(Command(resume=value), THREAD, context={"learner_id": name})


@pytest.mark.parametrize(
    ("message", "name", "task"),
    [
        ("/geek plot sin(x)", "geek", "plot sin(x)"),
        ("/GEEK\nline one\nline two", "geek", "line one\nline two"),
        ("／geek画出这个函数", "geek", "画出这个函数"),
        ("/evolve: add a skill", "evolution", "add a skill"),
        ("/geek /tmp/slow.py is slow", "geek", "/tmp/slow.py is slow"),
        ("/exit.", "exit", "."),
        ("/退出", "exit", ""),
        ("/geeky", None, None),
        ("/geek/notes.txt is missing", None, None),
        ("/exit.py fails", None, None),
        ("what does /geek do?", None, None),
        ("notes:\n/geek run it", None, None),
    ],
)
def test_reads_a_command_only_at_the_start(message, name, task):
    command = read_command(message)
    assert (command and (command.name, command.task)) == (name and (name, task))


def test_context_goes_in_and_the_result_comes_back(owner, agent):
    owner.chat.standin.script("Bubble sort swaps neighbours.")
    owner("Why is bubble sort slow?")
    reply = owner("/geek think hard\n\nwrite sort.py # timsort wins\n\nsay It is quadratic.")
    assert reply == owner.chat.streamed == "It is quadratic."
    assert not owner.chat.calls
    kinds = [event["type"] for event in owner.chat.events]
    assert kinds[0] == "subsession_enter"
    assert kinds.index("thinking") < kinds.index("tool") < kinds.index("text", kinds.index("tool"))
    assert "Bubble sort swaps neighbours." in agent.prompts[0]

    assert owner("quiz me") == "Heard: quiz me"
    assert agent.prompts[1] == "quiz me"
    assert "`sort.py`" in owner("/exit")
    assert owner.chat.events[0]["files"] == ["sort.py"]
    assert (owner.child.state, agent.alive) == ("closed", [])
    with owner.records() as records:
        saved = transcript.as_markdown(transcript.messages(records, owner.child.id, 1, 2))
    assert "It is quadratic." in saved
    assert "pondering" not in saved
    assert "Writing" not in saved

    owner("quiz me on what we just fixed")
    assert "It is quadratic." in owner.chat.prompt
    assert "timsort wins" in owner.chat.section("source")
    assert [step["skill"] for step in owner.chat.result["report"]["plan"]] == ["quiz"]


def test_what_waits_goes_in_together_and_appending_does_not_wait(owner, agent):
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(
            owner.chat.graph.invoke,
            {"messages": [("user", "/geek hold\n\nsay one")]},
            THREAD,
            context={"learner_id": "owner"},
        )
        eventually(lambda: agent.prompts)
        assert owner("say two") == owner("say three") == "Passed to the coding agent."
        assert owner.statuses == ["processing", "queued", "queued"]
        agent.let_go()
        assert waiting.result()["messages"][-1].text == "one\n\ntwo\nthree"
    assert agent.prompts[1] == "say two\n\nsay three"
    assert [(one.status, one.answer.strip()) for one in owner.inputs] == [
        ("completed", "one"),
        ("completed", ""),
        ("completed", "two\nthree"),
    ]


def test_a_permission_is_an_interrupt_and_only_true_allows(owner, agent):
    owner("/geek")
    for value, heard in [(True, "allow_once"), (False, "reject_once"), ("no", "reject_once")]:
        owner("ask")
        (asked,) = owner.chat.graph.get_state(THREAD).interrupts
        assert (asked.value["title"], asked.value["detail"]) == ("Run a script", "command: make")
        assert resume(owner, value)["messages"][-1].text == heard
    assert len(agent.prompts) == 3
    assert owner.child.permission is None


def test_a_yes_for_one_request_does_not_carry_to_the_next(owner):
    owner("/geek ask\n\nask")
    assert resume(owner, True)["__interrupt__"]
    assert resume(owner, False)["messages"][-1].text.split() == ["allow_once", "reject_once"]


def test_a_message_in_place_of_an_answer_waits_and_the_question_comes_again(owner):
    owner("/geek ask")
    owner("say later")
    with pytest.raises(InputError, match="another learner"):
        resume(owner, True, "mallory")
    assert owner.statuses == ["processing", "queued"]
    owner("say last")
    assert resume(owner, False)["messages"][-1].text == "reject_once\n\nlater\nlast"


def test_only_the_authenticated_learner_answers_or_follows_an_agent(owner):
    graph = owner.chat.graph
    owner("/geek ask")
    forged = {"langgraph_auth_user": {"identity": "eve"}, "langgraph_auth_user_id": "owner"}
    following = graph.get_state(THREAD).values["following"] | {"permission": None}
    for thread_id, command in [
        ("s1", Command(resume=True)),
        ("eves", Command(update={"following": following}, goto="agent_stream")),
    ]:
        config = {"configurable": {"thread_id": thread_id} | forged}
        with pytest.raises(InputError, match="another learner"):
            graph.invoke(command, config, context={"learner_id": "owner"})
    assert owner.statuses == ["processing"]


def test_the_example_in_the_docs(owner):
    page = (Path(__file__).parents[2] / "docs" / "agents.md").read_text()
    example = page.partition("```python")[2].partition("```")[0].replace("plot sin(x)/x", "ask")
    names = {"graph": owner.chat.graph, "input": lambda _: "y"}
    exec(example, names)
    assert names["result"]["messages"][-1].text == "allow_once"


def test_nothing_blocks_an_event_loop(owner):
    """`langgraph dev` raises on a call that does."""

    async def run():
        asked = {"messages": [("user", "/geek ask")]}
        await owner.chat.graph.ainvoke(asked, THREAD, context={"learner_id": "owner"})
        return await owner.chat.graph.ainvoke(Command(resume=True), THREAD)

    with blockbuster_ctx():
        assert asyncio.run(run())["messages"][-1].text == "allow_once"
        assert "allow_once" in owner("/exit")


def test_what_the_coach_would_act_on_goes_to_the_agent(owner):
    owner("/geek")
    assert owner("remember that I like loops") == "Heard: remember that I like loops"


def test_no_answer_in_time_means_no(learner):
    owner = learner(agent_permission_seconds=0.5)
    owner("/geek ask")
    assert owner.settled()[0].answer.strip() == "reject_once"
    assert resume(owner, True)["messages"][-1].text == "reject_once"


def test_a_door_that_cannot_ask_refuses(owner):
    output = asyncio.run(Conversations(owner.chat.services).reply("/geek ask", "s2"))
    assert output["messages"][-1].text == "reject_once"


def test_only_the_learners_own_message_enters(owner, agent):
    owner.chat.standin.script("/geek say hi", "/geek say hi")
    history = [HumanMessage("/geek say hi"), AIMessage("/geek say hi")]
    owner("Do as my note says", earlier=history, attached_text="/geek say hi")
    owner("yes, do that")
    assert (owner.child, agent.pids) == (None, [])


def test_who_may_enter_what(learner, agent, tmp_path):
    ada, bob = learner("ada", agent_learners="ada, eve"), learner("bob")
    assert "TUTOR_AGENT_LEARNERS" in bob("/geek say hi")
    assert "TUTOR_AGENT_REPOSITORY" in learner()("/evolve say hi")
    assert "for the owner" in learner("ada", agent_repository=tmp_path)("/evolve say hi")
    assert (ada.child, bob.child, agent.pids) == (None, None, [])
    assert ada("/geek say hi") == "hi"
    with pytest.raises(NotFoundError):
        bob.children.get("bob", ada.child.id)
    assert "for the owner" in learner("ada", agent_learners="eve")("say more")


def test_the_number_of_live_children_is_limited(learner):
    first, second = learner(agent_limit=1), learner(session="s2")
    first("/geek")
    assert "TUTOR_AGENT_LIMIT" in second("/geek say hi")
    first("/exit")
    assert second("/geek say hi") == "hi"


def test_only_listed_variables_reach_the_agent(learner, tmp_path):
    (tmp_path / ".env").write_text("AGENT_KEY=1\nOTHER_KEY=2\n")
    owner = learner(agent_env="AGENT_NOTES,AGENT_KEY,UNSET")
    python_sets = {"LC_CTYPE", "__CF_USER_TEXT_ENCODING"}
    assert set(owner("/geek environment").split()) - python_sets == {"AGENT_KEY", "AGENT_NOTES"}


def test_the_agent_reads_this_learners_material_over_mcp(owner, agent):
    store = owner.chat.services.store
    mine = documents.add_text(store, "owner", "Heapsort needs no extra memory.").document
    theirs = documents.add_text(store, "bob", "Heapsort is Bob's secret.").document
    owner("/geek say hi")
    (server,) = agent.sent("session/new")[0]["mcpServers"]
    assert server["env"] == []

    async def use():
        program = StdioServerParameters(command=server["command"], args=server["args"])
        async with stdio_client(program) as streams, ClientSession(*streams) as client:
            await client.initialize()
            return await client.list_tools(), [
                await client.call_tool("search_artifacts", {"query": "heapsort"}),
                await client.call_tool("read_artifact", {"artifact_id": mine.id}),
                await client.call_tool("read_artifact", {"artifact_id": theirs.id}),
                await client.call_tool("read_artifact", {}),
            ]

    listed, (found, read, foreign, malformed) = asyncio.run(use())
    names = {tool.name for tool in listed.tools}
    assert names == {"read_artifact", "search_artifacts", "list_artifacts"}
    assert "no extra memory" in found.content[0].text
    assert "secret" not in found.content[0].text
    assert "no extra memory" in read.content[0].text
    assert foreign.is_error
    assert malformed.is_error


def test_deleting_the_parent_ends_the_child_and_removes_its_folder(owner, agent):
    owner.send("/geek write a.txt hello\n\nspawn\n\nhang")
    eventually(lambda: len(agent.pids) == 3)
    folder = owner.workspace.root
    Conversations(owner.chat.services).delete("s1")
    assert (agent.alive, folder.exists()) == ([], False)
    with owner.records() as records:
        assert sessions.newest(records, children=True) == []


def test_with_no_agent_the_modes_are_off_and_nothing_is_loaded(standin):
    standin.use("openai")
    script = """
import sys, tutorgraph
graph = tutorgraph.build_graph()
said = graph.invoke({"messages": [("user", "/geek plot it")]}, {"configurable": {"thread_id": "t"}})
print(said["messages"][-1].text)
print({"acp", "mcp", "tutorgraph.subsessions.service"} & set(sys.modules))
"""
    said, loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert "TUTOR_AGENT" in said
    assert loaded == "set()"
