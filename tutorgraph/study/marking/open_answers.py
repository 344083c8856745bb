"""Marking an answer that is written out: the key's kind decides how it is read."""

from tutorgraph.study.marking.chemistry import is_chemistry, mark_chemistry
from tutorgraph.study.marking.quantities import mark_quantity
from tutorgraph.study.marking.statements import mark_statement
from tutorgraph.study.marking.verdicts import RIGHT, UNSURE, WRONG, Demands, Mark, UndecidableError
from tutorgraph.study.marking.wording import keyed_truth, said_truth, same_wording
from tutorgraph.text import rule

LONGEST_FORMULA = 300

_MATHEMATICS = rule(r"[\d=<>≤≥^√π∞±]|\bpi\b|[a-z)] ?[-+*/(]|\b(?:sin|cos|tan|ln|log) ?[a-zθ]\b")
# Ranges, dates, codes, glosses and pairs of words look like sums and products, but are not.
_NOT_A_VALUE = rule(
    r"[\d.]+ ?[-±] ?[\d.]+(?: ?[a-zA-Z%°]{2,}| [a-zA-Z%°]+|%)?|\d+[-/.]\d+[-/.]\d+|0\d+"
    r"|[\d./%]+ \([\d./%]+\)|(?!pi)[a-zA-Z]{2,}(?:[-/][a-zA-Z]{2,})+"
)
# 2-1/2 may be two and a half, and 0.1(6) a recurring decimal.
_READS_TWO_WAYS = rule(r"-?(?:\d+-\d+/\d+|\d*\.\d*\(\d+\))")


def mark_open(answer: str, key: str, demands: Demands) -> Mark:
    """Both texts are plain, and the answer is bare."""
    truth = keyed_truth(key)
    if truth is not None and (said := said_truth(answer)) is not None:
        return RIGHT if said == truth else WRONG
    if len(key) <= LONGEST_FORMULA and is_chemistry(key):
        return mark_chemistry(answer, key) if len(answer) <= LONGEST_FORMULA else UNSURE
    is_same = same_wording(answer, key)
    if is_same and not demands.form:
        return RIGHT
    mark = _mark_mathematics(answer, key, demands)
    if mark == WRONG and _READS_TWO_WAYS.fullmatch(answer):
        return UNSURE
    return RIGHT if is_same and mark == UNSURE else mark


def _mark_mathematics(answer: str, key: str, demands: Demands) -> Mark:
    if len(key) > LONGEST_FORMULA or _NOT_A_VALUE.fullmatch(key):
        return UNSURE
    if mark := mark_quantity(answer, key, demands):
        return mark
    if len(answer) > LONGEST_FORMULA or not _MATHEMATICS.search(key):
        return UNSURE
    try:
        return mark_statement(answer, key, demands)
    except UndecidableError:
        return UNSURE
