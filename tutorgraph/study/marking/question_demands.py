"""What a question may demand of a number, which its key alone does not show."""

from tutorgraph.study.marking.amounts import read_amount
from tutorgraph.study.marking.notation import plain
from tutorgraph.study.marking.phrasing import bare
from tutorgraph.study.marking.results import read_result
from tutorgraph.study.marking.units import read_units
from tutorgraph.text import rule

_PRECISION = rule(
    r"(?i)significant|\bsig\.? ?figs?\b|decimal place|\d ?(?:s\.? ?f|d\.? ?p)\b|有效数字|位小数"
)


def depends_on_question(question: str, answer: str, key: str) -> bool:
    """Whether an answer of the right value may still have the wrong unit or precision."""
    expected, result = read_amount(plain(key)), read_result(bare(plain(answer)))
    if expected is None or result is None:
        return False
    given = result.amount
    if given.label and not expected.label and read_units(given.label):
        return True
    return given.last_place != expected.last_place and bool(_PRECISION.search(question))
