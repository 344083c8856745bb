"""What every request passes before its body is read. A new route is closed until listed here."""

import logging
import time
from contextlib import AbstractAsyncContextManager, nullcontext

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tutorgraph.errors import InputError
from tutorgraph.server import access, problems
from tutorgraph.server.authentication import Credential, UnauthorizedError
from tutorgraph.server.limits import limited
from tutorgraph.server.service import Service

_PUBLIC = {"/", "/health", "/openapi.json", "/app", "/favicon.ico"}
_SIGNING_IN = "/api/sign-in"
_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}

log = logging.getLogger(__name__)


class Gate:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        began, status = time.perf_counter(), 0

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"].endswith("http.response.start"):
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            elif message["type"] == "websocket.accept":
                status = 101
            await send(message)

        connection = HTTPConnection(scope)
        try:
            credential = await self._admit(connection)
            if scope["type"] == "http":
                receive = limited(scope, connection.headers, receive)
            async with self._guard_request(scope, credential):
                await self._app(scope, receive, sending)
        except ClientDisconnect:
            pass
        except Exception as error:
            response = await problems.respond(connection, error)
            if not status:
                await response(scope, receive, sending)
        # The route's pattern, since the path and the query hold the learner's words.
        route = getattr(scope.get("route"), "path_format", "-")
        taken = 1000 * (time.perf_counter() - began)
        log.info("%s %s %d %.0f ms", scope.get("method", "WS"), route, status, taken)
        return None

    def _guard_request(
        self, scope: Scope, credential: Credential | None
    ) -> AbstractAsyncContextManager[None]:
        """A WebSocket is guarded through its Channel, so that it can send a last frame."""
        if credential is None or scope["type"] != "http" or scope["path"] == _SIGNING_IN:
            return nullcontext()
        return self._service.authenticator.cancel_on_revocation(credential)

    async def _admit(self, connection: HTTPConnection) -> Credential | None:
        service, path = self._service, connection.scope["path"]
        if not service.settings.require_tokens:
            access.check_host(connection)
        if "\0" in path or b"%00" in connection.scope["query_string"]:
            raise InputError("An address may not hold NUL.")
        if path in _PUBLIC or path.startswith("/app/"):
            return None
        access.check_origin(connection, service.settings)
        credential = await access.authenticate(connection, service.authenticator)
        address = connection.client.host if connection.client else ""
        service.rate.charge(f"learner {credential.learner}" if credential else f"address {address}")
        if credential is None and path != _SIGNING_IN:
            raise UnauthorizedError
        connection.state.credential = credential
        return credential
