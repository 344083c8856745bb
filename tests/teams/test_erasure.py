"""The mechanisms behind deletion. `test_erasure_property.py` tests them together."""

import os
import random
import re
import sqlite3
import threading
import time
from contextlib import closing
from datetime import UTC, timedelta
from itertools import pairwise

import pytest
from sqlalchemy import event

from tests.backends import on_both
from tests.practice.scene import NOW, flashcard
from tests.server.running import Client, eventually, in_a_thread
from tests.teams.data import contents
from tests.teams.forensics import Snapshot, find_word, read_files
from tests.teams.trials import LONG
from tutorgraph.library import documents
from tutorgraph.library.search.indexing import index_pending
from tutorgraph.material import now
from tutorgraph.practice import deck, trash
from tutorgraph.practice.chat_exports import store_chat_export
from tutorgraph.practice.exporting import Exporter
from tutorgraph.settings import Settings
from tutorgraph.store import continuing, deletion, migrations, scrubbing, sessions
from tutorgraph.store.automatic_backups import RETENTION
from tutorgraph.store.database import open_store
from tutorgraph.store.engines import open_sqlite
from tutorgraph.store.failures import BlobError

only_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def add_document(store, learner, word, text=LONG):
    return documents.add_text(store, learner, f"Notes\n\n{word} {text}").document.id


def create_automatic_backup(store):
    return store.backups.create(store.blobs, migrations.revisions()[-1])


@pytest.fixture
def fragmented_database(tmp_path):
    """Returns its path and engine. Every row with an odd id has been deleted."""
    path, generator = tmp_path / "data" / "rows.db", random.Random(0)
    engine = open_sqlite(path, "synchronous=OFF")
    with engine.connect() as db:
        db.exec_driver_sql("CREATE TABLE rows (id INTEGER PRIMARY KEY, text TEXT)")
        rows = [(n, f"<{n}>" + "x" * generator.randrange(300)) for n in range(4000)]
        db.exec_driver_sql("INSERT INTO rows VALUES (?, ?)", generator.sample(rows, len(rows)))
        db.exec_driver_sql("DELETE FROM rows WHERE id % 2 = 1")
        db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    yield path, engine
    engine.dispose()


def find_deleted_ids(path):
    content = b"".join(read_files(path.parent).values())
    return {number for number in map(int, re.findall(rb"<(\d+)>x", content)) if number % 2}


def test_scrubbing_removes_what_secure_delete_leaves(fragmented_database):
    path, engine = fragmented_database
    assert find_deleted_ids(path)
    with engine.connect() as db:
        expected_rows = db.exec_driver_sql("SELECT * FROM rows").all()
        db.exec_driver_sql("SELECT * FROM rows").all()  # its page cache now holds the stale bytes
        assert scrubbing.scrub_database(path)
        assert db.exec_driver_sql("SELECT * FROM rows").all() == expected_rows
        db.exec_driver_sql("UPDATE rows SET text = replace(text, 'xx', 'xy')")
        assert db.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    assert find_deleted_ids(path) == set()


def test_scrubbing_is_safe_beside_a_writer(fragmented_database, monkeypatch):
    monkeypatch.setattr(scrubbing, "_PAGES_PER_TRANSACTION", 100)
    monkeypatch.setattr(scrubbing, "_RETRY_INTERVAL_SECONDS", 0.01)
    path, engine = fragmented_database
    with engine.connect() as db:
        expected_rows = dict(db.exec_driver_sql("SELECT * FROM rows").all())
    stop = threading.Event()

    def write_rows():
        generator = random.Random(1)
        with engine.connect() as db:
            db.exec_driver_sql("PRAGMA wal_autocheckpoint=2")
            while not stop.wait(0.001):
                row = (2 * generator.randrange(3000), "y" * generator.randrange(400))
                db.exec_driver_sql("REPLACE INTO rows VALUES (?, ?)", row)
                expected_rows.update([row])

    (writer := threading.Thread(target=write_rows)).start()
    try:
        eventually(lambda: scrubbing.scrub_database(path))
    finally:
        stop.set()
        writer.join()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert dict(db.execute("SELECT * FROM rows")) == expected_rows
    assert find_deleted_ids(path) == set()


@only_sqlite
def test_a_long_read_only_delays_the_scrub(store, home, monkeypatch):
    monkeypatch.setattr(scrubbing, "_MAX_ATTEMPTS", 1)
    monkeypatch.setattr("tutorgraph.store.database._ERASURE_RETRY_SECONDS", 0.05)
    document_id = add_document(store, "ada", "zanzibar")
    with store.connection() as reader:
        reader.exec_driver_sql("BEGIN")
        reader.exec_driver_sql("SELECT * FROM learners").all()
        deletion.delete_document(store, "ada", document_id)
        assert Snapshot(store, home).find("zanzibar")
    eventually(lambda: not Snapshot(store, home).find("zanzibar"))


