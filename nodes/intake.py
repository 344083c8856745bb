"""Intake: record the message, wait for the session's earlier turns, and load the working set."""

import asyncio
import time
from dataclasses import replace

from langchain_core.messages import AIMessage, AnyMessage, RemoveMessage
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.config import get_config
from langgraph.graph import END
from langgraph.runtime import get_runtime

from tutorgraph.graph.state import CLEARED, Seen, State, Turn, Update
from tutorgraph.library import documents
from tutorgraph.library.memories.late_text import redact_imported_turns
from tutorgraph.nodes.arrival import Arrival, check_same_attachments, read_arrival
from tutorgraph.nodes.redaction import redact_messages
from tutorgraph.nodes.reporting import reply_message
from tutorgraph.services import Services
from tutorgraph.store import materials, sessions, transcript, turns
from tutorgraph.store.database import Records
from tutorgraph.store.sessions import Session
from tutorgraph.study.messages.language import language_of
from tutorgraph.study.messages.reply_language import get_interface_language, update_session_language
from tutorgraph.text import fingerprint

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.25


async def take_in(state: State, services: Services) -> Update:
    arrival = read_arrival(state, get_runtime(), get_config())
    attached = await _attach_in_own_thread(arrival, services) if arrival.attaches else []
    redacted = await asyncio.to_thread(_resume_redaction, state, arrival.lease.learner, services)
    pause = _FIRST_PAUSE
    update = await asyncio.to_thread(_enter, arrival, attached, services)
    while update is None:
        with services.holding(arrival.lease):
            await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
        update = await asyncio.to_thread(_enter, arrival, attached, services)
    # Two learners may use one thread id. Neither sees what the other said.
    foreign = [RemoveMessage(id=message_id) for message_id in arrival.foreign]
    replayed: list[AIMessage] = update.pop("messages", [])
    ids = [m.id for m in (*state["messages"], *replayed) if m.id and m.id not in arrival.foreign]
    changes = [*redacted, *foreign, *replayed]
    messages = {"messages": changes} if changes else {}
    return CLEARED | update | messages | {"seen": Seen(owner=arrival.owner, ids=ids)}


def after_intake(state: State) -> str:
    """A message that has been answered before gets that answer again."""
    return "router" if state["turn"] else END


async def _attach_in_own_thread(arrival: Arrival, services: Services) -> list[str]:
    """Waiting for a file reader must not occupy a thread that other learners' turns need."""
    executor = ContextThreadPoolExecutor(1)
    try:
        return await asyncio.wrap_future(executor.submit(_attach, arrival, services))
    finally:
        executor.shutdown(wait=False)


def _resume_redaction(state: State, learner: str, services: Services) -> list[AnyMessage]:
    """Finish a redaction that was interrupted, or that is running in another thread or process."""
    if not services.finish_retractions(learner):
        return []
    return redact_messages(services.store, learner, state["messages"][:-1])


def _attach(arrival: Arrival, services: Services) -> list[str]:
    store, learner, options = services.store, arrival.lease.learner, arrival.options
    added = [
        documents.add_file(store, learner, name, content, see=services.see)
        for name, content in arrival.files
    ]
    if options.attached_text and options.attached_text.strip():
        added.append(documents.add_text(store, learner, options.attached_text))
    with store.read(learner) as records:
        named = [materials.get(records, one, "document") for one in options.attached_ids]
    return list(dict.fromkeys(one.id for one in (*named, *(new.document for new in added))))


def _enter(arrival: Arrival, attached: list[str], services: Services) -> Update | None:
    """None while an earlier turn of the session is at work."""
    lease = arrival.lease
    with services.store.write(lease.learner) as records:
        row = turns.find(records, lease.session, lease.turn)
        if row and attached:
            check_same_attachments(records, lease.session, row.number, attached)
        if row is None:
            row, session = _accept(records, arrival, attached, services)
        elif row.status == "done":
            reply = materials.text_of(records, transcript.message_id(row.id, "tutor"))
            return {"messages": [reply_message(lease, reply)], **(row.report or {})}
        else:
            session = sessions.get(records, lease.session)
        if not lease.queue(records, row.number):
            return None
        profile = sessions.learn_from(records, arrival.message)
        working = transcript.working_set(records, session.id, row.number)
    chosen = update_session_language(
        session.focus.reply_language, arrival.message, session.focus.language
    )
    reply_language = chosen or profile.language
    language = get_interface_language(reply_language) or language_of(
        arrival.message, session.focus.language
    )
    turn = Turn(
        lease=lease,
        number=row.number,
        message=arrival.message,
        language=language,
        reply_language=reply_language,
        options=arrival.options,
        profile=profile,
        working=working,
        history_tokens=session.total_tokens,
        attached=attached,
        host_instructions=arrival.instructions,
        started=time.time(),
    )
    focus = session.focus.but(
        language=language, reply_language=chosen, documents=attached or session.focus.documents
    )
    return {"turn": turn, "focus": focus}


def _accept(
    records: Records, arrival: Arrival, attached: list[str], services: Services
) -> tuple[turns.TurnRow, Session]:
    name, digest_over = arrival.lease.session, services.settings.digest_over
    session = sessions.find(records, name) or sessions.add(records, Session(id=name))
    if arrival.history:
        imported = transcript.import_history(records, session, arrival.history, digest_over)
        first = session.turns + 1
        session = replace(session, turns=session.turns + len(imported))
        redact_imported_turns(records, name, range(first, session.turns + 1))
        kept = transcript.exchanges(records, name, first, session.turns)
        sessions.learn_from(records, *(exchange.message for exchange in kept))
    row = turns.TurnRow(arrival.lease.turn, session.turns + 1, "waiting")
    # What it takes to send the message again, after a reload or a restart.
    request = {"key": arrival.message_id, "options": arrival.options.for_a_retry(attached)}
    unanswered = {"fingerprint": fingerprint(arrival.message, ""), "request": request}
    turns.add(records, name, [vars(row) | unanswered])
    return row, transcript.add_question(records, session, row, arrival.message, digest_over)
