"""Voice: whether it is available, and a call's WebSocket. Binary frames are audio."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import Field, TypeAdapter, ValidationError

from tutorgraph.errors import InputError, TutorError
from tutorgraph.prompts import say
from tutorgraph.server import problems
from tutorgraph.server.caller import Reading
from tutorgraph.server.channel import PATIENCE_SECONDS, Channel
from tutorgraph.server.shapes import Asked, Id, View
from tutorgraph.settings import load
from tutorgraph.text import Language
from tutorgraph.voice.frames import CallEndedError, VoiceEnded, VoiceServerFrame
from tutorgraph.voice.settings import VoiceSettings

if TYPE_CHECKING:
    from tutorgraph.voice.call import Call

_LONGEST_TEXT_FRAME = 4096

router = APIRouter()


class VoiceStatus(View):
    available: bool
    needs: str | None
    """If it is not, one sentence that says what to do."""


class VoiceStart(Asked):
    """The first frame."""

    type: Literal["start"]
    session: Id
    """A new id starts a new session."""
    language: Language = "en"
    """Until the session, or the learner's speech, shows another."""


class VoiceControl(Asked):
    """After `mute`, the next audio unmutes. After `stop`, the last turn is recorded."""

    type: Literal["mute", "stop"]


VoiceClientFrame = Annotated[VoiceStart | VoiceControl, Field(discriminator="type")]
_CLIENT_FRAME: TypeAdapter[VoiceClientFrame] = TypeAdapter(VoiceClientFrame)


@router.get("/api/voice")
def voice_status(language: Language = "en") -> VoiceStatus:
    """It asks nothing of Gemini, so a key that is set may still be refused."""
    try:
        load(VoiceSettings).account(language)
    except TutorError as error:
        return VoiceStatus(available=False, needs=str(error))
    return VoiceStatus(available=True, needs=None)


@router.websocket("/api/voice/ws")
async def open_call(websocket: WebSocket, caller: Reading) -> None:
    service, learner = caller.service, caller.learner
    with service.calls.one(learner), service.sockets.one(learner):
        await websocket.accept()
        await _Line(Channel(websocket, caller)).serve()


class _Line:
    """A call goes on recording its last turn after the client has gone, so sending never fails."""

    def __init__(self, channel: Channel) -> None:
        self._channel, self._caller = channel, channel.caller
        self._gone = False

    async def serve(self) -> None:
        try:
            async with self._channel.cancel_on_revocation():
                await self._call()
        except WebSocketDisconnect:
            return
        except CallEndedError as ended:
            await self._send(ended.frame)
        except Exception as error:
            status, detail, _ = self._channel.refusal(error)
            await self._send(
                VoiceEnded(reason="refused" if status < 500 else "failed", detail=detail)
            )
        with suppress(RuntimeError, WebSocketDisconnect):
            await self._channel.websocket.close()

    async def _call(self) -> None:
        start = None
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                start = await self._receive()
        if not isinstance(start, VoiceStart):
            raise InputError("A call must begin with a start frame.")
        call = await asyncio.to_thread(self._prepare, start)
        await call.run(self._listen(call, start.language))

    def _prepare(self, start: VoiceStart) -> Call:
        settings = load(VoiceSettings)  # afresh, for a key that was saved from the page
        try:
            settings.account(start.language)
        except TutorError as error:
            raise CallEndedError("unavailable", str(error)) from None
        from tutorgraph.voice.call import Call
        from tutorgraph.voice.recording import Recorder

        services = self._caller.services
        services.refresh_models()
        recorder = Recorder(services, self._caller.learner, start.session, start.language)
        return Call(recorder, settings, self._send)

    async def _listen(self, call: Call, language: Language) -> None:
        while not self._gone:
            frame = await self._receive()
            if isinstance(frame, bytes):
                call.hear(frame)
            elif frame.type == "mute":
                call.mute()
            elif frame.type == "stop":
                raise CallEndedError("stopped", say(language, "voice.stopped"))
            else:
                raise InputError("The call has already started.")
        raise WebSocketDisconnect

    async def _receive(self) -> VoiceClientFrame | bytes:
        if isinstance(data := await self._channel.receive(), bytes):
            return data
        self._channel.charge()
        if len(data) > _LONGEST_TEXT_FRAME:
            raise InputError(f"A text frame holds at most {_LONGEST_TEXT_FRAME:,} characters.")
        try:
            return _CLIENT_FRAME.validate_json(data)
        except ValidationError as error:
            raise problems.bad_frame(error) from None

    async def _send(self, frame: VoiceServerFrame | bytes) -> None:
        try:
            if not self._gone:
                await self._channel.send(frame)
        except WebSocketDisconnect:
            self._gone = True
