"""What `langgraph.json` adds to a LangGraph server: our routes, and our learners' tokens.

`app` and `auth` share a file on purpose. Aegra starts without authentication if it cannot load
`auth`, but does not start at all if it cannot load `app`.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from fastapi import FastAPI
from langgraph_sdk import Auth
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.routing import Match, Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tutorgraph.errors import TutorError
from tutorgraph.server import access, problems
from tutorgraph.server.app import create_app
from tutorgraph.server.authentication import Authenticator, UnauthorizedError
from tutorgraph.server.settings import ServerSettings
from tutorgraph.settings import load
from tutorgraph.store.database import Store, open_store

_OUR_PATHS = ("/query", "/conversation/{rest:path}", "/api/{rest:path}", "/app", "/app/{rest:path}")
_STUDIO = {"https://smith.langchain.com", "https://eu.smith.langchain.com"}
_NOBODY = ""
"""With no identity, the graph heeds the `learner_id` in its context, as it does when embedded."""


def _on_loopback(address: str) -> bool:
    return access.is_loopback(urlsplit(address).hostname or "")


def _settings() -> ServerSettings:
    """Only `langgraph dev`, listening on loopback, goes without tokens until an account exists."""
    developing = os.environ.get("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev"
    alone = developing and _on_loopback(os.environ.get("LANGGRAPH_API_URL", ""))
    given = load(ServerSettings)
    return given if alone else given.model_copy(update={"require_tokens": True})


class _RevocationMiddleware:
    """Ends the server's own streams, which it authenticates only when they open."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or any(r.matches(scope)[0] != Match.NONE for r in _routes):
            return await self._app(scope, receive, send)
        connection, credential, has_started = HTTPConnection(scope), None, False
        authenticator: Authenticator = _ours.state.service.authenticator
        # `authenticate` reports an unavailable store, and only on routes that need a learner.
        with suppress(TutorError, HTTPException):
            credential = await authenticator.authenticate(_get_token(connection.headers))
        if credential is None:
            return await self._app(scope, receive, send)

        async def track_send(message: Message) -> None:
            nonlocal has_started
            has_started = True
            await send(message)

        try:
            async with authenticator.cancel_on_revocation(credential):
                await self._app(scope, receive, track_send)
        except UnauthorizedError as error:
            if not has_started:
                await (await problems.respond(connection, error))(scope, receive, send)
        return None


settings = _settings()
auth = Auth()

# The server adds its own routes to `app`, so ours and their gate are an app within it.
_ours = create_app(settings)
_routes = [*(Route(path, _ours) for path in _OUR_PATHS), WebSocketRoute("/api/{rest:path}", _ours)]
app = FastAPI(
    routes=_routes,
    middleware=[Middleware(_RevocationMiddleware)],
    lifespan=lambda _: _ours.state.service.running(),
    docs_url=None,
    redoc_url=None,
)


@cache
def _store() -> Store:
    return open_store(settings)


# The server imports this file again for `auth`, and does not start that copy's `_ours`.
_authenticator = Authenticator(_store, require_tokens=settings.require_tokens)


@auth.authenticate
async def authenticate(headers: Mapping[Any, Any]) -> Auth.types.MinimalUserDict:
    """One server gives the headers as bytes, and the other as text."""
    given = {_text(name).lower(): _text(value) for name, value in headers.items()}
    try:
        credential = await _authenticator.authenticate(_get_token(given))
    except TutorError as error:
        raise Auth.exceptions.HTTPException(503, str(error)) from None
    if credential is None:
        raise Auth.exceptions.HTTPException(401, UnauthorizedError().detail)
    if credential.secret_hash is None:
        _check_local(given)
        return {"identity": _NOBODY}
    return {"identity": credential.learner}


@auth.on
async def refuse_the_rest(ctx: Auth.types.AuthContext, value: object) -> bool:
    """Crons, the server's store and changes to assistants would be shared between learners."""
    reading_assistants = ctx.resource == "assistants" and ctx.action in ("read", "search")
    return reading_assistants or not _authenticator.tokens_required


@auth.on.threads
async def own_threads(ctx: Auth.types.AuthContext, value: Any) -> Auth.types.FilterType | None:
    if not _authenticator.tokens_required:
        return None
    owned = {"owner": ctx.user.identity}
    if ctx.action in ("create", "update", "create_run"):
        if value.get("metadata") is None:
            value["metadata"] = {}
        value["metadata"].update(owned)
    return owned


def _get_token(headers: Mapping[str, str]) -> str | None:
    """The LangGraph SDK sends its `api_key` as `x-api-key`."""
    return access.bearer(headers) or headers.get("x-api-key")


def _check_local(headers: Mapping[str, str]) -> None:
    """The server lets any web page call it. Only Studio and pages on this machine may."""
    origin = headers.get("origin")
    trusted = origin is None or origin in {*_STUDIO, *settings.origins} or _on_loopback(origin)
    if not (trusted and _on_loopback(f"//{headers.get('host', '')}")):
        raise Auth.exceptions.HTTPException(
            403, "Only Studio and this machine may call this server."
        )


def _text(value: str | bytes) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else value
