"""A learner's open WebSocket, for turns or for a call."""

import asyncio
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel

from tutorgraph.server import problems
from tutorgraph.server.caller import Caller
from tutorgraph.server.problems import Refusal

PATIENCE_SECONDS = 30.0
"""How long a client may leave a frame unread before it is dropped."""


@dataclass(frozen=True)
class Channel:
    """Sending and receiving raise WebSocketDisconnect once the client is gone."""

    websocket: WebSocket
    caller: Caller

    async def receive(self) -> str | bytes:
        message = await self.websocket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        text: str | None = message.get("text")
        return bytes(message["bytes"]) if text is None else text

    async def send(self, frame: BaseModel | str | bytes) -> None:
        data = frame.model_dump_json() if isinstance(frame, BaseModel) else frame
        kind = "text" if isinstance(data, str) else "bytes"
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self.websocket.send({"type": "websocket.send", kind: data})
        except TimeoutError, RuntimeError:  # Starlette's word for a socket that has closed
            raise WebSocketDisconnect from None

    def charge(self) -> None:
        self.caller.service.rate.charge(f"learner {self.caller.learner}")

    async def verify_credential(self) -> None:
        """It may have been revoked since the last poll."""
        await self.caller.service.authenticator.verify(self.websocket.state.credential)

    def cancel_on_revocation(self) -> AbstractAsyncContextManager[None]:
        authenticator = self.caller.service.authenticator
        return authenticator.cancel_on_revocation(self.websocket.state.credential)

    def refusal(self, error: Exception) -> Refusal:
        return problems.refusal(error, self.websocket)
