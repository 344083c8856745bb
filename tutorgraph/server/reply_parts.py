"""A reply's Markdown, divided for a client that draws artifacts and citations itself."""

from collections.abc import Mapping
from typing import Any

from tutorgraph.events import REPLY
from tutorgraph.prompts import say
from tutorgraph.server.shapes import View
from tutorgraph.study.skill import ItemSkill
from tutorgraph.study.skills import skills
from tutorgraph.text import Language

_BREAK = "\n\n"


class ReplyPart(View):
    part: str
    """"reply", or the id of the artifact that this step of a plan makes."""
    text: str
    body: str
    """The text without what also comes as data: an artifact's heading and items, and the sources.

    Of a quiz or flashcards, that leaves only a note when too few could be made.
    """


def reply_parts(reply: str, beside: Mapping[str, Any]) -> list[ReplyPart]:
    """`beside` is what was recorded beside the reply."""
    if not reply:
        return []
    parts, start = [], 0
    for part in beside.get("report", {}).get("parts", []):
        name, text = part["part"], reply[start : start + part["length"]]
        parts.append(ReplyPart(part=name, text=text, body=_body(name, text, beside)))
        start += len(text + _BREAK)
    return parts or [ReplyPart(part=REPLY, text=reply, body=reply)]


def _body(part: str, text: str, beside: Mapping[str, Any]) -> str:
    language, plan = beside["report"]["language"], beside["report"]["plan"]
    if step := next((step for step in plan if step["part"] == part and step["done"]), None):
        skill = skills().get(step["skill"])
        if isinstance(skill, ItemSkill):
            made = next(len(one["items"]) for one in beside["artifacts"] if one["id"] == part)
            return _shortfall(text, language, made, step["count"] or skill.default_count)
        if skill:
            text = text.removeprefix(skill.heading(step["topic"], language) + _BREAK)
    if any(citation["part"] == part for citation in beside["citations"]):
        return text.rsplit(f"{_BREAK}{say(language, 'chat.sources')}\n", 1)[0]
    return text


def _shortfall(text: str, language: Language, made: int, wanted: int) -> str:
    opening = f"*{say(language, 'chat.shortfall', made=made, wanted=wanted)}"
    return next(
        (paragraph for paragraph in text.split(_BREAK) if paragraph.startswith(opening)), ""
    )
