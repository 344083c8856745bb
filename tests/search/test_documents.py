import os

import pytest

from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.library import documents
from tutorgraph.library.outline import outline
from tutorgraph.library.readers import Reading, Section, Unread
from tutorgraph.store import materials

NOTES = "# Cells\n\nAll life.\n\n## Osmosis\n\nWater moves.\n\n## Mitosis\n\nCells divide."


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def add(store, *paths, **options):
    return [outcome for _, outcome in documents.add_paths(store, "ada", paths, **options)]


def test_a_document_keeps_its_places(store, search):
    document = documents.add_file(store, "ada", "C:\\study\\cells.md", NOTES.encode()).document
    assert (document.title, document.collection) == ("cells.md", "default")
    assert document.digest == "Cells: Osmosis; Mitosis"
    passage = search.find("ada", ["water"])[0].passage
    assert (passage.place, passage.headings) == ("Osmosis", ("Cells", "Osmosis"))
    with store.read("ada") as records:
        sections = documents.sections_of(document, materials.text_of(records, document.id))
    assert [section.place for section in sections] == ["Cells", "Osmosis", "Mitosis"]
    assert "\n\n".join(section.text for section in sections) == NOTES


def test_a_file_is_added_once_and_replaced_when_it_changes(store, search, tmp_path, monkeypatch):
    path = write(tmp_path / "notes.md", "Osmosis.")
    [first] = add(store, path)
    assert search.find("ada", ["osmosis"])
    with monkeypatch.context() as patch:
        patch.delattr(documents, "run_in_worker")  # an unchanged file is not even read
        moved = write(tmp_path / "copy" / "notes.md", "Osmosis.")
        assert [one.status for one in add(store, path, moved)] == ["unchanged"] * 2
    [second] = add(store, write(path, "Mitosis."))
    assert (first.status, second.status) == ("added", "replaced")
    assert second.document.id == first.document.id
    assert [hit.passage.text for hit in search.find("ada", ["osmosis mitosis"])] == ["Mitosis."]


def test_a_failed_replacement_keeps_the_old_document(store, search, tmp_path, monkeypatch):
    path = write(tmp_path / "notes.md", "Osmosis.")
    add(store, path)
    assert add(store, write(path, ""))[0].status == "failed"
    monkeypatch.setattr(materials, "add", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        add(store, write(path, "Mitosis."))
    assert search.find("ada", ["osmosis"])


def test_unread_pages_are_tried_again(store, monkeypatch):
    page = Section("p. 1", "Text.")
    partial = Reading("pdf", "Scan", [page], (Unread("p. 2", "needs OCR"),))
    readings = iter([partial, partial, Reading("pdf", "Scan", [page, Section("p. 2", "More.")])])
    monkeypatch.setattr(documents, "run_in_worker", lambda *_, **__: next(readings))
    statuses = [documents.add_file(store, "ada", "scan.pdf", b"x").status for _ in range(4)]
    assert statuses == ["added", "unchanged", "replaced", "unchanged"]


def test_files_that_share_a_name_both_survive_and_can_be_told_apart(store, tmp_path):
    paths = [write(tmp_path / course / "Notes.md", course) for course in ("bio", "law")]
    bio, law = (outcome.document for outcome in add(store, *paths))
    uploads = [documents.add_file(store, "ada", "a.txt", text) for text in (b"one", b"two")]
    assert [upload.status for upload in uploads] == ["added", "added"]
    with store.write("ada") as records:
        with pytest.raises(InputError, match=f"{law.id}.*law.*{bio.id}.*bio"):
            documents.resolve(records, "notes")
        assert documents.resolve(records, bio.id).id == bio.id
        assert documents.resolve(records, "law/notes.md").id == law.id
        materials.remove(records, law.id)
        assert documents.resolve(records, "NOTES").id == bio.id
    with store.read("bob") as records, pytest.raises(NotFoundError):
        documents.resolve(records, bio.id)


def test_one_bad_file_does_not_stop_a_folder(store, tmp_path):
    folder = tmp_path / "course"
    for name in ("a.md", "deep/b.TXT", ".hidden.md", ".git/c.md", "~$lock.docx", "tool.exe"):
        write(folder / name, name)
    write(folder / "broken.pdf", "%PDF-1.4 and no more")
    (folder / "deep" / "loop").symlink_to(folder)
    (folder / "self.md").symlink_to(folder / "self.md")
    os.mkfifo(folder / "pipe.md")
    (tmp_path / "empty").mkdir()
    paths = [folder, tmp_path / "absent.md", tmp_path / "empty"]
    outcomes = {path.name: outcome for path, outcome in documents.add_paths(store, "ada", paths)}
    failed = ["broken.pdf", "pipe.md", "self.md", "absent.md", "empty"]
    assert {name: outcome.status for name, outcome in outcomes.items()} == {
        "a.md": "added",
        "b.TXT": "added",
        "tool.exe": "skipped",
    } | dict.fromkeys(failed, "failed")
    assert all(name in outcomes[name].cause for name in failed)


def test_pasted_text_and_collections(store):
    pasted = documents.add_text(store, "ada", NOTES, collection=" Biology ")
    assert (pasted.document.title, pasted.document.collection) == ("Cells", "Biology")
    assert documents.add_text(store, "ada", NOTES, collection="Biology").status == "unchanged"
    assert documents.add_text(store, "ada", NOTES).status == "added"
    with store.read("ada") as records:
        assert [len(documents.listed(records, name)) for name in (None, "Biology")] == [2, 1]
    for text, collection in ((" ", "x"), ("text", " ")):
        with pytest.raises(InputError):
            documents.add_text(store, "ada", text, collection=collection)


def test_outlines_a_chapter_by_its_sections(store, search, shared):
    [added] = add(store, shared / "data" / "courses" / "psychology" / "ch08-memory.md")
    passages = search.passages("ada", added.document.id)
    parts = outline(passages)
    titles = [part.title.split()[0] for part in parts]
    assert titles == ["Introduction", "8.1", "8.2", "8.3", "8.4", "References"]
    assert [part.study for part in parts] == [True] * 5 + [False]
    assert [number for part in parts for number in part.passages] == list(range(len(passages)))
    assert sum(part.tokens for part in parts) == pytest.approx(added.document.tokens, rel=0.02)


def test_outlines_pages_by_range_and_sets_their_references_aside(store, search, monkeypatch):
    texts = ["Cells divide often. " * 40] * 8 + ["References\nLee (2001). Cells.", "Wu (1999)."]
    sections = [Section(f"p. {number}", text) for number, text in enumerate(texts, 1)]
    monkeypatch.setattr(
        documents, "run_in_worker", lambda *_, **__: Reading("pdf", "Paper", sections)
    )
    document = documents.add_file(store, "ada", "paper.pdf", b"").document
    parts = outline(search.passages("ada", document.id))
    assert [(part.title, part.study) for part in parts] == [
        ("p. 1 – p. 3", True),
        ("p. 4 – p. 6", True),
        ("p. 7 – p. 8", True),
        ("References", False),
    ]
    assert outline([]) == []
