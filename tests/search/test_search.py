import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tutorgraph.library.search import Filter, Search, service
from tutorgraph.models.contract import ModelError
from tutorgraph.store import materials, sessions

OSMOSIS = "Osmosis moves water across a membrane."


def ids(hits):
    return [hit.passage.material for hit in hits]


@pytest.fixture
def talk(store, put):
    def add(session, *messages, **fields):
        with store.write("ada") as records:
            sessions.add(records, sessions.Session(id=session))
        for at, text in enumerate(messages):
            said = {"type": ("learner", "tutor")[at % 2], "session": session, "turn": at // 2}
            put(f"{session}{at}", text, kind="turn", **said, **fields)

    return add


def test_new_text_is_found_at_once_and_only_by_its_owner(search, put, embedder):
    assert search.find("ada", ["osmosis"]) == []
    put("a", OSMOSIS)
    put("hidden", OSMOSIS, searchable=False)
    [hit] = search.find("ada", ["membranes"])
    assert (hit.passage.text, hit.relevant, hit.closeness) == (OSMOSIS, True, None)
    assert search.find("bob", ["osmosis"]) == search.passages("bob", "a") == []
    assert not embedder.available
    assert "not been fetched" in search.keywords_only("ada")


@pytest.mark.parametrize("query", ["氧", "什么是氧？", "氧 氦"])
def test_one_chinese_character_finds_the_words_that_hold_it(search, put, query):
    put("twice", "植物吸收二氧化碳，放出氧气。", kind="artifact")
    put("once", "铁在潮湿的空气里慢慢氧化。", kind="artifact")
    put("other", "细胞膜控制物质进出。", kind="artifact")
    put("not hers", "氧气", learner="bob", kind="artifact")
    put("private", "我在高原上缺氧了。", kind="memory")
    assert ids(search.find("ada", [query])) == ["twice", "once"]


def test_one_character_is_found_in_either_script_and_in_a_title(search, put):
    put("traditional", "鋼鐵會生鏽。", kind="artifact")
    put("titled", "一种金属。", title="铁", kind="artifact")
    for query in "铁鐵":
        hits = search.find("ada", [query])
        assert {hit.passage.material for hit in hits if hit.relevant} == {"traditional", "titled"}


@pytest.mark.parametrize("queries", [[], [""], [" \0"], ["the of"], ["\ud800"], ["x" * 10**6]])
def test_an_empty_or_odd_query_finds_nothing(search, put, queries):
    put("a", OSMOSIS)
    put("blank", " ")
    assert search.find("ada", queries) == []


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (Filter(), {"note", "book", "s0", "t0"}),
        (Filter(kinds=["memory", "document"]), {"note", "book"}),
        (Filter(types=["pdf"]), {"book"}),
        (Filter(collections=["biology"]), {"book"}),
        (Filter(collections=["law"]), set()),
        (Filter(materials=["note", "gone"]), {"note"}),
        (Filter(session="t"), {"t0"}),
        (Filter(kinds=["turn"], exclude=["t0"]), {"s0"}),
    ],
)
def test_filters(search, put, talk, where, expected):
    put("note", OSMOSIS)
    put("book", OSMOSIS, kind="document", type="pdf", collection="biology")
    talk("s", OSMOSIS)
    talk("t", OSMOSIS)
    assert set(ids(search.find("ada", ["osmosis"], where))) == expected
    search.embed_pending("ada")
    assert set(ids(search.find("ada", ["osmosis"], where))) == expected


@pytest.mark.parametrize(
    ("query", "relevant"),
    [
        ("explain osmosis", True),
        ("Can you tell me how water crosses a membrane?", True),
        ("thanks, that helps a lot", False),
        ("explain the French Revolution", False),
    ],
)
@pytest.mark.parametrize("copies", [1, 60])
def test_judges_relevance_by_keywords_alone(search, put, query, relevant, copies):
    for copy in range(copies):
        put(f"a{copy}", f"{OSMOSIS} It helps a lot, as a French priest would explain.")
    assert search.find("ada", [query])[0].relevant == relevant


def test_meaning_finds_what_words_cannot(search, put):
    put("pet", "cat")
    put("other", OSMOSIS)
    assert search.find("ada", ["猫"]) == []
    search.embed_pending("ada")
    hits = search.find("ada", ["猫"])
    assert [(hit.passage.material, hit.relevant) for hit in hits] == [
        ("pet", True),
        ("other", False),
    ]
    assert search.keywords_only("ada") is None


def test_a_passage_without_its_vector_competes(search, put):
    put("old", "Water boils across the whole pan.")
    put("older", "Glass is made from sand.")
    search.embed_pending("ada")
    put("new", OSMOSIS)
    assert ids(search.find("ada", ["water across a membrane"]))[0] == "new"
    assert ids(search.find("ada", ["water boils in a pan"]))[0] == "old"


def test_a_quotation_finds_its_source(search, put):
    put("source", "Long ago, it is said, the firm was Founded by\nBill Gates in a small garage.")
    put("other", "Gates, Bill Gates, founded it.")
    assert ids(search.find("ada", ["bill gates founded"], limit=1)) == ["other"]
    assert ids(search.find("ada", ['"founded by Bill Gates"'], limit=1)) == ["source"]


