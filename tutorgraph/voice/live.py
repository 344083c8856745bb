"""Gemini Live, through google-genai. Importing this takes about a second."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any, Literal

from google import genai
from google.genai import errors, types
from google.genai.live import AsyncSession
from websockets.exceptions import ConnectionClosed, WebSocketException

from tutorgraph.models.catalog import Account
from tutorgraph.voice.settings import VoiceSettings

Cause = Literal["bad_key", "bad_model", "quota", "region", "rejected", "unreachable"]

_PATIENCE_SECONDS = 15
_PONG_SECONDS = 60
"""The service can take half a minute over a ping, and websockets would hang up after 20 s."""
_INVALID, _POLICY = 1007, 1008
_WIRE_LOG = logging.getLogger(f"{__name__}.wire")
_WIRE_LOG.setLevel(logging.WARNING)  # below that, websockets logs the header that holds the key


class LiveError(Exception):
    """It holds none of the service's own words, since they may quote the key or the learner."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


class Connection:
    def __init__(self, session: AsyncSession) -> None:
        self._session = session

    async def messages(self) -> AsyncIterator[types.LiveServerMessage]:
        with _failures():
            while True:  # the SDK's iterator ends with each turn
                async for message in self._session.receive():
                    yield message

    async def send_audio(self, audio: bytes | None) -> None:
        """None says that the microphone is off, so that the service stops waiting for more."""
        with _failures():
            if audio is None:
                await self._session.send_realtime_input(audio_stream_end=True)
            else:
                blob = types.Blob(data=audio, mime_type="audio/pcm;rate=16000")
                await self._session.send_realtime_input(audio=blob)

    async def send_cue(self, text: str) -> None:
        """The service refuses a `system` role, and a turn left open can block later audio."""
        content = types.Content(role="user", parts=[types.Part(text=text)])
        with _failures():
            await self._session.send_client_content(turns=content, turn_complete=True)

    async def send_result(self, call: types.FunctionCall, result: Mapping[str, str]) -> None:
        response = types.FunctionResponse(id=call.id, name=call.name, response=dict(result))
        with _failures():
            await self._session.send_tool_response(function_responses=response)


class Live:
    """Making one blocks, while it loads certificates."""

    def __init__(self, settings: VoiceSettings, account: Account) -> None:
        self._settings = settings
        socket = {"logger": _WIRE_LOG, "close_timeout": 1, "ping_timeout": _PONG_SECONDS}
        options = types.HttpOptions(
            base_url=account.url, api_version="v1beta", async_client_args=socket
        )
        self._client = genai.Client(api_key=account.key, vertexai=False, http_options=options)

    @asynccontextmanager
    async def connect(
        self, instruction: str, tools: Sequence[Mapping[str, Any]], handle: str | None
    ) -> AsyncIterator[Connection]:
        config = self._config(instruction, tools, handle)
        connecting = self._client.aio.live.connect(model=self._settings.voice_model, config=config)
        async with AsyncExitStack() as stack:
            with _failures():
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    session = await stack.enter_async_context(connecting)
            yield Connection(session)

    async def close(self) -> None:
        self._client.close()
        await self._client.aio.aclose()

    def _config(
        self, instruction: str, tools: Sequence[Mapping[str, Any]], handle: str | None
    ) -> types.LiveConnectConfig:
        # Unless a tool blocks, the model talks on without its result.
        declared = [
            types.FunctionDeclaration(**tool, behavior=types.Behavior.BLOCKING) for tool in tools
        ]
        voice = types.PrebuiltVoiceConfig(voice_name=self._settings.voice_name)
        speech = types.SpeechConfig(voice_config=types.VoiceConfig(prebuilt_voice_config=voice))
        return types.LiveConnectConfig(
            response_modalities=[types.Modality.AUDIO],
            speech_config=speech if voice.voice_name else None,
            system_instruction=instruction,
            tools=[types.Tool(function_declarations=declared)],
            input_audio_transcription=types.AudioTranscriptionConfig(),
            output_audio_transcription=types.AudioTranscriptionConfig(),
            session_resumption=types.SessionResumptionConfig(handle=handle),
            # Without it, the service ends a session after 15 minutes of audio.
            context_window_compression=types.ContextWindowCompressionConfig(
                sliding_window=types.SlidingWindow()
            ),
        )


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except errors.APIError as error:
        raise LiveError(_cause(error.code, str(error.details))) from None
    except ConnectionClosed as error:
        closed = error.rcvd
        raise LiveError(_cause(closed.code, closed.reason) if closed else "unreachable") from None
    except OSError, WebSocketException, ValueError:  # the last, for a frame that is not JSON
        raise LiveError("unreachable") from None


def _cause(code: int, reason: str) -> Cause:
    said = reason.casefold()
    if "api key" in said:
        return "bad_key"
    if "quota" in said or "credits" in said:
        return "quota"
    if "location is not supported" in said:
        return "region"
    if code == _POLICY and "models/" in said:
        return "bad_model"
    return "rejected" if code == _INVALID else "unreachable"
