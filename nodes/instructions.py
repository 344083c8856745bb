"""Builds a turn's prompt from its templates and its context."""

from tutorgraph.context.packer import Context, Instructions
from tutorgraph.graph.state import State
from tutorgraph.prompts import render
from tutorgraph.study.messages.reply_language import get_language_name
from tutorgraph.text import Language


def render_instructions(
    template_name: str, state: State, context: Context, /, **values: object
) -> Instructions:
    """Only `template_name` varies between turns, and it is sent after the history."""
    turn = state["turn"]
    small = state["thinking"].get("small", False)
    shared = _get_shared_values(turn.language, turn.reply_language, small=small)
    return Instructions(
        render("system", host=turn.host_instructions, **shared),
        render(
            template_name,
            task_type=turn.options.task_type,
            sources=bool(context.sources),
            **shared,
            **values,
        ),
    )


def render_system_prompt(language: Language, reply_language: str | None, *, small: bool) -> str:
    """The system prompt of a turn that has no instructions from a host."""
    return render("system", host="", **_get_shared_values(language, reply_language, small=small))


def _get_shared_values(
    language: Language, reply_language: str | None, *, small: bool
) -> dict[str, object]:
    return {
        "language": get_language_name(reply_language or language),
        "language_is_fixed": reply_language is not None,
        "small": small,
    }