@on_both
def test_an_outage_of_the_blob_store_is_caught_up_on(store, home, monkeypatch):
    add_document(store, "ada", "zanzibar")

    def fail(*_):
        raise BlobError("The blob store is down.")

    with monkeypatch.context() as outage:
        outage.setattr(type(store.blobs), "delete", fail)
        deletion.delete_learner_data(store, "ada", keep_account=False)
    store.engine.dispose()
    restarted = open_store(Settings())
    assert list(restarted.blobs.under(""))
    assert restarted.finish_erasures()
    assert (Snapshot(restarted, home).find("zanzibar"), restarted.learners()) == (set(), [])
    restarted.engine.dispose()


@only_sqlite
def test_an_automatic_backup_keeps_only_the_other_learners(store, home, run, move_to):
    document_id = add_document(store, "ada", "zanzibar")
    add_document(store, "bo", "timbuktu")
    expected = contents(store, "bo")
    path = create_automatic_backup(store)
    assert run("backup", "manual.zip")[0] == 0
    modification_time = path.stat().st_mtime_ns
    deletion.delete_document(store, "ada", document_id)
    assert Snapshot(store, home).find("zanzibar") == set()
    assert path.stat().st_mtime_ns == modification_time
    target = move_to("sqlite")
    assert run("restore", path)[0] == 0
    assert (target.learners(), contents(target, "bo")) == (["bo"], expected)


def test_only_automatic_backups_expire(store, home, run):
    expired, recent = create_automatic_backup(store), create_automatic_backup(store)
    assert run("backup")[0] == 0
    [manual] = set((home / "backups").iterdir()) - {expired, recent}
    expiry_time = time.time() - RETENTION.total_seconds() - 1
    for path in (expired, manual):
        os.utime(path, (expiry_time, expiry_time))
    assert run("sessions")[0] == 0
    assert set((home / "backups").iterdir()) == {recent, manual}


def test_a_later_session_loses_what_it_inherited(chat, store, home):
    chat("Explain zanzibar")
    chat.services.upkeep.close()
    with store.write("ada") as records:
        heir = continuing.continued(records, now() + timedelta(hours=2))
        assert "zanzibar" in sessions.get(records, heir).summary
    chat.services.drop_checkpoints("ada", deletion.delete_session(store, "ada", "s1"))
    assert Snapshot(store, home).find("zanzibar") == set()


def test_a_document_leaves_the_quotes_on_cards_and_deleted_cards(store, home):
    document_id = add_document(store, "ada", "zanzibar")
    source = {"quote": "The tide at zanzibar", "document": document_id, "passage": 0}
    with store.write("ada") as records:
        deck.add(records, [flashcard("moon", **source), flashcard("sun", **source)], NOW, UTC)
        deck.delete(records, records.db.exec_driver_sql("SELECT id FROM cards").scalar(), now())
    deletion.delete_document(store, "ada", document_id)
    assert Snapshot(store, home).find("zanzibar") == set()
    with store.read("ada") as records:
        assert len(contents(store, "ada")["cards"]) == len(trash.list_deleted(records, now())) == 1


def test_an_export_that_overlaps_a_deletion_is_built_again(store):
    document_id = add_document(store, "ada", "zanzibar")

    def build_file():
        with store.read("ada") as records:
            file = Exporter(records, UTC).export("archive")
            has_document = bool(documents.listed(records))
        if has_document:
            deletion.delete_document(store, "ada", document_id)
        return file

    _, key = store_chat_export(store.blobs, "ada", build_file)
    assert list(store.blobs.under("")) == [key]
    assert find_word("zanzibar", [(key, store.blobs.get(key))]) == set()


def test_a_retry_does_not_bring_a_deleted_document_back(model):
    with in_a_thread() as server, Client(server.url) as api:

        def upload(name):
            files, headers = {"files": (name, b"The tide is high.")}, {"Idempotency-Key": name}
            return api.post("/api/documents", files=files, headers=headers)

        deleted, kept = upload("a.md").json(), upload("b.md").json()
        for _ in range(2):
            api.ok("DELETE", f"/api/documents/{deleted[0]['document']['id']}", key="deletion")
        assert (upload("a.md").status_code, upload("b.md").json()) == (410, kept)
        assert len(api.read("/api/documents")["items"]) == 1


@only_sqlite
@pytest.mark.parametrize("target", ["document", "learner"])
def test_a_large_deletion_is_split_into_small_transactions(store, target, monkeypatch):
    monkeypatch.setattr(deletion, "_ROWS_PER_BATCH", 10)
    text = "".join(f"\n\n# Part {number}\n\nThe tide is high." for number in range(100))
    document_id = add_document(store, "ada", "zanzibar", text)
    index_pending(store, "ada")
    passage_counts = []

    @event.listens_for(store.engine, "commit")
    def count_passages(db):
        passage_counts.append(db.exec_driver_sql("SELECT count(*) FROM passages").scalar())

    if target == "document":
        deletion.delete_document(store, "ada", document_id)
    else:
        deletion.delete_learner_data(store, "ada", keep_account=True)
    assert passage_counts[0] > 80 and passage_counts[-1] == 0
    assert max(a - b for a, b in pairwise(passage_counts)) == 10
