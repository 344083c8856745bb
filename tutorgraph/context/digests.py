"""Extractive digests: whole sentences of a text, unchanged, with no model call."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from tutorgraph.context import maths
from tutorgraph.context.citations import without_citations
from tutorgraph.context.tokens import count_tokens
from tutorgraph.text import sentences

_HEADING = re.compile(r"^ {0,3}(?:#{1,6} +([^\n]+)|\*\*([^*\n]+)\*\*[:：]? *)$", re.MULTILINE)
_BOLD = re.compile(r"\*\*([^*\n]{1,40})\*\*")
_POWER = r"(?<=[A-Za-z\d)])\*\*[A-Za-z\d(]|(?<= )\*\* "
_DECORATION = re.compile(rf"^ *(?:[-*+>]|\d{{1,3}}[.)]) +|(?!{_POWER})\*\*|\[S\d+\]", re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?= *(?:[-*]|\d+[.)]) )")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MIN_DIGEST_TOKENS, _MAX_DIGEST_TOKENS = 60, 200
_TOKENS_PER_SENTENCE = 20
_MAX_CHARACTERS_PER_TOKEN = 20


def digest_size(tokens: int) -> int:
    return max(_MIN_DIGEST_TOKENS, min(tokens // 8, _MAX_DIGEST_TOKENS))


def plain(markdown: str) -> str:
    """The words on one line, without list marks, bold or citations."""
    return " ".join(_DECORATION.sub("", markdown).split())


def sections(markdown: str) -> list[tuple[str, str]]:
    """Each heading with the text under it. Text above the first heading has an empty one."""
    opening, *rest = _HEADING.split(markdown)
    headed = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    found = [("", opening), *((hashed or bold, body) for hashed, bold, body in headed)]
    return [(plain(heading), body.strip()) for heading, body in found if body.strip()]


def key_terms(markdown: str) -> list[str]:
    """The terms in bold, most used first. A bold label such as "Step 1:" is not one."""
    body = _HEADING.sub("", markdown)
    bold = (found[1].strip() for found in _BOLD.finditer(body))
    terms = Counter(term for term in bold if term and term[-1] not in ":：.。")
    return [term for term, _ in terms.most_common()]


def statements(markdown: str) -> list[str]:
    """The sentences outside headings, as plain text."""
    return [line for line in map(plain, sentences(_HEADING.sub("", markdown))) if line]


def split_sentences(markdown: str) -> list[str]:
    """Verbatim sentences outside headings. A formula or a code block is never split."""
    return _slice_sentences(markdown, _mask(markdown))


def extract_digest(markdown: str, token_limit: int) -> str:
    """Return the text if it fits `token_limit`, else lead sentences from all over it."""
    text = without_citations(markdown).strip()
    if len(text) <= token_limit * _MAX_CHARACTERS_PER_TOKEN and count_tokens(text) <= token_limit:
        return text
    masked = _mask(text)
    breaks = [match.end() for match in _PARAGRAPH_BREAK.finditer(masked)]
    spans = zip([0, *breaks], [*breaks, len(text)], strict=True)
    paragraphs = [(start, end) for start, end in spans if masked[start:end].strip()]
    count = min(len(paragraphs), max(1, token_limit // _TOKENS_PER_SENTENCE))
    sampled = (paragraphs[index * len(paragraphs) // count] for index in range(count))
    groups = [_slice_sentences(text[start:end], masked[start:end]) for start, end in sampled]
    selected = select_round_robin([group[:token_limit] for group in groups], token_limit)
    return "\n".join(sentence for group in selected for sentence in group)


def take_sentences(markdown: str, token_limit: int) -> str:
    """Return the first sentences that fit `token_limit`."""
    return "\n".join(take_within(split_sentences(markdown), token_limit))


def take_within(items: Iterable[str], token_limit: int) -> list[str]:
    """Return the first `items` that fit `token_limit`, allowing one separator token for each."""
    selected = []
    for item in items:
        if (token_limit := token_limit - count_tokens(item) - 1) < 0:
            break
        selected.append(item)
    return selected


def select_round_robin(groups: Sequence[Sequence[str]], token_limit: int) -> list[list[str]]:
    """Select whole items. Every group gets its first before any gets its second."""
    selected: list[list[str]] = [[] for _ in groups]
    for layer in zip_longest(*groups):
        for group, item in zip(selected, layer, strict=True):
            if item and (size := count_tokens(item) + 1) <= token_limit:
                group.append(item)
                token_limit -= size
    return selected


def format_fields(fields: Mapping[str, Sequence[str]], token_limit: int) -> str:
    """Format "label: item; item | label: item" from the whole items that fit `token_limit`."""
    labels = [label for label, items in fields.items() if any(items)]
    overhead = sum(count_tokens(f"{label}:") for label in labels)
    selected = select_round_robin([fields[label] for label in labels], token_limit - overhead)
    pairs = zip(labels, selected, strict=True)
    return " | ".join(f"{label}: {'; '.join(items)}" for label, items in pairs if items)


def verify_digest(digest: str, source: str, token_limit: int) -> str:
    """Keep the sentences of a model's `digest` whose numbers, formulas and code are in `source`."""
    literals = _find_literals(source)
    faithful = (one for one in split_sentences(digest) if _find_literals(one) <= literals)
    return "\n".join(take_within(faithful, token_limit))


def chat_digest(text: str, tokens: int) -> str:
    return extract_digest(text, digest_size(tokens))


def _find_literals(markdown: str) -> set[str]:
    marked = (piece.tex or piece.text for piece in maths.split(markdown) if piece.kind != "prose")
    return {*marked, *_NUMBER.findall(markdown)}


def _mask(markdown: str) -> str:
    """Overwrite code, formulas and headings, keeping offsets, so that no boundary is in them."""
    pieces = maths.split(markdown)
    masked = "".join(one.text if one.kind == "prose" else "X" * len(one.text) for one in pieces)
    return _HEADING.sub(lambda heading: "\n" * len(heading[0]), masked)


def _slice_sentences(text: str, masked: str) -> list[str]:
    found, end = [], 0
    for sentence in sentences(masked):
        start = masked.index(sentence, end)
        end = start + len(sentence)
        found.append(text[start:end])
    return found
