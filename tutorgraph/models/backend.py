"""What every kind of chat model has in common."""

import asyncio
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from tutorgraph.context.tokens import encoding
from tutorgraph.models.catalog import Account
from tutorgraph.models.contract import ModelInfo, Progress, Request
from tutorgraph.models.failures import Failure
from tutorgraph.prompts import render
from tutorgraph.study.effort import Level
from tutorgraph.text import Language

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import BaseMessage
    from langchain_core.runnables import Runnable

REASONING_ROOM: dict[Level | None, int] = {
    None: 4000,
    "low": 4000,
    "medium": 12_000,
    "high": 28_000,
}


@dataclass(frozen=True)
class Call:
    """A request in one provider's terms."""

    model: Runnable[Any, Any]
    messages: list[BaseMessage]
    options: dict[str, Any]


@cache
def _read_ahead() -> None:
    encoding()
    render("json_reply", schema="")
    render("tool_result", result="")


class Backend(ABC):
    reports_finish = True
    """Whether a stream that ends with no finish reason was cut short."""
    patience = 1.0
    """How many times the usual silence this model is allowed."""

    def __init__(self, setting: str, account: Account | None = None) -> None:
        self.setting = setting
        self.account = account
        self.refused: frozenset[str] = frozenset()
        """The parameters that the server has turned down."""
        self.suspected: frozenset[str] = frozenset()
        self.omits_think_opener = False
        self.rests_until = 0.0
        self._clients: dict[asyncio.AbstractEventLoop, BaseChatModel] = {}
        self._lock = threading.Lock()

    @abstractmethod
    def info(self) -> ModelInfo: ...

    @abstractmethod
    def connect(self) -> BaseChatModel:
        """A new client. May block."""

    @abstractmethod
    def translate(self, client: BaseChatModel, request: Request, without: frozenset[str]) -> Call:
        """Put the request in the provider's terms, leaving out the parameters named."""

    def prepare(self, progress: Progress) -> None:
        """Read now whatever a call would otherwise read on the event loop."""
        _read_ahead()

    def preload(self) -> None:
        """`prepare`, unless that would start a download or a conversion."""
        self.prepare(lambda *_: None)

    def notice(self, language: Language) -> str | None:
        return None

    def blame(self, failure: Failure, request: Request, without: frozenset[str]) -> str | None:
        """A parameter that may have caused the failure, and that the request can do without."""
        return None

    def complains_of(self, parameter: str, failure: Failure) -> bool:
        return False

    async def client(self) -> BaseChatModel:
        """The running loop's own client: connections cannot be shared between loops."""
        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            await asyncio.to_thread(self._add_client, loop)
        return self._clients[loop]

    def _add_client(self, loop: asyncio.AbstractEventLoop) -> None:
        self.prepare(lambda *_: None)
        with self._lock:
            if loop not in self._clients:
                kept = {one: client for one, client in self._clients.items() if not one.is_closed()}
                self._clients = {**kept, loop: self.connect()}
