import asyncio
import os
import time
from pathlib import Path

import pytest
from langgraph.checkpoint.base import empty_checkpoint

from tests.backends import on_both
from tests.teams.outages import Relay, free_port
from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.errors import InputError, TutorError
from tutorgraph.settings import Settings
from tutorgraph.store.blobs import open_blobs
from tutorgraph.store.database import open_store
from tutorgraph.store.failures import BlobError, StorageError

only_local = pytest.mark.parametrize("backend", ["sqlite"])
only_servers = pytest.mark.parametrize("backend", ["postgres"])


@on_both
def test_blobs(store):
    blobs = store.blobs
    for key in ("a/潮 汐+1.md", "a/b/c", "ab/d"):
        blobs.put(key, key.encode())
    blobs.put("a/b/c", b"")
    assert sorted(blobs.under("a/")) == ["a/b/c", "a/潮 汐+1.md"]
    assert (blobs.get("a/b/c"), blobs.get("ab/d")) == (b"", b"ab/d")
    for _ in range(2):
        blobs.delete("ab/d")
    assert list(blobs.under("ab/")) == []
    with pytest.raises(FileNotFoundError, match="is missing"):
        blobs.get("ab/d")


@only_local
@pytest.mark.parametrize(
    ("settings", "database", "folder"),
    [
        ({}, "home/tutor.db", "home/blobs"),
        ({"database_url": "sqlite:///new/a b.db"}, "new/a b.db", "new/a b-blobs"),
        ({"blob_url": "kept/here"}, "home/tutor.db", "kept/here"),
        ({"blob_url": "file://{}/my%20blobs"}, "home/tutor.db", "my blobs"),
    ],
)
def test_where_local_data_goes(settings, database, folder):
    store = open_store(Settings(**{name: url.format(Path.cwd()) for name, url in settings.items()}))
    store.blobs.put("key", b"")
    assert Path(database).exists() and Path(folder, store.scope, "key").exists()


@only_local
@pytest.mark.parametrize(
    "settings",
    [
        {"database_url": "mysql://ada:hunter2@127.0.0.1/x"},
        {"database_url": "ada:hunter2@127.0.0.1"},
        {"database_url": "postgresql://ada:p@hunter2@127.0.0.1/x"},
        {"database_url": "postgresql://ada:hunter2"},
        {"database_url": "sqlite://"},
        {"blob_url": "s3://ada:hunter2@bucket/x"},
        {"blob_url": "s3://"},
        {"blob_url": "gs://bucket"},
    ],
)
def test_a_bad_url_is_named_and_not_quoted(settings):
    with pytest.raises(InputError, match=f"TUTOR_{next(iter(settings)).upper()}") as refused:
        open_store(Settings(**settings))
    assert "hunter2" not in str(refused.value)


@only_servers
def test_failures_are_one_line_without_the_password():
    url = os.environ["TUTOR_DATABASE_URL"]
    for wrong, words in [
        (f"postgres://ada:hunter2@127.0.0.1:{free_port()}/x", "refused"),
        (f"postgresql://tutor:hunter2@{url.partition('@')[2]}", "authentication failed"),
        (f"{url}&password=hunter2", "authentication failed"),
        (f"{url}&unheard_of=1", "unheard_of"),
    ]:
        settings = Settings(database_url=wrong)
        for use in (open_store, lambda settings: open_saver(settings).owners()):
            with pytest.raises(StorageError, match=words) as failed:
                use(settings)
            assert "hunter2" not in str(failed.value) and "\n" not in str(failed.value)


@only_servers
def test_s3_settings_may_be_in_the_env_file(monkeypatch, approve_env_file):
    lines = [f"{name}={value}" for name, value in os.environ.items() if name.startswith("AWS_")]
    Path(".env").write_text("\n".join(lines))
    approve_env_file()
    for name in ("AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "")
    blobs = open_blobs(Settings())
    assert blobs._aws.aws_endpoint.startswith("http://127.0.0.1:")
    blobs.put("key", b"kept")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    with pytest.raises(TutorError, match="SignatureDoesNotMatch"):
        open_blobs(Settings()).get("key")


@only_servers
def test_a_silent_s3_is_given_up_on(monkeypatch):
    with Relay(int(os.environ["AWS_ENDPOINT_URL"].rpartition(":")[2])) as relay:
        monkeypatch.setenv("AWS_ENDPOINT_URL", relay.url)
        monkeypatch.setattr("tutorgraph.store.s3._READ_SECONDS", 0.3)
        blobs, relay.mode, began = open_blobs(Settings()), "hang", time.monotonic()
        with pytest.raises(BlobError, match="ReadTimeout"):
            blobs.get("key")
        assert time.monotonic() - began < 10


@on_both
def test_one_whole_checkpoint_is_kept_when_runs_overlap():
    saver, thread = (
        open_saver(Settings()),
        {"configurable": {"thread_id": "t", "checkpoint_ns": ""}},
    )

    def after(parent, **values):
        new = {
            name: saver.get_next_version(parent["channel_versions"].get(name), None)
            for name in values
        }
        checkpoint = empty_checkpoint() | {
            "channel_values": parent["channel_values"] | values,
            "channel_versions": parent["channel_versions"] | new,
        }
        saver.put_writes(asyncio.run(saver.aput(thread, checkpoint, {}, new)), [("a", [0])], "task")
        return checkpoint

    first = after(empty_checkpoint(), a=[1], b=[1])
    after(first, a=[2])
    after(first, b=[3])  # it still needs the first value of `a`
    [kept] = saver.list(thread)
    assert kept.checkpoint["channel_values"] == {"a": [1], "b": [3]}
    with saver.engine.connect() as db:
        sizes = (
            {"writes": 1}
            if db.dialect.name == "sqlite"
            else {"checkpoint_writes": 1, "checkpoint_blobs": 2}
        )
        assert {
            table: db.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() for table in sizes
        } == sizes
