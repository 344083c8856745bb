import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tutorgraph.cli.display.draft import Draft
from tutorgraph.cli.display.formulas import readable
from tutorgraph.cli.display.markdown import blocks, render


def shown(markdown, width=80):
    return "\n".join(re.sub(r"\x1b\[[0-9;]*m", "", line) for line in render(markdown, width))


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{a+b}{c}", "(a+b)/c"),
        (r"\dfrac{1}{2a}", "1/(2a)"),
        (r"\frac12 mv^2", "(1/2) mv²"),
        (r"2\frac{1}{2}", "2(1/2)"),
        (r"\frac{\frac{1}{2}}{3}", "(1/2)/3"),
        (r"\frac{\partial f}{\partial x}", "∂f/∂x"),
        (r"\frac{-b \pm \sqrt{b^2-4ac}}{2a}", "(-b ± √(b²-4ac))/(2a)"),
        (r"\sqrt{2}x + \sqrt{x^2} + \sqrt{x}^2", "√2·x + √(x²) + (√x)²"),
        (r"x^{n+1} e^{i\pi}", "xⁿ⁺¹ e^(iπ)"),
        (r"30^\circ \ne a_{n+1}", "30° ≠ aₙ₊₁"),
        (r"\begin{vmatrix}1&2\\3&4\end{vmatrix}", "|1, 2; 3, 4|"),
        (r"\ce{2H2 + O2 -> 2H2O}", "2H₂ + O₂ → 2H₂O"),
        (r"50% \text{ of } \novel x", "50% of novel x"),
        (r"n_\textrm{h} + x^\frac{1}{2}", "n_h + x^(1/2)"),
        (r"\mathbf{w}^\top \mathbf{x}", "wᵀx"),
        (r"\log_2 x + \sin \theta", "log₂ x + sin θ"),
        (r"P(y \mid \mathbf{x})", "P(y | x)"),
        (r"\alpha = \beta - \pi r^2", "α = β - πr²"),
        ("x = ____", "x = ____"),
        (r"\frac{1}{", r"\frac{1}{"),
    ],
)
def test_a_formula_keeps_its_meaning(tex, text):
    assert readable(tex) == text


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "____",
        "在____中进行，产生____。",
        "2*3*4",
        "[bold red]x[/] :smile:",
        "List<int> and <b>x</b>",
        "[S1]: osmosis",
        "A. one\nB. two",
    ],
)
def test_text_stays_as_it_was_written(text):
    assert shown(text) == text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"$x^2$, \(a*b*c\), `$x^2$`", "x², a*b*c, $x^2$"),
        ("\\[\na\n- b\n\\]", "\xa0" * 4 + "a - b"),
        ("**注意：**这里", "注意：这里"),
        ("[here](http://example.org)", "here (http://example.org)"),
        ("\x1b[2J&#x202e;", "␛[2J\ufffd"),
    ],
)
def test_renders(markdown, text):
    assert shown(markdown) == text


def test_chinese_fills_its_lines_and_none_starts_with_a_comma():
    assert shown("ATP 是细胞，用来供能", 11) == "ATP 是细\n胞，用来供\n能"


PIECES = [*"$*_`|>#-{}^\\&[]() \n\x1b\r", "\n\n", "```", "光", "。", "word", "1. ", r"\frac", r"\("]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.integers(8, 60))
def test_any_text_fits_the_window_and_commands_nothing(markdown, width):
    for line in shown(markdown, width).split("\n"):
        assert cell_len(line) <= width
        assert not re.search("[\x00-\x1f\ufdd0-\ufdd3]", line)


def test_finished_blocks_do_not_change_as_the_text_grows():
    text = "# A\n\n1. one\n\n   more\n\n2. two\n\n```\nx\n\ny\n```\n\n$$\na\n$$\n\nEnd."
    for length in range(len(text)):
        finished = blocks(text[:length])[:-1]
        assert finished == blocks(text)[: len(finished)]


def test_parts_show_in_the_order_of_the_plan():
    draft = Draft("en")

    def step(part, status):
        draft.take({"type": "step", "part": part, "skill": "quiz", "topic": "t", "status": status})

    step("a", "running")
    step("b", "running")
    for part, text in [("b", "Second"), ("a", "Void")]:
        draft.take({"type": "text", "part": part, "text": text})
    draft.take({"type": "reset", "part": "a"})
    draft.take({"type": "text", "part": "a", "text": "First"})
    draft.take({"type": "of a later release"})
    assert draft.text == "First"
    step("a", "done")
    assert draft.text == "First\n\nSecond"
