"""Subsession: open a nested session, pass a message to its coding agent, or close it.

The agent works outside any turn. This only queues, so the session's lease is free at once.
"""

import asyncio
import threading
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING
from uuid import uuid4

from tutorgraph.context.packer import Instructions, pack
from tutorgraph.errors import TutorError
from tutorgraph.graph.state import Following, Intent, Outcome, State, Turn, Update
from tutorgraph.nodes.gathering.past import gather_past
from tutorgraph.nodes.gathering.sources import gather_sources
from tutorgraph.nodes.instructions import render_instructions
from tutorgraph.nodes.requests import talk
from tutorgraph.nodes.speaking import emitter, show
from tutorgraph.prompts import render, say
from tutorgraph.services import Services
from tutorgraph.settings import load
from tutorgraph.store import materials, sessions
from tutorgraph.study.focus import Focus
from tutorgraph.subsessions.commands import Command, read_command
from tutorgraph.tools.retrieval import Reach

if TYPE_CHECKING:
    from tutorgraph.store.subsessions import Mode, Subsession
    from tutorgraph.subsessions.service import Subsessions

_opening = threading.Lock()


def subsession_request(turn: Turn, focus: Focus, services: Services) -> Update | None:
    """For the router: the learner's own command, or any message while a child is open."""
    command = read_command(turn.message)
    enters = command is not None and command.name in ("geek", "evolution")
    if not services.settings.agent:
        return _fixed(say(turn.language, "subsession.off"), focus) if enters else None
    if subsessions_of(services).open_under(turn.learner, turn.session):
        return {"intent": Intent(kind="subsession"), "focus": focus}
    if enters:  # the task may name a document or a question, as any message may
        asked = talk(turn, focus, services)
        return asked | {"intent": replace(asked["intent"], kind="subsession")}
    if command and command.name == "exit":
        return _fixed(say(turn.language, "subsession.none_open"), focus)
    return None


def hand_over(state: State, services: Services) -> Update:
    turn, children = state["turn"], subsessions_of(services)
    command = read_command(turn.message)
    try:
        row = children.open_under(turn.learner, turn.session)
        match command:
            case Command(name="geek" | "evolution" as mode) if row is None:
                row = _enter(state, mode, services)
                return _append(turn, row, command.task, f"entered_{mode}", services)
            case _ if row is None:
                raise TutorError(say(turn.language, "subsession.just_closed"))
            case Command(name="exit"):
                return _exit(state, children.exit(turn.learner, row.id))
            case Command(name="cancel"):
                children.cancel(turn.learner, row.id)
                return _saying(say(turn.language, "subsession.cancelling"))
            case Command(name=name) if name != row.mode or not command.task:
                raise TutorError(say(turn.language, "subsession.already_open"))
        return _append(turn, row, command.task if command else turn.message, "queued", services)
    except TutorError as error:
        return {"outcomes": [Outcome(error=str(error))]}


def subsessions_of(services: Services) -> Subsessions:
    from tutorgraph.subsessions.service import Subsessions
    from tutorgraph.subsessions.settings import AgentSettings

    with _opening:
        if services.subsessions is None:
            given = {k: v for k, v in services.settings if k in AgentSettings.model_fields}
            services.subsessions = Subsessions(
                load(AgentSettings).model_copy(update=given),
                services.store,
                lambda learner, parent: partial(_serve_tools, Reach(services, learner), parent),
                partial(services.upkeep.after_turn, needs_model=False),
            )
        return services.subsessions


def delete_subsessions(services: Services, learner: str, session: str) -> None:
    """The children of a session, or the child of that name, with their processes and folders."""
    from tutorgraph.store import subsessions

    with services.store.read(learner) as records:
        own = subsessions.find(records, session)
        doomed = [own] if own else subsessions.children(records, [session]).get(session, [])
    for row in doomed:
        subsessions_of(services).delete(learner, row)


def _enter(state: State, mode: Mode, services: Services) -> Subsession:
    from tutorgraph.store.subsessions import Subsession

    turn, children = state["turn"], subsessions_of(services)
    children.settings.admit(turn.learner, mode, turn.language)
    children.settings.command()  # a missing program is told of before anything is made
    row = Subsession(
        id=sessions.CHILD + uuid4().hex[:12],
        parent=turn.session,
        mode=mode,
        language=turn.language,
        briefing=_briefing(state, mode, services),
    )
    children.enter(turn.learner, row)
    emitter()({"type": "subsession_enter", "subsession": row.id, "mode": mode})
    return row


def _briefing(state: State, mode: Mode, services: Services) -> str:
    past = gather_past(state, services)
    # Only the sources: the cue that comes with them is for the tutor's own model.
    context = replace(past, sources=gather_sources(past, state, services).sources)
    rules = render_instructions("subsession", state, context, mode=mode).turn
    prompt = pack(Instructions(rules), "", context, services.limits("main"))
    return render("subsession_briefing", prompt=prompt)


def _append(turn: Turn, row: Subsession, text: str, phrase: str, services: Services) -> Update:
    with services.store.read(turn.learner) as records:
        attached = [materials.get(records, one, "document") for one in turn.attached]
    text = "\n".join([text, *(f"📎 {one.title} ({one.id})" for one in attached)]).strip()
    said = _saying(say(turn.language, f"subsession.{phrase}"))
    if not text:
        return said
    children = subsessions_of(services)
    first = children.first_unanswered(turn.learner, row.id)
    number = children.append(turn.learner, row.id, turn.id, text)
    emitter()(
        {"type": "subsession_input", "subsession": row.id, "number": number, "status": "queued"}
    )
    if turn.options.follow_agent == "no" or (turn.learner, row.id) in children.followed:
        return said
    following = Following(
        learner=turn.learner,
        session=turn.session,
        turn=turn.id,
        subsession=row.id,
        first=min(first, number),
        interrupts=turn.options.follow_agent == "interrupting",
        permission=None,
    )
    return said | {"following": following}


def _exit(state: State, row: Subsession) -> Update:
    from tutorgraph.subsessions.handback import focus_on

    assert row.result
    emitter()({"type": "subsession_exit", "subsession": row.id, "files": row.result.files})
    return _saying(row.result.digest) | {"focus": focus_on(state["focus"], row.result)}


def _fixed(reply: str, focus: Focus) -> Update:
    return {"intent": Intent(kind="fixed", reply=reply), "focus": focus}


def _saying(text: str) -> Update:
    return {"outcomes": [Outcome(text=show(text))]}


async def _serve_tools(
    reach: Reach, parent: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    mcp = await asyncio.to_thread(import_module, "tutorgraph.tools.mcp")  # it is slow to load
    await mcp.serve(reach, parent, reader, writer)
