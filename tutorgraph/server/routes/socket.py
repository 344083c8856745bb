"""The WebSocket. To add a frame: declare it in `frames.ClientFrame`, and register its handler."""

import asyncio
import json
from contextlib import suppress
from functools import singledispatch

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException

from tutorgraph.errors import InputError
from tutorgraph.server import frames, problems
from tutorgraph.server.authentication import UnauthorizedError
from tutorgraph.server.caller import Reading
from tutorgraph.server.channel import Channel
from tutorgraph.server.problems import Refusal
from tutorgraph.server.runs import Run
from tutorgraph.text import storable

_CLIENT_FRAME: TypeAdapter[frames.ClientFrame] = TypeAdapter(frames.ClientFrame)
_POLICY_VIOLATION = 1008

router = APIRouter()


class Socket:
    def __init__(self, channel: Channel, tasks: asyncio.TaskGroup) -> None:
        self.caller, self.send = channel.caller, channel.send
        self._channel, self._tasks = channel, tasks
        self._relays: dict[tuple[str, str], asyncio.Task[None]] = {}

    async def serve(self) -> None:
        while True:
            await self._act(await self._channel.receive())

    def follow(self, run: Run, asked: frames.SendFrame) -> None:
        name = (asked.session, asked.key)
        if earlier := self._relays.pop(name, None):
            earlier.cancel()
        self._relays = {other: task for other, task in self._relays.items() if not task.done()}
        if len(self._relays) >= self.caller.service.settings.at_once:
            raise HTTPException(429, "Too many replies are waiting to be read: read them first.")
        self._relays[name] = self._tasks.create_task(self._relay(run, asked))

    async def _act(self, data: str | bytes) -> None:
        channel, sent = self._channel, {}
        try:
            sent = _parsed(data)
            channel.charge()
            await channel.verify_credential()
            await handle(_validated(sent), self)
        except WebSocketDisconnect, UnauthorizedError:
            raise
        except Exception as error:
            await self.send(_refused(channel.refusal(error), sent.get("session"), sent.get("key")))

    async def _relay(self, run: Run, asked: frames.SendFrame) -> None:
        session, key, resumed = asked.session, asked.key, asked.run == run.id
        if not resumed:
            await self.send(frames.StartedFrame(session=session, key=key, run=run.id))
        # An EventFrame, put together by hand so that each event is encoded only once.
        opening = json.dumps({"type": "event", "session": session, "key": key})[:-1]
        async for number, event in run.events(asked.after if resumed else 0):
            await self.send(f'{opening},"number":{number},"event":{event.decode()}}}')
        try:
            await self.send(frames.DoneFrame(session=session, key=key, turn=await run.turn()))
        except HTTPException as error:
            await self.send(_refused(self._channel.refusal(error), session, key))


@singledispatch
async def handle(frame: BaseModel, socket: Socket) -> None:
    raise NotImplementedError(type(frame))


@handle.register
async def _send(frame: frames.SendFrame, socket: Socket) -> None:
    runs, learner = socket.caller.service.runs, socket.caller.learner
    run = runs.start(learner, frame.session, frame.key, frame.message, frame.options.for_graph())
    socket.follow(run, frame)


@handle.register
async def _cancel(frame: frames.CancelFrame, socket: Socket) -> None:
    if run := socket.caller.service.runs.find(socket.caller.learner, frame.session, frame.key):
        run.stop.pull()


@handle.register
async def _ping(frame: frames.PingFrame, socket: Socket) -> None:
    await socket.send(frames.PongFrame())


@router.websocket("/api/ws")
async def open_socket(websocket: WebSocket, caller: Reading) -> None:
    try:
        with caller.service.sockets.one(caller.learner):
            await websocket.accept()
            await _serve_until_revoked(Channel(websocket, caller))
    except* WebSocketDisconnect:
        pass


async def _serve_until_revoked(channel: Channel) -> None:
    try:
        async with channel.cancel_on_revocation(), asyncio.TaskGroup() as tasks:
            await Socket(channel, tasks).serve()
    except* UnauthorizedError:
        await channel.send(_refused(channel.refusal(UnauthorizedError()), None, None))
        await channel.websocket.close(_POLICY_VIOLATION)


def _parsed(data: str | bytes) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(sent := json.loads(data), dict):
            return sent
    raise InputError("A frame must be a JSON object.")


def _validated(sent: dict[str, object]) -> frames.ClientFrame:
    try:
        return _CLIENT_FRAME.validate_python(sent)
    except ValidationError as error:
        raise problems.bad_frame(error) from None


def _refused(refusal: Refusal, session: object, key: object) -> frames.RefusedFrame:
    session, key = (storable(name) if isinstance(name, str) else None for name in (session, key))
    return frames.RefusedFrame(
        session=session, key=key, status=refusal.status, detail=refusal.detail
    )
