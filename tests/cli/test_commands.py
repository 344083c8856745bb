import json
from datetime import date, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest


@pytest.fixture
def cards(tutor):
    Path("deck.csv").write_text("front,back\nCapital of Peru?,Lima\n光合作用,photosynthesis\n")
    assert tutor("import", "deck.csv").code == 0
    return lambda *words: [
        row.split("\t") for row in tutor("cards", "list", *words).out.split("\n")[:-1]
    ]


def test_one_bad_file_does_not_stop_the_others(tutor):
    Path("course").mkdir()
    Path("course/bad.pdf").write_text("junk")
    Path("course/notes.md").write_text("# Osmosis\nWater crosses a membrane.")
    ran = tutor("add", "course", "--collection", "bio")
    assert (ran.code, ran.out) == (1, "Added course/notes.md\n")
    assert "bad.pdf" in ran.err
    assert "Keyword search goes on" in ran.err

    for narrowed in (["--collection", "bio"], ["--document", "notes"], ["--kind", "document"]):
        (hit,) = json.loads(tutor("search", "membrane", "--json", *narrowed).out)
        assert (hit["document"], hit["place"]) == ("notes.md", "Osmosis")
        assert "Water crosses" in hit["text"]
    assert tutor("search", "membrane", "--json", "--kind", "turn").out == "[]\n"
    assert tutor("search", "membrane", "--collection", "chem").code == 2

    assert tutor("documents", "remove", "notes.md", "missing").code == 2
    assert "notes.md" in tutor("documents").out
    assert tutor("documents", "remove", "notes.md").code == 0
    assert tutor("search", "membrane", "--json").out == "[]\n"


def test_artifacts_go_with_their_session(tutor, model):
    model.script("Water moves.")
    tutor("ask", "Explain osmosis", "--session", "s")
    artifact = tutor("artifacts").out.split("\t")[0]
    assert "Water moves." in tutor("artifacts", "show", artifact).out
    assert "Water moves." in tutor("export", "-", "--session", "s").out
    assert tutor("sessions", "delete", "s").code == 0
    assert tutor("sessions").out == tutor("artifacts").out == ""
    assert tutor("artifacts", "show", artifact).code == 2


def reviewed(tutor):
    return json.loads(tutor("progress", "--json").out)["counts"]["reviewed_today"]


@pytest.mark.parametrize(
    ("keys", "reviews"),
    [("", 0), ("\n", 0), ("\n3\n\ngood\n", 2), ("3\nq\n3\n", 1), ("3\nu\n", 0), ("44u", 1)],
)
def test_review_from_a_pipe(tutor, cards, keys, reviews):
    assert tutor("review", stdin=keys).code == 0
    assert reviewed(tutor) == reviews


def test_review_hides_the_answer_until_the_flip(tutor, cards):
    assert "Lima" not in tutor("review").out
    assert "Lima\n\n**1** Again (10 min)" in tutor("review", stdin="\n").out


def test_review_edits_suspends_and_deletes(tutor, cards):
    tutor("review", stdin="e\n\nLima, on the coast\ns\nd\nn\n")
    assert len(cards()) == 2
    tutor("review", stdin="d\ny\n")
    assert [row[1:] for row in cards()] == [["suspended", "Capital of Peru?", "Lima, on the coast"]]


def test_cards_are_looked_after_by_id(tutor, cards):
    ((card, *_),) = cards("peru")
    tutor("cards", "edit", card, "--back", "LIMA")
    tutor("cards", "suspend", card)
    assert cards("--suspended") == [[card, "suspended", "Capital of Peru?", "LIMA"]]
    tutor("cards", "resume", card)
    assert cards("--suspended") == []
    assert tutor("cards", "delete", card, "missing").code == 2
    assert tutor("cards", "delete", card).code == 0
    assert len(cards()) == 1


def test_a_deleted_card_is_restored_until_it_is_purged(tutor, cards):
    tutor("review", stdin="4\n")
    expected = cards()
    ((card, *_),) = cards("peru")
    tutor("cards", "delete", card)
    assert "Capital of Peru?" in tutor("cards", "deleted").out
    assert tutor("cards", "restore", card).code == 0
    assert cards() == expected
    tutor("review", stdin="d\ny\nu\ns\nu\ne\nNew\nText\nu\n")
    assert cards() == expected
    tutor("cards", "delete", card)
    assert "deleted: 1" in tutor("cards", "purge").out
    assert "no deleted card" in tutor("cards", "restore", card).err


@pytest.mark.parametrize("word", ["DELETE", "suspend", "quit", "easy", "d", "1"])
def test_a_piped_answer_is_graded_before_it_is_read_as_a_key(tutor, word):
    Path("deck.csv").write_text(f"Which word?,{word}\n")
    tutor("import", "deck.csv")
    assert "Good (" in tutor("review", stdin=f"{word}\n").out
    assert "\tnew\t" in tutor("cards").out


def test_a_plan_is_made_shown_and_exported(tutor, cards):
    day = date.today() + timedelta(9)  # noqa: DTZ011
    assert tutor("plan", f"exam on {day}, 40 minutes a day").code == 0
    assert "Minutes a day: 40" in tutor("plan").out
    tutor("export", "plan.ICS")
    assert "BEGIN:VEVENT" in Path("plan.ICS").read_text()
    assert tutor("plan", "bananas").code == 2
    assert tutor("plan", "cancel my exam plan").code == 0
    assert "no such exam plan" in tutor("plan").out


def test_export_replaces_only_what_it_wrote(tutor, cards):
    assert tutor("export").code == tutor("export").code == 0
    assert "collection.anki2" in ZipFile("cards.apkg").namelist()
    own = Path("deck.csv").read_text()
    assert tutor("export", "deck.csv").code == 2
    assert Path("deck.csv").read_text() == own
    assert tutor("export", "deck.csv", "--force").code == tutor("export", "deck.csv").code == 0
    Path("deck.csv").write_text(Path("deck.csv").read_text() + "my,edit\n")
    assert tutor("export", "deck.csv").code == 2


def test_the_chat_exports_to_the_current_folder_beside_a_file_of_ones_own(tutor, cards):
    Path("cards.apkg").write_text("mine")
    assert tutor(stdin="export my cards to Anki\n" * 2).out.count("cards-2.apkg") == 2
    assert "collection.anki2" in ZipFile("cards-2.apkg").namelist()
    assert Path("cards.apkg").read_text() == "mine"


def test_export_says_why_it_cannot_write(tutor, cards):
    ran = tutor("export", "deck.csv/inside/cards.csv")
    assert (ran.code, ran.err) == (
        1,
        "deck.csv/inside/cards.csv cannot be written: Not a directory.",
    )


@pytest.mark.parametrize(
    ("arguments", "written"),
    [(["new/"], "new/cards.apkg"), (["mine"], "mine.apkg"), (["--format", "csv"], "cards.csv")],
)
def test_export_names_its_file(tutor, cards, arguments, written):
    tutor("export", *arguments)
    assert Path(written).is_file()


@pytest.mark.parametrize(
    "arguments", [["x.pdf"], ["x.zip", "--topic", "deck"], ["x.apkg", "--session", "s"]]
)
def test_export_refuses_what_it_would_have_to_guess(tutor, cards, arguments):
    assert tutor("export", *arguments).code == 2
    assert not Path(arguments[0]).exists()
