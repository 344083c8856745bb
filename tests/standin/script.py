"""What the stand-in is asked and what it answers, in no provider's terms."""

import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tutorgraph.context.tokens import count_tokens

KEYS = {"gemini": "google-secret", "kimi": "moonshot-secret", "openai": "openai-secret"}
_MESSAGE_OVERHEAD = 4
_TOKEN = re.compile(r"\s*[A-Za-z]{1,8}|\s*\S|\s+")


class RefusalError(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


@dataclass(frozen=True)
class Call:
    name: str
    args: dict | str = field(default_factory=dict)
    """A string goes on the wire as it stands, so it can be malformed."""

    @property
    def arguments(self):
        return self.args if isinstance(self.args, str) else json.dumps(self.args)


@dataclass(frozen=True)
class Answer:
    text: str | Sequence[str] = ""
    """A list gives the very chunks to send."""
    reasoning: str = ""
    calls: Sequence[Call] = ()
    finish: Literal["stop", "length"] = "stop"
    block: Literal["prompt", "answer"] | None = None
    status: int = 200
    """Any other status is an HTTP error whose message is `text`."""
    hang: bool = False
    """Send the text, if any, then stay silent until the client leaves."""
    cut: Literal["drop", "end"] | None = None
    """After the text, drop the connection, or end the stream with no finish reason."""
    usage: bool = True
    cached_tokens: int = 0

    @property
    def whole_text(self):
        return "".join(self.text)

    @property
    def unfinished(self):
        return self.hang or self.cut is not None

    def chunks(self, tokens_each=1):
        return chunked(self.text, tokens_each) if isinstance(self.text, str) else list(self.text)

    @cached_property
    def output_tokens(self):
        return count_tokens(self.whole_text + "".join(call.arguments for call in self.calls))


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str
    calls: Sequence[Call] = ()
    images: int = 0


@dataclass(kw_only=True)
class Seen:
    """One chat request."""

    provider: Literal["gemini", "kimi", "openai"]
    model: str
    system: str
    messages: list[Message]
    tools: list[dict]
    """Each has `name`, `description` and `parameters`."""
    schema: dict | None
    level: str | None
    """The provider's own word, in lower case."""
    max_tokens: int | None
    body: dict
    skipped_signature: bool = False
    """A Gemini tool call came back with the marker that stands for a lost signature."""
    abandoned: bool = False
    """The client closed the connection before the answer was whole."""

    @property
    def prompt(self):
        """All the text that the model would read, schemas apart."""
        return "\n".join([self.system, *(message.text for message in self.messages)])

    @property
    def tool_names(self):
        return [tool["name"] for tool in self.tools]

    @cached_property
    def prompt_tokens(self):
        schemas = [*self.tools, *([self.schema] if self.schema else [])]
        calls = [call for message in self.messages for call in message.calls]
        texts = [
            self.prompt,
            *(json.dumps(one, ensure_ascii=False, separators=(",", ":")) for one in schemas),
            *(call.name + call.arguments for call in calls),
        ]
        framed = len(self.messages) + bool(self.system)
        return sum(map(count_tokens, texts)) + _MESSAGE_OVERHEAD * framed


def chunked(text, tokens_each):
    tokens = _TOKEN.findall(text)
    return ["".join(tokens[at : at + tokens_each]) for at in range(0, len(tokens), tokens_each)]


def bag_of_words(text, dimensions=64):
    """A vector that is near those of texts with the same words. It is not of unit length."""
    vector = [0.01] * dimensions
    for token in _TOKEN.findall(text.lower()):
        vector[zlib.crc32(token.strip().encode()) % dimensions] += 1
    return vector
