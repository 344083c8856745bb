from pathlib import Path
from unicodedata import normalize

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.readers.files import lines, pdf, text_of, together

SIZE, LEVEL = 12, 700


class Typesetter:
    """One line, set much as TeX sets it. "^2" is raised, "_2" lowered, and a pair is a fraction."""

    def __init__(self, canvas):
        self.canvas, self.x = canvas, 72

    def write(self, text, size=SIZE, rise=0):
        self.canvas.setFont("Helvetica", size)
        self.canvas.drawString(self.x, LEVEL + rise, text)
        self.x += stringWidth(text, "Helvetica", size)

    def fraction(self, top, bottom):
        left, widths = self.x + 1, [stringWidth(each, "Helvetica", SIZE) for each in (top, bottom)]
        for text, width, rise in zip((top, bottom), widths, (8, -8), strict=True):
            self.x = left + (max(widths) - width) / 2
            self.write(text, rise=rise)
        self.canvas.line(left, LEVEL + 3, left + max(widths), LEVEL + 3)
        self.x = left + max(widths) + 1

    def root(self, radicand):
        self.write("√")
        left = self.x
        self.write(radicand)
        self.canvas.line(left, LEVEL + 11, self.x, LEVEL + 11)

    def set(self, *pieces):
        for piece in pieces:
            if isinstance(piece, tuple):
                self.fraction(*piece)
            elif piece[0] in "^_":
                self.write(piece[1:], 8, 4.5 if piece[0] == "^" else -2.5)
            elif piece[0] == "√":
                self.root(piece[1:])
            else:
                self.write(piece)


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["Light goes 3 × 10", "^8", " m each second."], "Light goes 3 × 10⁸ m each second."),
        (["It has a charge of 10", "^-19"], "It has a charge of 10⁻¹⁹"),
        (["Water is H", "_2", "O and not SO", "_4", "^2-"], "Water is H₂O and not SO₄²⁻"),
        (["a", "_n+1", " = e", "^2x"], "aₙ₊₁ = e^(2x)"),
        (["Write down the 4", "^th", " of 108 terms."], "Write down the 4th of 108 terms."),
        (["y = ", ("a + 1", "2b"), " + ", ("3", "4")], "y = (a + 1)/(2b) + 3/4"),
        (["c = ", ("1", "x-y"), " + 2"], "c = 1/(x-y) + 2"),
        (["c = ", "√a + b", " + 1"], "c = √(a + b) + 1"),
    ],
)
def test_a_formula_keeps_its_meaning(pieces, text):
    assert text_of("a.pdf", pdf(lambda canvas: Typesetter(canvas).set(*pieces))) == text


def test_what_tex_enlarges_is_read_as_the_sign_that_it_draws():
    text = text_of("a.pdf", Path(__file__).with_name("formulas.pdf").read_bytes())
    for formula in ("T = 2π√(l/g)", "(1 + r/n)^(nt)", "y = 1/(1 + 1/x)", "∑ᵢ₌₁^(n) xᵢ² = ∫₀¹ f(t)"):
        assert formula in text


def test_a_ruled_sum_is_no_fraction():
    page = together(lines("12", "+34", "46"), lambda canvas: canvas.line(72, 683, 92, 683))
    assert text_of("a.pdf", pdf(page)).split() == ["12", "+34", "46"]


STREWN = st.tuples(
    st.sampled_from(["7", "7=", "√", "rule"]),
    st.integers(72, 100),
    st.integers(690, 710),
    st.sampled_from([7, 8, 12]),
)


@given(st.lists(STREWN, max_size=8))
def test_characters_strewn_anywhere_are_all_kept(strewn):
    def draw(canvas):
        for text, x, y, size in strewn:
            if text == "rule":
                canvas.line(x, y, x + size, y)
            else:
                lines(text, x=x, y=y, size=size)(canvas)

    content = pdf(together(lines("Some words", y=400), draw))
    with pypdfium2.PdfDocument(content) as document:
        printed = document[0].get_textpage().get_text_range()
    assert normalize("NFKC", text_of("a.pdf", content)).count("7") == printed.count("7")
