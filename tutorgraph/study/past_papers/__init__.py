"""The questions of a past paper, word for word, joined by number with its mark scheme."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tutorgraph.study.past_papers.layout import (
    clean_lines,
    numbered_runs,
    split_marks,
    split_options,
    split_parts,
)
from tutorgraph.study.past_papers.schemes import (
    ANSWER_LABEL,
    EXPLANATION_LABEL,
    read_entries,
    read_entry,
    split_off_scheme,
)
from tutorgraph.text import rule

_ASKS = rule(
    r"[?？]\W*$|_{3}|[(（]\s*[)）]|^(?:explain|describe|calculate|define|state|name|find|solve"
    r"|prove"
    r"|show that|compare|discuss|evaluate|outline|suggest|simplify|work out|determine|identify)\b"
    r"|^(?:简述|试述|论述|解释|计算|证明|说明|比较|分析)|[,，]\s*求",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PaperQuestion:
    number: str  # "3", or "3(b)(ii)" for a part
    text: str  # a part's text starts with its stem
    options: list[str] = field(default_factory=list)
    key: list[str] = field(default_factory=list)  # with options, the right ones' texts
    explanation: str = ""
    marks: int | None = None


def read_paper(text: str, scheme: str | None = None) -> list[PaperQuestion]:
    """Empty if the text is not a paper. `scheme` is a mark scheme kept apart from the paper."""
    paper, ending = split_off_scheme(clean_lines(text))
    entries = read_entries(clean_lines(scheme) if scheme else ending)
    questions: list[PaperQuestion] = []
    # Sections may each number from 1. The second question 1 takes the scheme's second entry 1.
    times_seen: Counter[int] = Counter()
    for run in numbered_runs(paper):
        if not _is_exam(
            [q for number, body in run for q in _read(str(number), "", body, "")], entries
        ):
            continue
        for number, body in run:
            entry = entries.get(number, [])[times_seen[number] :]
            times_seen[number] += 1
            questions += _read(str(number), "", body, entry[0] if entry else "")
    return questions


def _is_exam(run: list[PaperQuestion], entries: dict[int, list[str]]) -> bool:
    """Numbered steps, and a paper's own instructions, neither ask nor carry marks."""
    examined = sum(bool(each.options or each.key or each.marks) for each in run)
    asking = sum(
        bool(
            each.options or each.key or each.marks or _ASKS.search(each.text.rpartition("\n\n")[2])
        )
        for each in run
    )
    is_marked = bool(examined or entries)
    return asking * 2 >= len(run) if is_marked else len(run) > 1 and asking * 3 > len(run) * 2


def _read(number: str, stem: str, body: str, entry: str) -> Iterator[PaperQuestion]:
    answers_each_part = len(ANSWER_LABEL.findall(body)) > 1 and split_parts(body)[1]
    label = ANSWER_LABEL.search(body) or EXPLANATION_LABEL.search(body)
    if label and not answers_each_part:
        first = EXPLANATION_LABEL.search(body, 0, label.start()) or label
        body, entry = body[: first.start()], entry or body[first.start() :]
    text, options = split_options(body, entry)
    opening, parts = split_parts(body)
    has_options_in_each = parts and all(split_options(part, "")[1] for part in parts.values())
    if parts and (not options or has_options_in_each):
        stem = _joined(stem, split_marks(opening)[0])
        for name, part in parts.items():
            yield from _read(f"{number}({name})", stem, part, _entry_for(name, entry))
        return
    text, marks = split_marks(text)
    if options:
        options[-1], trailing = split_marks(options[-1])
        marks = marks or trailing
    key, explanation, awarded = read_entry(entry, options)
    if text := _joined(stem, text):
        yield PaperQuestion(number, text, options, key, explanation, marks or awarded)


def _entry_for(name: str, entry: str) -> str:
    """One part's share of an entry that reads "(a) ... (b) ... Explanation: (a) ... (b) ..."."""
    answer, *explanations = EXPLANATION_LABEL.split(ANSWER_LABEL.sub("", entry), maxsplit=1)
    share = split_parts(answer, inline=True)[1].get(name, "")
    for explanation in explanations:
        share += f"\nExplanation: {split_parts(explanation, inline=True)[1].get(name, explanation)}"
    return share


def _joined(stem: str, text: str) -> str:
    return f"{stem}\n\n{text}".strip()
