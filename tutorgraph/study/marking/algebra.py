"""Expressions and equations, compared by their values at fixed sample points."""

import math
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from tutorgraph.study.marking.amounts import is_rounding
from tutorgraph.study.marking.expressions import READINGS, Node, difference, parse
from tutorgraph.study.marking.forms import degree, mark_form
from tutorgraph.study.marking.notation import squeezed
from tutorgraph.study.marking.values import Point, Value, as_fraction, close, evaluate, quotient
from tutorgraph.study.marking.verdicts import (
    RIGHT,
    UNSURE,
    WRONG,
    Demands,
    Mark,
    UndecidableError,
    unanimous,
)
from tutorgraph.text import rule

_WHOLE_POINTS = 4
_SCALES = (1, 3, 9, 700, -1, -5, -700)
_FEWEST_POINTS = 4
_ROUNDED_COEFFICIENT = Fraction(2, 100)
_GROUPING = rule(r"[() ]|(?<=sin|cos|tan|log) ?[\^_]")
_GROUPS_ON_PAPER = rule(r"(?:[/^√]|sqrt) ?\(|\) ?/|(?:sin|cos|tan|log) ?[\^_]")

Samples = list[tuple[Value, Value] | None]


def mark_expression(answer: str, key: str, demands: Demands) -> Mark:
    trees = dict.fromkeys((parse(answer, reading), parse(key, reading)) for reading in READINGS)
    mark = unanimous(_mark_tree(given, wanted, demands) for given, wanted in trees)
    return UNSURE if mark == WRONG and _is_typed_flat(answer, key) else mark


def _is_typed_flat(answer: str, key: str) -> bool:
    """On paper, a bar or a raised place groups without brackets: x+1/2 may mean (x+1)/2."""
    flat_answer, flat_key = (_GROUPING.sub("", text) for text in (answer, key))
    has_fewer = len(_GROUPING.findall(squeezed(answer))) < len(_GROUPING.findall(squeezed(key)))
    return flat_answer == flat_key and has_fewer and bool(_GROUPS_ON_PAPER.search(key))


def mark_relation(answer: tuple[str, str], key: tuple[str, str], *, ordered: bool) -> Mark:
    """Two equations, or two inequalities that point the same way, each given as its two sides."""
    trees = dict.fromkeys(
        tuple(
            difference(parse(left, reading), parse(right, reading)) for left, right in (answer, key)
        )
        for reading in READINGS
    )
    return unanimous(_mark_balance(given, wanted, ordered) for given, wanted in trees)


def _mark_tree(answer: Node, key: Node, demands: Demands) -> Mark:
    if answer.variables() or key.variables():
        value = _mark_function(answer, key, demands.tolerance)
    else:
        value = _mark_constant(answer, key, demands)
    return mark_form(answer, key, demands.form) if demands.form and value == RIGHT else value


def _mark_constant(answer: Node, key: Node, demands: Demands) -> Mark:
    given, wanted = evaluate(answer, {}), evaluate(key, {})
    if close(given, wanted, demands.tolerance):
        # "17 + 25" for 42 may be the question said back.
        operations = [node.kind for node in answer.walk() if node.parts and node.kind != "-"]
        unworked = _last_place(key) and operations not in ([], ["*", "/"])
        return UNSURE if unworked and not (demands.form or demands.tolerance) else RIGHT
    if _has(answer, "°") != _has(key, "°") and "π" not in _names(answer) | _names(key):
        return UNSURE
    first, second = as_fraction(given), as_fraction(wanted)
    if demands.tolerance is not None or first is None or second is None:
        return WRONG
    if ("π" in _names(answer)) != ("π" in _names(key)) and _is_one_angle(first, second):
        return UNSURE
    rounded = (
        is_rounding(first, second, _last_place(answer))
        or is_rounding(second, first, _last_place(key))
        or _roughly(answer, key, [(given, wanted)])
    )
    return Mark("unsure", reason="rounded") if rounded else WRONG


