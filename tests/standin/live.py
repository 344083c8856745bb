"""A loopback Gemini Live, over TLS. It hears no words: a test says what the learner said."""

import asyncio
import base64
import json
import math
import re
import ssl
import struct
import tempfile
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path

import pytest
import trustme
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from tests.standin.script import KEYS, Call, RefusalError

PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent"
MODELS = ("models/gemini-3.8-live",)
INVALID, POLICY, INTERNAL = 1007, 1008, 1011
WORD_AUDIO = struct.pack("<2400h", *(round(8000 * math.sin(n * math.pi / 30)) for n in range(2400)))
"""What each word of a reply sounds like: a tenth of a second at 400 Hz, sampled at 24 kHz."""

_INVALID_ARGUMENT = "Request contains an invalid argument."
_SECOND = 32_000
_LOUD = 1000


@dataclass(frozen=True)
class Prompted:
    """What the model is to answer."""

    kind: str
    """"speech", "cue" or "result"."""
    text: str


@dataclass
class Line:
    """One connection. Its lists hold what the client sent."""

    socket: object
    setup: dict
    sent: list = field(default_factory=list)
    """Every frame but audio, as its JSON text."""
    cues: list = field(default_factory=list)
    cue_times: list = field(default_factory=list)
    results: list = field(default_factory=list)
    audio: bytearray = field(default_factory=bytearray)
    muted: int = 0
    closed: bool = False
    turn_open: bool = False
    reply: asyncio.Task | None = None
    calls: set = field(default_factory=set)
    loud_bytes: int = 0
    quiet_bytes: int = 0

    @property
    def instruction(self):
        return "".join(part["text"] for part in self.setup["systemInstruction"]["parts"])

    @property
    def handle(self):
        return self.setup.get("sessionResumption", {}).get("handle")

    @property
    def tools(self):
        declared = (tool.get("functionDeclarations", []) for tool in self.setup.get("tools", []))
        return {one["name"]: one for some in declared for one in some}


