"""Running the app on a port, until a signal ends it."""

import logging
import socket
from collections.abc import Callable

import uvicorn

from tutorgraph.errors import InputError
from tutorgraph.server import problems
from tutorgraph.server.access import is_loopback
from tutorgraph.server.app import create_app
from tutorgraph.server.limits import LARGEST_BODY
from tutorgraph.server.runs import GRACE_SECONDS
from tutorgraph.server.settings import ServerSettings
from tutorgraph.settings import load
from tutorgraph.store import accounts
from tutorgraph.store.database import open_store

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75
"""Longer than the minute for which proxies reuse a connection."""


class _Discreet(logging.Formatter):
    """A library's log message may quote what it was given, so only its fixed words are kept."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("tutorgraph")
        words = record.getMessage() if ours else f"at {record.module}:{record.lineno}"
        if record.name.startswith("uvicorn") and "\n" not in str(record.msg).strip():
            words = str(record.msg).strip()
        error = record.exc_info and record.exc_info[1]
        line = f"{self.formatTime(record)} {record.levelname} {record.name} {words}"
        return f"{line} {problems.trace(error)}" if error else line


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._announce()


def serve(host: str, port: int, say: Callable[[str], None]) -> None:
    settings = load(ServerSettings)
    if not is_loopback(host):
        settings = settings.model_copy(update={"require_tokens": True})
    sign_in_hint = _get_sign_in_hint(settings)
    with _bind(host, port) as listener:
        name = f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}"

        def announce() -> None:
            say(f"The tutor is at {address}/app and its API at {address}")
            if sign_in_hint:
                say(sign_in_hint)

        _log_discreetly()
        config = uvicorn.Config(
            create_app(settings),
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            backlog=_BACKLOG,
            ws_max_size=LARGEST_BODY,
            ws_per_message_deflate=False,  # frames are small, and each socket's tables are not
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        _Server(config, announce).run([listener])


def _get_sign_in_hint(settings: ServerSettings) -> str | None:
    """Opening the store here also makes a fault in it one line, before the server starts."""
    store = open_store(settings)
    try:
        if not (settings.require_tokens or accounts.has_accounts(store)):
            return None
        return "Tokens are required. To sign in as the owner, run `tutor user add owner`."
    finally:
        store.engine.dispose()


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host} port {port} ({cause}): choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _log_discreetly() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("tutorgraph").setLevel(logging.INFO)
    logging.captureWarnings(True)