def test_queries_are_fused_by_rank(search, put):
    for name, text in {"x": "xylem xylem", "both": "xylem phloem", "p": "phloem phloem"}.items():
        put(name, text)
    assert ids(search.find("ada", ["xylem", "phloem"], limit=1)) == ["both"]


def test_an_answer_is_found_through_its_question_in_the_same_session(search, talk):
    talk("s", "When is your chemistry exam?", "On the ninth.")
    talk("t", "Bananas are yellow.")
    hits = search.find("ada", ["chemistry exam"])
    assert [(hit.passage.material, hit.relevant) for hit in hits] == [("s0", True), ("s1", True)]
    assert search.find("ada", ["chemistry exam"], Filter(exclude=["s0"])) == []


def test_the_speaker_and_the_month_count(search, talk):
    talk("s", "Ada: Bob, I play chess.", created=datetime(2026, 3, 1, tzinfo=UTC))
    talk("t", "Bob: Ada, I play chess.", created=datetime(2026, 5, 1, tzinfo=UTC))
    talk("u", "Cy: Well, I play chess.", created=datetime(2026, 6, 1, tzinfo=UTC))
    asked = {"What does Ada play?": "s0", "chess in May": "t0", "三月 chess": "s0"}
    assert {query: ids(search.find("ada", [query]))[0] for query in asked} == asked


def test_keeps_up_with_another_process(store, search, put, embedder):
    other = Search(store, embedder)
    for number in range(12):
        put(f"a{number}", f"cat number{number}")
        assert ids(search.find("ada", [f"number{number}"])) == [f"a{number}"]
    other.embed_pending("ada")
    assert len(search.find("ada", ["猫"], limit=20)) == 12
    for number in range(11, 1, -1):
        with store.write("ada") as records:
            materials.remove(records, f"a{number}")
        assert len(search.find("ada", [f"cat number{number}"], limit=number)) == number
    other.rebuild("ada")
    assert sorted(ids(search.find("ada", ["cat"]))) == ["a0", "a1"]
    assert search.pending("ada") == 2


def test_embedding_gives_way_and_resumes(store, search, put, embedder):
    for number in range(40):
        put(f"a{number}", f"fact {number}")
    told = []
    search.embed_pending("ada", lambda *step: told.append(step), stop=lambda: bool(told))
    assert told == [("Embedding", 16, 40)]
    assert search.pending("ada") == 24
    Search(store, embedder).embed_pending("ada")
    assert (search.pending("ada"), len(embedder.embedded)) == (0, 40)


def test_a_changed_model_embeds_again_and_never_mixes(store, search, put, make_embedder):
    put("pet", "cat")
    search.embed_pending("ada")
    changed = make_embedder("other")
    changed.prepare()
    later = Search(store, changed)
    assert (later.pending("ada"), later.find("ada", ["猫"])) == (1, [])
    assert later.keywords_only("ada") == "Nothing has been embedded yet."
    later.embed_pending("ada")
    assert later.find("ada", ["猫"])[0].closeness == pytest.approx(1, abs=0.01)
    assert search.pending("ada") == 1


def test_a_model_swapped_under_its_name_is_reported(store, search, put, make_embedder):
    put("pet", "cat")
    search.embed_pending("ada")
    put("new", "dog")
    later = Search(store, make_embedder(width=64))
    later.embed_pending("ada")
    assert ids(later.find("ada", ["cat"])) == ["pet"]
    assert "rebuild" in later.keywords_only("ada")


def test_keywords_go_on_when_the_model_fails(search, put, embedder):
    put("a", OSMOSIS)
    embedder.broken = True
    with pytest.raises(ModelError):
        search.embed_pending("ada")
    assert "could not be fetched" in search.keywords_only("ada")
    embedder.broken = False
    search.embed_pending("ada")
    embedder.broken = True
    search.warm("ada")
    assert ids(search.find("ada", ["osmosis"])) == ["a"]
    assert "did not answer" in search.keywords_only("ada")


def test_an_unreadable_blob_waits_without_holding_up_the_rest(store, search, put):
    put("long", "mitosis", tokens=999)
    put("short", OSMOSIS)
    [key] = store.blobs.under("")
    store.blobs.delete(key)
    assert ids(search.find("ada", ["osmosis mitosis"])) == ["short"]
    store.blobs.put(key, b"mitosis")
    assert ids(search.find("ada", ["mitosis"])) == ["long"]


def test_indexes_are_dropped_to_stay_within_memory(search, put, monkeypatch):
    monkeypatch.setattr(service, "MEMORY", 1)
    for number, learner in enumerate(("ada", "bob", "ada")):
        put(f"n{number}", OSMOSIS, learner=learner)
        search.warm(learner)
        assert list(search._indexes) == [learner]
    assert len(search.find("ada", ["osmosis"])) == 2


def test_threads_add_embed_and_search_at_once(store, search, put, embedder):
    searches = [search, Search(store, embedder)]

    def work(number):
        put(f"a{number}", f"topic{number}")
        searches[number % 2].embed_pending("ada")
        return ids(searches[number % 2].find("ada", [f"topic{number}"], limit=1))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(40))) == [[f"a{number}"] for number in range(40)]
    assert len(search.find("ada", ["topic1"], limit=99)) == 40


def test_importing_loads_nothing_heavy():
    code = (
        "import sys, tutorgraph.library.scope, tutorgraph.library.search as s;"
        "s.Search(None, None); print(*{'numpy', 'rjieba', 'pypdfium2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
