import pytest

from tutorgraph.library import documents
from tutorgraph.library.search import indexing
from tutorgraph.library.search.indexing import index_pending, passages_of
from tutorgraph.store import batching, materials, passages

TEXT = "\n\n".join(f"# Part {number}\n\nThe leaf stores sugar {number}." for number in range(10))


@pytest.fixture
def document(store, monkeypatch):
    for module in (batching, indexing):
        monkeypatch.setattr(module, "MAX_BATCH_WEIGHT", 3)
    return documents.add_text(store, "ada", TEXT).document


def get_stored_texts(store, document):
    with store.read("ada") as records:
        return [passage.text for passage in passages.of_material(records, document.id)]


def get_expected_texts(store, document):
    with store.read("ada") as records:
        return [one.text for one in passages_of(document, materials.text_of(records, document.id))]


@pytest.mark.parametrize("fails", [True, False])
def test_indexing_resumes_after_a_crash_or_beside_another_indexer(
    store, document, monkeypatch, fails
):
    write_batch, calls = store.write_batch, []

    def interrupt(learner):
        calls.append(len(get_stored_texts(store, document)))
        if len(calls) == 3:
            if fails:
                raise InterruptedError
            index_pending(store, "ada")
        return write_batch(learner)

    monkeypatch.setattr(store, "write_batch", interrupt)
    if fails:
        with pytest.raises(InterruptedError):
            index_pending(store, "ada")
    index_pending(store, "ada")
    assert calls[:3] == [0, 3, 6]
    assert get_stored_texts(store, document) == get_expected_texts(store, document)


def test_an_unindexed_document_is_indexed_again(store, document, monkeypatch):
    monkeypatch.setattr(passages, "_DELETED_AT_ONCE", 4)
    index_pending(store, "ada")
    passages.unindex(store, "ada", document.id)
    assert get_stored_texts(store, document) == []
    index_pending(store, "ada")
    assert get_stored_texts(store, document) == get_expected_texts(store, document)


def test_a_text_that_is_withheld_while_it_is_being_cut_is_not_indexed(store, document, monkeypatch):
    write_batch = store.write_batch

    def withhold_first(learner):
        with store.write(learner) as records:
            materials.amend(records, document.id, withheld=True)
        return write_batch(learner)

    monkeypatch.setattr(store, "write_batch", withhold_first)
    index_pending(store, "ada")
    assert get_stored_texts(store, document) == []
