import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.context.digests import extract_digest, format_fields, verify_digest
from tutorgraph.context.tokens import clip, count_tokens

SENTENCES = [
    "A train covers 1615 km in 9.5 hours.",
    "Use $f(x) = 3. X^2$ on the interval.",
    "> instead of >= is the bug.",
    "Call `items.pop(). Next` to see it.",
    "速度是 3.6×10^8 米每秒。",
    "$$\na = 1.\n\nB = 2\n$$",
    "```python\n# a comment\nx = 1\n\n\nprint(x)\n```",
]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=30), st.integers(1, 150))
def test_a_digest_holds_only_whole_unchanged_sentences(sentences, token_limit):
    digest = extract_digest("\n\n".join(sentences), token_limit)
    assert count_tokens(digest) <= token_limit
    for sentence in SENTENCES:
        digest = digest.replace(sentence, "")
    assert digest.strip() == ""


def test_a_digest_draws_on_the_whole_text():
    text = "\n\n".join(f"Point {n} matters. More words follow it here." for n in range(100))
    assert all(f"Point {n} matters." in extract_digest(text, 100) for n in (0, 40, 80))


@pytest.mark.parametrize("literal", ["1615", "3.14159", "12 + 345 = 357", "$x^2 + 1$", "`a >= b`"])
@pytest.mark.parametrize("prefix", ["The value here is ", "这里的值是"])
def test_clip_keeps_a_literal_whole_or_not_at_all(prefix, literal):
    text = f"{prefix}{literal} and more words follow."
    for limit in range(1, count_tokens(text)):
        kept = clip(text, limit).removesuffix("…")
        assert text.startswith(kept)
        assert len(kept) <= len(prefix) or literal in kept


def test_fields_hold_whole_items():
    fields = {"score": ["1/3"], "empty": [], "mistakes": ["Q1 said 1615", "Q2 said " + "9 " * 50]}
    assert format_fields(fields, 30) == "score: 1/3 | mistakes: Q1 said 1615"


def test_a_model_digest_loses_the_sentences_that_change_a_number_or_formula():
    source = "The trip is 1615 km. Energy is $E = mc^2$."
    digest = "It is 161 km. It is 1615 km long. So $E = mc$. Also $E = mc^2$."
    assert verify_digest(digest, source, 100) == "It is 1615 km long.\nAlso $E = mc^2$."
