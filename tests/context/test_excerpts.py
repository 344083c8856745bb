import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.context.excerpts import OMISSION, Query, find_sentence_spans, select_excerpts
from tutorgraph.context.tokens import count_tokens
from tutorgraph.material import Passage, now

FACTS = [
    "The hippocampus forms new memories.",
    "The amygdala processes fear and anger.",
    "The cerebellum coordinates balance.",
    "The medulla controls breathing.",
]


def create_passage(text, number=0):
    return Passage(
        material="d1",
        number=number,
        kind="document",
        type="md",
        title="brain.md",
        place=f"p. {number + 1}",
        text=text,
        tokens=count_tokens(text),
        session=None,
        turn=None,
        created=now(),
    )


@pytest.mark.parametrize(
    "expected",
    [
        ["It weighs 1.4 kg.", "Dr. Lee measured it."],
        ["细胞膜有两层；每层都是磷脂。", "它控制物质进出。"],
        ["We copy others. This is called modeling.", "Bandura studied it."],
        ["# Terms\n\n- **axon**: a fibre\n", "- **soma**: the cell body\n\n", "Learn both."],
        ["The steps are:\n\n1. Attend.\n2. Retain\n\n", "Bandura named them."],
        ["Count with $n! = 1. Then 2$ ways.", "Stop there."],
        ["The loss is\n\n$$\nL = a.\nB = c.\n$$\n\nwhere $a$ is the error.", "Minimize it."],
        ["It is linear.\n\\begin{align}\nx = 1.\nY = 2.\n\\end{align}\nSo it holds.", "Done."],
        ["Run this:\n```\nprint('Hi. There.')\nX = 1.\n```\nIt prints.", "Done."],
        ["# Lobes\n\n| lobe | job |\n|---|---|\n| occipital | vision |\n\nSee above.", "Done."],
    ],
)
def test_sentences_keep_their_formulas_code_and_tables(expected):
    text = " ".join(expected).replace("\n ", "\n")
    actual = [text[start:end] for start, end in find_sentence_spans(text)]
    assert actual == [sentence.strip() for sentence in expected]


def test_best_sentence_comes_first_with_its_passage_identity():
    passages = [create_passage(" ".join(FACTS[:2])), create_passage(" ".join(FACTS[2:]), 7)]
    [excerpt] = select_excerpts(passages, [Query("What controls breathing?", {})], 18)
    assert (excerpt.text, excerpt.number, excerpt.label) == (FACTS[3], 7, "brain.md, p. 8")
    assert excerpt.tokens == count_tokens(FACTS[3])


def test_similarity_selects_across_languages_and_gaps_are_marked():
    query = Query("哪里负责记忆和平衡？", dict(zip(FACTS, [0.6, 0.1, 0.7, 0.1], strict=True)))
    [excerpt] = select_excerpts([create_passage(" ".join(FACTS))], [query], 27)
    assert excerpt.text == FACTS[0] + OMISSION + FACTS[2]


def test_best_sentence_is_whole_even_over_budget():
    [excerpt] = select_excerpts([create_passage(" ".join(FACTS))], [Query("fear", {})], 1)
    assert excerpt.text == FACTS[1]


def test_definition_outranks_a_mention():
    texts = ["Latent learning occurs in humans.", "**Latent learning** stays hidden until needed."]
    passages = [create_passage(text, number) for number, text in enumerate(texts)]
    [excerpt] = select_excerpts(passages, [Query("What is latent learning?", {})], 1)
    assert excerpt.text == texts[1]


def test_duplicate_sentence_is_sent_once():
    passages = [create_passage(FACTS[0]), create_passage(FACTS[0], 1)]
    assert len(select_excerpts(passages, [Query("memories", {})], 500)) == 1


FRAGMENTS = st.sampled_from([*FACTS, "$x. Y$", "$$", "`", "\n", " ", "。", "水；", "# A", "1."])


@given(st.lists(st.lists(FRAGMENTS, max_size=12).map("".join), max_size=4), st.integers(0, 80))
def test_excerpts_are_verbatim_slices(texts, token_budget):
    passages = [create_passage(text, number) for number, text in enumerate(texts)]
    excerpts = select_excerpts(passages, [Query("fear", {})], token_budget)
    assert bool(excerpts) == any(text.strip() for text in texts)
    for excerpt in excerpts:
        assert all(run in texts[excerpt.number] for run in excerpt.text.split(OMISSION))
