import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import measure_marking
from tutorgraph.errors import InputError
from tutorgraph.study.marking import Mark, mark

LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
ORGANELLES = ["nucleus", "ribosome", "mitochondrion", "vacuole"]


def verdict_of(case):
    return mark(**{name: value for name, value in case.items() if name != "accept"}).verdict


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['answer']} for {case['key']}")
def test_marks(case):
    assert verdict_of(case) in case["accept"]


def test_marks_the_same_in_any_thread():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdict_of, CASES)) == [verdict_of(case) for case in CASES]


@pytest.mark.parametrize(("arguments", "expected"), [
    (("b", "nucleus", ORGANELLES), Mark("wrong", (1,))),
    (("C, A", "AC", ORGANELLES), Mark("right", (0, 2))),
    (("A", ["A", "C"], ORGANELLES), Mark("wrong", (0,), "incomplete")),
    (("ABC", ["A", "C"], ORGANELLES), Mark("wrong", (0, 1, 2), "extra")),
    (("A", "chloroplast", ORGANELLES), Mark("unsure")),
    (("2/4", "1/2", None, "lowest terms"), Mark("wrong", reason="wrong_form")),
    (("5", "5 kg"), Mark("unsure", reason="missing_unit")),
    (("5 g", "5 kg"), Mark("wrong", reason="wrong_unit")),
    (("0.33", "1/3"), Mark("unsure", reason="rounded")),
    (("x = 2", "x = ±2"), Mark("wrong", reason="incomplete")),
    ((" ", "4"), Mark("wrong", reason="blank")),
    (("不会", "4"), Mark("wrong", reason="blank")),
])  # fmt: skip
def test_says_what_was_chosen_and_why(arguments, expected):
    assert mark(*arguments) == expected


@pytest.mark.parametrize("tolerance", [-0.1, float("nan"), float("inf")])
def test_refuses_a_tolerance_that_means_nothing(tolerance):
    with pytest.raises(InputError, match="tolerance"):
        mark("1", "1", tolerance=tolerance)


@pytest.mark.timeout(20)
@pytest.mark.parametrize("key", ["4", "x+1", "5 m", "H2O"])
def test_oversized_answers_return(key):
    answers = [*measure_marking.HOSTILE, "e^e^e^e^9", "1e999999999", "5 m^9^9^9", "1e200 Tm^4"]
    assert "right" not in {mark(answer, key).verdict for answer in answers}


@pytest.mark.parametrize("key", ["4", "x+1", "5 m"])
def test_an_answer_is_never_run(key, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert {mark(answer, key).verdict for answer in (code, f"5 {code}")} == {"unsure"}
    assert not (tmp_path / "ran").exists()


def test_letters_and_plain_numbers_load_no_maths_library():
    script = (
        "import sys; from tutorgraph.study.marking import mark;"
        "mark('b', '2 m', ['1 m', '2 m']); mark('$1,800', '1801'); mark('½', '0.5');"
        "print({'sympy', 'pint', 'mpmath'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize(("trials", "least_decided"), [
    (measure_marking.gsm8k, 0.98),
    (measure_marking.gaokao, 0.98),
    (measure_marking.gaokao_without_options, 0.75),
])  # fmt: skip
def test_public_keys_retyped_are_never_mismarked(trials, least_decided):
    score = measure_marking.score(list(trials()))
    assert score.mistaken == []
    assert score.decided >= least_decided * score.total


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("trials", [measure_marking.scientsbank, measure_marking.ads])
def test_prose_is_rarely_decided_against_its_human_label(trials):
    score = measure_marking.score(list(trials()))
    assert len(score.mistaken) <= score.total / 100


fractions = st.fractions(-1000, 1000, max_denominator=50)


@given(fractions, fractions, st.integers(1, 9))
def test_fractions_are_right_exactly_when_equal(answer, key, factor):
    def unreduced(value):
        return f"{value.numerator * factor}/{value.denominator * factor}"

    assert mark(unreduced(key), str(key)).verdict == "right"
    assert (mark(unreduced(answer), str(key)).verdict == "right") == (answer == key)
    assert mark(unreduced(key), str(key), form="lowest terms").verdict == (
        "right" if factor == 1 and key.denominator > 1 else "wrong"
    )


@given(st.integers(1, 10**6), st.integers(-300, 300))
def test_tolerance_is_relative_to_the_key(key, ten_thousandths):
    answer = key * (1 + Fraction(ten_thousandths, 10_000))
    expected = "right" if abs(ten_thousandths) <= 100 else "wrong"
    assert mark(f"{float(answer):.4f}", str(key), tolerance=0.01).verdict == expected


@given(st.lists(st.integers(-9, 9).filter(bool), min_size=2, max_size=4), st.integers(1, 5))
def test_polynomials_agree_with_sympy(roots, slip):
    x = sympy.Symbol("x")
    product = sympy.prod(x - root for root in roots)
    factored, expanded = "".join(f"(x{-root:+})" for root in roots), sympy.expand(product)
    for spelled in (str(expanded), sympy.latex(expanded)):
        assert mark(spelled, factored, form="expanded").verdict == "right"
        assert mark(factored, spelled, form="factored").verdict == "right"
        assert mark(spelled, factored, form="factored").reason == "wrong_form"
        assert mark(factored, spelled, form="expanded").reason == "wrong_form"
    assert mark(str(expanded + slip), factored).verdict == "wrong"


@given(st.sets(st.sampled_from("ABCD"), min_size=1), st.sets(st.sampled_from("ABCD"), min_size=1))
def test_a_selection_is_right_exactly_when_it_is_the_key(picked, key):
    result = mark(", ".join(sorted(picked)), sorted(key), ORGANELLES)
    assert result.verdict == ("right" if picked == key else "wrong")
    assert result.chosen == tuple("ABCD".index(letter) for letter in sorted(picked))


PIECES = [*"0129xyeiπ+-*/^()[]{}|=<>≤,.:;!%°±√ $_", "10", "1/2", "\\frac", "\\sqrt", "sin", "log_",
          "ln", " or ", "∞", "m", " kg", "°C", "H2", "O", "万", "分之", "half", "①",
          "²", "٣"]  # fmt: skip
scribbles = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join) | st.text()


@given(scribbles, scribbles, st.sampled_from([None, "expanded", "factored", "lowest terms"]))
def test_any_text_gets_a_verdict_and_a_key_is_never_wrong_for_itself(answer, key, form):
    assert mark(answer, key, form=form).verdict in ("right", "wrong", "unsure")
    assert set(mark(answer, "A", [key, "other"]).chosen) <= {0, 1}
    assert mark(key, key).verdict != "wrong"
