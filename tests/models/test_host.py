import pytest
from langchain_core.language_models import (
    FakeListChatModel,
    FakeMessagesListChatModel,
    SimpleChatModel,
)
from langchain_core.messages import AIMessage

from tests.models.asking import READ, SCHEMA, ask, shown
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError
from tutorgraph.settings import Settings


class CallsTools(FakeMessagesListChatModel):
    def bind_tools(self, tools, **options):
        return self


class ReadsOutItsInstructions(SimpleChatModel):
    _llm_type = "reader"

    def _call(self, messages, *arguments, **options):
        return messages[0].text


def breaking():
    return FakeListChatModel(responses=["Half an answer"], error_on_chunk_number=4)


def test_a_model_that_cannot_stream_or_call_tools_serves_both_roles():
    models = Models(Settings(), main=FakeMessagesListChatModel(responses=[AIMessage("Hello.")]))
    pieces = ask(models, role="fast", tools=[READ], level="high")
    assert shown(pieces) == pieces[-1].text == "Hello."
    assert not models.info("fast").tools
    assert pieces[-1].usage.input_tokens > 0


def test_its_tool_calls_come_back():
    calling = AIMessage("", tool_calls=[{"name": "read", "args": {"id": "a1"}, "id": "c1"}])
    models = Models(Settings(), main=CallsTools(responses=[calling]))
    assert models.info("main").tools
    assert ask(models, tools=[READ])[-1].message.tool_calls == calling.tool_calls


def test_the_schema_goes_into_its_prompt():
    reply = ask(Models(Settings(), main=ReadsOutItsInstructions()), schema=SCHEMA)[-1]
    assert '"required":["kind","pattern"]' in reply.text


def test_the_hosts_fallback_takes_over():
    models = Models(Settings(), main=breaking(), fallback=FakeListChatModel(responses=["Whole."]))
    assert shown(ask(models)) == "Whole."


def test_the_environments_models_never_stand_behind_it(standin):
    standin.use("gemini+kimi")
    with pytest.raises(ModelError, match="broke off"):
        ask(Models(Settings(), main=breaking()))
    assert standin.requests == []
