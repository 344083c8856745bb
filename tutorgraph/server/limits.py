"""How much a client may send, and how often."""

import math
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope

from tutorgraph.library.readers.limits import MAX_BYTES, MEGABYTE

LARGEST_BODY = 16 * MEGABYTE
"""Also of a frame on the WebSocket."""
LARGEST_UPLOAD = MAX_BYTES + MEGABYTE
UPLOADS = {"/api/documents", "/api/import"}
_MOST_CLIENTS = 50_000


class RateLimit:
    """A minute's requests may come all at once, and the allowance then refills evenly."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._paid_until: OrderedDict[str, float] = OrderedDict()

    def charge(self, client: str) -> None:
        moment = time.monotonic()
        owed = max(self._paid_until.get(client, 0) - moment, 0) + 60 / self._per_minute
        if owed > 60:
            detail = f"The limit is {self._per_minute:,} requests a minute: wait, then try again."
            raise HTTPException(429, detail, {"Retry-After": str(math.ceil(owed - 60))})
        self._paid_until[client] = moment + owed
        self._paid_until.move_to_end(client)
        if len(self._paid_until) > _MOST_CLIENTS:
            self._paid_until.popitem(last=False)


class Quota:
    """How many of a thing, such as sockets, each learner has open."""

    def __init__(self, most: int, things: str) -> None:
        self._most, self._things = most, things
        self.held: dict[str, int] = {}

    @contextmanager
    def one(self, learner: str) -> Iterator[None]:
        if (count := self.held.get(learner, 0)) >= self._most:
            raise HTTPException(429, f"{self._most} {self._things} are open: close one.")
        self.held[learner] = count + 1
        try:
            yield
        finally:
            if others := self.held.pop(learner) - 1:
                self.held[learner] = others


def limited(scope: Scope, headers: Headers, receive: Receive) -> Receive:
    """Refuses a body by its stated length or, where it states none, as soon as it is too long."""
    most = LARGEST_UPLOAD if scope["path"] in UPLOADS else LARGEST_BODY
    received = 0

    def check(size: int) -> None:
        if size > most:
            raise HTTPException(413, f"The request is over {most // MEGABYTE} MB: send less.")

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    check(int(headers.get("content-length", 0)))
    return counting
