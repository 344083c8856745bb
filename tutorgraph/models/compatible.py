"""Kimi, OpenAI, and any server that speaks OpenAI's chat completions."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from tutorgraph.models.backend import REASONING_ROOM, Backend, Call
from tutorgraph.models.catalog import (
    DEFAULT_WINDOW,
    OPENAI_URL,
    PRICES,
    Account,
    Choice,
    usual_window,
)
from tutorgraph.models.contract import ModelInfo, Progress, Request
from tutorgraph.models.failures import Failure
from tutorgraph.models.messages import estimate_prompt_tokens, replayable, with_schema
from tutorgraph.settings import Settings
from tutorgraph.study.effort import Level

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_KIMI_EFFORT = {None: "low", "low": "low", "medium": "high", "high": "max"}
_SEES = re.compile(
    r"vision|llava|[\d-]vl\b|gemma-?[3-9]|gpt-(4o|4\.1|[5-9])|kimi-k(2\.[5-9]|[3-9])"
)
_BILLIONS = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)b\b")
_SMALL_BILLIONS = 4
_OPENS_THINK_IN_PROMPT = re.compile(r"deepseek-r1|qwq|qwen.*thinking")
_COMPLAINTS = {
    "response_format": re.compile(r"response.format|json.schema|grammar|structured", re.IGNORECASE),
    "tools": re.compile(r"\btools\b|tool.choice|(tool|function).(use|calling)", re.IGNORECASE),
    "stream_options": re.compile(r"stream_options|include_usage"),
    "reasoning_effort": re.compile(r"reasoning.effort"),
    "max_tokens": re.compile(r"max_(completion_)?tokens|in the completion"),
}
_LEAST_ROOM = 256


class CompatibleBackend(Backend):
    account: Account

    def __init__(self, choice: Choice, account: Account, settings: Settings) -> None:
        super().__init__(choice.setting, account)
        self._kimi = choice.provider == "kimi"
        self._openai = account.url == OPENAI_URL
        name = choice.name.lower()
        size = _BILLIONS.search(name)
        self.omits_think_opener = bool(_OPENS_THINK_IN_PROMPT.search(name))
        self._info = ModelInfo(
            name=choice.name,
            window=settings.window or usual_window(choice, account),
            tools=settings.model_tools,
            vision=bool(_SEES.search(name)),
            small=size is not None and float(size[1]) <= _SMALL_BILLIONS,
            price=PRICES.get(choice.name),
        )

    def info(self) -> ModelInfo:
        return replace(self._info, tools=False) if "tools" in self.refused else self._info

    def prepare(self, progress: Progress) -> None:
        import tutorgraph.models.openai_client  # noqa: F401

        super().prepare(progress)

    def connect(self) -> BaseChatModel:
        return connect(self._info.name, self.account, needs_reasoning=self._kimi)

    def translate(self, client: BaseChatModel, request: Request, without: frozenset[str]) -> Call:
        tools = self._info.tools and "tools" not in without
        messages = replayable(request.messages, tools=tools)
        if "response_format" in without:
            messages = with_schema(messages, request.schema)
        body = self._parameters(request, without)
        if self._openai and "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        # In `extra_body`, max_tokens keeps the name that Ollama heeds.
        return Call(client, messages, {"extra_body": body})

    def blame(self, failure: Failure, request: Request, without: frozenset[str]) -> str | None:
        sent = self._parameters(request, without)
        suspects = [name for name in sent if self.complains_of(name, failure)]
        if failure.cause == "overflow":
            return "max_tokens" if "max_tokens" in suspects else None
        if failure.cause == "request" and not (self._kimi or self._openai):
            suspects += [name for name in ("response_format", "tools") if name in sent]
        return next(iter(suspects), None)

    def complains_of(self, parameter: str, failure: Failure) -> bool:
        return bool(_COMPLAINTS[parameter].search(failure.detail))

    def _parameters(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        wanted = {
            "response_format": response_format(request.schema),
            "tools": list(request.tools) if self._info.tools else None,
            "stream_options": {"include_usage": True},
            "reasoning_effort": self._effort(request.level),
            "max_tokens": self._max_tokens(request),
        }
        return {name: value for name, value in wanted.items() if value and name not in without}

    def _effort(self, level: Level | None) -> str | None:
        if self._kimi and re.match(r"kimi-k[3-9]", self._info.name):
            return _KIMI_EFFORT[level]
        if self._openai and re.match(r"gpt-[5-9]|o\d", self._info.name):
            return level or "low"
        return None

    def _max_tokens(self, request: Request) -> int:
        level = request.level if self._effort(request.level) else None
        wanted = request.max_tokens + REASONING_ROOM[level]
        if self._info.window >= DEFAULT_WINDOW:
            return wanted
        # vLLM refuses a limit that does not fit in the window beside the prompt.
        return min(wanted, max(_LEAST_ROOM, self._info.window - estimate_prompt_tokens(request)))


def connect(name: str, account: Account, *, needs_reasoning: bool = False) -> BaseChatModel:
    import httpx2

    from tutorgraph.models.openai_client import CompatibleChat

    # The library's own client would be shared between event loops, and closed on the wrong one.
    reach: dict[str, Any] = {
        "verify": httpx2.create_ssl_context(),
        "trust_env": not account.is_local,
    }
    unlimited = httpx2.Limits(max_connections=None)
    return CompatibleChat(
        http_client=httpx2.Client(**reach),
        http_async_client=httpx2.AsyncClient(**reach, limits=unlimited, timeout=None),
        model=name,
        api_key=SecretStr(account.key),
        base_url=account.url,
        use_responses_api=False,
        max_retries=0,
        needs_reasoning=needs_reasoning,
    )


def response_format(schema: dict[str, Any] | None) -> dict[str, Any] | None:
    if schema is None:
        return None
    name = re.sub(r"[^A-Za-z0-9_-]", "_", schema.get("title") or "reply")[:64]
    return {"type": "json_schema", "json_schema": {"name": name, "schema": schema}}
