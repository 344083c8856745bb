import pytest

from tutorgraph.context.digests import plain
from tutorgraph.text import sentences


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The other extreme is to consider only\na single example at a time.", 1),
        ("另一个极端是，\n每次只看一个样本。", 1),
        ("The other extreme is to consider only\n\na single example", 2),
        ("osmosis\ndiffusion\nactive transport", 3),
        ("Three ways across a cell membrane\n- osmosis", 2),
        ("Three ways across a cell membrane\nOsmosis comes first", 2),
    ],
)
def test_a_line_break_ends_a_sentence_unless_the_line_was_wrapped(text, count):
    assert len(sentences(text)) == count


def test_plain_text_loses_its_bold_but_not_its_powers():
    assert plain("- **Memory** is **记忆**力: x**2 + 2 ** n") == "Memory is 记忆力: x**2 + 2 ** n"
