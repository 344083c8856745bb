import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.study.drafting.json_items import ObjectReader, read_object

COMMANDS = [
    "frac{a}{b}",
    "times",
    "beta",
    "nabla",
    "right)",
    "underline{x}",
    "theta",
    "neq",
    "rho",
    "text{a}",
    "alpha",
    "sqrt{2}",
    "bar{x}",
    "tan",
    "(",
    "%",
]
plain_text = st.text(st.characters(codec="utf-8", min_codepoint=32), max_size=30)
items = st.lists(
    st.fixed_dictionaries({"front": plain_text, "back": st.lists(plain_text, max_size=2)}),
    max_size=4,
)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("backslash", ["\\", "\\\\"])
def test_latex_is_kept_whether_or_not_its_backslash_was_doubled(command, backslash):
    assert read_object(f'{{"a": "x {backslash}{command} y\\nNext"}}', "a") == {
        "a": f"x \\{command} y\nNext"
    }


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"one\ntwo\tthree\r\nfour", "one\ntwo\tthree\r\nfour"),
        (r"first\ne.g. second\nnot third", "first\ne.g. second\nnot third"),
        (r"$a \ne b$ and $\nu$", r"$a \ne b$ and $\nu$"),
        (r"$$\nu = \\frac{1}{2}\n$$", "$$\nu = \\frac{1}{2}\n$$"),
        (r"$\begin{matrix} a \\ b \end{matrix}$", r"$\begin{matrix} a \\ b \end{matrix}$"),
        (r"\u5149 \"so\" \/", '光 "so" /'),
        (r"name\ttotal\ttoday", "name\ttotal\ttoday"),
    ],
)
def test_real_escapes_stay(written, meant):
    assert read_object(f'{{"a": "{written}"}}', "a") == {"a": meant}


@given(items, st.integers(1, 9), st.booleans())
def test_how_a_stream_is_cut_makes_no_difference(written, size, ascii_only):
    text = f"Sure {{ok}}:\n```json\n{json.dumps({'items': written}, ensure_ascii=ascii_only)}\n```"
    reader = ObjectReader("front")
    assert [
        item for at in range(0, len(text), size) for item in reader.feed(text[at : at + size])
    ] == written


@given(items, st.floats(0, 1))
def test_an_item_that_is_cut_off_never_comes_out(written, share):
    text = json.dumps({"items": written})
    found = ObjectReader("front").feed(text[: int(len(text) * share)])
    assert found == written[: len(found)]


@given(st.text('{}[]"\\:, afront\n', max_size=80))
def test_anything_may_be_fed(text):
    assert all("front" in item for item in ObjectReader("front").feed(text))
