"""Remove the verbatim excerpts that other rows hold of a deleted session or document.

Replies and cards that were written from it are the learner's own data, and stay.
"""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import batched
from typing import Any

from sqlalchemy import Column, ColumnElement, null, select, true, update

from tutorgraph.store import continuing, sessions
from tutorgraph.store.card_tables import deleted_cards, flashcards
from tutorgraph.store.database import Records, Store
from tutorgraph.store.sessions import Session
from tutorgraph.store.subsession_tables import subsessions
from tutorgraph.store.tables import materials, turns
from tutorgraph.store.tables import sessions as sessions_table

_ROWS_PER_BATCH = 100
_EXTERNAL_SECTIONS = ("sources", "recalled", "recent", "summary")
"""The sections of a prompt that can hold text from outside its session."""
_REDACTED_QUOTE = {"quote": "", "source": "", "document": None, "passage": None}
_REDACTED_CITATION = {"document": "[…]", "place": "", "text": ""}


def remove_from_turns(
    store: Store, learner: str, since: datetime | None, document_id: str | None = None
) -> set[str]:
    """Redact the sessions active `since` then, and return the ids of those that changed.

    Tool results and previews of recalled text do not record their source, so all are dropped.
    """
    active = select(sessions_table.c.id).where(
        sessions_table.c.learner == learner, sessions_table.c.active >= since if since else true()
    )
    redact = partial(_redact, document_id=document_id)
    return _rewrite_column(
        store, learner, turns.c.report, turns.c.session.in_(active), redact
    ) | _rewrite_column(store, learner, materials.c.data, materials.c.session.in_(active), redact)


def remove_quotes(store: Store, learner: str, document_id: str) -> None:
    """Drop the quote and citation from each flashcard that was made from the document."""
    own = flashcards.c.learner == learner
    with store.read(learner) as records:
        query = select(flashcards.c.id).where(own, flashcards.c.document == document_id)
        card_ids = records.db.scalars(query).all()
    redaction = update(flashcards).values(_REDACTED_QUOTE)
    for batch in batched(card_ids, _ROWS_PER_BATCH, strict=False):
        with store.write_batch(learner) as records:
            records.db.execute(redaction.where(own, flashcards.c.id.in_(batch)))
            records.erased.update(batch)
    redact = partial(_redact, document_id=document_id)
    _rewrite_column(store, learner, deleted_cards.c.snapshot, true(), redact)


def remove_inherited_summaries(records: Records, deleted: Session) -> None:
    """A terminal session starts with digests of the one before, which may pass them on again."""
    query = select(sessions_table.c.id).where(
        sessions_table.c.learner == records.learner,
        sessions_table.c.created > deleted.created,
        sessions_table.c.summary.startswith(continuing.INHERITED_SUMMARY_HEADING),
    )
    for session_id in records.db.scalars(query).all():
        focus = sessions.get(records, session_id).focus
        if focus.topic == deleted.focus.topic:
            focus = focus.but(topic=None)
        sessions.amend(records, session_id, summary="", focus=focus)
        sessions.recount(records, session_id)


def remove_briefings(records: Records, since: datetime | None) -> None:
    """A coding agent's briefing holds recalled turns and source passages."""
    records.db.execute(
        update(subsessions)
        .where(subsessions.c.learner == records.learner, subsessions.c.briefing != "")
        .where(subsessions.c.entered >= since if since else true())
        .values(briefing="")
    )


def _redact(value: Any, document_id: str | None) -> Any:
    """Redact a turn's report, the data of a reply or an artifact, or a deleted card's snapshot."""
    if isinstance(value, list):
        return [_redact(element, document_id) for element in value]
    if not isinstance(value, dict):
        return value
    redacted = {key: _redact(element, document_id) for key, element in value.items()}
    if value.get("lookups"):
        redacted["lookups"] = []
    if previews := value.get("held"):
        redacted["held"] = {
            name: previews[name] for name in previews if name not in _EXTERNAL_SECTIONS
        }
    if document_id and value.get("document_id") == document_id:
        redacted |= _REDACTED_CITATION
    if document_id and (value.get("support") or {}).get("document") == document_id:
        redacted["support"] = None
    if document_id and (value.get("flashcard") or {}).get("document") == document_id:
        redacted["flashcard"] |= _REDACTED_QUOTE
    return redacted


def _rewrite_column(
    store: Store,
    learner: str,
    column: Column[Any],
    condition: ColumnElement[bool],
    rewrite: Callable[[Any], Any],
) -> set[str]:
    """Find the rows that `rewrite` changes without a lock, and return their sessions, if any."""
    table = column.table
    query = select(column, table.c.get("session", null()).label("session_id"), *table.primary_key)
    query = query.where(table.c.learner == learner, condition).execution_options(yield_per=1000)
    with store.read(learner) as records:
        changed = [row[1:] for row in records.db.execute(query) if rewrite(row[0]) != row[0]]
    for batch in batched(changed, _ROWS_PER_BATCH, strict=False):
        with store.write_batch(learner) as records:
            for _, *key in batch:
                matches = [
                    part == value for part, value in zip(table.primary_key, key, strict=True)
                ]
                current = records.db.scalar(select(column).where(*matches))
                records.db.execute(update(table).where(*matches).values({column: rewrite(current)}))
    return {row[0] for row in changed}
