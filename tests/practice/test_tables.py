import csv
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.practice.scene import NOW, ZONE, flashcard
from tutorgraph.errors import InputError
from tutorgraph.practice import deck
from tutorgraph.practice.anki.exporting import export_csv
from tutorgraph.practice.anki.importing import import_deck
from tutorgraph.practice.anki.reading import read_deck
from tutorgraph.practice.anki.table import write_table
from tutorgraph.store.cards import Entry


def sides(content):
    arrivals = read_deck("words.csv", content).flashcards
    return [(arrival.flashcard.front, arrival.flashcard.back) for arrival in arrivals]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(
    "text",
    [
        "细胞\tcell, unit of life\n光合作用\tphotosynthesis",
        '细胞,"cell, unit of life"\r\n光合作用,photosynthesis\r\n',
        '细胞, "cell, unit of life"\n光合作用, photosynthesis',
        "细胞,cell, unit of life\n光合作用,photosynthesis",
        "细胞\tcell, unit of life;光合作用\tphotosynthesis;",
        "My words;\n;\nTERM;Definition\n细胞;cell, unit of life\n\n光合作用;photosynthesis",
        "序号|答案|问题\n1|cell, unit of life|细胞\n2|photosynthesis|光合作用",
        "sep=;\n;细胞;cell, unit of life\n;光合作用;photosynthesis",
        "#separator:Comma;\n#html:false;\n细胞;cell, unit of life\n光合作用;photosynthesis",
    ],
)
def test_reads_the_same_cards_however_they_were_saved(text, encoding):
    assert sides(text.encode(encoding)) == [
        ("细胞", "cell, unit of life"),
        ("光合作用", "photosynthesis"),
    ]


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ('"Veni" means\tI came\n5"\tinches', [('"Veni" means', "I came"), ('5"', "inches")]),
        ('"open\ta\nb\tc', [('"open', "a"), ("b", "c")]),
        ("\x1b[32ma\xa0b\x1b[0m\tc", [("a b", "c")]),
        ("front,back,checked,example\na,b,yes,c", [("a", "b\n\nc")]),
        ("#include\tadds a file", [("#include", "adds a file")]),
        ("What is <br>?\t$a*b*c$", [(r"What is \<br>?", "$a*b*c$")]),
        ('a,"two\nlines",more', [("a", "two\nlines\n\nmore")]),
        ("{{c1::Paris}} is big", [("{{c1::Paris}} is big", "")]),
    ],
)
def test_text_stays_text(text, cards):
    assert sides(text.encode()) == cards


def test_says_which_rows_were_left_out():
    [problem] = read_deck("a.tsv", b"#html:false\na\tb\n\nc\t\n").left_out
    assert problem.startswith("Line 4: The card has no back")
    for content in (b"", b"only\nfronts", bytes(range(256))):
        with pytest.raises(InputError, match=r"a\.csv"):
            read_deck("a.csv", content)


def test_the_export_runs_nothing_in_a_spreadsheet_and_adds_nothing_here(store, records):
    deck.add(records, [flashcard(1, front="=1+1", back="-2", topic="@x")], NOW, ZONE)
    content = export_csv(records)
    _, row = csv.reader(StringIO(content.decode("utf-8-sig")))
    assert row[:4] == ["'=1+1", "'-2", "basic", "'@x"]
    deck.edit(records, "f1-1", NOW, ZONE, back="2")
    assert import_deck(store, "ada", read_deck("a.csv", content), NOW, ZONE).flashcards == 0


def test_the_export_shows_text_as_text_and_keeps_markdown():
    entry = Entry(flashcard(1, front=r"List\<int> or a\*b\*c?", back="**both**"), "g", NOW)
    content = write_table([entry])
    [row] = csv.DictReader(StringIO(content.decode("utf-8-sig")))
    assert (row["front"], row["back"], row["markdown"]) == (
        "List<int> or a*b*c?",
        "**both**",
        "back",
    )
    assert sides(content) == [(entry.flashcard.front, "**both**")]


def test_an_export_with_no_markdown_column_is_all_markdown():
    content = b"front,back,kind,topic,tags,source,quote,guid\nList\\<int>,**b**,basic,,,,,g"
    assert sides(content) == [(r"List\<int>", "**b**")]


SIDE = st.text("a猫'\"=,;\t\n #*<\\$`", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(SIDE, SIDE), min_size=1, max_size=4))
def test_the_export_reads_back_exactly(cards):
    entries = [Entry(flashcard(1, front=front, back=back), "g", NOW) for front, back in cards]
    assert sides(write_table(entries)) == cards
