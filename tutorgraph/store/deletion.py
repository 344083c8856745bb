"""Delete a session, a document or a learner's data, in batches that let other writers run.

The row that names the deleted item goes last, so an interrupted deletion can be repeated.
"""

from itertools import batched

from sqlalchemy import ColumnElement, Table, bindparam, delete, select

from tutorgraph.store import accounts, excerpts, materials, sessions, tables
from tutorgraph.store.account_tables import sign_ins, tokens
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.database import Store
from tutorgraph.store.passage_tables import passages
from tutorgraph.store.schema import all_tables, owned_by
from tutorgraph.study.messages.profile import Profile

_ROWS_PER_BATCH = 500


def delete_session(store: Store, learner: str, session_id: str) -> set[str]:
    """Return the ids of the sessions whose checkpoints are now stale."""
    with store.read(learner) as records:
        if (session := sessions.find(records, session_id)) is None:
            return {session_id}
    changed_sessions = excerpts.remove_from_turns(store, learner, session.created)
    _delete_rows(store, learner, tables.turns, tables.turns.c.session == session_id)
    _delete_passages(store, learner, tables.materials.c.session == session_id)
    _delete_rows(store, learner, tables.materials, tables.materials.c.session == session_id)
    with store.write(learner) as records:
        excerpts.remove_inherited_summaries(records, session)
        excerpts.remove_briefings(records, session.created)
        if sessions.find(records, session_id):
            sessions.remove(records, session_id)
    return {session_id, *changed_sessions}


def delete_document(store: Store, learner: str, document_id: str) -> set[str]:
    """Return the ids of the sessions whose checkpoints are now stale."""
    with store.read(learner) as records:
        document = materials.get(records, document_id, "document")
    # A replaced document keeps its id but not its date, so every turn is examined.
    changed_sessions = excerpts.remove_from_turns(store, learner, None, document.id)
    excerpts.remove_quotes(store, learner, document.id)
    _delete_passages(store, learner, tables.materials.c.id == document.id)
    with store.write(learner) as records:
        excerpts.remove_briefings(records, None)
        materials.remove(records, document.id)
    return changed_sessions


def delete_learner_data(store: Store, learner: str, *, keep_account: bool) -> None:
    """With `keep_account`, the learner and their tokens and sign-ins remain."""
    account_tables = (tables.learners, tokens, sign_ins)
    children_first = [t for t in reversed(all_tables()) if t not in account_tables]
    for table in children_first:
        _delete_rows(store, learner, table)
    with store.write(learner) as records:
        for table in children_first:  # rows that another process has added meanwhile
            records.db.execute(delete(table).where(owned_by(table, learner)))
        sessions.save_profile(records, Profile())
        records.released.add(learner_prefix(learner))
        if not keep_account:
            accounts.remove(records)


def _delete_passages(store: Store, learner: str, condition: ColumnElement[bool]) -> None:
    """A cascade would delete all the passages of a long text in one transaction."""
    serials = select(tables.materials.c.serial).where(owned_by(tables.materials, learner))
    _delete_rows(store, learner, passages, passages.c.material.in_(serials.where(condition)))


def _delete_rows(
    store: Store, learner: str, table: Table, *conditions: ColumnElement[bool]
) -> None:
    """Each batch is selected by primary key, so none rescans the table under the write lock."""
    with store.read(learner) as records:
        query = select(*table.primary_key).where(owned_by(table, learner), *conditions)
        keys = records.db.execute(query).mappings().all()
    removal = delete(table).where(
        *(column == bindparam(column.name) for column in table.primary_key)
    )
    for batch in batched(keys, _ROWS_PER_BATCH, strict=False):
        with store.write_batch(learner) as records:
            if table is tables.materials:  # this also releases their blobs
                materials.remove_where(
                    records, table.c.serial.in_([key["serial"] for key in batch])
                )
            else:
                records.db.execute(removal, list(map(dict, batch)))
