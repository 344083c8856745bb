"""Select the best sentences of retrieved passages, for a model that reads its prompt slowly."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from math import fsum, log1p
from statistics import fmean

from tutorgraph.context.maths import split
from tutorgraph.context.passages import ENVIRONMENT, Span
from tutorgraph.context.terms import terms, topic_terms
from tutorgraph.context.tokens import count_tokens
from tutorgraph.material import Passage
from tutorgraph.text import sentences

QUESTION_TOKENS = 270
FOLLOW_UP_TOKENS = 90
"""A follow-up needs less, since the previous answer is in its prompt."""
OMISSION = " […] "

# Chosen on the first 8 articles of XQuAD. `benchmarks/measure_excerpts.py` scores the other 16.
_KEYWORD_WEIGHT = 0.8
_RANK_WEIGHT = 0.15
_PREVIOUS_SENTENCE_WEIGHT = 0.15
"""A sentence often says "it" for the subject that the previous one names."""
_BOLD_WEIGHT = 0.3
"""A textbook sets a term in bold where it defines it."""
_LABEL_TOKENS = 6
_TERMINATORS = tuple(".!?。！？")
_CLOSING_MARKS = "\"'”’)）」*_"
_DEMONSTRATIVES = ("This ", "These ", "这", "這")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")
_LIST_INTRODUCTION = re.compile(r"[:：]\s*\n")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_DISPLAY_MATH_OPENERS = ("$$", "\\[", "\\begin")


@dataclass(frozen=True)
class Query:
    text: str
    similarities: Mapping[str, float]
    """Semantic similarity to `text`, for each of `sentences(passage.text)` that has a vector."""


@dataclass(frozen=True, order=True)
class _Sentence:
    passage_index: int
    index: int
    span: Span
    text: str


def select_excerpts(
    passages: Sequence[Passage], queries: Sequence[Query], token_budget: int
) -> list[Passage]:
    """Reduce `passages`, which are in rank order, to the sentences that best match `queries`.

    An excerpt keeps its passage's identity, so a citation opens the whole passage. The excerpt
    with the best sentence comes first, and that sentence is kept even if it exceeds `token_budget`.
    """
    candidates = [
        _Sentence(passage_index, index, span, passage.text[slice(*span)])
        for passage_index, passage in enumerate(passages)
        for index, span in enumerate(find_sentence_spans(passage.text))
    ]
    scores = map(fmean, zip(*(_score_sentences(candidates, one) for one in queries), strict=True))
    ranked = sorted(zip(scores, candidates, strict=True), key=lambda pair: -pair[0])
    selected: dict[int, list[_Sentence]] = {}
    seen_texts: set[str] = set()
    for _, sentence in ranked:
        token_count = count_tokens(sentence.text)
        if sentence.passage_index not in selected:
            token_count += count_tokens(passages[sentence.passage_index].place) + _LABEL_TOKENS
        if not selected or (token_count <= token_budget and sentence.text not in seen_texts):
            selected.setdefault(sentence.passage_index, []).append(sentence)
            seen_texts.add(sentence.text)
            token_budget -= token_count
    return [_build_excerpt(passages[index], kept) for index, kept in selected.items()]


def find_sentence_spans(text: str) -> list[Span]:
    """Split `text` into sentences that can stand alone, never inside a formula or code."""
    unbreakable_spans = _find_unbreakable_spans(text)
    spans: list[Span] = []
    end = 0
    for fragment in sentences(text):
        start = text.index(fragment, end)
        is_continuation = spans and (
            any(opening < end < closing for opening, closing in unbreakable_spans)
            or _continues_sentence(text[slice(*spans[-1])], text[end:start], fragment)
        )
        end = start + len(fragment)
        spans.append((spans.pop()[0] if is_continuation else start, end))
    return spans


def _continues_sentence(previous: str, gap: str, fragment: str) -> bool:
    """A heading, a table, a displayed formula and a list after a colon are not cut off."""
    if "\n" in gap and _LIST_ITEM.match(previous.rpartition("\n")[2]):
        return bool(_LIST_ITEM.match(fragment) and _LIST_INTRODUCTION.search(previous))
    is_complete = previous.rstrip(_CLOSING_MARKS).endswith(_TERMINATORS)
    refers_back = "\n" not in gap and fragment.startswith(_DEMONSTRATIVES)
    return not is_complete or refers_back or fragment.startswith(_DISPLAY_MATH_OPENERS)


def _find_unbreakable_spans(text: str) -> list[Span]:
    pieces = split(text)
    spans = pairwise(accumulate((len(piece.text) for piece in pieces), initial=0))
    marked = [span for span, piece in zip(spans, pieces, strict=True) if piece.kind != "prose"]
    return marked + [match.span() for match in ENVIRONMENT.finditer(text)]


def _score_sentences(candidates: Sequence[_Sentence], query: Query) -> list[float]:
    # A web result, or a passage that awaits its vectors, is neither favoured nor penalized.
    default = fmean(query.similarities.values()) if query.similarities else 0.0
    weights = _compute_term_weights(candidates, query.text)

    def compute_coverage(text: str) -> float:
        return fsum(weights[term] for term in weights.keys() & terms(text))

    def score_text(text: str) -> float:
        scores = [
            query.similarities.get(part, default)
            + _KEYWORD_WEIGHT * compute_coverage(part)
            + _BOLD_WEIGHT * compute_coverage(" ".join(_BOLD.findall(part)))
            for part in sentences(text)
        ]
        return (max(scores) + fmean(scores)) / 2  # one matching line does not carry a long list

    matches = [score_text(sentence.text) for sentence in candidates]
    return [
        match
        + _PREVIOUS_SENTENCE_WEIGHT * (previous if sentence.index else match)
        + _RANK_WEIGHT / (1 + sentence.passage_index)
        for sentence, (previous, match) in zip(candidates, pairwise([0.0, *matches]), strict=True)
    ]


def _compute_term_weights(candidates: Sequence[_Sentence], query: str) -> dict[str, float]:
    """The inverse frequency of each term of `query` in `candidates`, scaled to sum to 1."""
    frequencies = Counter(term for one in candidates for term in set(terms(one.text)))
    weights = {
        term: log1p(len(candidates) / (1 + frequencies[term])) for term in topic_terms(query)
    }
    total = fsum(weights.values()) or 1.0
    return {term: weight / total for term, weight in weights.items()}


def _build_excerpt(passage: Passage, selected: Sequence[_Sentence]) -> Passage:
    """Adjacent sentences are one verbatim slice of `passage`, and a gap is marked."""
    groups = groupby(enumerate(sorted(selected)), key=lambda pair: pair[1].index - pair[0])
    runs = [[sentence.span for _, sentence in group] for _, group in groups]
    text = OMISSION.join(passage.text[run[0][0] : run[-1][1]] for run in runs)
    return replace(passage, text=text, tokens=count_tokens(text))
