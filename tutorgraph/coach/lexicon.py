"""Finding the phrases of a word file in a clause, at a cost that does not grow with the file.

A file in `words/` has a table for each kind of sign, and in it the phrases of each role, separated
by semicolons or lines. A phrase is a regular expression that never matches part of a Latin word.
`<name>` stands for a list of `lists.toml`, and `$` lets punctuation follow.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from tutorgraph.text import HAN, rule

_KEY_BYTES = 4
"""A phrase is tried, and so compiled, only where its first four letters or two characters stand."""
_NEARBY = 100
"""The characters kept on either side of a sign, so that no long clause is read again and again."""
_EDGE = "(?:(?<![a-z])|(?![a-z]))"
_START = re.compile(r"[a-z]+|\S")
_PLAIN = re.compile(r"\^?((?:[^\\()\[.$](?![?*+{]))*)")
_CHARACTER = re.compile(r"\[([^\]\\^-]+)\]|([^\\()\[.$])")
_BRACKET_OR_BAR = re.compile(r"[()|]")

_Entry = tuple[str, str, re.Pattern[str]]


class Sign(NamedTuple):
    kind: str
    role: str
    before: str
    words: str
    after: str


def signs(book: str, clause: str) -> list[Sign]:
    """Every phrase of `words/<book>.*.toml` that stands in the clause."""
    found = []
    for language in ("en", "zh") if HAN.search(clause) else ("en",):
        index = _index(f"{book}.{language}")
        for start in _START.finditer(clause):
            at = start.start()
            for end in range(at + 1, min(at + _KEY_BYTES, len(clause)) + 1):
                for kind, role, pattern in index.get(clause[at:end], ()):
                    if match := pattern.match(clause, at):
                        found.append(_sign(kind, role, match))
    return list(dict.fromkeys(found))


def _sign(kind: str, role: str, match: re.Match[str]) -> Sign:
    clause, (start, end) = match.string, match.span()
    before = clause[:start] if start <= _NEARBY else f"…{clause[start - _NEARBY : start]}"
    return Sign(kind, role, before, match[0], clause[end : end + _NEARBY])


def phrase(source: str) -> re.Pattern[str]:
    """A pattern written as the phrases of a word file are."""
    return rule(f"{_EDGE}(?:{_with_lists(source)}){_EDGE}".replace("$", r"(?=\W*$)"))


def _with_lists(source: str) -> str:
    return re.sub(r"<([a-z_]+)>", lambda name: _list(name[1]), source)


@cache
def _list(name: str) -> str:
    return _with_lists(f"({'|'.join(_split(word_tables('lists')[name]))})")


def word_file(name: str) -> str:
    return (files(__package__) / "words" / name).read_text("utf-8")


@cache
def word_tables(name: str) -> dict[str, Any]:
    return tomllib.loads(word_file(f"{name}.toml"))


def _split(listed: str) -> list[str]:
    return re.split(r"; |\n", listed.strip())


@cache
def _index(name: str) -> dict[str, list[_Entry]]:
    index = defaultdict(list)
    for kind, roles in word_tables(name).items():
        for role, listed in roles.items():
            for source in _split(_with_lists(listed)):
                entry = (kind, role, phrase(source))
                for opening in set(_openings(source)):
                    index[opening].append(entry)
    return dict(index)


def _openings(source: str, opening: str = "") -> Iterator[str]:
    """Each way in which a phrase can begin, as far as that is spelled out."""
    plain = _PLAIN.match(source)
    assert plain
    opening += plain[1]
    options, rest = _choice(source[plain.end() :])
    if len(opening.encode()) >= _KEY_BYTES or not options or rest.startswith(("*", "{")):
        yield opening[:_KEY_BYTES]
        return
    if rest.startswith("?"):
        options, rest = [*options, ""], rest[1:]
    for option in options:
        yield from _openings(option + ("." if rest.startswith("+") else rest), opening)


def _choice(source: str) -> tuple[list[str], str]:
    """The options of the group, class or character that opens a phrase, and what follows it."""
    if one := _CHARACTER.match(source):
        return list(one[1] or one[2]), source[one.end() :]
    if not source.startswith("(") or source.startswith("(?"):
        return [], ""
    options, depth, start = [], 0, 1
    for mark in _BRACKET_OR_BAR.finditer(source):
        depth += {"(": 1, ")": -1, "|": 0}[mark[0]]
        if depth == 0 or (depth == 1 and mark[0] == "|"):
            options.append(source[start : mark.start()])
            start = mark.end()
        if depth == 0:
            break
    return options, source[start:]
