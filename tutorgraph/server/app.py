"""The whole server, as an ASGI app."""

from functools import cache, partial

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException

from tutorgraph.server import page, problems
from tutorgraph.server.describing import ERRORS, describe
from tutorgraph.server.gate import Gate
from tutorgraph.server.routes import (
    account,
    artifacts,
    cards,
    library,
    memories,
    model,
    plans,
    query,
    sessions,
    socket,
    subsessions,
    transfer,
    voice,
)
from tutorgraph.server.service import Service
from tutorgraph.server.settings import ServerSettings
from tutorgraph.settings import load

ROUTERS = [
    query.router,
    socket.router,
    sessions.router,
    artifacts.router,
    library.router,
    cards.router,
    plans.router,
    transfer.router,
    account.router,
    model.router,
    memories.router,
    voice.router,
    subsessions.router,
]


def create_app(settings: ServerSettings | None = None) -> FastAPI:
    """Nothing is opened until the app's lifespan starts."""
    service = Service(settings or load(ServerSettings))
    app = FastAPI(
        title="tutorgraph",
        version=query.VERSION,
        lifespan=lambda _: service.running(),
        responses=ERRORS,
        exception_handlers=dict.fromkeys([HTTPException, RequestValidationError], problems.respond),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        docs_url=None,  # these two pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"logs": False},  # it would record the input that failed validation
    )
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router)
    page.mount(app)
    app.add_middleware(Gate, service=service)
    if origins := service.settings.origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"]
        )
    app.openapi = cache(partial(describe, app))  # type: ignore[method-assign]
    return app
