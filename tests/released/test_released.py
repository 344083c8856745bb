"""What each release stored must open, whole. See record.py for how a folder here is made."""

import json

import pytest

from tests.released.homes import RELEASES, install_home
from tests.server.running import Client, in_a_thread
from tests.teams.conftest import run  # noqa: F401
from tutorgraph.settings import Settings
from tutorgraph.store import attempts, reviews
from tutorgraph.store.database import OWNER, open_store

pytestmark = pytest.mark.parametrize(
    ("door", "backend"), [("home", "sqlite"), ("backup", "sqlite"), ("backup", "postgres")]
)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, door, home, standin, monkeypatch, run):  # noqa: F811
    standin.use("openai")
    monkeypatch.setenv("TUTOR_EMBEDDING_MODEL", "openai:words")
    folder = request.param
    if door == "backup":
        assert run("restore", folder / "backup.zip")[0] == 0
        return folder
    install_home(folder, home)
    return folder


@pytest.fixture
def api(release):
    with in_a_thread() as server, Client(server.url) as client:
        yield client


def cut_to(then, now):
    """Today's answer, without the fields that it has gained since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: cut_to(then[key], now[key]) for key in then.keys() & now.keys()}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(cut_to, then, now, strict=True))
    return now


def assert_whole(release, api):
    for path, then in json.loads((release / "shown.json").read_bytes()).items():
        assert cut_to(then, api.get(path).json()) == then, path
    store = open_store(Settings())
    with store.read(OWNER) as records:
        assert [(one.answer[3:], one.score) for one in attempts.newest(records, 9)] == [("Mars", 0)]
        assert [one.rating for one in reviews.history(records)] == ["good", "again"]
    store.engine.dispose()


def test_everything_is_there_before_a_check_and_after_it(release, api, run):  # noqa: F811
    assert_whole(release, api)
    assert run("check")[0] == 0
    assert_whole(release, api)


@pytest.mark.parametrize("embedding", ["off", "openai:words"])
def test_it_can_be_searched_at_once(release, run, monkeypatch, embedding):  # noqa: F811
    monkeypatch.setenv("TUTOR_EMBEDDING_MODEL", embedding)
    for query, kind, text in [
        ("tidal ranges", "document", "at its widest"),
        ("引力", "document", "潮差最小"),
        ("力", "document", "潮差最小"),
        ("harbour 1500 minutes", "artifact", "On day 30"),
        ("sleep", "memory", "I sleep badly"),
    ]:
        _, said = run("search", query, "--kind", kind, "--json")
        hits = json.loads(said.splitlines()[0])
        assert any(text in hit["text"] and hit["relevant"] for hit in hits), query


def test_the_open_quiz_goes_on(api, standin):
    api.say("2. Mercury", session="quiz")
    [quiz] = api.turns("quiz")[-1]["artifacts"]
    assert [item["score"] for item in quiz["items"]] == [0, 1]
    assert quiz["sitting"]["over"]
    assert not standin.requests


def test_a_session_goes_on_with_its_past(api, standin):
    api.say("为什么？", session="zh")
    assert "月相" in standin.requests[0].prompt
    assert "我喜欢先看例子" in standin.requests[0].prompt


def test_a_deleted_memory_leaves_the_prompt_and_the_transcript(api, standin):
    (memory,) = api.read("/api/memories", tag="PREF")["items"]
    api.ok("DELETE", f"/api/memories/{memory['id']}")
    api.say("为什么？", session="zh")
    assert "先看例子" not in standin.requests[0].prompt
    shown = json.dumps(api.turns("zh"), ensure_ascii=False)
    assert "先看例子" not in shown
    assert "月相" in shown
