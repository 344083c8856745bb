import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from tests.readers.files import lines, pdf, text_of, together
from tutorgraph.errors import InputError
from tutorgraph.library.readers import PasswordError, read

PROSE = (
    "Memory is an information processing system that we often compare to a computer. It is the "
    "set of processes used to encode, store and retrieve information over different periods of "
    "time. Encoding gets information into the system, and storage keeps it there for as long as "
    "it is needed. Retrieval is the act of getting it out again, as in the middle of an exam."
)
BODY = lines(*textwrap.wrap(PROSE, 85), y=600)


@pytest.mark.parametrize("width", [40, 60, 90])
def test_unwraps_lines_and_keeps_paragraphs(width):
    wrapped = textwrap.wrap(PROSE, width)
    assert text_of("a.pdf", pdf(lines(*wrapped, "", *wrapped))) == f"{PROSE}\n\n{PROSE}"


def test_undoes_only_the_hyphens_of_line_breaks():
    page = lines(
        "A plant that stands in the light all day will carry out photo-",
        "synthesis, and this two-step process, which is of course a two-",
        "step process in the leaves of every plant, also needs no self-",
        "control.",
    )
    text = text_of("a.pdf", pdf(page))
    assert ("photosynthesis" in text, text.count("two-step"), "self-control" in text) == (
        True,
        2,
        True,
    )


def test_puts_no_space_between_chinese_lines():
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    text = (
        "光合作用是绿色植物利用光能，把二氧化碳和水转化成储存能量的有机物，并且释放出氧气的过程。"
        * 2
    )
    assert text_of("a.pdf", pdf(lines(*textwrap.wrap(text, 25), font="STSong-Light"))) == text


@pytest.mark.parametrize("line_by_line", [False, True])
def test_reads_one_column_after_the_other(line_by_line):
    wrapped = textwrap.wrap(f"{PROSE} {PROSE}", 44)
    half = len(wrapped) // 2 + 1
    places = [(at % half, 50 + 260 * (at // half), text) for at, text in enumerate(wrapped)]
    order = sorted(places) if line_by_line else places
    page = together(*(lines(text, x=x, y=700 - 14 * row) for row, x, text in order))
    assert text_of("a.pdf", pdf(page)) == f"{PROSE} {PROSE}"


def test_keeps_a_table_in_rows():
    rows = [("Organ", "Job"), ("Left lung", "Gas exchange"), ("Heart", "Pumps blood")] * 2
    cells = [
        lines(cell, x=72 + 200 * column, y=700 - 20 * at)
        for at, row in enumerate(rows)
        for column, cell in enumerate(row)
    ]
    assert text_of("a.pdf", pdf(together(*cells))) == "\n".join(f"| {a} | {b} |" for a, b in rows)


def test_keeps_code_and_lists_in_lines():
    code = ["for item in the_longest_list_of_items_in_the_program:", "    print(item)", "done()"]
    options = ["A. the hippocampus, which lies deep in the temporal lobe", "B. the amygdala"]
    page = together(lines(*code, font="Courier"), lines(*options, y=500))
    assert text_of("a.pdf", pdf(page)) == "\n\n".join(["\n".join(code), *options])


@pytest.mark.parametrize("footer", ["{}", "Page {} of 6", "- {} -", "{} Memory"])
def test_drops_running_lines(footer):
    pages = [
        together(lines("Psychology 101", y=800), BODY, lines(footer.format(number + 10), y=30))
        for number in range(6)
    ]
    assert [each.text for each in read("a.pdf", pdf(*pages)).sections] == [PROSE] * 6


def test_keeps_numbered_titles_at_the_top_of_pages():
    pages = [together(lines(f"Question {number}", y=790), BODY) for number in range(1, 7)]
    assert text_of("a.pdf", pdf(*pages)).count("Question") == 6


def bookmark(title, level):
    return lambda canvas: (canvas.bookmarkPage(title), canvas.addOutlineEntry(title, title, level))


def test_bookmarks_cut_a_page_where_their_heading_is_printed():
    book = pdf(
        together(bookmark("Memory", 0), lines("Chapter 8", "", "Memory"), BODY),
        together(bookmark("Forgetting", 1), lines("Still memory.", "", "8.2 Forgetting"), BODY),
        BODY,
    )
    assert [(each.place, each.headings) for each in read("a.pdf", book).sections] == [
        ("p. 1", ("Chapter 8 Memory",)),
        ("p. 2", ("Chapter 8 Memory",)),
        ("p. 2", ("Chapter 8 Memory", "8.2 Forgetting")),
        ("p. 3", ("Chapter 8 Memory", "8.2 Forgetting")),
    ]


def test_finds_headings_by_size_without_bookmarks():
    book = pdf(
        together(lines("Chapter 8: Memory", size=20), BODY),
        together(lines("8.1 Encoding", size=14), BODY),
        together(lines("Chapter 9: Sleep", size=20), BODY),
    )
    assert [each.headings for each in read("a.pdf", book).sections] == [
        ("Chapter 8: Memory",),
        ("Chapter 8: Memory", "8.1 Encoding"),
        ("Chapter 9: Sleep",),
    ]


@pytest.mark.parametrize(
    ("password", "message"),
    [(None, "week3.pdf needs a password: pass --password"), ("no", "not open with that password")],
)
def test_says_what_is_wrong_with_the_password(password, message):
    with pytest.raises(PasswordError, match=message):
        read("week3.pdf", pdf(BODY, encrypt="secret"), password=password)


def test_a_blank_page_is_no_fault_but_a_blank_file_is():
    assert read("a.pdf", pdf(together(), BODY)).unread == ()
    with pytest.raises(InputError, match="has no text"):
        read("a.pdf", pdf(together()))


def test_threads_can_read_at_once():
    book = pdf(*[BODY] * 30)
    with ThreadPoolExecutor(4) as pool:
        texts = set(pool.map(lambda _: text_of("a.pdf", book), range(12)))
    assert texts == {"\n\n".join([PROSE] * 30)}
