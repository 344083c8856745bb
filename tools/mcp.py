"""The retrieval tools, offered to a coding agent over the Model Context Protocol."""

import asyncio
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, cast

from anyio import AsyncFile
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from tutorgraph.errors import InputError, TutorError
from tutorgraph.store import sessions
from tutorgraph.tools.declaring import declaration, read_arguments
from tutorgraph.tools.retrieval import LOOKUPS, Reach

_LOOKUPS = {tool.name: tool for tool in LOOKUPS}
_TOOLS = [
    types.Tool(
        name=tool.name,
        description=tool.__doc__,
        input_schema=declaration(tool)["function"]["parameters"],
        annotations=types.ToolAnnotations(read_only_hint=True),
    )
    for tool in LOOKUPS
]


async def serve(
    reach: Reach, session: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """One connection, for a child of that session."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_TOOLS)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, failed = await asyncio.to_thread(_look_up, reach, session, call), False
        except TutorError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    server: Server[Any] = Server("tutor", on_list_tools=list_tools, on_call_tool=call_tool)
    lines = cast(AsyncFile[str], reader), cast(AsyncFile[str], _Output(writer))
    with closing(writer), suppress(ExceptionGroup):  # the agent hung up
        async with stdio_server(*lines) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


def _look_up(reach: Reach, session: str, call: types.CallToolRequestParams) -> str:
    if (tool := _LOOKUPS.get(call.name)) is None:
        raise InputError(f"There is no such tool. There are: {', '.join(_LOOKUPS)}.")
    lookup = read_arguments(tool, call.arguments or {})
    reach.services.finish_retractions(reach.learner)
    with reach.services.store.read(reach.learner) as records:
        quiz = sessions.get(records, session).focus.quiz
    found = lookup.run(replace(reach, hidden=[quiz] if quiz else [], session=session))
    passages = (f"{one.material} ({one.label}): {one.text}" for one in found.passages)
    return "\n\n".join(filter(None, [found.text, *passages]))


class _Output:
    """As much of a text file as the library's stdio transport uses."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        await self._writer.drain()
