"""Which session the terminal carries on with."""

from datetime import datetime, timedelta
from uuid import uuid4

from tutorgraph.context.citations import without_citations
from tutorgraph.context.history import HistoryBudget, fit_history
from tutorgraph.context.tokens import count_tokens
from tutorgraph.store import retractions, sessions
from tutorgraph.store.database import Records
from tutorgraph.store.history import load_history
from tutorgraph.store.sessions import Session
from tutorgraph.study.focus import Focus

IDLE = timedelta(hours=1)
INHERITED_SUMMARY_HEADING = "From the last session:"
_INHERITED_TOKENS = 800


def new_session_id() -> str:
    return uuid4().hex[:12]


def continued(records: Records, now: datetime, current: str | None = None) -> str:
    """The current or else the latest session; after an hour idle, a new one that inherits from it.

    A session that has no turn yet is never replaced.
    """
    found = [sessions.find(records, current)] if current else sessions.newest(records, 1)
    if not found or (last := found[0]) is None:
        return current or new_session_id()
    if now - last.active < IDLE or not last.turns:
        return last.id
    if retractions.find_pending(records):  # `last` may still hold a retracted fact
        return new_session_id()
    summary = _summarize_session(records, last)
    inherited = {"topic", "language", "reply_language", "last_skill", "documents"}
    focus = Focus(**last.focus.model_dump(include=inherited))
    heir = Session(
        id=new_session_id(), focus=focus, summary=summary, live_tokens=count_tokens(summary)
    )
    return sessions.add(records, heir).id


def _summarize_session(records: Records, session: Session) -> str:
    """Its pins and last turns, whole where they fit."""
    budget = HistoryBudget(session.focus.compaction.budget or _INHERITED_TOKENS, _INHERITED_TOKENS)
    history = load_history(records, session.id, session.focus, session.turns + 1, budget)
    entries = fit_history(history, _INHERITED_TOKENS).entries
    lines = (
        f"{one.message.speaker}: {one.digest or one.message.text}"
        for one in entries
        if one.digest != ""
    )
    # Its summary is left out if that was inherited too, or it would grow with each session.
    summary = session.summary if session.folded_through else ""
    return without_citations("\n".join([INHERITED_SUMMARY_HEADING, *lines, summary])).strip()
