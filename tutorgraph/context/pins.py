"""Which of the learner's messages compaction must keep: the task, and standing instructions.

These rules only rank messages. One that they miss is still among the last to be dropped.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from tutorgraph.context.messages import HistoryMessage
from tutorgraph.context.terms import terms
from tutorgraph.text import rule, simplified

_IMPERATIVE_START = (
    r"(?:^|[.!?,;:(\n] ?|\b(?:please|and|but|also|just|you (?:must|should)|you to) )"
)
_INSTRUCTION = rule(
    rf"{_IMPERATIVE_START}(?:always|never|only|avoid|make sure|stick to|keep (?:it|your|to|my|the)"
    r"|(?:don['’]?t|do not)(?! (?:know|understand|get|see|think|remember|worry)))\b"
    r"|\b(?:(?:use|give|speak|answer|reply|write|show)(?: me)? only|only(?=[,.]|$)|from now on"
    r"|going forward|(?:each|every) (?:reply|answer)|rules?(?=:)|role-?play|pretend|act as)\b"
    r"|不要|不许|不准|禁止|别(?![的人])(?<![区特分类级性差识]别)|只[用能说给要]|以后|从现在|接下来"
    r"|每次|始终|一律|全程|务必|扮演|规则"
)
_CODE_OR_MATHS = rule(r"`|\$|[=^{]|\d\D+\d")
_MAX_INSTRUCTION_TOKENS = 300
_MIN_PROSE_TASK_TOKENS = 40
_MAX_TASKS = 4
_MAX_WEIGHT = 600
"""Tokens above which a longer task is no more likely to be the current one."""
_MIN_WEIGHT = 8
_IDLE_TURNS_TO_HALVE = 10
_RECENT_MESSAGES = 6
_MENTION_OVERLAP, _REVISION_OVERLAP = 0.25, 0.6
_COMPARED_CHARACTERS = 4000


def select_pins(
    messages: Sequence[HistoryMessage], task_budget: int, instruction_budget: int
) -> frozenset[int]:
    """Return the indices of the pinned messages. A task above `task_budget` takes all of it."""
    newest_first = [one for one in reversed(messages) if one.speaker == "learner"]
    unique = {one.text: one for one in reversed(newest_first)}
    candidates = [one for one in newest_first if unique[one.text] is one]
    instructions = filter(_is_instruction, candidates)
    tasks = _rank_tasks(list(filter(_is_task, candidates)), messages[-_RECENT_MESSAGES:])
    return frozenset(
        [
            *_select_within(instructions, instruction_budget),
            *islice(_select_within(tasks, task_budget), _MAX_TASKS),
        ]
    )


def _select_within(messages: Iterable[HistoryMessage], budget: int) -> Iterator[int]:
    remaining = budget
    for message in messages:
        if (size := min(message.tokens, budget)) <= remaining:
            remaining -= size
            yield message.index


def _is_instruction(message: HistoryMessage) -> bool:
    return message.tokens <= _MAX_INSTRUCTION_TOKENS and _has_instruction(message.text)


@lru_cache(4096)
def _has_instruction(text: str) -> bool:
    return bool(_INSTRUCTION.search(simplified(text).casefold()))


def _is_task(message: HistoryMessage) -> bool:
    return message.tokens >= _MIN_PROSE_TASK_TOKENS or bool(_CODE_OR_MATHS.search(message.text))


def _rank_tasks(
    tasks: Sequence[HistoryMessage], recent: Sequence[HistoryMessage]
) -> list[HistoryMessage]:
    """Order `tasks` (newest first) by size, discounted by age unless `recent` mentions them."""

    def compute_weight(task: HistoryMessage) -> float:
        own = _get_terms(task)
        mentioned = set().union(*(own & _get_terms(one) for one in recent if one is not task))
        is_active = len(mentioned) > _MENTION_OVERLAP * min(len(own), _MIN_PROSE_TASK_TOKENS)
        idle_turns = 0 if is_active else recent[-1].turn - task.turn
        return min(task.tokens, _MAX_WEIGHT) / (1 + idle_turns / _IDLE_TURNS_TO_HALVE)

    def is_intermediate_revision(task: HistoryMessage) -> bool:
        revisions = [other.turn for other in tasks if _are_revisions(task, other)]
        return bool(revisions) and min(revisions) < task.turn < max(revisions)

    weights = {task: compute_weight(task) for task in tasks}
    ranked = sorted(tasks, key=lambda task: -weights[task])
    return [
        task
        for task in ranked
        if weights[task] >= _MIN_WEIGHT and not is_intermediate_revision(task)
    ]


def _are_revisions(one: HistoryMessage, other: HistoryMessage) -> bool:
    first, second = _get_terms(one), _get_terms(other)
    return len(first & second) > _REVISION_OVERLAP * max(len(first), len(second))


def _get_terms(message: HistoryMessage) -> frozenset[str]:
    return _extract_terms(message.text[:_COMPARED_CHARACTERS])


@lru_cache(1024)
def _extract_terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
