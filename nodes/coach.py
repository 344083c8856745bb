"""Coach: notice how the learner is doing, and bring up the right memory in time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from tutorgraph.coach.cues import Cue, memory_line
from tutorgraph.coach.memory import Memory
from tutorgraph.context.packer import Line
from tutorgraph.graph.state import Intent, Outcome, State, Update
from tutorgraph.library.memories.answering import Answer
from tutorgraph.library.memories.following import Heard
from tutorgraph.nodes.redaction import redact_messages
from tutorgraph.nodes.speaking import show
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.store import sessions, transcript
from tutorgraph.study.messages.profile import Profile

_AFTER_THE_PROFILE = 10


def coach(state: State, services: Services) -> Update:
    turn = state["turn"]
    if state["intent"].kind == "subsession":  # "forget the cache" is meant for the agent
        return {"coaching": []}
    heard = Heard(
        learner=turn.learner,
        session=turn.session,
        turn=turn.id,
        text=turn.message,
        language=turn.language,
        now=datetime.now(services.zone(turn.profile)),
        is_answer=state["intent"].is_answer,
    )
    followed = services.coach.follow(heard)
    if followed.answer:
        return _instead_of_the_model(followed.answer, state, services)
    cues = [Line("cues", followed.cue.text)] if followed.cue else []
    standing = format_standing_memories(followed.standing, turn.profile)
    aside, notice = _aside(followed.cue, state), followed.notice
    update: Update = {"coaching": standing if aside else [*cues, *standing]}
    if opening := "\n\n".join(filter(None, [aside, notice.text if notice else ""])):
        update["outcomes"] = [Outcome(text=show(f"{opening}\n\n").strip())]
    return update | _reload_state(notice, state, services) if notice and notice.erased else update


def format_standing_memories(memories: Sequence[Memory], profile: Profile) -> list[Line]:
    return [
        Line("profile", memory_line(memory), _AFTER_THE_PROFILE)
        for memory in memories
        if memory.text not in profile.preferences
    ]


def _aside(cue: Cue | None, state: State) -> str:
    """A model that writes a quiz cannot comfort, and marking may need no model at all."""
    kind = state["intent"].kind
    unspoken = {"concern": kind != "talk", "comfort": kind == "skills"}
    if cue and unspoken.get(cue.purpose):
        return say(state["turn"].language, f"coach.{cue.purpose}")
    return ""


def _instead_of_the_model(answer: Answer, state: State, services: Services) -> Update:
    """The router's changes to the focus are void, so an open quiz or review stays as it was."""
    turn = state["turn"]
    with services.store.read(turn.learner) as records:
        focus = sessions.get(records, turn.session).focus.but(language=turn.language)
    update = {"coaching": [], "intent": Intent(kind="fixed", reply=answer.text), "focus": focus}
    return _reload_state(answer, state, services) | update if answer.erased else update


def _reload_state(answer: Answer, state: State, services: Services) -> Update:
    """Replace what intake loaded, which may hold a fact that this turn has retracted."""
    turn = state["turn"]
    services.drop_checkpoints(turn.learner, answer.erased)
    with services.store.read(turn.learner) as records:
        profile = sessions.profile(records)
        working = transcript.working_set(records, turn.session, turn.number)
        compaction = sessions.get(records, turn.session).focus.compaction
    return {
        "turn": replace(turn, profile=profile, working=working),
        "focus": state["focus"].but(compaction=compaction),
        "messages": redact_messages(services.store, turn.learner, state["messages"]),
    }
