import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.study.deck.duplicates import key, same_item

RESTATED = [
    ("What is osmosis?", "Diffusion of water", "Define **osmosis**.", "The diffusion of water."),
    (
        "What is the powerhouse of the cell?",
        "Mitochondria",
        "Which organelle is the powerhouse of the cell?",
        "The mitochondria",
    ),
    (
        "What is osmosis?",
        "Movement of water across a membrane",
        "what is osmosis",
        "Net movement of water molecules through a membrane",
    ),
    (
        "什么是光合作用？",
        "植物利用光能合成有机物的过程",
        "光合作用的定义是什么",
        "绿色植物利用光能合成有机物的过程。",
    ),
    ("什么是细胞膜？", "细胞的边界", "什麼是細胞膜?", "細胞的邊界"),
    ("2+3", "5", "2 + 3", "five"),
]
REWORDED = [
    (
        "Where does respiration occur?",
        "In cells",
        "Where does aerobic respiration occur?",
        "In cells",
    ),
    (
        "Which organelle produces ATP?",
        "Mitochondria",
        "Where in the cell is most ATP made?",
        "In the mitochondria",
    ),
    (
        "Who wrote Hamlet?",
        "William Shakespeare",
        "Hamlet was the work of which playwright?",
        "Shakespeare",
    ),
    (
        "In what year did the Second World War end?",
        "1945",
        "When did the Second World War come to a close?",
        "1945",
    ),
    ("光合作用发生在细胞的哪个部位？", "叶绿体", "植物细胞中进行光合作用的场所是什么？", "叶绿体"),
    ("《红楼梦》的作者是谁？", "曹雪芹", "谁写了《红楼梦》？", "清代的曹雪芹"),
    (
        "What is osmosis?",
        "Diffusion of water across a membrane",
        "What is the diffusion of water across a membrane called?",
        "Osmosis",
    ),
    ("What is 7 × 8?", "56", "Calculate 7 × 8.", "56"),
    (
        "True or false: the heart has four chambers.",
        "True",
        "The human heart has four chambers.",
        "Yes",
    ),
]
DIFFERENT = [
    ("2+3", "5", "2+4", "6"),
    ("2+2", "4", "2×2", "4"),
    ("5-3", "2", "6-4", "2"),
    ("What is mitosis?", "A kind of cell division", "What is meiosis?", "A kind of cell division"),
    ("Where does mitosis happen?", "The nucleus", "Where does meiosis happen?", "The nucleus"),
    ("什么是有丝分裂？", "一种细胞分裂", "什么是减数分裂？", "一种细胞分裂"),
    ("Which of these is a mammal?", "Whale", "Which of these is not a mammal?", "Shark"),
    ("鲸是哺乳动物", "对", "鲸不是哺乳动物", "错"),
    ("Iron is a metal", "True", "Copper is a metal", "True"),
    ("What comes before anaphase?", "Metaphase", "What comes after anaphase?", "Telophase"),
    ("Capital of France?", "Paris", "Capital of Spain?", "Madrid"),
    ("bank", "银行", "bank", "河岸"),
    ("the", "这", "a", "一个"),
    (
        "Which of the following is true?",
        "Water boils at 100 °C",
        "Which of the following is true?",
        "Ice floats",
    ),
    ("Who wrote Hamlet?", "Shakespeare", "Who was born in Stratford in 1564?", "Shakespeare"),
    ("How many legs has a spider?", "8", "What is the atomic number of oxygen?", "8"),
    ("Derivative of $\\sin x$", "$\\cos x$", "Derivative of $\\cos x$", "$-\\sin x$"),
]


@pytest.mark.parametrize(
    ("pair", "strict", "loose"),
    [(pair, True, True) for pair in RESTATED]
    + [(pair, False, True) for pair in REWORDED]
    + [(pair, False, False) for pair in DIFFERENT],
    ids=lambda value: value[2] if isinstance(value, tuple) else "",
)
def test_tells_repeats_from_contrasts(pair, strict, loose):
    for items in (pair, pair[2:] + pair[:2]):
        assert (same_item(*items), same_item(*items, loose=True)) == (strict, loose)


@pytest.mark.parametrize(
    ("a", "b"),
    [("from high to low", "from low to high"), ("It rises with heat", "It falls with heat")],
)
def test_a_deck_keeps_opposite_answers_to_one_question(a, b):
    assert not same_item("How does it move?", a, "How does it move?", b)


@pytest.mark.parametrize("pair", RESTATED)
def test_strict_duplicates_can_be_found_by_key(pair):
    assert key(pair[0]) == key(pair[2]) or key(pair[1]) == key(pair[3])


@given(st.lists(st.text("ab 12+不细胞?", max_size=12), min_size=4, max_size=4), st.booleans())
def test_is_reflexive_and_symmetric(texts, loose):
    assert same_item(*texts[:2], *texts[:2], loose=loose)
    assert same_item(*texts, loose=loose) == same_item(*texts[2:], *texts[:2], loose=loose)
