"""Thinking-mode selector: how much model this turn deserves."""

from tutorgraph.graph.state import State, Update
from tutorgraph.nodes.reporting import describe_effort
from tutorgraph.nodes.speaking import prepare_models
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.study.effort import Situation, choose_effort


def select_thinking(state: State, services: Services) -> Update:
    turn, intent = state["turn"], state["intent"]
    effort = choose_effort(
        Situation(
            message=turn.message,
            plan=intent.plan,
            artifact_topics=[artifact.title for artifact in reversed(turn.working.artifacts)],
            reference=intent.reference,
            follow_up=intent.follow_up,
            has_source=bool(intent.named or intent.pasted_in),
            deep_thinking=turn.options.deep_thinking,
        )
    )
    if intent.kind not in ("talk", "skills"):
        by_rules = {"mode": "code", "reason": say(turn.language, "effort.rules")}
        return {"effort": effort, "thinking": by_rules}
    if problem := prepare_models(services, turn.language):
        return {"effort": effort, "outcomes": [problem]}
    return {"effort": effort, "thinking": describe_effort(effort, turn.language, services)}
