"""Marking in code. What code cannot decide for certain is unsure, and goes to a model."""

import math
from collections.abc import Sequence
from fractions import Fraction

from tutorgraph.errors import InputError
from tutorgraph.study.marking.choices import mark_choice, read_letters
from tutorgraph.study.marking.notation import plain
from tutorgraph.study.marking.open_answers import mark_open
from tutorgraph.study.marking.phrasing import GIVING_UP, bare, unpunctuated
from tutorgraph.study.marking.verdicts import (
    RIGHT,
    UNSURE,
    WRONG,
    Demands,
    Mark,
    Reason,
    Verdict,
    read_form,
)
from tutorgraph.study.marking.wording import items

__all__ = ["Mark", "Reason", "Verdict", "mark"]

LONGEST_ANSWER = 2000
_UNLISTED_OPTIONS = 5
_BLANK = Mark("wrong", reason="blank")


def mark(
    answer: str,
    key: str | Sequence[str],
    options: Sequence[str] | None = None,
    form: str | None = None,
    tolerance: float | None = None,
) -> Mark:
    """Mark an answer as "right", "wrong" or "unsure".

    With `options`, the key is the right option's text or else its letter, and a list of keys means
    several right options. `form` is "expanded", "factored" or "lowest terms". `tolerance` is
    relative to the key.
    """
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise InputError(f"The tolerance is {tolerance}: give a share of the key, such as 0.01.")
    keys = [key] if isinstance(key, str) else list(key)
    if not (keys and all(each.strip("$ \t\n") for each in keys)):
        return UNSURE
    if len(answer) > LONGEST_ANSWER:
        return RIGHT if [answer] == keys else UNSURE
    text = plain(answer)
    if not text:
        return _BLANK
    if options:
        result = mark_choice(text, keys, options)
    else:
        demands = Demands(read_form(form), None if tolerance is None else Fraction(str(tolerance)))
        result = _mark_without_options(text, [unpunctuated(plain(each)) for each in keys], demands)
    return _BLANK if result == UNSURE and GIVING_UP.fullmatch(unpunctuated(text)) else result


def _mark_without_options(text: str, keys: list[str], demands: Demands) -> Mark:
    said = bare(text)
    if letters := _mark_letters(said, keys):
        return letters
    if len(keys) > 1:
        parts = items(said)
        is_whole = len(parts) == len(keys) and all(
            any(mark_open(part, key, demands) == RIGHT for part in parts) for key in keys
        )
        return RIGHT if is_whole else UNSURE
    if unpunctuated(text) == keys[0] and not demands.form:
        return RIGHT
    return mark_open(said, keys[0], demands)


def _mark_letters(said: str, keys: list[str]) -> Mark | None:
    """A key such as "B" or "AC" whose options were not passed along."""
    key = "".join(keys)
    wanted = read_letters(key, _UNLISTED_OPTIONS) if key.isalpha() and key.isupper() else []
    given = read_letters(said, _UNLISTED_OPTIONS) if wanted else []
    if not given or (len(given) > 1 and not (said.isupper() or said.islower())):
        return None
    if set(given) != set(wanted):
        return WRONG
    # One key of several letters may be an order to put things in.
    return RIGHT if given == wanted or len(keys) > 1 else UNSURE
