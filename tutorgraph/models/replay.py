"""Send earlier user messages again as they were first sent, so that llama.cpp's cache applies.

History holds only the learner's words, without the sources and cues that preceded them. A prompt
built from it diverges from the cache at the previous message, and the reply is processed again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from langchain_core.messages import BaseMessage, HumanMessage

from tutorgraph.context.packer import Limits
from tutorgraph.models.contract import Request
from tutorgraph.models.messages import estimate_prompt_tokens
from tutorgraph.text import fingerprint

_MAX_MESSAGES = 256


@dataclass(frozen=True)
class _SentMessage:
    message: BaseMessage
    is_valid: Callable[[], bool]


class PromptReplay:
    """Messages are keyed by all that precedes them, so any change to history ends their replay."""

    def __init__(self) -> None:
        self._sent: dict[str, _SentMessage] = {}

    def record(
        self,
        scope: str,
        messages: Sequence[BaseMessage],
        learner_text: str,
        is_valid: Callable[[], bool],
    ) -> None:
        """Keep the last of `messages`, which later prompts will hold as `learner_text`."""
        if not messages[-1].text.endswith(learner_text):  # one step of a plan is asked on its own
            return
        key = _compute_keys(scope, [*messages[:-1], HumanMessage(learner_text)])[-1]
        # Replaced, not mutated, since `restore` runs in other threads.
        newest = list(self._sent.items())[1 - _MAX_MESSAGES :]
        self._sent = {**dict(newest), key: _SentMessage(messages[-1], is_valid)}

    def restore(
        self, scope: str, messages: Sequence[BaseMessage], limits: Limits
    ) -> list[BaseMessage]:
        """Return `messages` with the recorded ones substituted, as far as `limits` allow.

        On overflow all earlier substitutions are dropped at once, so most prompts extend the last.
        """
        restored = list(messages)
        for index, key in enumerate(_compute_keys(scope, messages[:-1])):
            if (sent := self._sent.get(key)) and sent.is_valid():
                restored[index] = sent.message
            if _count_tokens(restored[1 : index + 1]) > limits.history_budget.tokens:
                restored = list(messages)
        return restored if _count_tokens(restored) <= limits.room else list(messages)


def _compute_keys(scope: str, messages: Sequence[BaseMessage]) -> list[str]:
    return list(accumulate((str(one.text) for one in messages), fingerprint, initial=scope))[1:]


def _count_tokens(messages: Sequence[BaseMessage]) -> int:
    return estimate_prompt_tokens(Request(role="main", messages=messages))
