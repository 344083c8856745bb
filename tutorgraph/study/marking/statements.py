"""Answers with structure: equations, inequalities, solution sets, intervals, tuples and ratios."""

import re
from dataclasses import dataclass
from fractions import Fraction

from tutorgraph.study.marking.algebra import mark_expression, mark_relation
from tutorgraph.study.marking.quantities import mark_quantity
from tutorgraph.study.marking.verdicts import (
    RIGHT,
    UNSURE,
    WRONG,
    WRONG_FORM,
    Demands,
    Mark,
    UndecidableError,
    best,
    jointly,
)
from tutorgraph.text import rule

MOST_MEMBERS = 8

_NAME = r"(?:[a-zA-ZΑ-ω](?:_\(\w+\)|_?\d|_\w)?'*(?:\([a-z]\))?|d[a-z]/d[a-z]|theta)"
_ASSIGNMENT = rule(rf"({_NAME}) ?[=∈] ?([^=<>≤≥]+)")
_OR = r" or |或者?|∪|(?<=[)\]]) ?[Uu] ?(?=[(\[])"
_MEMBER_BREAK = rule(rf"[,;] ?(?:or |and |或)?|{_OR}| and |和")
_RELATION = rule(r"[=<>≤≥]")
_COMMA = rule(",")
_SET_BUILDER = rule(r"\{ ?[a-z] ?(?:∈ ?R ?)?[|:](.+)\}")
_INFINITY = rule(r"([+-]?) ?(?:∞|inf(?:inity)?|oo)", re.IGNORECASE)
_RATIO = rule(r"\d{1,9}(?:\.\d{1,9})?(?: ?(?::|to|比) ?\d{1,9}(?:\.\d{1,9})?)+")
_CLOCK = rule(r"\d\d?:[0-5]\d(?::[0-5]\d)?")


@dataclass(frozen=True)
class _Span:
    """An interval or a tuple: "(1, 2)" does not say which."""

    brackets: str
    ends: tuple[str, ...]


@dataclass(frozen=True)
class _Member:
    name: str
    body: str


def mark_statement(answer: str, key: str, demands: Demands) -> Mark:
    if ":" in key and _RATIO.fullmatch(key):
        return _mark_ratio(answer, key, demands)
    given, wanted = _members(_spelled_like(key, answer)), _members(key)
    if len(given) == len(wanted) == 1:
        return _mark_member(given[0], wanted[0], demands)
    if len(wanted) == 1:
        return UNSURE
    names = {member.name for member in wanted}

    def paired(mine: _Member, theirs: _Member) -> Mark:
        is_about_another = mine.name != theirs.name and mine.name in names and theirs.name
        return WRONG if mine.name and is_about_another else _mark_member(mine, theirs, demands)

    grid = [[paired(mine, theirs) for theirs in wanted] for mine in given]
    is_set = bool(re.search(rf"^\{{|±|{_OR}", key)) or all(member.name for member in wanted)
    if len(names - {""}) > 1 and not all(member.name for member in given):
        return UNSURE  # "1, 2" for "x = 1, y = 2" does not say which is which
    if _is_joined_otherwise(answer, key):
        return UNSURE
    return _mark_members(grid, is_set, any(_span(member.body) for member in given + wanted))


def _spelled_like(key: str, answer: str) -> str:
    """Phones capitalise x, and F2 is quicker to type than F_2."""
    if key.islower() and re.search("[xy]", key):
        answer = answer.replace("X", "x").replace("Y", "y")
    answer = re.sub(r"pie\b", "pi", answer) if "π" in key else answer
    for letter in set(re.findall(r"(?<![a-z]{2})([a-zA-Z])_", key)):
        answer = re.sub(rf"{letter}(\d)", rf"{letter}_\1", answer)
    return answer


def _is_joined_otherwise(answer: str, key: str) -> bool:
    """Between inequalities, a comma or an "and" is not an "or"."""
    inequalities = re.search("[<>≤≥]", answer + key)
    return bool(inequalities and bool(re.search(_OR, answer)) != bool(re.search(_OR, key)))


def _mark_members(grid: list[list[Mark]], is_set: bool, has_spans: bool) -> Mark:
    """`grid` holds the mark of each member of the answer against each member of the key."""
    same_count = len(grid) == len(grid[0])
    if same_count and all(row[place] == RIGHT for place, row in enumerate(grid)):
        return RIGHT
    mine = [best(row) for row in grid]
    theirs = [best(column) for column in zip(*grid, strict=True)]
    if all(mark == RIGHT for mark in mine + theirs):
        has_repeats = any(row.count(RIGHT) > 1 for row in grid)
        return RIGHT if is_set and same_count and not has_repeats else UNSURE
    if any(mark.verdict == "unsure" for mark in mine + theirs):
        return UNSURE
    if all(mark == RIGHT for mark in mine):
        return Mark("wrong", reason="incomplete")
    # Two intervals may add up to one, and a comma may be a decimal point or a bracket's.
    return WRONG if same_count or (is_set and not has_spans) else UNSURE


