"""Gemini, through langchain-google-genai."""

import re
from typing import TYPE_CHECKING, Any

from tutorgraph.models.backend import REASONING_ROOM, Backend, Call
from tutorgraph.models.catalog import DEFAULT_WINDOW, PRICES, Account, Choice
from tutorgraph.models.contract import ModelInfo, Progress, Request
from tutorgraph.models.failures import Failure
from tutorgraph.models.messages import replayable
from tutorgraph.settings import Settings
from tutorgraph.study.effort import Level

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_UNKNOWN_KEYWORDS = frozenset({"pattern", "minLength", "maxLength"})
_ITEM_COUNTS = frozenset({"minItems", "maxItems"})
_COUNTS = "item counts"


class GeminiBackend(Backend):
    account: Account

    def __init__(self, choice: Choice, account: Account, settings: Settings) -> None:
        super().__init__(choice.setting, account)
        self._info = ModelInfo(
            name=choice.name,
            window=settings.window or DEFAULT_WINDOW,
            tools=settings.model_tools,
            vision=True,
            small=False,
            price=PRICES.get(choice.name),
        )

    def info(self) -> ModelInfo:
        return self._info

    def prepare(self, progress: Progress) -> None:
        import langchain_google_genai  # noqa: F401

        super().prepare(progress)

    def connect(self) -> BaseChatModel:
        import httpx
        from langchain_google_genai import ChatGoogleGenerativeAI

        # No timeout: it would be sent to the service, which refuses one under 10 s.
        return ChatGoogleGenerativeAI(
            model=self._info.name,
            api_key=self.account.key,
            base_url=self.account.url,
            vertexai=False,
            use_interactions_api=False,
            max_retries=1,  # counts attempts
            client_args={
                "limits": httpx.Limits(max_connections=None, max_keepalive_connections=20)
            },
        )

    def translate(self, client: BaseChatModel, request: Request, without: frozenset[str]) -> Call:
        options = self._thinking(request.level)
        options["max_output_tokens"] = request.max_tokens + REASONING_ROOM[request.level]
        if request.tools and self._info.tools:
            options["tools"] = list(request.tools)
        if request.schema:
            options["response_mime_type"] = "application/json"
            dropped = _UNKNOWN_KEYWORDS | _ITEM_COUNTS if _COUNTS in without else _UNKNOWN_KEYWORDS
            options["response_json_schema"] = _lacking(request.schema, dropped)
        return Call(client, replayable(request.messages, tools=self._info.tools), options)

    def blame(self, failure: Failure, request: Request, without: frozenset[str]) -> str | None:
        """Gemini has a budget for a schema's item counts, and names no cause when it is passed."""
        counted = (
            _COUNTS not in without and _lacking(request.schema, _ITEM_COUNTS) != request.schema
        )
        return _COUNTS if counted and failure.cause == "request" else None

    def _thinking(self, level: Level | None) -> dict[str, Any]:
        name = self._info.name
        if not re.match(r"gemini-(?![12]\.)", name):  # older models have no levels
            return {}
        if level:
            return {"thinking_level": level, "include_thoughts": True}
        # Flash-Lite is minimal unasked. The others default to high, and may refuse "minimal".
        return {} if "flash-lite" in name else {"thinking_level": "low"}


def _lacking(node: Any, dropped: frozenset[str]) -> Any:
    """The schema without these keywords, and without `const`. Replies are validated here anyway."""
    if isinstance(node, list):
        return [_lacking(child, dropped) for child in node]
    if not isinstance(node, dict):
        return node
    kept: dict[str, Any] = {}
    for keyword, value in node.items():
        if keyword in ("properties", "$defs"):
            kept[keyword] = {name: _lacking(child, dropped) for name, child in value.items()}
        elif keyword == "const":
            kept["enum"] = [value]
        elif keyword not in dropped:
            kept[keyword] = _lacking(value, dropped)
    return kept
