from datetime import date

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.readers.files import saved, text_of, unzipped, zipped
from tutorgraph.library.readers import read

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math" '
    f'xmlns:mc="{OFFICE}/markup-compatibility/2006" '
    'xmlns:o="urn:schemas-microsoft-com:office:office"'
)
BOX = (0, 0, 900_000, 900_000)


def word(paragraph):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {NAMESPACES}>{paragraph}</w:p>"))
    return saved(document)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def math(name, **parts):
    """An OMML element; a part that is not XML becomes a run."""
    inner = (
        f"<m:{part}>{xml if '<' in xml else f'<m:r><m:t>{xml}</m:t></m:r>'}</m:{part}>"
        for part, xml in parts.items()
    )
    return f"<m:{name}>{''.join(inner)}</m:{name}>"


@pytest.mark.parametrize(
    ("omml", "latex"),
    [
        (math("f", num="Δx", den="2"), r"\frac{\Delta x}{2}"),
        (math("rad", deg="", e="𝑥"), r"\sqrt{x}"),
        (math("rad", deg="3", e="x"), r"\sqrt[3]{x}"),
        (math("sSup", e="a+b", sup="2"), "{a+b}^{2}"),
        (math("nary", sub="0", sup="1", e="x"), r"\int_{0}^{1} x"),
        (math("acc", accPr='<m:chr m:val="\u20d7"/>', e="v"), r"\vec{v}"),
        (math("d", dPr='<m:begChr m:val="{"/><m:endChr m:val=""/>', e="x"), r"\left\{x\right."),
        (math("func", fName="sin", e="θ"), r"\sin \theta"),
        (math("sSub", e="v", sub="平均"), r"v_{\text{平均}}"),
    ],
)
def test_word_equations_become_latex(omml, latex):
    assert text_of("a.docx", word(f"<m:oMath>{omml}</m:oMath>")) == f"${latex}$"


TEXT_BOX = f"<w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("paragraph", "text"),
    [
        (f"<w:del>{run('old')}</w:del><w:ins>{run('new')}</w:ins>", "new"),
        (run("6 × 10") + run("23", '<w:vertAlign w:val="superscript"/>'), "6 × 10²³"),
        (run("a") + run("n+1", '<w:vertAlign w:val="subscript"/>'), "aₙ₊₁"),
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("m"), "5 μm"),
        (run("2p\uf0b3", '<w:rFonts w:ascii="Symbol"/>') + run("p"), "2π≥p"),
        (f"<w:sdt><w:sdtContent>{run('chosen')}</w:sdtContent></w:sdt>", "chosen"),
        (
            f"{run('Body')}<w:r><mc:AlternateContent><mc:Choice>{TEXT_BOX}</mc:Choice>"
            f"<mc:Fallback>{TEXT_BOX}</mc:Fallback></mc:AlternateContent></w:r>",
            "Body\n\nIn a box",
        ),
    ],
)
def test_word_text_is_what_word_shows(paragraph, text):
    assert text_of("a.docx", word(paragraph)) == text


def test_a_footnote_follows_its_paragraph():
    parts = unzipped(word(run("Claim") + '<w:r><w:footnoteReference w:id="7"/></w:r>'))
    note = f'<w:footnote w:id="7"><w:p>{run("Source")}</w:p></w:footnote>'
    parts["word/notes.xml"] = f"<w:footnotes {NAMESPACES}>{note}</w:footnotes>"
    link = b'<Relationship Id="n" Type="x/footnotes" Target="notes.xml"/></Relationships>'
    links = "word/_rels/document.xml.rels"
    parts[links] = parts[links].replace(b"</Relationships>", link)
    assert text_of("a.docx", zipped(parts)) == "Claim[^1]\n\n[^1]: Source"


def test_an_equation_that_is_only_an_object_is_named():
    reading = read("a.docx", word(run("Solve") + '<o:OLEObject ProgID="Equation.DSMT4"/>'))
    assert "MathType" in str(reading.unread[0])


def test_headings_get_the_numbers_that_word_shows():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="{start}"/><w:numFmt w:val="decimal"/>'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
        for at, (start, label) in enumerate([(8, "Chapter %1"), (1, "%1.%2")])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {NAMESPACES} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    list_id = numbering.add_num(90).numId
    for depth in (0, 1):
        numbered = document.styles[f"Heading {depth + 1}"].element.pPr.get_or_add_numPr()
        numbered.get_or_add_numId().val, numbered.get_or_add_ilvl().val = list_id, depth
    for title, level in [("Memory", 1), ("Encoding", 2), ("Storage", 2), ("Sleep", 1), ("REM", 2)]:
        document.add_heading(title, level)
        document.add_paragraph("Text")
    headings = [each.headings for each in read("a.docx", saved(document)).sections]
    assert headings[2::2] == [("Chapter 8 Memory", "8.2 Storage"), ("Chapter 9 Sleep", "9.1 REM")]


def test_a_merged_cell_stands_in_each_of_its_rows():
    document = docx.Document()
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Mammal"
    table.cell(0, 1).text, table.cell(1, 1).text = "cat", "a|b"
    assert text_of("a.docx", saved(document)).endswith("| Mammal | a\\|b |")


def test_slides_keep_their_order_groups_charts_and_notes():
    deck = pptx.Presentation()
    for title in ("Made first", "Moved to the front"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    slide.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(
        *BOX
    ).text = "Grouped"
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Rain", [3, 5])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, data)
    slide.notes_slide.notes_text_frame.text = "Say this"
    order = deck.element.sldIdLst
    order.insert(0, order[1])
    first, second = read("a.pptx", saved(deck)).sections
    assert (first.place, second.place, second.headings) == ("slide 1", "slide 2", ("Made first",))
    assert first.text.split("\n\n") == [
        "# Moved to the front",
        "Grouped",
        "|  | May | June |\n| --- | --- | --- |\n| Rain | 3 | 5 |",
        "Notes: Say this",
    ]


def test_slides_keep_what_is_raised_or_lowered():
    deck = pptx.Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    for text, baseline in [("SO", "0"), ("4", "-25000"), ("2-", "30000")]:
        piece = line.add_run()
        piece.text = text
        piece.font._element.set("baseline", baseline)
    assert text_of("a.pptx", saved(deck)) == "# SO₄²⁻"


def test_a_sheet_reads_as_it_is_shown():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in (
        ["Results"],
        [],
        [None, "Day", "Share", "Sum"],
        [None, date(2026, 3, 1), 0.07, 0.1 + 0.2],
    ):
        sheet.append(row)
    sheet["C4"].number_format = "0%"
    workbook.create_sheet("Empty")
    hidden = workbook.create_sheet("Hidden")
    hidden.sheet_state, hidden["A1"] = "hidden", "unseen"
    assert text_of("a.xlsx", saved(workbook)) == (
        "Results\n\n| Day | Share | Sum |\n| --- | --- | --- |\n| 2026-03-01 | 7% | 0.3 |"
    )
