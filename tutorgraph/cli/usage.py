"""What a turn held and cost, from its report."""

from collections.abc import Mapping
from typing import Any

from tutorgraph.context.escaping import one_line
from tutorgraph.prompts import say
from tutorgraph.text import Language

Beside = Mapping[str, Any]
"""What comes beside a reply: the graph's output, or the report that was stored with the turn."""


def usage_line(beside: Beside, language: Language) -> str:
    usage, mode = beside["usage"], beside["report"]["thinking"].get("mode")
    seconds = say(language, "terminal.seconds", seconds=usage["seconds"])
    tokens = say(language, "terminal.tokens", **usage)
    cost = "" if usage["cost"] is None else _dollars(usage["cost"])
    named = say(language, f"terminal.mode_{mode}") if mode in ("deep", "light") else ""
    return " · ".join(filter(None, (named, usage["model"], tokens, cost, seconds)))


def context_report(beside: Beside, language: Language) -> str:
    """As Markdown."""
    usage, report = beside["usage"], beside["report"]
    skills = {step["part"]: step["skill"] for step in report["plan"]}
    paragraphs = [say(language, "terminal.context_turn", turn=report["turn"])]
    for prompt in report["prompts"]:
        if len(report["prompts"]) > 1:
            paragraphs.append(f"### {skills.get(prompt['part'], prompt['part'])}")
        paragraphs.append(_sections(prompt, language))
    paragraphs.append(one_line(usage_line(beside, language), 300))
    if reason := report["thinking"].get("reason"):
        paragraphs.append(say(language, "terminal.context_reason", reason=one_line(reason)))
    if usage["whole_history_tokens"] > usage["input_tokens"]:
        whole = say(language, "terminal.context_whole", tokens=usage["whole_history_tokens"])
        cost = usage["whole_history_cost"]
        paragraphs.append(whole + (f" · {_dollars(cost)}" if cost else ""))
    return "\n\n".join(paragraphs)


def _sections(prompt: Beside, language: Language) -> str:
    names = dict(pair.split("=") for pair in say(language, "terminal.sections").split("|"))
    rows = (
        f"| {names.get(section, section)} | {tokens:,} "
        f"| {'; '.join(one_line(line, 50) for line in prompt['held'].get(section, []))} |"
        for section, tokens in prompt["sizes"].items()
    )
    total = f"| **{names['total']}** | **{prompt['tokens']:,}** | |"
    return "\n".join([say(language, "terminal.context_table"), *rows, total])


def _dollars(cost: float) -> str:
    return "<$0.0001" if 0 < cost < 0.0001 else f"${cost:.4f}"
