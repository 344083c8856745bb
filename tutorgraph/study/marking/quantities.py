"""Marking an answer against a key that is a number, with or without a unit."""

import math
import re
from fractions import Fraction

from tutorgraph.study.marking.amounts import Amount, is_rounding, read_amount
from tutorgraph.study.marking.results import read_result
from tutorgraph.study.marking.units import (
    Unit,
    convert,
    everyday_units,
    is_temperature_scale,
    read_units,
)
from tutorgraph.study.marking.verdicts import (
    RIGHT,
    UNSURE,
    WRONG,
    WRONG_FORM,
    Demands,
    Mark,
    unanimous,
)
from tutorgraph.text import rule

_ROUNDED = Mark("unsure", reason="rounded")
_MISSING_UNIT = Mark("unsure", reason="missing_unit")
_FLOAT_NOISE = 1e-12
# Words after a key's number that are part of the answer: "5 March", "2 to the left".
_TELLING_LABEL = rule(
    r"\b[A-Z][a-z]|\b(?:left|right|up|down|north|south|east|west|more|less)|[左右上下东南西北]"
)
_SIGN_IN_WORDS = rule(
    r"los[est]|owe|debt|decreas|drop|f[ae]ll|down|less|fewer|lower|left|west|south|back|short"
    r"|releas"
    r"|[亏欠降少左西南下放]",
    re.IGNORECASE,
)
_IN_GROUPS = rule(r"pair|dozen|[对双打]")  # 46 pairs are not 46
_ESTIMATE = rule(r"[~≈]|about|around|approx|roughly|大?约", re.IGNORECASE)
_ANGLE: Unit = (("degree", 1),)
# Measures that pint lacks, with what a count of them is multiplied by in a neighbouring measure.
_OTHER_MEASURES = {
    r"dollar|euro|pound|sterling": ("100",),
    r"yuan|块": ("100", "10"),
    r"¢|cent|penn|pence|分|角|毛": ("1/100", "1/10"),
    r"dozen|打": ("12",),
    r"pair|双|对": ("2",),
    r"斤": ("1/2", "500"),
    r"decade|centur|世纪": ("10", "100"),
    r"year|年": ("365", "52"),
    r"month|月": ("30", "4"),
}


def mark_quantity(answer: str, key: str, demands: Demands) -> Mark | None:
    """None where the key is no number, or the answer states none."""
    wanted = read_amount(key)
    if wanted is None or len(wanted.label.split()) > 4 or re.match(r"0\d", key):
        return None
    if demands.form == "factored":
        return None
    result = read_result(answer)
    if result is None:
        return None
    given = result.amount
    mark = _mark_amount(given, wanted, demands.tolerance)
    if mark.verdict == "wrong":
        others = (*given.other_values, *result.asides)
        may_be_meant = wanted.value in others or given.value in wanted.other_values
        unsigned = answer if given.value > 0 else key
        is_signed_in_words = given.value == -wanted.value and _SIGN_IN_WORDS.search(unsigned)
        return UNSURE if may_be_meant or is_signed_in_words or _ESTIMATE.match(key) else mark
    return _mark_form(given, wanted, demands) if mark == RIGHT else mark


def _mark_form(given: Amount, wanted: Amount, demands: Demands) -> Mark:
    if demands.form == "lowest terms":
        if given.fraction:
            top, bottom = given.fraction
            return WRONG_FORM if math.gcd(top, bottom) > 1 or bottom == 1 else RIGHT
        return RIGHT if given.value.denominator == 1 or not wanted.fraction else UNSURE
    return UNSURE if demands.form == "other" and given != wanted else RIGHT


