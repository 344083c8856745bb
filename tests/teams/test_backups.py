import json
import random
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.backends import on_both
from tests.teams.data import contents, search, study
from tests.teams.trials import LONG, findings
from tutorgraph.library import documents
from tutorgraph.store import accounts, materials
from tutorgraph.store.blobs import FolderBlobs, session_prefix
from tutorgraph.store.failures import BlobError


@pytest.fixture
def backup(chat, run):
    chat.token = study(chat)
    assert run("backup", "a.zip") == (0, "a.zip\nBacked up ada.\n")
    return Path("a.zip")


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    with zipfile.ZipFile("changed.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return "changed.zip"


def in_manifest(**changes):
    def change(files):
        files["manifest.json"] = json.dumps(json.loads(files["manifest.json"]) | changes)

    return change


def in_rows(statement):
    def change(files):
        Path("rows.db").write_bytes(files["records.db"])
        with closing(sqlite3.connect("rows.db")) as db, db:
            db.execute(statement)
        files["records.db"] = Path("rows.db").read_bytes()

    return change


@pytest.mark.parametrize(("backend", "to"), [("sqlite", "postgres"), ("postgres", "sqlite")])
def test_a_learner_moves_in_among_others(backup, chat, run, move_to, open_chat, to):
    before = contents(chat.services.store, "ada")
    assert all(before[name] for name in ("exam_cards", "attempts", "tokens", "blobs"))
    target = move_to(to)
    assert run("restore", backup, "--as", "bo")[0] == 0  # this takes the serials that ada had
    assert run("restore", backup)[0] == 0
    assert contents(target, "ada") == before
    assert contents(target, "bo") == before | {"tokens": []}
    assert accounts.learner_with(target, chat.token) == "ada"
    assert list(target.blobs.under(session_prefix("ada", "s1")))
    assert search("ada", "moon pulls")
    assert findings() == []
    moved = open_chat()
    moved("Why is that?")
    assert moved.result["error"] is None
    assert len(contents(target, "ada")["turns"]) == len(before["turns"]) + 1


@on_both
def test_existing_data_is_replaced_only_when_asked(backup, chat, run, store):
    before = contents(store, "ada")
    chat(f"Why later?{LONG}")
    with store.write("ada") as records:
        accounts.revoke(records)
    later = contents(store, "ada")
    code, said = run("restore", backup)
    assert (code, "--replace" in said, contents(store, "ada")) == (2, True, later)
    assert run("restore", backup, "--replace")[0] == 0
    assert contents(store, "ada") == before | {"tokens": later["tokens"]}
    assert accounts.learner_with(store, chat.token) is None  # a revoked token stays revoked
    assert chat.graph.get_state({"configurable": {"thread_id": "s1"}}).values == {}
    assert findings() == []


@on_both
def test_a_restore_that_fails_leaves_nothing(chat, run, move_to, monkeypatch, backend):
    study(chat)
    documents.add_text(chat.services.store, "bo", LONG)
    assert run("backup", "all.zip") == (0, "all.zip\nBacked up 2 learners.\n")
    target = move_to(backend)
    put = type(target.blobs).put

    def until_the_last_learner(blobs, key, content, **_):
        if key.startswith(session_prefix("bo", "")[:32]):
            raise BlobError("No room.")
        put(blobs, key, content)

    monkeypatch.setattr(type(target.blobs), "put", until_the_last_learner)
    assert run("restore", "all.zip") == (1, "No room.")
    assert (target.learners(), list(target.blobs.under(""))) == ([], [])
    assert run("restore", "all.zip", "--as", "cy")[0] == 2
    assert run("restore", "all.zip", "--learner", "cy")[0] == 2
    assert run("restore", "all.zip", "--learner", "ada")[0] == 0
    assert target.learners() == ["ada"]


def test_bad_archives_are_refused(backup, chat, run, move_to):
    before, target = contents(chat.services.store, "ada"), move_to("sqlite")
    for change, words in [
        (in_manifest(revision="9999", learners={"a new": "shape"}), "newer release"),
        (in_manifest(format="other"), "not a backup"),
        (lambda files: files.pop("manifest.json"), "not a backup"),
        (lambda files: files.pop("records.db"), "damaged"),
        (lambda files: files.pop(next(name for name in files if "/texts/" in name)), "damaged"),
        (lambda files: files.update({"records.db": b"not a database" * 99}), "damaged"),
        (in_manifest(learners=["ada", "nobody"]), "damaged"),
        (in_rows("UPDATE materials SET blob = '../../outside' WHERE blob != ''"), "damaged"),
        (in_rows("UPDATE sessions SET focus = '{'"), "damaged"),
        (in_rows("DELETE FROM cards"), "damaged"),
        (in_rows("DROP TABLE attempts"), "damaged"),
    ]:
        code, said = run("restore", rewritten(backup, change))
        assert code != 0 and words in said, said
    assert "cannot be opened" in run("restore", "absent.zip")[1]

    whole, dice = backup.read_bytes(), random.Random(5)
    for at in [*dice.sample(range(len(whole)), 20), *dice.sample(range(-600, 0), 30)]:
        flipped = bytearray(whole)
        flipped[at] ^= 1 << dice.randrange(8)
        for content in (whole[:at], flipped):
            Path("bad.zip").write_bytes(content)
            if run("restore", "bad.zip")[0] == 0:  # the bit was in a date, or the like
                assert contents(target, "ada") == before
                target = move_to("sqlite")
            assert target.learners() == []


def test_a_backup_never_replaces_a_file(backup, run, home):
    assert run("backup", backup)[0] == run("backup", "--learner", "nobody")[0] == 2
    assert run("backup")[0] == run("backup")[0] == 0
    assert [file.stat().st_mode & 0o77 for file in (home / "backups").iterdir()] == [0, 0]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_backup_is_consistent_when_data_goes_meanwhile(store, run, move_to, monkeypatch):
    doomed = documents.add_text(store, "ada", LONG).document
    under = FolderBlobs.under

    def after_a_deletion(blobs, prefix):
        with store.write("ada") as records:  # it would hang if the backup held a lock
            materials.remove(records, doomed.id)
        return under(blobs, prefix)

    monkeypatch.setattr(FolderBlobs, "under", after_a_deletion)
    assert run("backup", "a.zip")[0] == 0
    monkeypatch.setattr(FolderBlobs, "under", under)
    target = move_to("sqlite")
    assert run("restore", "a.zip")[0] == 0
    assert contents(target, "ada")["materials"] == []


def test_a_backup_of_damaged_data_keeps_the_rest_and_says_so(store, run, move_to):
    documents.add_text(store, "ada", LONG)
    store.blobs.delete(next(store.blobs.under("")))
    code, said = run("backup", "a.zip")
    assert code == 1 and "already missing: 1" in said
    move_to("sqlite")
    assert run("restore", "a.zip")[0] == 0
