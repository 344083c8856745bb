"""One wording of a fact about the learner, and the terms by which a text is matched against it."""

import re
from dataclasses import dataclass
from math import ceil

from tutorgraph.coach.disclosure import counterparts, fact_terms
from tutorgraph.context.terms import topic_terms
from tutorgraph.context.tokens import encoding
from tutorgraph.text import HAN, rule, simplified

_NAME = rule(r"[A-Z][a-z]+")
_INTRODUCED = rule(
    r"(?:called|named|name is|(?:friend|partner|husband|wife|sister|brother|mate|dog|cat)(?: is"
    r"|,)?)"
    r" ([A-Z][a-z]+)|\b(?:named|name is|is called) ([a-z]+)\b|^([A-Z][a-z]+) is my\b"
    r"|(?:叫做?|名字是) ?([A-Za-z]+|[\u3400-\u9fff]{2,3}(?![\u3400-\u9fff]))"
)
_ALSO_WORDS = rule(r"\b(?:may|will|mark|max|bill|grace|hope|rose|art|sun|ray|pat|sue|long)\b")
_SPACED_WORD = rule(r"(?!\d{1,4}\b)[^\W_]+")
_MIN_SHARED_TERMS = 0.7
_MAX_COMMON_RANK = 100_000
"""A tokenizer ranks its vocabulary by frequency, so it doubles as a word frequency list."""


@dataclass(frozen=True)
class Wording:
    normalized: str
    terms: frozenset[str]
    names: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> Wording:
        names = {"".join(groups) for groups in _INTRODUCED.findall(simplified(text))}
        if _NAME.fullmatch(text):
            names.add(text)
        return cls(normalize_text(text), fact_terms(text), frozenset(map(str.casefold, names)))

    def has_most_terms_in(self, terms: frozenset[str]) -> bool:
        return len(self.terms & terms) >= max(1, ceil(len(self.terms) * _MIN_SHARED_TERMS))

    def overlaps(self, text: str) -> bool:
        text = self.remove_namesakes(text)
        return self.is_named_in(text) or not self.terms.isdisjoint(fact_terms(text))

    def is_named_in(self, text: str) -> bool:
        if not self.names:
            return False
        folded = _ALSO_WORDS.sub("", simplified(text)).casefold()
        return any(re.search(rf"(?<![a-z]){name}(?![a-z])", folded) for name in self.names)

    def remove_namesakes(self, text: str) -> str:
        """Tom Sawyer is not the learner's Tom, unless the wording says so."""

        def keep_if_stated(full_name: re.Match[str]) -> str:
            return full_name[0] if normalize_text(full_name[0]) in self.normalized else ""

        for name in self.names:
            text = re.sub(rf"\b(?i:{name}) [A-Z][a-z]+", keep_if_stated, text)
        return text


def find_specific_terms(text: str) -> frozenset[str]:
    """Return the terms that may disclose a fact alone: rare words, and those of the glossary."""
    terms = fact_terms(text)
    if len(terms) == 1:
        return terms
    rare = [word for word in _SPACED_WORD.findall(HAN.sub(" ", text)) if _is_rare(f" {word}")]
    rare += (term for term in topic_terms(text) if len(HAN.findall(term)) > 1 and _is_rare(term))
    return terms & fact_terms(" ".join([*rare, *counterparts(text)]))


def normalize_text(text: str) -> str:
    """Return the letters and digits alone, in one case and script."""
    return re.sub(r"[\W_]+", "", simplified(text).casefold())


def _is_rare(word: str) -> bool:
    rank, *more = encoding().encode_ordinary(word.casefold())
    return bool(more) or (rank > _MAX_COMMON_RANK and word.isascii())