def _is_one_angle(first: Fraction, second: Fraction) -> bool:
    """As 90 and π/2 are, when the sign for degrees is left out."""
    pairs = ((first, second), (second, first))
    return any(
        abs(one * Fraction(math.pi) - 180 * other) * 10**9 < abs(one) for one, other in pairs
    )


def _mark_function(answer: Node, key: Node, tolerance: Fraction | None) -> Mark:
    samples = _samples(answer, key)
    agreed = [sample and close(*sample, tolerance) for sample in samples]
    if False not in agreed:
        return RIGHT
    whole, others = agreed[:_WHOLE_POINTS], agreed[_WHOLE_POINTS:]
    # Equal on part of the domain, like √(x²) and x: the question may have meant only that part.
    partly = True in others or (True in whole and False not in whole)
    # Letters may be named otherwise, or be a unit that the answer leaves out, as in "8 GB".
    renamed = answer.variables() != key.variables() and (answer.variables() or key.kind == "*")
    doubtful = partly or renamed or _is_family(key) or _roughly(answer, key, samples)
    return UNSURE if doubtful else WRONG


def _is_family(key: Node) -> bool:
    """A constant of integration, or the k of "π/2 + kπ", lets one answer be written many ways."""
    integrated = key.kind == "+" and key.parts[-1].text in ("C", "c")
    return integrated or ("π" in _names(key) and bool(key.variables() & set("kn")))


def _mark_balance(answer: Node, key: Node, ordered: bool) -> Mark:
    """Each tree is one side of a relation less its other side."""
    samples = _samples(answer, key)
    ratios = [quotient(*sample) for sample in samples if sample and sample[1]]
    if len(ratios) < _FEWEST_POINTS or not all(ratios):
        return UNSURE
    if all(close(ratio, ratios[0]) for ratio in ratios):
        return WRONG if ordered and (as_fraction(ratios[0]) or 0) < 0 else RIGHT
    comparable = answer.variables() == key.variables() and degree(answer) == degree(key) is not None
    rounded = _roughly(answer, key, [(ratio, ratios[0]) for ratio in ratios])
    return WRONG if comparable and not rounded else UNSURE


def _samples(answer: Node, key: Node) -> Samples:
    """Both values at each point, or None where one is undefined or too large."""
    samples: Samples = []
    for point in _points(answer.variables() | key.variables()):
        try:
            samples.append((evaluate(answer, point), evaluate(key, point)))
        except UndecidableError:
            samples.append(None)
    if sum(sample is not None for sample in samples) < _FEWEST_POINTS:
        raise UndecidableError
    return samples


@lru_cache(maxsize=64)
def _points(variables: frozenset[str]) -> list[Point]:
    """Whole numbers first, then fractions small and large, positive, negative and mixed."""
    draw = random.Random(0)

    def points() -> Iterator[Point]:
        names = sorted(variables)
        for base in range(_WHOLE_POINTS):
            yield {name: Fraction(3 + base + 7 * draw.randrange(4)) for name in names}
        for scale in _SCALES:
            yield {name: scale * Fraction(draw.randrange(201, 1024, 2), 1024) for name in names}
        for turn in range(2):
            signs = {name: (-1) ** (turn + place) for place, name in enumerate(names)}
            yield {
                name: Fraction(signs[name] * draw.randrange(201, 4096, 2), 1024) for name in names
            }

    return list(points())


def _roughly(answer: Node, key: Node, samples: Samples) -> bool:
    """Whether a decimal in one of them may be a rounded coefficient, as in 0.33x for x/3."""
    if not any("." in node.text for tree in (answer, key) for node in tree.walk() if tree.parts):
        return False
    near = [close(*sample, _ROUNDED_COEFFICIENT) for sample in samples if sample]
    return sum(near) * 2 > len(near)


def _last_place(node: Node) -> Fraction | None:
    if node.kind == "-":
        return _last_place(node.parts[0])
    return Fraction(1, 10 ** len(node.text.partition(".")[2])) if node.kind == "number" else None


def _has(tree: Node, kind: str) -> bool:
    return any(node.kind == kind for node in tree.walk())


def _names(tree: Node) -> set[str]:
    return {node.text for node in tree.walk()}
