"""Rebuilding what is derived from a learner's records. Each step counts what it had to mend."""

from contextlib import suppress
from statistics import mode

from sqlalchemy import delete, func, select, update

from tutorgraph.library.search.indexing import index_pending, passages_of
from tutorgraph.store import materials as stored_materials
from tutorgraph.store import sessions
from tutorgraph.store.blobs import learner_prefix, session_prefix
from tutorgraph.store.database import Records, Store
from tutorgraph.store.failures import MissingBlobError
from tutorgraph.store.logs import rebuild_log
from tutorgraph.store.passage_tables import passages, vectors
from tutorgraph.store.passages import NewPassage
from tutorgraph.store.references import DRAFT, LOG, REFERRED
from tutorgraph.store.tables import materials


def recount_sessions(store: Store, learner: str) -> int:
    mended = 0
    for name in _session_ids(store, learner):
        with store.write(learner) as records:
            mended += sessions.recount(records, name)
    return mended


def mend_index(store: Store, learner: str) -> int:
    """Only what differs from its text is cut again, since embedding it again is slow."""
    indexed = select(materials.c.serial).where(materials.c.learner == learner, materials.c.indexed)
    with store.read(learner) as records:
        wrong = [one for one in records.db.scalars(indexed).all() if _misindexed(records, one)]
    for serial in wrong:
        with store.write(learner) as records:
            records.db.execute(delete(passages).where(passages.c.material == serial))
            records.db.execute(update(materials).filter_by(serial=serial).values(indexed=False))
    index_pending(store, learner)
    return len(wrong)


def _misindexed(records: Records, serial: int) -> bool:
    whole = select(*stored_materials.COLUMNS, materials.c.text, materials.c.blob)
    if (row := records.db.execute(whole.filter_by(serial=serial)).first()) is None:
        return False
    material = stored_materials.from_row(row)
    stored = select(*passages.c[NewPassage._fields]).filter_by(material=serial)
    try:
        text = stored_materials.stored_text(records, row.text, row.blob)
        found = records.db.execute(stored.order_by(passages.c.number)).all()
    except MissingBlobError:  # it was deleted a moment ago
        return False
    except ValueError:
        return True
    right = list(passages_of(material, text if material.searchable else ""))
    return right != [NewPassage(*one)._replace(headings=tuple(one.headings)) for one in found]


def mend_vectors(store: Store, learner: str) -> int:
    """Passages are embedded in order, so all from the first gap or misfit are embedded again."""
    own = vectors.c.learner == learner
    with store.write(learner) as records:
        dropped = 0
        for space in records.db.scalars(select(vectors.c.space).where(own).distinct()).all():
            in_space = own & (vectors.c.space == space)
            lengths = select(passages.c.serial, func.length(vectors.c.whole)).outerjoin(
                vectors, in_space & (vectors.c.passage == passages.c.serial)
            )
            rows = records.db.execute(lengths.where(passages.c.learner == learner)).all()
            usual = mode(length for _, length in rows if length is not None)
            if odd := [serial for serial, length in rows if length != usual]:
                later = delete(vectors).where(in_space, vectors.c.passage >= min(odd))
                dropped += records.db.execute(later).rowcount
    return dropped


def remove_orphans(store: Store, learner: str) -> int:
    keys = list(store.blobs.under(learner_prefix(learner)))
    # Read after the listing, so that a session that has just begun is among them.
    alive = {session_prefix(learner, name) for name in _session_ids(store, learner)}
    stale = {
        key for key in keys if LOG.fullmatch(key) and f"{key.rpartition('/')[0]}/" not in alive
    }
    suspects = {key for key in keys if REFERRED.fullmatch(key) or DRAFT.fullmatch(key)}
    return store.delete_unreferenced(learner, stale | suspects)


def rewrite_logs(store: Store, learner: str) -> None:
    for name in _session_ids(store, learner):
        with suppress(MissingBlobError):
            rebuild_log(store, learner, name)


def _session_ids(store: Store, learner: str) -> list[str]:
    with store.read(learner) as records:
        return [session.id for session in sessions.newest(records, children=True)]
