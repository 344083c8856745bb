"""The tutor's chat models, and what happens when one of them fails."""

import asyncio
import random
import threading
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tutorgraph.models.attempt import attempt
from tutorgraph.models.backend import Backend
from tutorgraph.models.catalog import Choice, choose_lineup, find_account
from tutorgraph.models.compatible import CompatibleBackend
from tutorgraph.models.contract import (
    ModelError,
    ModelInfo,
    Piece,
    Progress,
    Reply,
    Request,
    Restart,
    Role,
    Text,
)
from tutorgraph.models.embedded import EmbeddedBackend
from tutorgraph.models.failures import Failure, diagnose
from tutorgraph.models.gemini import GeminiBackend
from tutorgraph.models.messages import has_images
from tutorgraph.models.prefill import Prefiller
from tutorgraph.models.replay import PromptReplay
from tutorgraph.settings import Settings
from tutorgraph.text import Language

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import BaseMessage

PAUSES = (0.0, 0.25, 1.0)
"""Seconds before each round. In a round, every model that may still answer is asked once."""
REST_SECONDS = 30.0


@dataclass(frozen=True)
class _Backends:
    main: Backend
    fast: Backend
    fallback: Backend | None

    def of(self, role: Role) -> Backend:
        return self.main if role == "main" else self.fast


class Models:
    def __init__(
        self,
        settings: Settings,
        *,
        main: BaseChatModel | None = None,
        fast: BaseChatModel | None = None,
        fallback: BaseChatModel | None = None,
    ) -> None:
        self._settings = settings
        self._hosts = (main, fast, fallback)
        self._backends: _Backends | None = None
        self._lock = threading.Lock()
        self._prefiller = Prefiller()
        self.replay = PromptReplay()

    def use(self, settings: Settings) -> None:
        """From the next call on."""
        with self._lock:
            self._settings, self._backends = settings, None

    def info(self, role: Role) -> ModelInfo:
        """May block the first time."""
        return self._resolve().of(role).info()

    def prepare(self, progress: Progress) -> None:
        """Load the provider, or fetch and start the embedded model. A fallback waits."""
        for backend in (self._resolve().main, self._resolve().fast):
            backend.prepare(progress)

    def preload(self) -> None:
        """Load what the first call would wait for. Nothing is downloaded or converted."""
        for backend in (self._resolve().main, self._resolve().fast):
            backend.preload()

    def can_prefill(self) -> bool:
        """Whether the main model is embedded and loaded. Never blocks."""
        backend = self._backends and self._backends.main
        return isinstance(backend, EmbeddedBackend) and backend.is_loaded

    def start_prefill(self, messages: Sequence[BaseMessage]) -> None:
        """Have the main model cache `messages` in the background, until a real request comes."""
        request = Request(role="main", messages=messages, max_tokens=1)
        self._prefiller.start(self._resolve().main, request, self._settings.model_timeout)

    def cancel_prefill(self) -> bool:
        """Return whether one was running."""
        return self._prefiller.cancel()

    def notice(self, language: Language) -> str | None:
        """Which embedded model runs, if one does, and what it cannot do."""
        return self._resolve().main.notice(language) or self._resolve().fast.notice(language)

    async def complete(self, request: Request) -> Reply:
        pieces = [piece async for piece in self.stream(request)]
        return next(piece for piece in pieces if isinstance(piece, Reply))

    async def stream(self, request: Request) -> AsyncGenerator[Piece]:
        backends = self._backends or await asyncio.to_thread(self._resolve)
        primary = backends.of(request.role)
        candidates = await _candidates(primary, backends.fallback, request)
        failures: dict[Backend, Failure] = {}
        for pause in PAUSES:
            if pause and candidates:
                await asyncio.sleep(pause * random.uniform(0.75, 1.25))
            for backend in list(candidates):
                async with aclosing(self._ask(backend, request)) as pieces:
                    async for piece in pieces:
                        if isinstance(piece, Failure):
                            failures[backend] = piece
                        else:
                            yield piece
                            if isinstance(piece, Reply):
                                return
                failure = failures[backend]
                if backend is primary and failure.cause not in ("outage", "silence", "denied"):
                    raise ModelError(failure.line)
                backend.rests_until = time.monotonic() + REST_SECONDS
                if failure.cause != "outage":
                    candidates.remove(backend)
        raise ModelError(". ".join(failure.line for failure in failures.values()))

    async def _ask(self, backend: Backend, request: Request) -> AsyncGenerator[Piece | Failure]:
        """End with a reply or a failure, having dropped any parameter that the server refuses."""
        without = named = backend.refused
        while True:
            shown = False
            try:
                asked = attempt(backend, request, without, self._settings.model_timeout)
                with (
                    self._prefiller.pause()
                    if isinstance(backend, EmbeddedBackend)
                    else nullcontext()
                ):
                    async with aclosing(asked) as pieces:
                        async for piece in pieces:
                            shown = isinstance(piece, Text) or (
                                shown and not isinstance(piece, Restart)
                            )
                            if isinstance(piece, Reply):
                                backend.refused |= named
                                backend.suspected &= without
                                backend.rests_until = 0.0
                            yield piece
                return
            except ModelError as error:
                failure = Failure("setting", str(error))
            except Exception as error:  # a host's model may raise anything
                failure = diagnose(error, backend.info().name, backend.setting, backend.account)
            if shown:
                yield Restart(failure.line)
            if not (culprit := backend.blame(failure, request, without)):
                yield failure
                return
            without |= {culprit}
            # A guess holds for this call alone, unless it has been needed before.
            if backend.complains_of(culprit, failure) or culprit in backend.suspected:
                named |= {culprit}
            backend.suspected |= {culprit}

    def _resolve(self) -> _Backends:
        with self._lock:
            self._backends = self._backends or self._build()
            return self._backends

    def _build(self) -> _Backends:
        main, fast, fallback = (self._wrap(model) for model in self._hosts)
        if main:
            return _Backends(main, fast or main, fallback)
        lineup = choose_lineup(self._settings)
        built: dict[Choice, Backend] = {}

        def backend(choice: Choice) -> Backend:
            return built.get(choice) or built.setdefault(choice, self._backend(choice))

        return _Backends(
            backend(lineup.main),
            fast or backend(lineup.fast),
            fallback or (backend(lineup.fallback) if lineup.fallback else None),
        )

    def _wrap(self, model: BaseChatModel | None) -> Backend | None:
        if model is None:
            return None
        from tutorgraph.models.host import HostBackend

        return HostBackend(model, self._settings)

    def _backend(self, choice: Choice) -> Backend:
        if choice.provider == "embedded":
            return EmbeddedBackend(choice, self._settings)
        kind = GeminiBackend if choice.provider == "gemini" else CompatibleBackend
        return kind(choice, find_account(choice, self._settings), self._settings)


async def _candidates(
    primary: Backend, fallback: Backend | None, request: Request
) -> list[Backend]:
    """The models that could answer. One that failed a moment ago goes last."""
    able = [primary] if fallback is None or fallback is primary else [primary, fallback]
    if has_images(request.messages):
        able = [one for one in able if (await asyncio.to_thread(one.info)).vision]
        if not able:
            raise ModelError(f"This model cannot see images: choose another with {primary.setting}")
    return sorted(able, key=lambda backend: backend.rests_until > time.monotonic())