def _mark_amount(given: Amount, wanted: Amount, tolerance: Fraction | None) -> Mark:
    number = _mark_number(given.value, given.last_place, wanted, tolerance)
    if given.label == wanted.label:
        return number
    if not wanted.label:
        if re.fullmatch(r"(?![mgshl]$)[a-z](?:\^.+)?", given.label):  # "2n" is algebra, not newtons
            return UNSURE
        is_decade = given.label == "s" and given.value % 10 == 0 and 1000 <= given.value <= 2100
        if is_decade or _IN_GROUPS.match(given.label):
            return UNSURE
        return UNSURE if number == WRONG and _fits_another_unit(given, wanted) else number
    units, wanted_units = read_units(given.label), read_units(wanted.label)
    if not given.label:
        if _TELLING_LABEL.search(wanted.label) and not wanted_units:
            return UNSURE
        if number == RIGHT:
            return _MISSING_UNIT if wanted_units and _ANGLE not in wanted_units else RIGHT
        return _MISSING_UNIT if _fits_another_unit(wanted, given) else number
    if not (units and wanted_units):
        return number if _stem(given.label) == _stem(wanted.label) else UNSURE
    mark = _mark_measure(given, units, wanted, wanted_units, tolerance)
    if mark.verdict == "wrong" and number == RIGHT:
        is_slip = len({re.sub("[ */]", "", a.label.lower()) for a in (given, wanted)}) == 1
        is_short_for = given.label == "m" and wanted.label.startswith(("min", "mile", "mo", "分钟"))
        is_step = any(map(is_temperature_scale, units + wanted_units))  # a rise of 5 K is 5 °C
        return UNSURE if is_slip or is_short_for or is_step else Mark("wrong", reason="wrong_unit")
    return mark


def _mark_number(
    value: Fraction, last_place: Fraction | None, wanted: Amount, tolerance: Fraction | None
) -> Mark:
    if abs(value - wanted.value) <= (tolerance or 0) * abs(wanted.value):
        return RIGHT
    if tolerance is not None:
        return WRONG
    is_count = wanted.last_place == 1 and not read_units(wanted.label)
    key_is_rounded = not is_count and is_rounding(wanted.value, value, wanted.last_place)
    return _ROUNDED if key_is_rounded or is_rounding(value, wanted.value, last_place) else WRONG


def _mark_measure(
    given: Amount,
    units: list[Unit],
    wanted: Amount,
    wanted_units: list[Unit],
    tolerance: Fraction | None,
) -> Mark:
    shared = [(unit, unit) for unit in units if unit in wanted_units]
    is_one_unit = shared and (
        len(units) == 1 or len(wanted_units) == 1 or set(units) == set(wanted_units)
    )
    pairs = shared if is_one_unit else [(a, b) for a in units for b in wanted_units]
    marks = []
    for unit, target in pairs:
        value = convert(float(given.value), unit, target)
        if value is None:
            continue
        exact = wanted.value if _is_close(value, wanted.value) else Fraction(value)
        step = given.last_place and convert(float(given.value + given.last_place), unit, target)
        last_place = abs(Fraction(step) - Fraction(value)) if step else None
        mark = _mark_number(exact, last_place, wanted, tolerance)
        changes_scale = is_temperature_scale(unit) != is_temperature_scale(target)
        took_273 = changes_scale and math.isclose(abs(value - wanted.value), 0.15)
        marks.append(_ROUNDED if mark == WRONG and took_273 else mark)
    if marks:
        return unanimous(marks)
    # 2 mol and 36 g may be the same water.
    return WRONG if given.value == wanted.value else UNSURE


def _fits_another_unit(measure: Amount, bare: Amount) -> bool:
    """Whether the bare number is the measure in some other unit, as 180 is 3 hours."""
    for words, factors in _OTHER_MEASURES.items():
        if re.match(words, measure.label) and any(
            measure.value * Fraction(factor) == bare.value for factor in factors
        ):
            return True
    units = read_units(measure.label) or read_units(measure.label.partition(" ")[0])
    if any(len(unit) > 1 or unit[0][1] != 1 for unit in units):
        ratio = abs(measure.value / bare.value) if bare.value else 0
        scales = [Fraction(scale) for scale in ("3.6", "60", "100", "1e3", "1e4", "1e6")]
        return ratio in scales or any(ratio * scale == 1 for scale in scales)
    converted = (convert(float(measure.value), a, b) for a in units for b in everyday_units())
    return any(value is not None and _is_close(value, bare.value) for value in converted)


def _is_close(value: float, exact: Fraction) -> bool:
    return math.isclose(value, exact, rel_tol=_FLOAT_NOISE, abs_tol=0 if exact else _FLOAT_NOISE)


def _stem(label: str) -> str:
    return re.sub(r"(?<=\w{3})s\b|^个", "", label.lower())
