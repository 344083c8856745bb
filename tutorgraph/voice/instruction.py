"""The system instruction. A connection gets only one, so what comes later comes as cues."""

import json
from collections.abc import Sequence

from tutorgraph.coach.cues import memory_line
from tutorgraph.coach.memory import Memory
from tutorgraph.coach.own_words import defused
from tutorgraph.context.packer import Context, Instructions, Limits, Line, pack
from tutorgraph.nodes.gathering.past import format_profile, format_weak_points
from tutorgraph.prompts import render
from tutorgraph.settings import Settings
from tutorgraph.store import sessions
from tutorgraph.store.database import Records
from tutorgraph.store.history import load_history
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages.reply_language import get_language_name
from tutorgraph.text import Language
from tutorgraph.voice.tools import DECLARATIONS

_WINDOW = 16_000
"""A small part of the model's own, since the instruction is paid for again with every turn."""
_AFTER_THE_PROFILE = 10


def write_instruction(
    records: Records, name: str, standing: Sequence[Memory], language: Language, settings: Settings
) -> str:
    session, profile = sessions.find(records, name), sessions.profile(records)
    limits = Limits(_WINDOW, settings.prompt_budget, settings.source_budget)
    focus, turn_count = (session.focus, session.turns) if session else (Focus(), 0)
    unsaid = [memory for memory in standing if memory.text not in profile.preferences]
    context = Context(
        history=load_history(records, name, focus, turn_count + 1, limits.history_budget),
        optional=[
            *format_profile(profile),
            *(Line("profile", memory_line(memory), _AFTER_THE_PROFILE) for memory in unsaid),
            *format_weak_points(records),
        ],
    )
    chosen = focus.reply_language or profile.language
    rules = render("voice", language=get_language_name(chosen or language), always=bool(chosen))
    prompt = pack(Instructions(rules), "", context, limits, json.dumps(DECLARATIONS))
    return f"{prompt.system}\n\n{defused(render('conversation', prompt=prompt))}".strip()
