"""What comes back beside the reply: artifacts, citations, usage, and how the turn was made."""

import time
from typing import Any

from langchain_core.messages import AIMessage

from tutorgraph.checkpoints.leases import Lease
from tutorgraph.graph.state import Outcome, State
from tutorgraph.models.contract import ModelInfo
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.effort import Effort
from tutorgraph.study.skills import skills
from tutorgraph.text import Language

_USUAL_REPLY = 400
_USUAL_REASONING = {None: 0, "low": 300, "medium": 1000, "high": 3000}
_QUOTED = 300


def reply_id(lease: Lease, attempt: int = 0) -> str:
    """Shared by the reply and its streamed chunks, so that a host shows it once."""
    return f"{lease.turn}-{attempt}"


def reply_message(lease: Lease, text: str) -> AIMessage:
    return AIMessage(text, id=reply_id(lease), response_metadata={"session": lease.session})


def describe_effort(effort: Effort, language: Language, services: Services) -> dict[str, Any]:
    """Its relative cost is an estimate, against the main model at its highest level."""
    chosen, main = services.models.info(effort.role), services.models.info("main")
    budget = services.settings.prompt_budget

    def cost(model: ModelInfo, reasoning: int) -> float:
        price = model.price if chosen.price and main.price else None
        written = _USUAL_REPLY + reasoning
        return budget * price.input + written * price.output if price else budget + written

    relative = cost(chosen, _USUAL_REASONING[effort.level]) / (
        cost(main, _USUAL_REASONING["high"]) or 1
    )
    return {
        "mode": effort.mode,
        "model": chosen.name,
        "small": chosen.small,
        "level": effort.level,
        "template": effort.template,
        "reason": say(language, f"effort.{effort.reason}"),
        "budget": budget,
        "relative_cost": round(relative, 3),
    }


def public_artifact(artifact: Artifact) -> dict[str, Any]:
    return {
        "id": artifact.id,
        "type": artifact.skill,
        "topic": artifact.topic,
        "text": artifact.text,
        "items": skills()[artifact.skill].public_items(artifact),
    }


def beside_the_reply(state: State, outcomes: list[Outcome], services: Services) -> dict[str, Any]:
    turn, intent = state["turn"], state["intent"]
    made = {outcome.part for outcome in outcomes if outcome.artifact}
    errors = [outcome.error for outcome in outcomes if outcome.error]
    return {
        "artifacts": [public_artifact(one.artifact) for one in outcomes if one.artifact],
        "citations": [
            {
                "label": label,
                "part": outcome.part,
                "document": passage.title,
                "document_id": passage.material,
                "passage": passage.number,
                "place": passage.place,
                "text": passage.text[:_QUOTED],
            }
            for outcome in outcomes
            for label, passage in outcome.cited.items()
        ],
        "usage": _usage(state, outcomes, services),
        "report": {
            "session": turn.session,
            "turn": turn.number,
            "language": turn.language,
            "intent": intent.kind,
            "follow_up": intent.follow_up or state["effort"].template == "greeting",
            "plan": [
                {
                    "part": t.id,
                    "skill": t.skill,
                    "topic": t.topic,
                    "count": t.count,
                    "done": t.id in made,
                }
                for t in intent.plan
            ],
            "thinking": state["thinking"] or {},
            "prompts": [
                {
                    "part": one.part,
                    "tokens": p.tokens,
                    "sizes": p.sizes,
                    "held": p.held,
                    "recalled_turns": p.recalled_turns,
                }
                for one in outcomes
                if (p := one.prompt)
            ],
        },
        "error": None if made or not errors else errors[0],
    }


def _usage(state: State, outcomes: list[Outcome], services: Services) -> dict[str, Any]:
    calls = [call for outcome in outcomes for call in outcome.usage]
    costs = [call.cost for call in calls if call.cost is not None]
    written = sum(call.output_tokens for call in calls)
    history = state["turn"].history_tokens
    price = services.models.info("main").price if calls else None
    return {
        "model": ", ".join(dict.fromkeys(call.model for call in calls)),
        "input_tokens": sum(call.input_tokens for call in calls),
        "output_tokens": written,
        "cost": sum(costs) if len(costs) == len(calls) else None,
        "seconds": round(time.time() - state["turn"].started, 3),
        "calls": [vars(call) | {"seconds": round(call.seconds, 3)} for call in calls],
        "whole_history_tokens": history,
        "whole_history_cost": price and (history * price.input + written * price.output) / 1e6,
    }
