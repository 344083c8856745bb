"""The conversation as a model gets it: whole while it fits, then compacted in steps.

`compact_history` is a pure left fold over a list of messages. Between two steps each result extends
the previous one, so that a provider's prefix cache applies.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tutorgraph.context.digests import digest_size, extract_digest
from tutorgraph.context.messages import HistoryMessage
from tutorgraph.context.pins import select_pins
from tutorgraph.context.tokens import count_tokens

MESSAGE_OVERHEAD = 5
_ABRIDGED_OVERHEAD = 14

# Shares of `HistoryBudget.tokens`.
_STEP_TARGET = 0.4
_RECALL_RESERVE = 0.1
_PIN_ALLOWANCE = 0.2
"""Pins up to this size are not charged to the budget."""
_MIN_UNPINNED = 0.45
_INSTRUCTION_SHARE = 0.25
_LEARNER_FLOOR = 0.25
_DIGEST_FLOOR = 0.1

_extract_digest = lru_cache(256)(extract_digest)


@dataclass(frozen=True)
class HistoryBudget:
    tokens: int
    pin_tokens: int


@dataclass(frozen=True, kw_only=True)
class Compaction:
    """The result of the last step, as message indices. It holds no text.

    Passing it back to `compact_history` saves loading and folding the dropped messages again.
    """

    budget: int = 0
    through: int = -1
    whole: tuple[int, ...] = ()
    abridged: tuple[int, ...] = ()

    def keeps(self, index: int) -> bool:
        return index > self.through or index in self.whole or index in self.abridged

    def get_valid(self, budget: HistoryBudget) -> Compaction:
        """Return this state if it was computed for `budget`, else the initial state."""
        return self if self.budget == budget.tokens else Compaction()


@dataclass(frozen=True)
class Entry:
    message: HistoryMessage
    digest: str | None = None
    """What the model gets in place of the text, if the message is abridged."""

    @property
    def tokens(self) -> int:
        if self.digest is None:
            return self.message.tokens + MESSAGE_OVERHEAD
        return count_tokens(self.digest) + _ABRIDGED_OVERHEAD


@dataclass(frozen=True)
class History:
    entries: Sequence[Entry] = ()
    pinned: frozenset[int] = frozenset()
    budget: HistoryBudget = HistoryBudget(0, 0)
    compaction: Compaction = field(default_factory=Compaction)
    summary: str = ""
    """Of the oldest part of a very long session, or of the session that this one continues."""
    is_complete: bool = True
    """No message is abridged or dropped."""

    @property
    def tokens(self) -> int:
        return _sum_tokens(self.entries) + _count_summary(self.summary)

    @property
    def free_tokens(self) -> int:
        """The part of `tokens` that is not charged to the prompt budget."""
        pins = _sum_tokens(one for one in self.entries if one.message.index in self.pinned)
        return min(pins, int(_PIN_ALLOWANCE * self.budget.tokens))

    @property
    def whole_messages(self) -> list[HistoryMessage]:
        return [entry.message for entry in self.entries if entry.digest is None]


def compact_history(
    messages: Iterable[HistoryMessage],
    budget: HistoryBudget,
    previous: Compaction | None = None,
    summary: str = "",
) -> History:
    """Fold `messages`, oldest first. Those that `previous` dropped may be left out."""
    state = (previous or Compaction()).get_valid(budget)
    entries: list[Entry] = []
    total = _count_summary(summary)

    def build_history() -> History:
        pinned = _select_pins(entries, budget)
        return History(entries, pinned, budget, state, summary, is_complete=state.through < 0)

    for message in messages:
        if not state.keeps(message.index):
            continue
        is_abridged = message.index in state.abridged
        entries.append(_abridge(message, budget) if is_abridged else Entry(message))
        total += entries[-1].tokens
        # Only a reply triggers a step, so the result does not depend on when the fold is resumed.
        is_new_reply = message.speaker == "tutor" and message.index > state.through
        if not is_new_reply or total <= (1 - _RECALL_RESERVE) * budget.tokens:
            continue
        if total > _get_threshold(history := build_history()):
            step = _Step(history, int(_STEP_TARGET * budget.tokens))
            entries = step.reduce(budget.tokens, _DIGEST_FLOOR, _LEARNER_FLOOR)
            state, total = _record(entries, budget), replace(history, entries=entries).tokens
    return build_history()


def make_room_for_recall(history: History) -> History:
    """Reduce a compacted history, for one turn, to pins, last replies and learner messages."""
    if history.is_complete:
        return history
    entries = _Step(history, 0).reduce(history.budget.tokens, 0, _LEARNER_FLOOR)
    return replace(history, entries=entries)


def fit_history(history: History, token_limit: int) -> History:
    """Reduce `history` to a hard limit, abridging even pins and the last reply if it must."""
    if history.tokens <= token_limit:
        return history
    history = replace(history, summary="", is_complete=False)
    entries = _Step(history, token_limit).reduce(token_limit // 2, 0, 0)
    if _sum_tokens(entries) > token_limit:
        entries = _divide_limit(entries, token_limit)
    return replace(history, entries=entries)


class _Step:
    """One compaction step. Each stage runs only while the history is above `target`."""

    def __init__(self, history: History, target: int) -> None:
        self._entries = {entry.message.index: entry for entry in history.entries}
        self._pinned, self._budget, self._target = history.pinned, history.budget, target
        self._total = history.tokens

    def reduce(self, reply_limit: int, digest_floor: float, learner_floor: float) -> list[Entry]:
        """Keep the last reply, and the one before it if both fit `reply_limit`.

        The floors are the shares of the budget that older replies and learner messages keep.
        """
        budget = self._budget.tokens
        replies = self._select(lambda message: message.speaker == "tutor")
        protected = replies[-2:]
        if sum(reply.tokens for reply in protected) > reply_limit:
            protected = replies[-1:]
        first_protected_turn = protected[0].turn if protected else 0
        topic, last_turn = (replies[-1].topic, replies[-1].turn) if replies else ("", 0)
        old_replies = replies[: len(replies) - len(protected)]
        old_messages = self._select(
            lambda message: (
                message.speaker == "learner"
                and message.turn < first_protected_turn
                and message.index not in self._pinned
            )
        )
        oversized = self._select(
            lambda message: message.turn < last_turn and _is_oversized(message, self._budget)
        )
        self._abridge(oversized)
        self._abridge(sorted(old_replies, key=lambda r: (not r.is_finished_set, r.topic == topic)))
        self._drop(old_replies, int(digest_floor * budget))
        self._abridge(one for one in old_messages if one.tokens > learner_floor * budget / 2)
        self._drop_learner_messages(old_messages, int(learner_floor * budget))
        return list(self._entries.values())

    def _select(self, predicate: Callable[[HistoryMessage], bool]) -> list[HistoryMessage]:
        return [entry.message for entry in self._entries.values() if predicate(entry.message)]

    def _abridge(self, messages: Iterable[HistoryMessage]) -> None:
        for message in messages:
            entry = self._entries[message.index]
            if self._total > self._target and entry.digest is None:
                abridged = _abridge(message, self._budget)
                if abridged.tokens < entry.tokens:
                    self._entries[message.index] = abridged
                    self._total += abridged.tokens - entry.tokens

    def _drop(self, messages: Sequence[HistoryMessage], floor: int) -> None:
        remaining = _sum_tokens(self._entries[message.index] for message in messages)
        for message in messages:
            if self._total > self._target and remaining > floor:
                size = self._entries.pop(message.index).tokens
                remaining, self._total = remaining - size, self._total - size

    def _drop_learner_messages(self, messages: Sequence[HistoryMessage], floor: int) -> None:
        """Repeats go first, then questions: a statement may be a rule or a step of the working."""
        unanswered = [one for one in messages if one.index + 1 not in self._entries]
        latest = {entry.message.text: index for index, entry in self._entries.items()}
        self._drop([one for one in unanswered if latest[one.text] != one.index], 0)
        self._drop(
            sorted(
                (one for one in unanswered if one.index in self._entries),
                key=lambda one: not one.text.rstrip().endswith(("?", "？")),
            ),
            floor,
        )


def _select_pins(entries: Sequence[Entry], budget: HistoryBudget) -> frozenset[int]:
    candidates = [
        entry.message
        for entry in entries
        if entry.digest is None or _is_oversized(entry.message, budget)
    ]
    return select_pins(candidates, budget.pin_tokens, int(_INSTRUCTION_SHARE * budget.tokens))


def _get_threshold(history: History) -> float:
    budget = history.budget.tokens
    pins = _sum_tokens(one for one in history.entries if one.message.index in history.pinned)
    reserve = 0 if history.is_complete else _RECALL_RESERVE * budget
    return max(budget - reserve + history.free_tokens, pins + _MIN_UNPINNED * budget)


def _is_oversized(message: HistoryMessage, budget: HistoryBudget) -> bool:
    return message.speaker == "learner" and message.tokens > budget.pin_tokens


def _abridge(message: HistoryMessage, budget: HistoryBudget) -> Entry:
    if _is_oversized(message, budget):
        return Entry(message, _extract_digest(message.text, budget.pin_tokens))
    digest = message.digest or _extract_digest(message.text, digest_size(message.tokens))
    return Entry(message, digest)


def _divide_limit(entries: Sequence[Entry], token_limit: int) -> list[Entry]:
    """Serve the learner's messages first, and shorter ones before longer ones."""
    ordered = sorted(entries, key=lambda entry: (entry.message.speaker == "tutor", entry.tokens))
    fitted = []
    for entry in ordered:
        share = token_limit if entry is ordered[-1] else token_limit * 3 // 4
        if entry.tokens > share:
            entry = Entry(
                entry.message, _extract_digest(entry.message.text, share - _ABRIDGED_OVERHEAD)
            )
        if entry.tokens <= share:
            fitted.append(entry)
            token_limit -= entry.tokens
    return sorted(fitted, key=lambda entry: entry.message.index)


def _record(entries: Sequence[Entry], budget: HistoryBudget) -> Compaction:
    return Compaction(
        budget=budget.tokens,
        through=entries[-1].message.index,
        whole=tuple(entry.message.index for entry in entries if entry.digest is None),
        abridged=tuple(entry.message.index for entry in entries if entry.digest is not None),
    )


def _count_summary(summary: str) -> int:
    return count_tokens(summary) + _ABRIDGED_OVERHEAD if summary else 0


def _sum_tokens(entries: Iterable[Entry]) -> int:
    return sum(entry.tokens for entry in entries)
