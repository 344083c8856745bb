import csv
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.readers.files import text_of
from tutorgraph.errors import InputError
from tutorgraph.library.readers import decode, read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("光合作用", "gbk"),
        ("apple,苹果\nbook,书", "gbk"),
        ("細胞的構造與功能", "big5"),
        ("光合作用 é", "utf-16"),
        ("Plain words", "utf-16-le"),
        ("光合作用", "utf-8-sig"),
        ("It’s a café – 25 °C", "cp1252"),
        ("µm", "utf-8"),
        (
            "00:00:01,000 --> 00:00:02,000\n什么是迁移学习？\nWhat is transfer learning?\n" * 9,
            "gbk",
        ),
        ("<meta charset=gb2312>" + "<p>plain words" * 3000 + "这是最后一句话。", "gbk"),
        ("plain words " * 30_000 + "é", "utf-8"),
        ("plain words " * 30_000 + "这是最后一句话。", "gbk"),
        ("Recall (回忆) is not recognition. " + "More English follows here. " * 50, "gbk"),
        (
            "".join(f"Notes on {word}. {'So on. ' * 40}" for word in ("記憶", "學習", "編碼")),
            "big5",
        ),
        ("\x1b[31mred\x1b[0m\n" * 50, "ascii"),
    ],
    ids=lambda value: value[:12],
)
def test_decodes_text_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "text", "headings"),
    [
        ("a.md", "Intro\n# A\n## B\nx\n## C\ny", [(), ("A", "B"), ("A", "C")]),
        ("a.md", "A\r\n===\r\nx\r\n\r\nB\r\n---\r\ny", [("A",), ("A", "B")]),
        ("a.md", "# C#\n```\n# comment\n```\n$$\na\n===\nb\n$$\n#tag", [("C#",)]),
        ("a.md", "---\ntitle: T\n---\n#第一章\nx", [("第一章",)]),
        ("a.md", "--- \ntitle: T \n--- \n# A\nx", [("A",)]),
        ("a.md", "# A\n$$x =\ny\n$$\n## B\nz", [("A",), ("A", "B")]),
        ("a.md", "# A\n````\n```\n# code\n```\n````\n# B\nz", [("A",), ("B",)]),
        ("a.md", "# A\none\ntwo\n---\n- three\n---\n\n    # code", [("A",)]),
        (
            "a.txt",
            "Chapter 8: Memory\nChapter 9 says more.\n第九章 睡眠\nx",
            [("Chapter 8: Memory",), ("第九章 睡眠",)],
        ),
    ],
)
def test_finds_headings(name, text, headings):
    assert [each.headings for each in read(name, text.encode()).sections] == headings


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# 概率\nx\n## B\ny", "概率"),
        ("---\ntitle: 'Stated'\n---\n# A\nx", "Stated"),
        ("# One\nx\n# Two\ny", "notes"),
        ("Words first.\n# A\nx", "notes"),
    ],
)
def test_markdown_is_titled_by_its_one_opening_heading(text, title):
    assert read("notes.md", text.encode()).title == title


def test_prose_between_two_dividers_is_no_front_matter():
    text = "---\nTopic: cells\nAll life is made of them.\n\n---\nMore."
    assert text_of("a.md", text) == text


@given(st.lists(st.sampled_from(["# ", "```", "$$", "\n", "\n\n", "===", "word ", "    "])))
def test_markdown_loses_no_word(pieces):
    text = "".join(["word\n", *pieces])
    assert text_of("a.md", text).count("word") == text.count("word")


CELL = st.text('ab,;"光 ', min_size=1, max_size=6).map(lambda text: f"x{' '.join(text.split())}x")


@given(st.lists(st.tuples(CELL, CELL), min_size=2, max_size=6), st.sampled_from(",;\t"))
def test_csv_cells_survive_any_separator(rows, separator):
    file = StringIO()
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    table = text_of("a.csv", file.getvalue()).split("\n")
    assert [table[0], *table[2:]] == [f"| {left} | {right} |" for left, right in rows]


def test_a_title_and_empty_rows_do_not_become_the_header():
    text = text_of("a.csv", "sep=;\nWeek 3;;\n;;\nterm;mass;\nwater;18,02;\n")
    assert text == "Week 3\n\n| term | mass |\n| --- | --- |\n| water | 18,02 |"


def test_subtitles_are_running_text_under_timestamps():
    cues = (
        "1\n00:12:05,100 --> 00:12:07,000\n<i>If x < 3</i> and\n2\n00:12:07,000 --> 00:12:09,000\n"
        "y &gt; 2, then\n42\n\n3\n01:00:00,000 --> 01:00:01,000\n{\\an8}光合\n作用\n"
    )
    assert [(each.place, each.text) for each in read("a.srt", cues.encode()).sections] == [
        ("12:05", "If x < 3 and y > 2, then 42"),
        ("1:00:00", "光合作用"),
    ]


def test_scrolling_captions_are_not_repeated():
    cues = (
        "WEBVTT\n\nNOTE unseen\n\n00:01.000 --> 00:02.000\n \none<00:00:01.500><c> two</c>\n\n"
        "id\n00:02.000 --> 00:03.000 align:start\none two\nthree\n\n"
        "00:03.000 --> 00:04.000\n\nanother-id\n00:04.000 --> 00:05.000\nfour"
    )
    assert text_of("a.vtt", cues) == "one two three four"


def test_text_is_searchable_and_safe_to_print():
    assert text_of("a.txt", "\ufb01rst ⽣⻓ \x1b[31mof all the words in this file") == (
        "first 生长 of all the words in this file"
    )


@given(st.sampled_from([".md", ".txt", ".csv", ".srt", ".html", ".pdf"]), st.binary(max_size=200))
def test_any_bytes_are_read_or_refused(suffix, content):
    try:
        assert all(each.text.strip() for each in read(f"a{suffix}", content).sections)
    except InputError as error:
        assert error.__cause__ is None  # a cause that was foreseen, and no parser's crash
