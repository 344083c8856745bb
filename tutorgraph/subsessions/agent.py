"""One running agent, and its side of the Agent Client Protocol."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, Protocol, cast

import acp
from acp import schema
from pydantic import BaseModel

from tutorgraph.subsessions.process import AgentProcess, program
from tutorgraph.text import storable

ServeTools = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]
FAILURES = (acp.RequestError, OSError, ValueError)
"""What an agent that refuses, dies or talks nonsense raises."""
_SHOWN = ("title", "raw_input", "content")

# The library logs whole messages that it does not understand, and they hold the learner's words.
logging.getLogger("acp").setLevel(logging.CRITICAL)


class Listener(Protocol):
    def hear(self, kind: Literal["text", "thinking"], text: str) -> None: ...

    def see_tool(self, title: str) -> None: ...

    async def permits(self, title: str, detail: str) -> bool | None:
        """None if the prompt is cancelled meanwhile."""


class Agent:
    def __init__(self) -> None:
        self.session = ""
        self.informed = False
        """Its session already holds the briefing and all that has been said."""
        self._process: AgentProcess | None = None
        self._client = _Client()
        self._resources = AsyncExitStack()

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.running

    @property
    def heard_at(self) -> float:
        return self._client.heard_at

    async def start(
        self,
        command: list[str],
        folder: Path,
        environment: dict[str, str],
        serve_tools: ServeTools,
        earlier: str | None,
    ) -> None:
        """Go on with the `earlier` session if the agent can, or else open a new one."""
        place: dict[str, Any] = {
            "cwd": str(folder),
            "mcp_servers": [await self._offer(serve_tools)],
        }
        self._process = await AgentProcess.start(command, folder, environment)
        self._connection = acp.connect_to_agent(cast(acp.Client, self._client), self._process)
        self._resources.push_async_callback(self._connection.close)
        greeting = await self._connection.initialize(protocol_version=acp.PROTOCOL_VERSION)
        if greeting.protocol_version != acp.PROTOCOL_VERSION:
            raise ValueError(f"it speaks version {greeting.protocol_version} of the protocol")
        if earlier and greeting.agent_capabilities and greeting.agent_capabilities.load_session:
            with suppress(acp.RequestError):
                await self._connection.load_session(session_id=earlier, **place)
                self.session, self.informed = earlier, True
                return
        self.session = (await self._connection.new_session(**place)).session_id

    async def prompt(self, text: str, listener: Listener) -> str:
        """Returns the reason for which the agent stopped."""
        self._client.listener, self.informed = listener, True
        try:
            said = schema.TextContentBlock(type="text", text=text)
            response = await self._connection.prompt(session_id=self.session, prompt=[said])
        finally:
            self._client.listener = None
            self._client.calls.clear()
        return str(response.stop_reason)

    async def cancel(self) -> None:
        await self._connection.cancel(session_id=self.session)

    async def stop(self) -> None:
        await self._resources.aclose()

    def cause(self, error: Exception) -> str:
        """In the agent's own words, once it has stopped."""
        if isinstance(error, ConnectionError) and self._process:
            return self._process.last_words
        details = error.data if isinstance(error, acp.RequestError) else None
        return " ".join(storable(f"{error} {_shown(details)}").split())[:300]

    async def _offer(self, serve_tools: ServeTools) -> schema.McpServerStdio:
        """Every agent can start an MCP server as a program, so ours is put behind one."""
        private = await asyncio.to_thread(TemporaryDirectory, prefix="tutor-")
        self._resources.push_async_callback(asyncio.to_thread, private.cleanup)
        path = f"{private.name}/tools"
        self._resources.callback((await asyncio.start_unix_server(serve_tools, path)).close)
        command, *arguments = program("bridge")
        return schema.McpServerStdio(name="tutor", command=command, args=[*arguments, path], env=[])


class _Client:
    """What the agent calls. Outside a prompt, as when it replays a session, nobody listens."""

    def __init__(self) -> None:
        self.listener: Listener | None = None
        self.calls: dict[str, schema.ToolCallUpdate] = {}
        self.heard_at = 0.0

    async def session_update(self, session_id: str, update: object, **_: object) -> None:
        self.heard_at = time.monotonic()
        if self.listener is None:
            return
        match update:
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                self.listener.hear("text", storable(text))
            case schema.AgentThoughtChunk(content=schema.TextContentBlock(text=text)):
                self.listener.hear("thinking", storable(text))
            case schema.ToolCallStart():
                self._updated(update)
                self.listener.see_tool(storable(update.title))
            case schema.ToolCallProgress():
                self._updated(update)

    async def request_permission(
        self,
        session_id: str,
        tool_call: schema.ToolCallUpdate,
        options: list[schema.PermissionOption],
        **_: object,
    ) -> schema.RequestPermissionResponse:
        """A yes is for this once: the learner is never made to allow more than they saw."""
        call = self._updated(tool_call)
        title, detail = call.title or call.tool_call_id, _shown(call.raw_input or call.content)
        ids = {option.kind: option.option_id for option in options}
        allowed = (
            self.listener is not None
            and "allow_once" in ids
            and await self.listener.permits(storable(title), storable(detail))
        )
        chosen = ids.get("allow_once" if allowed else "reject_once")
        if chosen is None or allowed is None:
            return schema.RequestPermissionResponse(
                outcome=schema.DeniedOutcome(outcome="cancelled")
            )
        outcome = schema.AllowedOutcome(outcome="selected", option_id=chosen)
        return schema.RequestPermissionResponse(outcome=outcome)

    def _updated(self, news: schema.ToolCallStart | schema.ToolCallUpdate) -> schema.ToolCallUpdate:
        """The call as it now stands. Each message about it gives only what has changed."""
        name = news.tool_call_id
        known = self.calls.get(name) or schema.ToolCallUpdate(tool_call_id=name)
        changed = {field: value for field in _SHOWN if (value := getattr(news, field))}
        self.calls[name] = known.model_copy(update=changed)
        return self.calls[name]


def _shown(value: object) -> str:
    """A command or a file's content is shown as it is, without JSON's escapes."""
    if isinstance(value, BaseModel):
        return _shown(value.model_dump(mode="json", exclude_none=True, exclude={"type"}))
    if isinstance(value, list) and all(isinstance(part, BaseModel) for part in value):
        return "\n\n".join(map(_shown, value))
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_shown(member)}" for name, member in value.items())
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
