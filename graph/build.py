"""The whole graph."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, get_args, get_type_hints

from langgraph._internal._constants import CONFIG_KEY_DURABILITY
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from tutorgraph.checkpoints.latest import LatestSaver
from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.graph.options import Options
from tutorgraph.graph.stages import Stage, as_branch, as_node
from tutorgraph.graph.state import Input, Output, State
from tutorgraph.models.chat import Models
from tutorgraph.nodes.agent_stream import after_handover, ask_permission, follow_agent
from tutorgraph.nodes.coach import coach
from tutorgraph.nodes.compressor import compress
from tutorgraph.nodes.context_builder import after_context, build_context
from tutorgraph.nodes.intake import after_intake, take_in
from tutorgraph.nodes.marker import mark_answers
from tutorgraph.nodes.plan_executor import advance_plan, next_skills
from tutorgraph.nodes.practice import practise
from tutorgraph.nodes.retrieval_tools import after_tools, run_tools
from tutorgraph.nodes.router import after_rules, route_message
from tutorgraph.nodes.skill import run_skill
from tutorgraph.nodes.subsession import hand_over
from tutorgraph.nodes.thinking_selector import select_thinking
from tutorgraph.nodes.tutor import after_tutor, answer
from tutorgraph.services import Services
from tutorgraph.settings import Settings, load_settings
from tutorgraph.study.skills import skills

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

Graph = CompiledStateGraph[State, Options, Input, Output]
Checkpointer = BaseCheckpointSaver[Any] | bool | None

_MOST_STEPS = 100


def build_graph(
    *,
    checkpointer: Checkpointer | Literal["default"] = "default",
    model: BaseChatModel | None = None,
    fast_model: BaseChatModel | None = None,
    fallback_model: BaseChatModel | None = None,
    settings: Settings | None = None,
) -> Graph:
    """The tutor as a LangGraph graph. What is not given comes from the settings."""
    settings = settings or load_settings()
    models = Models(settings, main=model, fast=fast_model, fallback=fallback_model)
    saver = open_saver(settings) if checkpointer == "default" else checkpointer
    return compile_graph(Services(settings, models), saver)


def compile_graph(services: Services, checkpointer: Checkpointer) -> Graph:
    if isinstance(checkpointer, LatestSaver):
        services.drop_checkpoints = checkpointer.forget
    graph = wire(services).compile(checkpointer, name="tutorgraph")
    # The records keep the message from the first step, so one checkpoint a turn is enough.
    durability = {CONFIG_KEY_DURABILITY: "exit"} if checkpointer else {}
    return graph.with_config(recursion_limit=_MOST_STEPS, configurable=durability)


def wire(services: Services) -> StateGraph[State, Options, Input, Output]:
    graph = StateGraph(State, Options, input_schema=Input, output_schema=Output)
    stages: dict[str, Stage] = {
        "intake": take_in,
        "router": route_message,
        "coach": coach,
        "thinking_selector": select_thinking,
        "context_builder": build_context,
        "tutor": answer,
        "retrieval_tools": run_tools,
        "plan_executor": advance_plan,
        **{name: partial(run_skill, name) for name in skills()},
        "marker": mark_answers,
        "practice": practise,
        "subsession": hand_over,
        "compressor": compress,
        "agent_stream": follow_agent,
        "agent_permission": ask_permission,
    }
    for name, stage in stages.items():
        graph.add_node(name, as_node(name, stage, services))

    def branch(name: str, choose: Callable[[State], Any], ends: list[str] | None = None) -> None:
        ends = ends or list(get_args(get_type_hints(choose)["return"]))
        graph.add_conditional_edges(name, as_branch(choose), ends)

    graph.add_edge(START, "intake")
    branch("intake", after_intake, ["router", END])
    graph.add_edge("router", "coach")
    graph.add_edge("coach", "thinking_selector")
    graph.add_edge("thinking_selector", "context_builder")
    branch("context_builder", after_context)
    branch("tutor", after_tutor)
    branch("retrieval_tools", after_tools)
    branch("plan_executor", next_skills, [*skills(), "compressor"])
    for name in skills():
        graph.add_edge(name, "plan_executor")
    branch("marker", after_rules)
    branch("practice", after_rules)
    graph.add_edge("subsession", "compressor")
    # A coding agent is followed only once the turn is on record, and the session free.
    for name in ("compressor", "agent_stream"):
        branch(name, after_handover, ["agent_stream", "agent_permission", END])
    graph.add_edge("agent_permission", "agent_stream")
    return graph
