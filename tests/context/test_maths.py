import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.context.maths import split


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"$a$, $$b$$, \(c\) and \[d\]", ["a", "b", "c", "d"]),
        ("$$\nx = 1 \\\\[2pt] y\n$$", ["x = 1 \\\\[2pt] y"]),
        ("$5 and $10", []),
        ("$5-$10, or US$7/US$8", []),
        ("5$ and 10$", []),
        ("$ 5 and $ 10", []),
        ("It costs $5, so $x = 5$.", ["x = 5"]),
        ("价格是$5，公式是$x^2$。", ["x^2"]),
        ("售价$5和$10", []),
        ("已知 $ f(x)=x^{2} $, 则 $ a $ 为", ["f(x)=x^{2}", "a"]),
        (r"the $n$th of $2\text{ and more}$", ["n", r"2\text{ and more}"]),
        (r"\$x\$ and $\$5$", [r"\$5"]),
        ("$HOME/$USER", []),
        ("`$a$` and\n```\n$b$\n```\n$c$", ["c"]),
        ("a ` tick and $x$", ["x"]),
        ("$a\nb$", []),
        ("$a$$b$", ["a", "b"]),
    ],
)
def test_finds_formulas_and_leaves_prices(text, formulas):
    assert [piece.tex for piece in split(text) if piece.kind == "maths"] == formulas


def test_tells_display_from_inline():
    pieces = split(r"$a$$$b$$\(c\)\[d\]`e`")
    assert [(piece.kind, piece.display) for piece in pieces] == [
        ("maths", False),
        ("maths", True),
        ("maths", False),
        ("maths", True),
        ("code", False),
    ]


@given(st.text("$\\()[]`~ x5\n"))
def test_loses_nothing(text):
    assert "".join(piece.text for piece in split(text)) == text
