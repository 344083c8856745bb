"""The OpenAPI document, with what FastAPI cannot see: errors, sign-in and the WebSocket."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from tutorgraph.server import access, frames
from tutorgraph.server.problems import Problem
from tutorgraph.server.routes.voice import VoiceClientFrame
from tutorgraph.voice.frames import VoiceServerFrame

_SCHEMAS = "#/components/schemas/{model}"
_SECURITY = {
    "token": {"type": "http", "scheme": "bearer"},
    "cookie": {"type": "apiKey", "in": "cookie", "name": access.COOKIE},
}
ERRORS: dict[int | str, dict[str, Any]] = {
    "default": {"model": Problem, "description": "What went wrong, in a sentence"}
}
"""Declaring a default also keeps FastAPI from promising a 422 that is never sent."""


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(title=app.title, version=app.version, routes=app.routes)
    unions, named = TypeAdapter.json_schemas(
        [
            ("ClientFrame", "validation", TypeAdapter(frames.ClientFrame)),
            ("ServerFrame", "serialization", TypeAdapter(frames.ServerFrame)),
            ("VoiceClientFrame", "validation", TypeAdapter(VoiceClientFrame)),
            ("VoiceServerFrame", "serialization", TypeAdapter(VoiceServerFrame)),
        ],
        ref_template=_SCHEMAS,
    )
    components = document["components"]
    components["schemas"] = named["$defs"] | components["schemas"]
    components["schemas"] |= {name: schema for (name, _), schema in unions.items()}
    components["securitySchemes"] = _SECURITY
    document["security"] = [{}, *({name: []} for name in _SECURITY)]
    return document
