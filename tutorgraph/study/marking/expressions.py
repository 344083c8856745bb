"""A parser from plain mathematical text to a small tree. No text is ever run as code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tutorgraph.study.marking.verdicts import UndecidableError
from tutorgraph.text import rule

MOST_TOKENS = 160
DEEPEST_NESTING = 24
CONSTANTS = frozenset("πei")

_GREEK = {"pi": "π", "theta": "θ", "alpha": "α", "beta": "β", "gamma": "γ", "omega": "ω",
          "lambda": "λ", "sigma": "σ", "phi": "φ", "rho": "ρ"}  # fmt: skip
_SYNONYMS = _GREEK | {"**": "^", "×": "*", "[": "(", "]": ")", "√": "sqrt", "根号": "sqrt",
                      "∛": "cbrt", "arcsin": "asin", "arccos": "acos",
                      "arctan": "atan"}  # fmt: skip
_FUNCTION = r"(?:sin|cos|tan)h|(?:arc)?(?:sin|cos|tan)|cot|sec|csc|sqrt|cbrt|abs|exp|log|ln|lg"
_WORD = rule(rf"{_FUNCTION}|{'|'.join(_GREEK)}", re.IGNORECASE)
_TOKEN = rule(
    rf" ?(?:(?P<number>(?:\d{{1,30}}(?:\.\d{{1,30}})?|\.\d{{1,30}})(?:[eE]\d\d?)?(?![\d.]))"
    rf"|(?P<function>(?i:{_FUNCTION})|√|∛|根号)"
    rf"|(?P<name>(?:(?i:{'|'.join(_GREEK)})|[a-zA-ZΑ-ω])(?:_\(\w+\)|_\d+|_\w)?)"
    r"|(?P<sign>\*\*|[-+*×/^()\[\]|!°%_]))"
)
# Letters that spell a word, or name a function that only the question defines.
_NOT_ALGEBRA = rule(r"[a-zA-Z]{4}|\b(?:[fg] ?\(|[OP]\(|or\b|to\b|is\b|of\b|no\b|not\b|and\b)")


@dataclass(frozen=True)
class Node:
    """`kind` is "number", "name", an operator or a function. Sums and products are flat."""

    kind: str
    parts: tuple[Node, ...] = ()
    text: str = ""

    def walk(self) -> Iterator[Node]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def variables(self) -> frozenset[str]:
        return frozenset(node.text for node in self.walk() if node.kind == "name") - CONSTANTS

    def whole_number(self) -> int | None:
        return int(self.text) if self.kind == "number" and self.text.isdecimal() else None


@dataclass(frozen=True)
class Reading:
    """One way to settle what people write in two senses."""

    tight: bool  # 1/2x is 1/(2x), e^2x is e^(2x) and √2x is √(2x)
    log: str


READINGS = tuple(Reading(tight, log) for tight in (False, True) for log in ("ln", "lg"))


def difference(left: Node, right: Node) -> Node:
    return Node("+", (left, Node("-", (right,))))


def parse(text: str, reading: Reading) -> Node:
    if _NOT_ALGEBRA.search(_WORD.sub(" ", text)):
        raise UndecidableError
    parser = _Parser(_tokens(text.strip()), reading)
    tree = parser.sum()
    parser.expect("end")
    return tree


def _tokens(text: str) -> list[tuple[str, str]]:
    tokens: list[tuple[str, str]] = []
    position = 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if not match or len(tokens) == MOST_TOKENS:
            raise UndecidableError
        kind, position = str(match.lastgroup), match.end()
        word = match[kind].lower() if _WORD.fullmatch(match[kind]) else match[kind]
        word = _SYNONYMS.get(word, word)
        tokens.append((word, word) if kind == "sign" else (kind, re.sub("[()]", "", word)))
    return [("end", ""), *reversed(tokens)]


class _Parser:
    def __init__(self, tokens: list[tuple[str, str]], reading: Reading) -> None:
        self.tokens = tokens
        self.reading = reading
        self.depth = 0
        self.within_bars = False

    @property
    def next(self) -> str:
        return self.tokens[-1][0]

    def take(self, kind: str) -> bool:
        if found := self.next == kind:
            self.tokens.pop()
        return found

    def expect(self, kind: str) -> None:
        if not self.take(kind):
            raise UndecidableError

    def sum(self) -> Node:
        terms = [self.product()]
        while self.next in ("+", "-"):
            terms.append(self.product())
        return _joined("+", terms)

    def product(self) -> Node:
        negative = self.signs()
        factors = [self.power()]
        while True:
            if self.take("/"):
                factors.append(Node("/", (self.operand(),)))
            elif self.take("*"):
                factors.append(self.signed())
            elif self.next in ("name", "function", "(") or self.opens_bars():
                factors.append(self.power())
            else:
                tree = _joined("*", factors)
                return Node("-", (tree,)) if negative else tree

    def opens_bars(self) -> bool:
        return self.next == "|" and not self.within_bars

    def operand(self) -> Node:
        """What a slash divides by."""
        factors = [self.signed()]
        while self.reading.tight and self.next in ("name", "function", "("):
            factors.append(self.power())
        return _joined("*", factors)

    def signs(self) -> bool:
        negative = False
        while self.next in ("+", "-"):
            negative ^= self.tokens.pop()[0] == "-"
        return negative

    def signed(self) -> Node:
        return Node("-", (self.power(),)) if self.signs() else self.power()

    def power(self) -> Node:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise UndecidableError
        tree = self.atom()
        if self.next in ("!", "°", "%"):
            tree = Node(self.tokens.pop()[0], (tree,))
        if self.take("^"):
            tree = Node("^", (tree, self.exponent(tree)))
        self.depth -= 1
        return tree

    def exponent(self, base: Node) -> Node:
        """x^2y is x²y to everyone, but e^2x may well be e^(2x)."""
        if self.reading.tight and self.tokens[-2:] == [("/", "/"), ("number", "1")]:  # x^1/2
            del self.tokens[-2:]
            return Node("/", (self.atom(),))
        spreads = self.reading.tight and self.next != "(" and not base.variables()
        return self.run() if spreads else self.signed()

    def run(self) -> Node:
        """Factors side by side, as in the 2x of sin 2x."""
        factors = [self.signed()]
        while self.next == "name":
            factors.append(self.power())
        return _joined("*", factors)

    def atom(self) -> Node:
        kind, text = self.tokens.pop()
        if kind in ("number", "name"):
            return Node(kind, text=text)
        if kind == "function":
            return self.call(text)
        if kind not in ("(", "|"):
            raise UndecidableError
        outer, self.within_bars = self.within_bars, kind == "|"
        inner = self.sum()
        self.within_bars = outer
        self.expect(")" if kind == "(" else "|")
        return inner if kind == "(" else Node("abs", (inner,))

    def call(self, function: str) -> Node:
        base = self.atom() if function == "log" and self.take("_") else None
        exponent = self.atom() if self.take("^") else None
        if exponent and not exponent.whole_number():  # sin^-1 is not 1/sin
            raise UndecidableError
        argument = self.argument(function)
        if base:
            return Node("*", (Node("ln", (argument,)), Node("/", (Node("ln", (base,)),))))
        tree = Node(self.reading.log if function == "log" else function, (argument,))
        return Node("^", (tree, exponent)) if exponent else tree

    def argument(self, function: str) -> Node:
        if self.next in ("(", "|"):
            return self.atom()
        if function in ("sqrt", "cbrt"):
            return self.run() if self.reading.tight else self.power()
        tree = self.run()
        if self.reading.tight and self.next == "/" and self.tokens[-2][0] == "number":  # sin x/2
            self.expect("/")
            return Node("*", (tree, Node("/", (self.power(),))))
        return tree


def _joined(kind: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(kind, tuple(parts))
