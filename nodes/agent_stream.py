"""Waiting for a coding agent's answer, for a caller that has no other way to hear it.

This comes after the compressor: the turn is on record and holds no lease, and the state is plain.
So others can append meanwhile, and an interrupt may last for any time, or never be resumed.
"""

import asyncio
from typing import TYPE_CHECKING

from langchain_core.messages import AIMessage
from langgraph.config import get_config
from langgraph.graph import END
from langgraph.runtime import get_runtime
from langgraph.types import interrupt

from tutorgraph.errors import InputError
from tutorgraph.events import REPLY, SubsessionPermissionEvent
from tutorgraph.graph.state import Following, State, Update
from tutorgraph.nodes.arrival import get_caller_id
from tutorgraph.nodes.speaking import emitter
from tutorgraph.nodes.subsession import subsessions_of
from tutorgraph.services import Services
from tutorgraph.stopping import StoppedError, stoppable
from tutorgraph.store import materials, transcript, turns
from tutorgraph.text import fingerprint

if TYPE_CHECKING:
    from tutorgraph.subsessions.following import Follower
    from tutorgraph.subsessions.service import Subsessions


async def follow_agent(state: State, services: Services) -> Update:
    """Until the agent has nothing left to do, or needs permission."""
    following = _get_own_following(state)
    children, follower = await asyncio.to_thread(_open, following, services)
    name = following["learner"], following["subsession"]
    emitter()({"type": "reset", "part": REPLY})
    children.followed.add(name)
    try:
        async with stoppable():
            asked = await _relay(follower, children, following)
    except StoppedError:
        await asyncio.to_thread(children.cancel, *name)
        asked = await _relay(follower, children, following | {"interrupts": False})
    finally:
        children.followed.discard(name)
    if asked:
        return {"following": following | {"permission": asked}}
    acknowledgement, reply = state["messages"][-1], "\n\n".join(follower.answers)
    await asyncio.to_thread(_remember, following, reply, services)
    metadata = acknowledgement.response_metadata
    message = AIMessage(reply, id=acknowledgement.id, response_metadata=metadata)
    return {"following": None, "messages": [message]}


def ask_permission(state: State, services: Services) -> Update:
    """Only `Command(resume=True)` is a yes, and only from the learner who was asked."""
    following = _get_own_following(state)
    assert following["permission"]
    allowed = interrupt(following["permission"]) is True
    subsessions_of(services).decide(
        following["learner"],
        following["subsession"],
        following["permission"]["id"],
        allowed=allowed,
    )
    return {"following": following | {"permission": None}}


def after_handover(state: State) -> str:
    if not (following := state["following"]):
        return END
    return "agent_permission" if following["permission"] else "agent_stream"


def _get_own_following(state: State) -> Following:
    """A server's client can write the state, so the learner in it is no proof of identity."""
    following = state["following"]
    assert following
    if get_caller_id(get_runtime(), get_config()) not in (None, following["learner"]):
        raise InputError("That nested session is another learner's.")
    return following


def _open(following: Following, services: Services) -> tuple[Subsessions, Follower]:
    from tutorgraph.subsessions.following import Follower

    children, learner = subsessions_of(services), following["learner"]
    return children, Follower(children, learner, following["subsession"], following["first"])


async def _relay(
    follower: Follower, children: Subsessions, following: Following
) -> SubsessionPermissionEvent | None:
    emit, speaking = emitter(), ""
    while True:
        row, events = await follower.next()
        for event in events:
            if event["type"] == "text":
                gap, speaking = "\n\n" * (speaking not in ("", event["part"])), event["part"]
                emit({"type": "text", "part": REPLY, "text": gap + event["text"]})
            elif event["type"] == "thinking" or event["type"] == "reset":
                emit(event | {"part": REPLY})
            else:
                emit(event)
            if event["type"] == "subsession_permission":
                if following["interrupts"]:
                    return event
                learner = following["learner"]
                await asyncio.to_thread(
                    children.decide, learner, row.id, event["id"], allowed=False
                )
        if row.state != "active":
            return None


def _remember(following: Following, reply: str, services: Services) -> None:
    """A host that sends this exchange back as history must not have it recorded again."""
    with services.store.write(following["learner"]) as records:
        message = materials.text_of(records, transcript.message_id(following["turn"], "learner"))
        mark = fingerprint(message, reply)
        turns.amend(records, following["session"], following["turn"], fingerprint=mark)