def _members(text: str) -> list[_Member]:
    if builder := _SET_BUILDER.fullmatch(text):
        text = builder[1]
    elif braced := re.fullmatch(r"(?:[a-zA-Z] ?[=∈] ?)?\{([^{}]+)\}", text):
        text = braced[1]
    members: list[_Member] = []
    for piece in _split(text, _MEMBER_BREAK):
        named = _ASSIGNMENT.fullmatch(piece)
        name, body = (re.sub(r"[_()]", "", named[1]), named[2]) if named else ("", piece)
        signs = "+-" if body.count("±") == 1 else "±"
        members += [_Member(name, body.replace("±", sign)) for sign in signs]
    if len(members) > MOST_MEMBERS:
        raise UndecidableError
    if len({member.name[:1] for member in members}) == 1 and len(members) > 1:
        return [_Member(re.sub(r"\d$", "", m.name), m.body) for m in members]  # x1 = 2, x2 = 3
    return members


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    """The pieces between separators that stand outside all brackets."""
    pieces, start = [], 0
    for found in separator.finditer(text):
        before = text[: found.start()]
        if sum(map(before.count, "([{")) == sum(map(before.count, ")]}")):
            pieces.append(text[start : found.start()].strip())
            start = found.end()
    return [*pieces, text[start:].strip()]


def _mark_member(answer: _Member, key: _Member, demands: Demands) -> Mark:
    if answer.name and key.name and answer.name != key.name:
        return UNSURE
    given, wanted = _span(answer.body), _span(key.body)
    if given and wanted:
        return _mark_span(answer.body, key.body, given, wanted, demands)
    if _RELATION.search(answer.body + key.body):
        return UNSURE if demands.form else _mark_relations(answer, key)
    if given or wanted:
        return UNSURE
    return _mark_value(answer.body, key.body, demands)


def _mark_value(answer: str, key: str, demands: Demands) -> Mark:
    infinities = [_INFINITY.fullmatch(text) for text in (answer, key)]
    if any(infinities):
        signs = {found[1] == "-" if found else None for found in infinities}
        is_readable = all(infinities) or any(char.isdigit() for char in answer + key)
        return RIGHT if len(signs) == 1 else WRONG if is_readable else UNSURE
    return mark_quantity(answer, key, demands) or mark_expression(answer, key, demands)


def _span(text: str) -> _Span | None:
    if text[:1] in ("(", "[") and text[-1] in ")]" and len(ends := _split(text[1:-1], _COMMA)) > 1:
        return _Span(text[0] + text[-1], tuple(ends))
    parts = _ascending(text)
    places = [place for place, part in enumerate(parts) if re.fullmatch("[a-zθ]", part)]
    if len(places) != 1 or "=" in parts or len(parts) not in (3, 5):
        return None
    if len(parts) == 3:
        parts = ["-∞", "<", *parts] if places == [0] else [*parts, "<", "∞"]
    elif places != [2]:
        return None
    brackets = ("(" if parts[1] == "<" else "[") + (")" if parts[3] == "<" else "]")
    return _Span(brackets, (parts[0], parts[4]))


def _ascending(text: str) -> list[str]:
    """The sides and signs of a relation, turned so that none is "greater than"."""
    parts = [part.strip() for part in re.split(f"({_RELATION.pattern})", text)]
    if not re.search("[>≥]", text):
        return parts
    if re.search("[<≤]", text):
        raise UndecidableError
    return [{">": "<", "≥": "≤"}.get(part, part) for part in reversed(parts)]


def _mark_span(answer: str, key: str, given: _Span, wanted: _Span, demands: Demands) -> Mark:
    if len(given.ends) != len(wanted.ends) or len(given.ends) > MOST_MEMBERS:
        return UNSURE
    both_inequalities = _RELATION.search(answer) and _RELATION.search(key)
    if both_inequalities and set(re.findall("[a-z]", answer)) ^ set(re.findall("[a-z]", key)):
        return UNSURE
    pairs = zip(given.ends, wanted.ends, strict=True)
    ends = jointly(_mark_value(mine, theirs, demands) for mine, theirs in pairs)
    if ends != RIGHT or given.brackets == wanted.brackets:
        return ends
    return WRONG if len(given.ends) == 2 else UNSURE


def _mark_relations(answer: _Member, key: _Member) -> Mark:
    given, wanted = (
        _ascending(f"{member.name}={member.body}" if member.name else member.body)
        for member in (answer, key)
    )
    if all(re.fullmatch("[a-z]|<", part) for part in given + wanted) and sorted(given) == sorted(
        wanted
    ):
        return RIGHT if given == wanted else WRONG  # an order, such as b < a < c
    if len(wanted) == 1 and set(given[1::2]) == {"="}:
        steps = (mark_expression(step, key.body, Demands()) for step in given[::2])
        return RIGHT if all(step == RIGHT for step in steps) else UNSURE
    if len(given) != 3 or len(wanted) != 3:
        return UNSURE
    mark = mark_relation((given[0], given[2]), (wanted[0], wanted[2]), ordered=wanted[1] != "=")
    if given[1] != wanted[1]:
        return WRONG if mark == RIGHT and "=" not in (given[1], wanted[1]) else UNSURE
    is_solved = [any(re.fullmatch(_NAME, side) for side in sides[::2]) for sides in (given, wanted)]
    has_one_unknown = len(set(re.findall("[a-zA-Z]+", " ".join(wanted)))) == 1
    # "2x = 8" for "x = 4" may be the question said back.
    return UNSURE if mark == RIGHT and is_solved == [False, True] and has_one_unknown else mark


def _mark_ratio(answer: str, key: str, demands: Demands) -> Mark:
    if not _RATIO.fullmatch(answer):
        return UNSURE
    given, wanted = ([Fraction(n) for n in re.findall(r"[\d.]+", text)] for text in (answer, key))
    if given == wanted:
        return RIGHT
    if len(given) != len(wanted) or _CLOCK.fullmatch(key) or "." in answer + key:
        return UNSURE
    if any(a * wanted[0] != b * given[0] for a, b in zip(given, wanted, strict=True)):
        return WRONG
    return WRONG_FORM if demands.form == "lowest terms" and given > wanted else UNSURE
