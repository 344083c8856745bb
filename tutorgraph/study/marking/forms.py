"""Whether an expression with the right value is written in the form that the question demands."""

import math
from fractions import Fraction
from typing import Any

from tutorgraph.study.marking.expressions import Node
from tutorgraph.study.marking.verdicts import RIGHT, UNSURE, WRONG_FORM, Form, Mark

# sympy cannot be interrupted, so it sees only polynomials that it factors in milliseconds.
_HIGHEST_DEGREE = 12
_MOST_VARIABLES = 4
_MOST_MONOMIALS = 130
_MOST_DIGITS = 60
_LARGEST_PRIME = 10**8


def mark_form(answer: Node, key: Node, form: Form) -> Mark:
    if form == "expanded":
        return _expanded(answer, key)
    if form == "factored":
        return _factored(answer, key) if key.variables() else _prime_factored(answer)
    if form == "lowest terms":
        return _lowest_terms(answer, key)
    return RIGHT if answer == key else UNSURE


def degree(node: Node) -> int | None:
    """The degree of a polynomial as written, before any cancelling; None for anything else."""
    if not node.variables():
        return 0
    if node.kind == "name":
        return 1
    inner = [found for part in node.parts if (found := degree(part)) is not None]
    if len(inner) < len(node.parts):
        return None
    if node.kind == "^":
        exponent = node.parts[1].whole_number()
        return None if exponent is None else inner[0] * exponent
    return {"+": max(inner), "-": inner[0], "*": sum(inner)}.get(node.kind)


def _terms(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "+" else (node,)


def _factors(node: Node) -> list[Node]:
    """What is multiplied together, without signs, and with a small power as repeats."""
    if node.kind in ("*", "-"):
        return [factor for part in node.parts for factor in _factors(part)]
    if node.kind == "^" and 0 < (times := node.parts[1].whole_number() or 0) <= 64:
        inner = _factors(node.parts[0])
        return inner * times if len(inner) * times <= 256 else [node]
    return [node]


def _is_expanded(node: Node) -> bool:
    terms = [] if node.kind == "number" else _terms(node)
    return not any(factor.kind == "+" for term in terms for factor in _factors(term))


def _expanded(answer: Node, key: Node) -> Mark:
    if not _is_expanded(answer):
        return WRONG_FORM if _is_expanded(key) or degree(key) is not None else UNSURE
    uncollected = _is_expanded(key) and len(_terms(answer)) > len(_terms(key))
    return UNSURE if uncollected or degree(answer) is None is not degree(key) else RIGHT


def _factored(answer: Node, key: Node) -> Mark:
    factors = [factor for factor in _factors(answer) if factor.variables()]
    wanted = [factor for factor in _factors(key) if factor.variables()]
    if answer.kind == "+" and key.kind != "+":
        return WRONG_FORM
    if len(factors) < len(wanted):
        return WRONG_FORM if degree(answer) is not None else UNSURE
    marks = {_irreducible(part, alone=part == answer) for part in factors if part.kind != "name"}
    return next((mark for mark in (WRONG_FORM, UNSURE) if mark in marks), RIGHT)


def _irreducible(factor: Node, *, alone: bool) -> Mark:
    polynomial = _polynomial(factor, factor.variables())
    if polynomial is None:
        return RIGHT if degree(factor) == 1 else UNSURE
    content, factors = polynomial.factor_list()
    if sum(times for _, times in factors) > 1 or (alone and abs(content.p) > 1):
        return WRONG_FORM
    # Teachers differ over (2x + 2)(x - 1).
    return UNSURE if abs(content.p) > 1 else RIGHT


def _prime_factored(answer: Node) -> Mark:
    numbers = [factor.whole_number() or 0 for factor in _factors(answer)]
    if not all(1 < number < _LARGEST_PRIME for number in numbers):
        return UNSURE
    composite = any(n % d == 0 for n in set(numbers) for d in range(2, math.isqrt(n) + 1))
    return WRONG_FORM if composite else RIGHT


def _lowest_terms(answer: Node, key: Node) -> Mark:
    factors = _factors(answer)
    tops = [factor for factor in factors if factor.kind != "/"]
    bottoms = [factor.parts[0] for factor in factors if factor.kind == "/"]
    top, bottom = (
        _polynomial(Node("*", tuple(parts)), answer.variables()) for parts in (tops, bottoms)
    )
    if bottoms and top is not None and bottom is not None:
        shares_a_number = math.gcd(top.content().p, bottom.content().p) > 1
        if shares_a_number or not top.gcd(bottom).is_ground:
            return WRONG_FORM
    return (
        RIGHT if _size(answer) <= _size(key) and _radicands(answer) == _radicands(key) else UNSURE
    )


def _size(node: Node) -> int:
    return sum(not part.parts for part in node.walk())


def _radicands(node: Node) -> set[Node]:
    return {part for part in node.walk() if part.kind == "sqrt"}


def _polynomial(node: Node, variables: frozenset[str]) -> Any:
    """The node as one of sympy's polynomials over the rationals, if it is a small one."""
    order = degree(node)
    if order is None or order > _HIGHEST_DEGREE or len(variables) > _MOST_VARIABLES:
        return None
    if math.comb(order + len(variables), order) > _MOST_MONOMIALS or not _is_rational(node):
        return None
    import sympy

    def built(part: Node) -> Any:
        inner = [built(each) for each in part.parts]
        match part.kind:
            case "number":
                return sympy.Rational(*Fraction(part.text).as_integer_ratio())
            case "name":
                return sympy.Symbol(part.text)
            case "-" | "/":
                return -inner[0] if part.kind == "-" else 1 / inner[0]
        return {"+": sympy.Add, "*": sympy.Mul, "^": sympy.Pow}[part.kind](*inner)

    symbols = [sympy.Symbol(name) for name in sorted(variables) or "x"]
    return sympy.Poly(built(node), *symbols, domain="QQ")


def _is_rational(node: Node) -> bool:
    def allowed(part: Node) -> bool:
        if part.kind == "^":
            return bool(part.parts[0].variables() and part.parts[1].whole_number())
        if part.kind == "name":
            return bool(part.variables())
        return part.kind in ("number", "+", "-", "*", "/") and "e" not in part.text.lower()

    digits = sum(len(part.text) for part in node.walk())
    return digits <= _MOST_DIGITS and all(map(allowed, node.walk()))
