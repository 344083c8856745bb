"""`tutor check`: name what is damaged, and mend all that can be. It may run beside a server."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select

from tutorgraph.checkpoints.leases import expel_stale
from tutorgraph.checkpoints.savers import checkpoints_file, open_saver
from tutorgraph.checkpoints.threads import owner_of
from tutorgraph.library.search import Search
from tutorgraph.models.contract import ModelError, Progress
from tutorgraph.safety import repairs, soundness
from tutorgraph.settings import Settings
from tutorgraph.store import identity
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.database import Store
from tutorgraph.store.failures import CorruptError
from tutorgraph.store.references import OF_A_LEARNER
from tutorgraph.store.tables import sessions


@dataclass(frozen=True)
class Finding:
    kind: Literal["damaged", "mended", "note"]
    what: str


def check(
    settings: Settings,
    store: Store,
    search: Search,
    progress: Progress,
    remove_strays: bool = False,
) -> Iterator[Finding]:
    with store.connection() as db:
        damage = soundness.database_damage(db)
    yield from (Finding("damaged", what) for what in damage)
    if damage:  # rows that cannot be trusted must not decide which blobs are deleted
        return
    finished = store.finish_erasures()
    sound = []
    for learner in store.learners():
        findings = list(_check_learner(store, learner))
        yield from (Finding(one.kind, f"{learner}: {one.what}") for one in findings)
        if all(one.kind != "damaged" for one in findings):
            sound.append(learner)
    yield from _check_checkpoints(store, settings)
    yield from _check_strays(store, remove_strays)
    yield from _check_other_scopes(store)
    if not (finished and store.scrub()):
        yield Finding("note", "deleted data is not all removed yet: run `tutor check` again")
    yield from _finish_embedding(search, progress, sound)


def _finish_embedding(search: Search, progress: Progress, learners: list[str]) -> Iterator[Finding]:
    try:
        for learner in learners:
            search.embed_pending(learner, progress)
    except ModelError as error:
        yield Finding("note", f"search goes by keywords until it can embed: {error}")


def _check_learner(store: Store, learner: str) -> Iterator[Finding]:
    with store.read(learner) as records:
        unreadable = soundness.unreadable_tables(records.db, learner)
        damage = unreadable or list(soundness.lost_messages(records))
    if not unreadable:
        damage += soundness.damaged_blobs(store, learner)
    yield from (Finding("damaged", what) for what in damage)
    if damage:  # the logs, the index and the orphans may hold the only copy of what was lost
        return
    with store.write(learner) as records:
        expelled = expel_stale(records)
    mended = {
        "interrupted turns closed": expelled,
        "sessions recounted": repairs.recount_sessions(store, learner),
        "texts indexed again": repairs.mend_index(store, learner),
        "vectors to be made again": repairs.mend_vectors(store, learner),
        "orphaned blobs removed": repairs.remove_orphans(store, learner),
    }
    repairs.rewrite_logs(store, learner)
    yield from (Finding("mended", f"{what}: {count}") for what, count in mended.items() if count)


def _check_checkpoints(store: Store, settings: Settings) -> Iterator[Finding]:
    saver = open_saver(settings)
    try:
        owners = saver.owners()  # before the sessions, so that a new one is not taken for gone
        with store.connection() as db:
            owners -= {owner_of(*row) for row in db.execute(select(*sessions.c["learner", "id"]))}
        saver.forget_owners(owners)
        saver.scrub()
        if owners:
            yield Finding("mended", f"checkpoints of deleted sessions removed: {len(owners)}")
    except CorruptError:
        if (file := checkpoints_file(settings)) is None:
            raise
        saver.close()
        for part in file.parent.glob(f"{file.name}*"):
            part.unlink()
        yield Finding("mended", f"{file} was corrupt and is removed; it held no finished work")
    finally:
        saver.close()


def _check_strays(store: Store, remove: bool) -> Iterator[Finding]:
    """Blobs of no learner in this database's scope, and the originals of those it has adopted."""
    keys = list(filter(OF_A_LEARNER.fullmatch, store.blobs.under("")))
    known = {learner_prefix(learner) for learner in store.learners()}
    strays = [key for key in keys if f"{key.partition('/')[0]}/" not in known]
    if not (stray_count := len(strays) + len(identity.list_originals(store.blobs))):
        return
    if remove:
        for key in strays:
            store.blobs.delete(key)
        identity.remove_originals(store.blob_root, store.blobs)
        yield Finding("mended", f"unused blobs removed: {stray_count}")
    else:
        advice = "Once every database that uses it is upgraded, pass --remove-strays"
        yield Finding(
            "note", f"unused blobs in {store.blob_root.where('')}: {stray_count}. {advice}"
        )


def _check_other_scopes(store: Store) -> Iterator[Finding]:
    for scope in sorted({key.partition("/")[0] for key in store.blob_root.under("")}):
        if scope.startswith(identity.SCOPE_PREFIX) and scope != store.scope:
            yield Finding(
                "note",
                f"{store.blob_root.where(scope)} is another database's. Delete it if that is gone",
            )
