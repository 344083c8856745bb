"""Ranking messages, which are short and lean on those around them."""

import re
from collections.abc import Iterator

import numpy as np

from tutorgraph.context.terms import terms
from tutorgraph.library.search.index import NO_ROW, Index, Rows
from tutorgraph.library.search.indexing import month_tag, speaker_tags, term_ids
from tutorgraph.library.search.vectors import Floats
from tutorgraph.study.messages.numerals import read_number

_LENT = (0.4, 0.25, 0.1, 0.1, 0.1, 0.1)
"""The share of its score that a message lends to those one, two and more places away."""
_RELEVANT_WITHIN = 2
_TAG_BONUS = 0.3

_MONTHS = "january february march april may june july august september october november december"
_MONTH = re.compile(
    rf"(?i:\b(?!may\b)({_MONTHS.replace(' ', '|')})\b)|(?<=\w )(May)\b|(?<=\bin )(may)\b"
    r"|(?<!\d)(\d{1,2}|十[一二]?|[一二三四五六七八九]) ?月"
)


def in_context(index: Index, messages: Rows, own: Floats, query: str) -> Floats:
    """Each message's score, counting its neighbours, its speaker and its month."""
    lendable = np.zeros(index.size + 1, np.float32)
    lendable[messages] = own.clip(min=0)
    bonus = np.zeros_like(lendable)
    for share, earlier in zip(_LENT, _earlier(index, messages), strict=False):
        bonus[messages] += share * lendable[earlier]
        bonus[earlier] += share * lendable[messages]
    for tag in term_ids({*speaker_tags(terms(query)), *map(month_tag, _months(query))}):
        bonus[index.uses(tag)[0]] += _TAG_BONUS
    return own + bonus[messages]


def near_relevant(index: Index, messages: Rows, strength: Floats) -> Rows:
    """An answer need not repeat its question, so what stands beside a relevant message counts."""
    relevant = np.zeros(index.size + 1, np.bool_)
    relevant[messages] = strength[messages] >= 1
    near = np.zeros_like(relevant)
    for _, earlier in zip(range(_RELEVANT_WITHIN), _earlier(index, messages), strict=False):
        near[messages] |= relevant[earlier]
        near[earlier] |= relevant[messages]
    return messages[near[messages]]


def _earlier(index: Index, rows: Rows) -> Iterator[Rows]:
    """The rows one place back, then two, and so on. Arrays have a spare last item for NO_ROW."""
    before = np.concatenate((index["before"], [NO_ROW]))
    while True:
        rows = before[rows]
        yield rows


def _months(query: str) -> Iterator[int]:
    names = _MONTHS.split()
    for groups in _MONTH.findall(query):
        month = "".join(groups).lower()
        yield names.index(month) + 1 if month in names else read_number(month) or 0
