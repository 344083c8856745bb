"""Separating `<think>` reasoning from the answer while both stream in."""

import re

from tutorgraph.models.contract import Restart, Text, Thinking

REASONING_FIELDS = ("reasoning_content", "reasoning")
"""Where OpenAI-compatible servers put reasoning, if not in the text."""

_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(r"(?<!`)</?think>")  # a tag in a code span is being talked about


class ThinkSplitter:
    """Some chat templates write the opener into the prompt, so a reply has only the closer.

    That cannot be told until the closer comes, and then the text so far is withdrawn. With
    `hold`, for a model known to do this, nothing goes out until it is clear which it is.
    """

    def __init__(self, *, hold: bool = False) -> None:
        self.lacked_opener = False
        self._hold = hold
        self._inside = False
        self._tagged = False
        self._pending = ""
        self._answer: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._answer)

    def feed(self, chunk: str) -> list[Text | Thinking | Restart]:
        pieces: list[Text | Thinking | Restart] = []
        buffer, start = self._pending + chunk, 0
        for tag in _TAG.finditer(buffer):
            pieces += self._take(buffer[start : tag.start()])
            opens = tag.group() == _OPEN
            if self._answer and not self._inside and (opens or self._tagged):
                self._tagged = True  # reasoning comes first, so this tag is the answer's subject
                pieces += self._take(tag.group())
            else:
                pieces += self._turn(opens=opens)
            start = tag.end()
        end = max(start, _undecided_from(buffer))
        self._pending = buffer[end:]
        return pieces + self._take(buffer[start:end])

    def close(self) -> list[Text | Thinking | Restart]:
        last = self._take(self._pending)
        return self._release() + last

    def _take(self, text: str) -> list[Text | Thinking | Restart]:
        if self._inside:
            return [Thinking(text)] if text else []
        if not (text := text if self._answer else text.lstrip()):
            return []
        self._answer.append(text)
        return [] if self._hold else [Text(text)]

    def _turn(self, *, opens: bool) -> list[Text | Thinking | Restart]:
        pieces: list[Text | Thinking | Restart] = []
        if not (opens or self._tagged) and self._answer:
            self.lacked_opener = True
            pieces = [] if self._hold else [Restart("that was the model's reasoning")]
            pieces.append(Thinking(self.text))
            self._answer.clear()
        self._inside, self._tagged = opens, True
        return pieces + self._release()

    def _release(self) -> list[Text | Thinking | Restart]:
        held, self._hold = self._hold, False
        return [Text(self.text)] if held and self._answer else []


def _undecided_from(buffer: str) -> int:
    """Where an ending begins that the next chunk may turn into a tag, or into a quoted one."""
    at = buffer.rfind("<", -len(_CLOSE))
    tail = buffer[at:]
    if at < 0 or tail in (_OPEN, _CLOSE) or not (_OPEN.startswith(tail) or _CLOSE.startswith(tail)):
        at = len(buffer)
    return at - 1 if buffer[:at].endswith("`") else at
