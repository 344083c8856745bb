import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.context.passages import LONGEST, cut
from tutorgraph.context.terms import terms, topic_terms

PARAGRAPH = " ".join(["The cell divides into two new cells."] * 10)
FORMULAS = ["$a. B + c$", "$$x = 1.\n\nY = 2$$", r"\[p. Q \\[2pt] r\]", r"\(f, g. H\)"]
FORMULAS.append("\\begin{align}a &= b.\n\nC &= d\\end{align}")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The cells’ membranes", "cell membrane"),
        ("ＤＮＡ复制", "dna 复制"),
        ("記憶的編碼", "记忆编码"),
        ("Schrödinger's ﬁeld", "schrodinger fields"),
        ("1,000 years", "1000 year"),
    ],
)
def test_variants_share_their_terms(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What is it? 是什么？", []),
        ("C++ or C#, H2O and 3.14", ["c++", "c#", "h2o", "3.14"]),
        ("光合作用", ["光合", "合作", "作用", "光合作用"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Thanks, got it! Give me another example", []),
        ("谢谢，我明白了，继续", []),
        ("explain continuity", ["continu"]),
        ("讲讲导数", ["导数"]),
    ],
)
def test_topic_terms(message, expected):
    assert topic_terms(message) == expected


def test_paragraphs_stand_alone_and_headings_lead_them():
    text = f"# One\n\n{PARAGRAPH}\n\n{PARAGRAPH}\n## Two\n\nShort.\n\nAlso short."
    assert cut(text) == [f"# One\n\n{PARAGRAPH}", PARAGRAPH, "## Two\n\nShort.\n\nAlso short."]


@pytest.mark.parametrize("sentence", ["A line that\nwraps ends here. ", "细胞分裂，成为两个细胞。"])
def test_a_long_paragraph_is_cut_between_sentences(sentence):
    passages = cut(sentence * 300)
    assert len(passages) > 4
    assert all(passage.endswith(sentence.strip()) for passage in passages)


PIECES = [PARAGRAPH, "汉字" * 150, "x" * 900, "\n", "\n\n", "\n# Title\n", "word " * 90, "🙂"]


@given(st.lists(st.sampled_from(PIECES + [f" {formula} " for formula in FORMULAS]), max_size=40))
def test_passages_are_slices_that_lose_nothing_and_keep_formulas_whole(pieces):
    text = rest = "".join(pieces)
    passages = cut(text)
    for passage in passages:
        assert rest.lstrip().startswith(passage)
        assert 0 < len(passage.encode()) <= LONGEST * 1.2
        rest = rest.lstrip()[len(passage) :]
    assert not rest.strip()
    for formula in FORMULAS:
        assert sum(passage.count(formula) for passage in passages) == text.count(formula)
