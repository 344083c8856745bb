"""Sending events, and streaming one part of the reply from a model."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import asdict
from typing import Any, Literal

from langchain_core.messages import AIMessageChunk
from langgraph.config import get_stream_writer
from langgraph.graph.message import push_message

from tutorgraph.context.citations import CitationCheck
from tutorgraph.errors import TutorError
from tutorgraph.events import REPLY, Emit, current_emit
from tutorgraph.graph.state import Outcome, State
from tutorgraph.material import Passage
from tutorgraph.models.contract import (
    Progress,
    PromptProgress,
    Reply,
    Request,
    Restart,
    Text,
    Thinking,
    Usage,
)
from tutorgraph.nodes.prompt_cache import extend_previous_prompt
from tutorgraph.nodes.reporting import reply_id
from tutorgraph.prompts import say
from tutorgraph.prompts.errors import translated
from tutorgraph.services import Services
from tutorgraph.stopping import StoppedError, stoppable
from tutorgraph.text import Language, storable

_BATCH_SECONDS = 0.04
"""An event costs far more than the few characters that a chunk holds."""


def emitter() -> Emit:
    return current_emit.get() or get_stream_writer()


def notify(text: str) -> None:
    emitter()({"type": "notice", "text": text})


def notify_once(services: Services, text: str) -> None:
    if text not in services.told:
        services.told.add(text)
        notify(text)


def show_progress() -> Progress:
    emit = emitter()
    return lambda what, done, total: emit(
        {"type": "progress", "what": what, "done": done, "total": total}
    )


def prepare_models(services: Services, language: Language) -> Outcome | None:
    """Blocks while a model is fetched. Returns the failure, if there is one."""
    try:
        services.refresh_models()
        services.models.prepare(show_progress())
    except TutorError as error:
        return failure(error, language)
    if notice := services.models.notice(language):
        notify_once(services, notice)
    return None


def failure(error: Exception, language: Language, **details: Any) -> Outcome:
    stopped = isinstance(error, StoppedError)
    line = say(language, "chat.stopped") if stopped else translated(language, str(error))
    return Outcome(error=line, **details)


def show(text: str, part: str = REPLY) -> str:
    """Send a finished text, and hand it back."""
    emitter()({"type": "text", "part": part, "text": text})
    return text


class Part:
    """One part of the reply while it is being written."""

    def __init__(self, name: str, state: State, services: Services) -> None:
        self.name, self.text = name, ""
        self.usage: list[Usage] = []
        self.cited: dict[str, Passage] = {}
        self._turn, self._services, self._emit = state["turn"], services, emitter()
        self._streams_messages = len(state["intent"].plan) < 2 and current_emit.get() is None
        self._held: dict[Literal["thinking", "text"], str] = {"thinking": "", "text": ""}
        self._timer: asyncio.TimerHandle | None = None
        self._attempt = 0

    def write(self, text: str) -> None:
        self.text += (text := storable(text))
        self._hold("text", text)

    def reset(self, to: str = "") -> None:
        if self.text != to:
            self.text, self._held["text"] = "", ""
            self._attempt += 1
            self._emit({"type": "reset", "part": self.name})
            self.write(to)

    def outcome(self, **details: Any) -> Outcome:
        self._send()
        text = self.text.strip()
        return Outcome(part=self.name, text=text, usage=self.usage, cited=self.cited, **details)

    def failed(self, error: Exception, **details: Any) -> Outcome:
        """What was said before a stop stays. What was said before an error is withdrawn."""
        if not isinstance(error, StoppedError):
            self.reset()
        return self.outcome(error=failure(error, self._turn.language).error, **details)

    async def ask(
        self,
        request: Request,
        on_text: Callable[[str], None] = lambda _: None,
        on_restart: Callable[[], None] = lambda: None,
    ) -> Reply:
        async with stoppable(), aclosing(self._services.models.stream(request)) as pieces:
            async for piece in pieces:
                match piece:
                    case Text(text):
                        on_text(text)
                    case Thinking(text) if request.schema is None:  # else it would tell the keys
                        self._hold("thinking", storable(text))
                    case PromptProgress(done, total):
                        show_progress()(say(self._turn.language, "models.reading"), done, total)
                    case Restart():
                        on_restart()
                    case Reply():
                        reply = piece
        self.usage.append(reply.usage)
        self._emit({"type": "usage", "usage": asdict(reply.usage)})
        if reply.finish == "blocked":
            raise TutorError(say(self._turn.language, "chat.blocked"))
        return reply

    async def speak(self, request: Request, sources: Sequence[Passage]) -> Reply:
        """Stream prose, checking its citations as it goes."""
        opening, check = self.text, CitationCheck(sources)
        if self._services.models.info(request.role).embedded:
            request = await asyncio.to_thread(
                extend_previous_prompt, request, self._turn, self._services
            )

        def start_again() -> None:
            nonlocal check
            check = CitationCheck(sources)
            self.reset(opening)

        reply = await self.ask(request, lambda text: self.write(check.feed(text)), start_again)
        self.write(check.flush())
        self.cited = {f"S{number}": check.cited[number] for number in sorted(check.cited)}
        return reply

    def close_prose(self, reply: Reply, *, uncovered: bool) -> None:
        language = self._turn.language
        if not reply.text.strip():
            cause = "chat.no_room" if reply.finish == "length" else "chat.nothing_came"
            raise TutorError(say(language, cause))
        if reply.finish == "length":
            self.write(f"\n\n*{say(language, 'chat.cut_off')}*")
        if uncovered and not self.cited:
            self.write(f"\n\n*{say(language, 'chat.not_from_material')}*")
        if self.cited:
            listed = "\n".join(f"- [{label}] {p.label}" for label, p in self.cited.items())
            self.write(f"\n\n{say(language, 'chat.sources')}\n{listed}")

    def _hold(self, kind: Literal["thinking", "text"], text: str) -> None:
        self._held[kind] += text
        if self._timer is None:
            self._send(again=True)

    def _send(self, *, again: bool = False) -> None:
        if self._timer:
            self._timer.cancel()
        held = {kind: text for kind, text in self._held.items() if text}
        self._held = {"thinking": "", "text": ""}
        for kind, text in held.items():
            self._emit({"type": kind, "part": self.name, "text": text})
        if "text" in held and self._streams_messages:
            # For hosts and Studio, which read LangGraph's "messages" stream.
            name = reply_id(self._turn.lease, self._attempt)
            push_message(AIMessageChunk(content=held["text"], id=name), state_key=None)
        later = asyncio.get_running_loop().call_later
        self._timer = (
            later(_BATCH_SECONDS, lambda: self._send(again=True)) if again and held else None
        )
