"""The value of an expression at a point: exact while it is rational, else to 80 digits.

Every step is refused before it is taken if its result would be huge, so time is bounded by the
size of the tree, in any thread and with no clock.
"""

import math
import threading
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from tutorgraph.study.marking.expressions import Node
from tutorgraph.study.marking.verdicts import UndecidableError

type Value = Any  # a Fraction, or one of mpmath's real or complex numbers
Point = Mapping[str, Fraction]

_DIGITS = 80
_NOISE = 10.0**-60
_MOST_BITS = 4096
_LARGEST_ARGUMENT = 10_000
_LARGEST_FACTORIAL = 300
_per_thread = threading.local()


def evaluate(node: Node, point: Point) -> Value:
    try:
        return _evaluate(node, point)
    except (ArithmeticError, ValueError) as error:
        raise UndecidableError from error


def close(first: Value, second: Value, tolerance: Fraction | None = None) -> bool:
    """Whether the first is the second, within a tolerance relative to the second."""
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return abs(first - second) <= (tolerance or 0) * abs(second)
    first, second = _inexact(first), _inexact(second)
    return bool(abs(first - second) <= (float(tolerance or 0) + _NOISE) * abs(second))


def quotient(top: Value, bottom: Value) -> Value:
    return _times(top, 1 / bottom)


def as_fraction(value: Value) -> Fraction | None:
    """A real value of ordinary size, to the precision of a float."""
    if isinstance(value, Fraction):
        return value
    return Fraction(float(value.real)) if not value.imag and abs(value) < 1e300 else None


def _mpmath() -> Any:
    """mpmath changes a context's precision as it works, so threads cannot share one."""
    if not hasattr(_per_thread, "context"):
        from mpmath.ctx_mp import MPContext

        _per_thread.context = MPContext()
        _per_thread.context.dps = _DIGITS
    return _per_thread.context


def _inexact(value: Value) -> Value:
    if isinstance(value, Fraction):
        return _mpmath().mpf(value.numerator) / value.denominator
    return value


def _evaluate(node: Node, point: Point) -> Value:
    if node.kind == "number":
        return Fraction(node.text)
    if node.kind == "name":
        constant = {"π": "pi", "e": "e", "i": "j"}.get(node.text)
        return +getattr(_mpmath(), constant) if constant else point[node.text]
    values = [_evaluate(part, point) for part in node.parts]
    if node.kind in ("+", "*", "^"):
        return reduce({"+": _plus, "*": _times, "^": _power}[node.kind], values)
    return _apply(node.kind, values[0])


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if _bits(value) > _MOST_BITS:
        raise OverflowError
    return value


def _denoised(value: Value, scale: Value) -> Value:
    """Rounding leaves sin(π) and √2·√2 - 2 a hair from zero."""
    real, imaginary = (0 if abs(x) <= _NOISE * scale else x for x in (value.real, value.imag))
    return _mpmath().mpc(real, imaginary) if imaginary else _mpmath().mpf(real)


def _plus(first: Value, second: Value) -> Value:
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return _bounded(first + second)
    first, second = _inexact(first), _inexact(second)
    return _denoised(first + second, abs(first))


def _times(first: Value, second: Value) -> Value:
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return _bounded(first * second)
    return _inexact(first) * _inexact(second)


def _power(base: Value, exponent: Value) -> Value:
    if abs(exponent) > _LARGEST_ARGUMENT:
        raise OverflowError
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        if exponent.denominator == 1 and _bits(base) * abs(exponent) <= _MOST_BITS:
            return base**exponent.numerator
        if base < 0 and exponent.denominator % 2:  # at school the cube root of -8 is -2
            return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    base, exponent = _inexact(base), _inexact(exponent)
    if base and abs(_mpmath().mag(base) * exponent) > _MOST_BITS * 4:
        raise OverflowError
    return _finite(base**exponent)


def _finite(value: Value) -> Value:
    if not _mpmath().isfinite(value):
        raise OverflowError
    return _denoised(value, abs(value))


def _apply(function: str, value: Value) -> Value:
    match function:
        case "-":
            return -value
        case "/":
            return 1 / value
        case "abs":
            return abs(value)
        case "%":
            return value / 100
        case "°":
            return _times(value, _mpmath().pi / 180)
        case "sqrt" | "cbrt":
            return _power(value, Fraction(1, 2 if function == "sqrt" else 3))
        case "!":
            return _factorial(value)
    return _transcendental(function, _inexact(value))


def _factorial(value: Value) -> Fraction:
    if not (isinstance(value, Fraction) and value.denominator == 1 and value <= _LARGEST_FACTORIAL):
        raise OverflowError
    return Fraction(math.factorial(int(value)))


def _transcendental(function: str, value: Value) -> Value:
    if function in ("ln", "lg"):
        return _denoised(_finite(_mpmath().log(value, 10 if function == "lg" else None)), 1)
    if abs(value) > _LARGEST_ARGUMENT or 0 < abs(value) < 1e-300:
        raise OverflowError
    result = _finite(getattr(_mpmath(), function)(value))
    return result if function == "exp" else _denoised(result, abs(value))
