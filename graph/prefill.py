"""Use the time in which the learner reads and types to prepare the embedded model."""

from contextlib import suppress

from langchain_core.messages import BaseMessage

from tutorgraph.context.history import History
from tutorgraph.context.packer import Context, Instructions, pack
from tutorgraph.errors import TutorError
from tutorgraph.models.asking import as_messages
from tutorgraph.nodes.coach import format_standing_memories
from tutorgraph.nodes.gathering.past import format_profile
from tutorgraph.nodes.instructions import render_system_prompt
from tutorgraph.nodes.prompt_cache import restore_sent_messages
from tutorgraph.services import Services
from tutorgraph.store import sessions
from tutorgraph.store.history import load_history
from tutorgraph.study.focus import Focus
from tutorgraph.text import Language


def prefill_next_prompt(
    services: Services, learner: str, session_id: str, default_language: Language = "en"
) -> None:
    """Start caching the next prompt of `session_id`, up to its last message. Reads the store.

    Does nothing unless the main model is embedded and loaded.
    """
    if services.models.can_prefill():
        with suppress(TutorError):  # the next turn meets it again, and reports it
            services.finish_retractions(learner)
            messages = _predict_messages(services, learner, session_id, default_language)
            services.models.start_prefill(
                restore_sent_messages(messages, learner, session_id, services)
            )


def _predict_messages(
    services: Services, learner: str, session_id: str, default_language: Language
) -> list[BaseMessage]:
    limits, history = services.limits("main"), History()
    with services.store.read(learner) as records:
        profile, session = sessions.profile(records), sessions.find(records, session_id)
        focus = session.focus if session else Focus()
        if session:
            next_turn = session.turns + 1
            history = load_history(records, session_id, focus, next_turn, limits.history_budget)
    system = render_system_prompt(
        focus.language or default_language, focus.reply_language or profile.language, small=True
    )
    memories = format_standing_memories(services.coach.standing(learner), profile)
    context = Context(history=history, optional=[*format_profile(profile), *memories])
    return as_messages(pack(Instructions(system), "…", context, limits))
