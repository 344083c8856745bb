import pytest
from sqlalchemy import text

from tests.backends import on_both
from tests.teams.data import contents, search, study
from tests.teams.trials import LONG, findings
from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.graph.conversation import Conversations
from tutorgraph.library import documents
from tutorgraph.settings import Settings
from tutorgraph.store.blobs import learner_prefix, session_prefix
from tutorgraph.store.references import LOG
from tutorgraph.store.schema import all_tables


def execute(store, *statements):
    with store.transaction() as db:
        for statement in statements:
            db.execute(text(statement))


def count(store, table):
    with store.connection() as db:
        return db.scalar(text(f"SELECT count(*) FROM {table}"))


def logs(store):
    return {key: store.blobs.get(key) for key in store.blobs.under("") if LOG.fullmatch(key)}


@on_both
def test_what_is_derived_is_rebuilt(chat, store, run):
    study(chat)
    code, said = run("check")
    assert (code, "Mended" in said, "TUTOR_EMBEDDING_MODEL is off" in said) == (0, False, True)
    before, written, indexed = contents(store, "ada"), logs(store), count(store, "passages")

    execute(
        store,
        "UPDATE sessions SET turns = 1, live_tokens = 7, total_tokens = 0, live_messages = 99",
        "DELETE FROM passages WHERE serial = (SELECT min(serial) FROM passages)",
    )
    orphans = [f"{learner_prefix('ada')}texts/0", f"{session_prefix('ada', 'gone')}00001.md"]
    for key in (*orphans, *written):
        store.blobs.put(key, b"wrong")
    assert [finding.what for finding in findings()] == [
        "ada: sessions recounted: 1",
        "ada: texts indexed again: 1",
        "ada: orphaned blobs removed: 2",
    ]
    assert (contents(store, "ada"), logs(store), count(store, "passages")) == (
        before,
        written,
        indexed,
    )
    assert findings() == []


@on_both
def test_embedding_is_finished_and_its_gaps_are_filled(model, store, run, monkeypatch):
    monkeypatch.setenv("TUTOR_EMBEDDING_MODEL", "openai:embedder")
    documents.add_text(store, "ada", LONG)
    assert run("check")[0] == 0
    assert count(store, "vectors") == count(store, "passages") > 1
    execute(store, "DELETE FROM vectors WHERE passage = (SELECT min(passage) FROM vectors)")
    assert "vectors to be made again" in run("check")[1]
    assert count(store, "vectors") == count(store, "passages")


@on_both
def test_damage_is_named_and_nothing_is_swept(chat, store, run):
    study(chat)
    picture, *texts = (key for key in store.blobs.under("") if not LOG.fullmatch(key))
    store.blobs.delete(picture)
    for key in texts:
        store.blobs.put(key, b"\xff")
    execute(store, "DELETE FROM materials WHERE turn = 3 AND type = 'tutor'")
    written = logs(store)
    code, said = run("check")
    assert code == 1
    for words in (
        "ada: the reply of turn 3 in session 's1' is missing",
        "ada: a message in turn 5 of session 's1' is corrupt",
        "('tides.md') is corrupt",
        "ada: a picture on flashcard fmoon is missing",
    ):
        assert words in said
    assert logs(store) == written


@pytest.mark.parametrize("backend", ["sqlite"])
def test_corrupt_files(chat, run, home):
    study(chat)
    chat.services.close()
    chat.graph.checkpointer.close()
    (home / "checkpoints.db").write_bytes(b"rubbish" * 999)
    code, said = run("check")
    assert code == 0 and "checkpoints.db was corrupt" in said
    whole = (home / "tutor.db").read_bytes()
    for content in (whole[: len(whole) // 2] + bytes(len(whole) // 2), b"rubbish" * 999):
        (home / "tutor.db").write_bytes(content)
        code, said = run("check")
        assert code == 1 and "tutor restore" in said


def test_blobs_of_no_learner_go_only_when_asked(store, run):
    for key in (f"{learner_prefix('elsewhere')}texts/0", "holiday.jpg"):
        store.blobs.put(key, b"kept")
    assert "--remove-strays" in run("check")[1]
    assert len(list(store.blobs.under(""))) == 2
    assert run("check", "--remove-strays")[0] == 0
    assert list(store.blobs.under("")) == ["holiday.jpg"]


@on_both
@pytest.mark.parametrize("gone", ["session", "learner"])
def test_deleting_leaves_nothing_behind(chat, store, run, gone):
    """The chat is an embedding host's: it names its own thread, and here its own session too."""
    chat(f"I wonder about zebras.{LONG}", tutor_session="doomed")
    chat.services.upkeep.close()
    assert search("ada", "zebras")
    saver = open_saver(Settings())
    assert list(saver.list(None))
    if gone == "session":
        Conversations(chat.services).delete("doomed", "ada")
    else:
        study(chat)
        assert run("user", "remove", "ada", "--yes")[0] == 0
    assert list(saver.list(None)) == list(store.blobs.under("")) == []
    left = [table.name for table in all_tables() if count(store, table.name)]
    assert left == ["learners"] * (gone == "session")


@on_both
def test_checkpoints_that_outlived_their_session_are_removed(chat, store):
    chat("Why is it so?")
    chat.services.upkeep.close()
    execute(store, "DELETE FROM sessions")
    assert "checkpoints of deleted sessions removed: 1" in [one.what for one in findings()]
    assert list(chat.graph.checkpointer.list(None)) == []
