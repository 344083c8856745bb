"""Plan executor: start every step that waits for nothing, side by side, until none is left."""

from dataclasses import replace

from tutorgraph.events import REPLY
from tutorgraph.graph.state import State, Update
from tutorgraph.nodes.skill import announce
from tutorgraph.nodes.skill_inputs import has_enough_to_cut
from tutorgraph.services import Services
from tutorgraph.study.plan import make_plan, ready
from tutorgraph.study.routing import Step


def advance_plan(state: State, services: Services) -> Update:
    if any(outcome.part != REPLY for outcome in state["outcomes"]):
        return {}
    intent, turn = state["intent"], state["turn"]
    bare = [task for task in intent.plan if not has_enough_to_cut(task, state, services)]
    # A small model's keys are cut from an explanation, so there has to be enough of one.
    topics = dict.fromkeys(topic for task in bare for topic in task.mixes or [task.topic])
    steps = [Step("explain", topic=topic) for topic in topics]
    plan = [*make_plan(steps, "", turn.language, f"{turn.id} source"), *intent.plan]
    for task in plan:
        announce(task, "waiting")
    return {"intent": replace(intent, plan=plan)}


def next_skills(state: State) -> list[str]:
    finished = {outcome.part for outcome in state["outcomes"]}
    return [task.skill for task in ready(state["intent"].plan, finished)] or ["compressor"]