class LiveStandIn:
    """Replies from `queue`, then from `respond(prompted)`: a string, a Call, or None for silence.

    Each method may be called from the test's thread, and acts on the newest connection.
    """

    def __init__(self):
        self.lines = []
        self.refusals = []
        self.queue = deque()
        self.respond = lambda prompted: "A reply from the stand-in."
        self.utterances = deque()
        """Transcripts for what the microphone hears: one for each sound, or each second of it."""
        self.word_seconds = 0.0
        self.handles = set()
        """Those that can be resumed."""
        self.turn_away = deque()
        """A close code and a reason for each of the next connections."""
        self._count = 0

    def __enter__(self):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self._folder = tempfile.TemporaryDirectory()
        self.certificate = Path(self._folder.name, "authority.pem")
        authority.cert_pem.write_to_path(self.certificate)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._run(self._listen(context))
        self.url = f"https://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._server.close)
        self._run(self._server.wait_closed())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._folder.cleanup()

    def environment(self):
        return {
            "GOOGLE_API_KEY": KEYS["gemini"],
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "SSL_CERT_FILE": str(self.certificate),
        }

    @property
    def line(self):
        return self.lines[-1]

    @property
    def cues(self):
        return [cue for line in self.lines for cue in line.cues]

    @property
    def everything_sent(self):
        frames = (json.loads(frame) for line in self.lines for frame in line.sent)
        return "\n".join(json.dumps(frame, ensure_ascii=False) for frame in frames)

    def script(self, *replies):
        self.queue.extend(replies)

    def hear(self, text, finished=True):
        """The learner speaks, over the model if need be. Once they have finished, it replies."""
        self._run(self._hear(self.line, text, finished))

    def send(self, **frame):
        self._run(self._send(self.line, **frame))

    def close(self, code=INTERNAL, reason="Internal error encountered."):
        self._run(self.line.socket.close(code, reason))

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _listen(self, context):
        def check_path(socket, request):
            return None if request.path == PATH else socket.respond(HTTPStatus.NOT_FOUND, "")

        return await serve(self._serve, "127.0.0.1", 0, ssl=context, process_request=check_path)

    async def _serve(self, socket):
        line = None
        try:
            first = await socket.recv()
            line = Line(socket, _camel(json.loads(first)).get("setup"), [first])
            self._check_setup(line)
            self.lines.append(line)
            await self._send(line, setupComplete={})
            await self._offer_handle(line)
            async for text in socket:
                await self._receive(line, text)
        except RefusalError as refusal:
            self.refusals.append(refusal.message)
            await socket.close(refusal.status, refusal.message)
        except ConnectionClosed:
            pass
        finally:
            if line:
                line.closed = True
            if line and line.reply:
                line.reply.cancel()

    def _check_setup(self, line):
        if self.turn_away:
            raise RefusalError(*self.turn_away.popleft())
        if line.socket.request.headers.get("x-goog-api-key") != KEYS["gemini"]:
            raise RefusalError(INVALID, "API key not valid. Please pass a valid API key.")
        if line.setup is None:
            raise RefusalError(INVALID, "The first message must be setup.")
        if (model := line.setup["model"]) not in MODELS:
            raise RefusalError(POLICY, f"{model} is not found for API version v1beta")
        generation = line.setup.get("generationConfig", {})
        if generation.get("responseModalities") != ["AUDIO"] or "thinkingConfig" in generation:
            raise RefusalError(INVALID, _INVALID_ARGUMENT)
        if line.handle and line.handle not in self.handles:
            raise RefusalError(INVALID, "Invalid session handle.")

    async def _receive(self, line, text):
        frame = _camel(json.loads(text))
        if "audio" not in frame.get("realtimeInput", {}):
            line.sent.append(text)
        match frame:
            case {"realtimeInput": {"audio": {"mimeType": "audio/pcm;rate=16000", "data": data}}}:
                await self._listen_to(line, base64.urlsafe_b64decode(data))
            case {"realtimeInput": {"audioStreamEnd": True}}:
                line.muted += 1
            case {"clientContent": content}:
                await self._read(line, content)
            case {"toolResponse": {"functionResponses": [{"id": name, "response": result}]}}:
                line.results.append(result)
                if name in line.calls:
                    line.calls.remove(name)
                    self._reply(line, Prompted("result", json.dumps(result, ensure_ascii=False)))
            case _:
                raise RefusalError(INVALID, _INVALID_ARGUMENT)

    async def _read(self, line, content):
        if any(turn.get("role") not in ("user", "model") for turn in content["turns"]):
            raise RefusalError(INVALID, _INVALID_ARGUMENT)
        text = "".join(part["text"] for turn in content["turns"] for part in turn["parts"])
        line.cue_times.append(time.perf_counter())
        line.cues.append(text)
        line.turn_open = not content.get("turnComplete")
        if not line.turn_open:
            await self._interrupt(line)
            self._reply(line, Prompted("cue", text))

    async def _listen_to(self, line, audio):
        if len(audio) % 2:
            raise RefusalError(INVALID, _INVALID_ARGUMENT)
        line.audio += audio
        if max(memoryview(audio).cast("h"), default=0) >= _LOUD:
            line.loud_bytes, line.quiet_bytes = line.loud_bytes + len(audio), 0
        else:
            line.quiet_bytes += len(audio)
        if line.loud_bytes >= _SECOND or (line.loud_bytes and line.quiet_bytes >= _SECOND * 0.4):
            line.loud_bytes = 0
            if self.utterances:
                await self._hear(line, self.utterances.popleft(), True)

    async def _hear(self, line, text, finished):
        if line.turn_open:  # a turn left open blocks audio
            return
        await self._interrupt(line)
        if "inputAudioTranscription" in line.setup:
            heard = {"text": text} | ({"finished": True} if finished else {})
            await self._send(line, serverContent={"inputTranscription": heard})
        if finished:
            self._reply(line, Prompted("speech", text))

    async def _interrupt(self, line):
        speaking = line.reply is not None and line.reply.cancel()
        cancelled, line.calls = line.calls, set()
        if cancelled:
            await self._send(line, toolCallCancellation={"ids": sorted(cancelled)})
        if speaking or cancelled:
            await self._send(line, serverContent={"interrupted": True})
            await self._send(line, serverContent={"turnComplete": True})

    def _reply(self, line, prompted):
        reply = self.queue.popleft() if self.queue else self.respond(prompted)
        if reply is not None:
            line.reply = asyncio.create_task(self._speak(line, reply))

    async def _speak(self, line, reply):
        await self._send(line, sessionResumptionUpdate={})
        if isinstance(reply, Call):
            self._count += 1
            line.calls.add(name := f"call-{self._count}")
            call = {"id": name, "name": reply.name, "args": reply.args}
            await self._send(line, toolCall={"functionCalls": [call]})
            if line.tools.get(reply.name, {}).get("behavior") == "BLOCKING":
                return
            reply = "I carry on without the result."
        half = {"mimeType": "audio/pcm;rate=24000", "data": _encoded(WORD_AUDIO[:2400])}
        for word in re.findall(r"\s*\S+", reply):
            content = {"modelTurn": {"parts": [{"inlineData": half}] * 2}}
            if "outputAudioTranscription" in line.setup:
                content["outputTranscription"] = {"text": word}
            await self._send(line, serverContent=content)
            await asyncio.sleep(self.word_seconds)
        await self._send(line, serverContent={"generationComplete": True})
        await self._send(line, serverContent={"turnComplete": True})
        await self._offer_handle(line)

    async def _offer_handle(self, line):
        if "sessionResumption" in line.setup:
            self._count += 1
            self.handles.add(handle := f"handle-{self._count}")
            self.newest_handle = handle
            await self._send(line, sessionResumptionUpdate={"newHandle": handle, "resumable": True})

    async def _send(self, line, **frame):
        with suppress(ConnectionClosed):
            await line.socket.send(json.dumps(frame).encode())


def _encoded(audio):
    return base64.b64encode(audio).decode()


def _camel(node):
    """The service takes either casing, and the SDK mixes them."""
    if isinstance(node, list):
        return [_camel(child) for child in node]
    if not isinstance(node, dict):
        return node
    return {re.sub("_(.)", lambda m: m[1].upper(), key): _camel(v) for key, v in node.items()}


@pytest.fixture
def live(standin, monkeypatch):
    """Voice goes here, and typed turns to `standin`. Subprocesses inherit the settings."""
    standin.use("openai")
    with LiveStandIn() as running:
        for name, value in running.environment().items():
            monkeypatch.setenv(name, value)
        yield running
