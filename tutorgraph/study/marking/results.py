"""The number that an answer arrives at, whether it stands alone, in a sentence or after working."""

import re
from dataclasses import dataclass
from fractions import Fraction

from tutorgraph.study.marking.amounts import Amount, amounts_in, is_qualified, read_amount
from tutorgraph.study.marking.phrasing import bare
from tutorgraph.text import rule

_CONCLUSION = rule(
    r"[,;.] ?(?=(?:so|therefore|thus|hence|(?:the |my )?(?:final )?answer)\b|所以|因此|答|故"
    r"|####|∴)",
    re.IGNORECASE,
)
_STEP_BREAK = rule(r"[,;.] |;|,(?!\d{3})|→|=>")
_EQUALS = rule(r"[=≈]|等于| equals | is equal to ")
_TIMES = rule(r"(?<=[\d)]) ?[xX] ?(?=[$\d(.])")
_VARIABLE = rule(r"(?<![a-zA-Z'])(?![aAI] [a-z])[a-zA-Z](?![a-zA-Z'])")
_STATES = rule(
    # One word before a number names or changes it: "chapter 4", "arcsin 1".
    r"[a-zA-Z][a-zA-Z']*(?:[, ]+[a-zA-Z']+)+,? |[a-zA-Z][a-zA-Z', ]*: ?|[~≈] ?"
    r"|(?i:only|just|total|equals|i[sn]|at|on|ph|\w+'s) "
    r"|[\u4e00-\u9fff,: ]*[是为有得到了剩下共要需赚用花买卖付吃走跑:] ?"
)
# Words before a number that make something else of it: "one in 6", "the cube of 2", "x is 3 times".
_DERIVES = rule(
    r"\b(?:one|from|by|past|beyond|within|against|since|until|per|times|[b-z](?<!'[a-z])(?<!i))\b"
    r"|一(?!共)"
    r"|(?<!total )(?<!profit )(?<!cost )(?<!sum )(?<!speed )\bof $|比|除了",
    re.IGNORECASE,
)
_NAME = rule(r"[^\W\d]\w?(?:_\S+|\(\w\))?")
_ALTERNATIVES = rule(
    r"\b(?:or|not|wrong|if|unless)\b|n't|!=|[大小]于|[或不错≠<>≤≥±]", re.IGNORECASE
)
_NUMBER_APART = rule(r"(?<![-+*/×x\d.,(])(?<![-+*/×x] )\d[\d,]*(?:\.\d+)?(?![\d.,]*\d| ?[-+*/×x])")


@dataclass(frozen=True)
class Result:
    amount: Amount
    # Earlier numbers that could have been meant as the answer, as in "18. Check: 18/2 = 9".
    asides: tuple[Fraction, ...] = ()


def read_result(text: str) -> Result | None:
    if amount := read_amount(text):
        return Result(amount)
    if _ALTERNATIVES.search(text):
        return None
    *reasoning, conclusion = _CONCLUSION.split(text)
    conclusion = bare(conclusion)
    steps, _, last_line = conclusion.rpartition("; ")
    if _EQUALS.search(steps) and (stated := read_amount(last_line)):
        worked = read_result(steps)
        return Result(stated) if worked and worked.amount.value == stated.value else None
    *working, last = _EQUALS.split(conclusion)
    if working and not _ends_in_a_result(conclusion):
        return None
    amount = read_amount(last.strip()) or _in_sentence(last.strip())
    if amount is None:
        return None
    earlier = (read_amount(found) for found in _NUMBER_APART.findall(" = ".join(working)))
    return Result(amount, tuple(aside.value for aside in earlier if aside and not reasoning))


def _ends_in_a_result(working: str) -> bool:
    """True of "2x = 8, x = 4" and "9 × 2 = 18", but not of "2x = 4" or "x = 3, y = 4"."""
    steps = [_EQUALS.split(step) for step in _STEP_BREAK.split(working) if _EQUALS.search(step)]
    if not steps:
        return False
    solved = [s for s in steps if _NAME.fullmatch(s[0].strip()) and read_amount(s[1].strip())]
    subject = steps[-1][0].strip()
    if len(solved) > 1:
        return False
    return bool(_NAME.fullmatch(subject) or not _VARIABLE.search(_TIMES.sub("*", subject)))


def _in_sentence(sentence: str) -> Amount | None:
    """The one number of a sentence that does nothing but state it."""
    starts = amounts_in(sentence)
    if len(starts) != 1:
        return None
    opening, rest = sentence[: starts[0]], sentence[starts[0] :]
    if not _STATES.fullmatch(opening) or is_qualified(opening) or _DERIVES.search(opening):
        return None
    return read_amount(rest)
