"""Restoring a backup: all of it or nothing, beside whatever other learners the database has."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Table, delete, literal, select, update
from sqlalchemy.exc import IntegrityError

from tutorgraph.checkpoints.latest import LatestSaver
from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.library.search.indexing import index_pending
from tutorgraph.safety.backups import Backup, open_backup
from tutorgraph.safety.repairs import rewrite_logs
from tutorgraph.store import leases, passages, sessions, subsessions
from tutorgraph.store.account_tables import tokens
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.copying import copy_learner
from tutorgraph.store.database import Records, Store
from tutorgraph.store.failures import StorageError
from tutorgraph.store.schema import all_tables, is_derived, owned_by
from tutorgraph.store.tables import learners
from tutorgraph.study.messages.profile import Profile
from tutorgraph.subsessions.workspace import Workspace


@dataclass(frozen=True)
class _Former:
    """What a learner had before."""

    sessions: list[str]
    blobs: set[str]


def restore(
    store: Store,
    saver: LatestSaver,
    path: Path,
    *,
    learner: str | None = None,
    name: str | None = None,
    replace: bool = False,
) -> list[str]:
    """Every learner in the backup or just one, who may be given a new `name`. Returns their ids."""
    with open_backup(path) as backup:
        names = _chosen(backup, path, learner, name)
        replaced = _copy_in(store, backup, names, replace)
        for old_name, new_name in names.items():
            _restore_agent_files(store, backup, old_name, new_name)
    try:
        for restored, former in replaced.items():
            saver.forget(restored, former.sessions)
            store.delete_unreferenced(restored, former.blobs)
            rewrite_logs(store, restored)
            index_pending(store, restored)
        if replace:
            store.scrub()
    except StorageError as error:
        raise StorageError(
            f"The backup is restored, but run `tutor check` to finish. {error}"
        ) from None
    return list(replaced)


def _restore_agent_files(store: Store, backup: Backup, old_name: str, learner: str) -> None:
    """Write the backup's files, and remove the workspaces of sessions that it does not have."""
    with store.read(learner) as records:
        workspaces = {
            child.id: Workspace(store.workspace_directory, learner, child)
            for child in subsessions.list_all(records)
        }
    current_roots = {workspace.root for workspace in workspaces.values()}
    for root in set(store.workspace_directory.glob(f"{learner_prefix(learner)}*")) - current_roots:
        shutil.rmtree(root, ignore_errors=True)
    prefix = f"{learner_prefix(old_name)}agents/"
    for name in (name for name in backup.archive.namelist() if name.startswith(prefix)):
        child_id, _, path = name.removeprefix(prefix).partition("/")
        if workspace := workspaces.get(child_id):
            workspace.restore_file(path, backup.archive.read(name))


def _chosen(backup: Backup, path: Path, learner: str | None, name: str | None) -> dict[str, str]:
    held = backup.manifest.learners
    if learner is not None and learner not in held:
        raise NotFoundError(f"{path} holds no learner {learner!r}.")
    chosen = held if learner is None else [learner]
    if name is not None and len(chosen) != 1:
        raise InputError(f"{path} holds {len(held)} learners: say which with --learner.")
    return {one: name or one for one in chosen}


def _copy_in(
    store: Store, backup: Backup, names: Mapping[str, str], replace: bool
) -> dict[str, _Former]:
    replaced: dict[str, _Former] = {}
    added: list[str] = []
    try:
        with store.transaction() as db:
            claimed = {old: store.claim(db, new) for old, new in names.items()}
            if not replace and (taken := [r.learner for r in claimed.values() if _has_data(r)]):
                raise InputError(
                    f"Nothing was restored, since {taken[0]!r} already has data here. "
                    "Pass --replace to overwrite it, or --as NAME to restore beside it."
                )
            for old, records in claimed.items():
                replaced[records.learner] = _copy_one(backup, old, records, added)
    except BaseException as error:
        # If the commit's answer was lost, the rows may be there, and need their blobs.
        if not isinstance(error, StorageError) or isinstance(error, OSError):
            with suppress(StorageError):
                for key in added:
                    store.blobs.delete(key)
        if isinstance(error, IntegrityError):
            raise InputError(
                "Nothing was restored: the backup clashes with another learner's rows."
            ) from None
        raise
    return replaced


def _copy_one(backup: Backup, old: str, records: Records, added: list[str]) -> _Former:
    before, after = learner_prefix(old), learner_prefix(records.learner)
    had_sessions = [session.id for session in sessions.newest(records, children=True)]
    had_blobs = set(records.blobs.under(after))
    _copy_rows(backup, old, records)
    for key in (key for key in backup.manifest.blobs if key.startswith(before)):
        if (new := after + key.removeprefix(before)) not in had_blobs:
            added.append(new)
        had_blobs.discard(new)
        records.blobs.put(new, backup.blob(key))
    return _Former(had_sessions, had_blobs)


def _copy_rows(backup: Backup, old: str, records: Records) -> None:
    db, name = records.db, records.learner
    # A token that has been revoked here must not come back, nor one pass to another name.
    keeps_tokens = old != name or _has_data(records) or _has_rows(records, tokens)
    tables = [t for t in all_tables() if t is not learners and not (t is tokens and keeps_tokens)]
    for table in reversed(tables):
        db.execute(delete(table).where(owned_by(table, name)))
    row = backup.db.execute(select(learners).where(learners.c.id == old)).one()._asdict()
    db.execute(update(learners).where(learners.c.id == name).values(row | {"id": name}))
    copy_learner(backup.db, db, tables, old, name)
    passages.clear(records)
    for held in leases.held(records):
        leases.expel(records, held)


def _has_data(records: Records) -> bool:
    own = (t for t in all_tables() if t not in (learners, tokens) and not is_derived(t))
    return sessions.profile(records) != Profile() or any(_has_rows(records, t) for t in own)


def _has_rows(records: Records, table: Table) -> bool:
    query = select(literal(1)).select_from(table).where(owned_by(table, records.learner))
    return records.db.scalar(query.limit(1)) is not None
