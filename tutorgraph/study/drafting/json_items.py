"""Reading a model's JSON as it streams, one whole object at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tutorgraph.context.maths import formula_spans
from tutorgraph.text import rule

_OPENING = rule(r'\{\s*(?:"|$)')
_STRUCTURE = rule(r'[{}"]')
_STRING_BODY = rule(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_ESCAPE = rule(r"\\(?:(\\)|([\"/]|u[0-9a-fA-F]{4})|([A-Za-z]+)|.)", re.DOTALL)
_TRAILING_COMMA = rule(r",\s*(?=[]}])")

# \n, \r and \t are real escapes too, so there the word decides. Nobody means \b or \f.
_COMMAND = rule(
    r"[bf][a-zA-Z]*|n(?:abla|eq|eg|otin|[lg]eq?|mid|ewline|parallel|subseteq|exists|olimits|earrow"
    r"|equiv|cong|sim|rightarrow|Rightarrow|onumber)|r[a-z]+|r[A-Z][a-z]+|t(?:imes|heta|anh?|au"
    r"|ext[a-z]*|frac|ilde|riangle[a-z]*|herefore|op|ag|binom|hinspace|iny|o)"
)
_COMMAND_IN_MATHS = frozenset({"ne", "ni", "not", "nu"})
_MAX_DEPTH = 32


class ObjectReader:
    """Finds the objects that have a given key, whatever prose, fence or wrapper is around them.

    An object is given out only once its closing brace has come, so one that is cut off never is.
    """

    def __init__(self, key: str) -> None:
        self._key = key
        self._text = ""
        self._position = 0
        self._open: list[int] = []
        self._string: int | None = None

    def feed(self, piece: str) -> list[dict[str, Any]]:
        self._text += piece
        found = (_parse(text) for text in self._closed() if f'"{self._key}"' in text)
        return [item for item in found if item and self._key in item]

    def _closed(self) -> Iterator[str]:
        while self._in_object() and self._past_string():
            if not (mark := _STRUCTURE.search(self._text, self._position)):
                self._position = len(self._text)
                return
            self._position = mark.end()
            if mark[0] == '"':
                self._string = mark.start()
            elif mark[0] == "{":
                self._open.append(mark.start())
            elif (start := self._open.pop()) >= 0 and len(self._open) < _MAX_DEPTH:
                yield self._text[start : self._position]

    def _in_object(self) -> bool:
        if not self._open:
            opening = _OPENING.search(self._text, self._position)
            if not opening or not opening[0].endswith('"'):
                self._position = opening.start() if opening else len(self._text)
                return False
            self._open, self._position = [opening.start()], opening.start() + 1
        return True

    def _past_string(self) -> bool:
        if self._string is not None:
            body = _STRING_BODY.match(self._text, self._position)
            self._position = body.end() if body else self._position
            if not self._text.startswith('"', self._position):
                return False
            self._string, self._position = None, self._position + 1
        return True


def read_object(text: str, key: str) -> dict[str, Any] | None:
    """The first object in a finished reply that has this key."""
    return next(iter(ObjectReader(key).feed(text)), None)


def _parse(text: str) -> dict[str, Any] | None:
    pieces = re.split(r'("(?:[^"\\]++|\\.)*+")', text, flags=re.DOTALL)
    pieces[::2] = [_TRAILING_COMMA.sub("", piece) for piece in pieces[::2]]
    pieces[1::2] = [_protect_latex(piece) for piece in pieces[1::2]]
    try:
        parsed: dict[str, Any] = json.loads("".join(pieces), strict=False)
        json.dumps(parsed, ensure_ascii=False).encode()  # a lone surrogate cannot be stored
    except ValueError, RecursionError:
        return None
    return parsed


def _protect_latex(literal: str) -> str:
    r"""Double the backslash that a model left single: JSON would read \frac as a form feed."""
    if "\\" not in literal:
        return literal
    escapes = list(_ESCAPE.finditer(literal))
    doubles_commands = any(e[1] and literal[e.end()].isalpha() for e in escapes)
    leaves_single = any(e[3] and _COMMAND.fullmatch(e[3]) for e in escapes) and not doubles_commands
    # Inline maths holds no line break. Displayed maths may, from a model that escapes well.
    spans = formula_spans(literal)
    maths = [span for span in spans if not (doubles_commands and literal.startswith("$$", span[0]))]

    def protect(escape: re.Match[str]) -> str:
        backslash, plain, word = escape.groups()
        in_maths = any(start < escape.start() < end for start, end in maths)
        if backslash:
            row_break = leaves_single and in_maths and literal[escape.end()] not in "()[]{},;!%"
            return escape[0] * 2 if row_break else escape[0]
        if plain:
            return "" if plain == "u0000" else escape[0]
        if word and word[0] in "nrt" and not _COMMAND.fullmatch(word):
            return "\\" + escape[0] if in_maths and word in _COMMAND_IN_MATHS else escape[0]
        return "\\" + escape[0]

    return _ESCAPE.sub(protect, literal)
