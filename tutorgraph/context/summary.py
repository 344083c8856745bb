"""The summary that stands for the older part of a long session."""

import re
from collections.abc import Mapping, Sequence
from html import escape, unescape
from itertools import accumulate, zip_longest

from tutorgraph.context.tokens import count_tokens

FOLD_AT = 0.8
"""Of the window."""
FOLDED_SHARE = 0.7
SECTIONS = ("goals", "decisions", "mistakes", "open_questions", "covered")
_MAX_POINT_TOKENS = 60


def threshold(window: int) -> int:
    return int(window * FOLD_AT)


def summary_size(prompt_budget: int, window: int) -> int:
    """A tenth of the budget, but never so much that folding would save less than 60%."""
    return min(prompt_budget // 10, threshold(window) // 12)


def turns_to_fold(sizes: Sequence[int]) -> int:
    """How many of the oldest turns make up 70% of the tokens. Turns are never split."""
    wanted = FOLDED_SHARE * sum(sizes)
    return next((n for n, so_far in enumerate(accumulate(sizes), 1) if so_far >= wanted), 0)


def as_xml(points: Mapping[str, Sequence[str]], limit: int) -> str:
    """The whole points that fit. Each section keeps its first before any keeps its second."""
    kept: dict[str, list[str]] = {section: [] for section in SECTIONS}

    def written() -> str:
        return "\n".join(f"<{name}>{'; '.join(has)}</{name}>" for name, has in kept.items() if has)

    for layer in zip_longest(*(points.get(section, ()) for section in SECTIONS)):
        for section, point in zip(SECTIONS, layer, strict=True):
            if point and point.strip() and count_tokens(point) <= _MAX_POINT_TOKENS:
                kept[section].append(escape(" ".join(point.split()), quote=False))
                if count_tokens(written()) > limit:
                    kept[section].pop()
    return written()


def from_xml(written: str) -> dict[str, list[str]]:
    sections = re.findall(r"<(\w+)>([^<]*)</\1>", written)
    return {name: unescape(points).split("; ") for name, points in sections}
