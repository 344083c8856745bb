"""The server: it checks the key, records the request, and plays the script."""

import asyncio
import inspect
import json
import socket
import threading
import time
from collections import deque

import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from tests.standin import gemini_wire, openai_wire
from tests.standin.script import KEYS, Answer, RefusalError

_EVENT_STREAM = [(b"content-type", b"text/event-stream")]


class StandIn:
    """Answers from `queue`, then from `respond(seen)`. Either may give a string or an Answer."""

    def __init__(self, port=0):
        self._socket = socket.create_server(("127.0.0.1", port), backlog=2048)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self.reset()

    def reset(self):
        self.requests = []
        """Chat requests that were well formed, as `Seen`."""
        self.embedding_requests = []
        self.refusals = []
        """Why each other request was turned away."""
        self.queue = deque()
        self.respond = lambda seen: "A reply from the stand-in."
        self.first_token_delay = 0.0
        self.tokens_per_second = None
        self.unsupported = set()
        """Fields of the body, such as "tools", that the plain OpenAI server refuses."""
        self.recording = True

    def script(self, *answers):
        self.queue.extend(answers)

    def environment(self, providers="openai"):
        """The variables that send the tutor here: "openai", "gemini", "kimi" or "gemini+kimi"."""
        variables = {
            "gemini": {"GOOGLE_API_KEY": KEYS["gemini"], "GOOGLE_GEMINI_BASE_URL": self.url},
            "kimi": {"MOONSHOT_API_KEY": KEYS["kimi"], "MOONSHOT_BASE_URL": f"{self.url}/kimi/v1"},
            "openai": {
                "OPENAI_API_KEY": KEYS["openai"],
                "OPENAI_BASE_URL": f"{self.url}/v1",
                "TUTOR_MODEL": "openai:stand-in",
            },
        }
        return {k: v for name in providers.split("+") for k, v in variables[name].items()}

    def __enter__(self):
        config = uvicorn.Config(
            self,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), daemon=True
        )
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        path = scope["path"]
        provider = {"v1beta": "gemini", "kimi": "kimi"}.get(path.split("/")[1], "openai")
        wire = gemini_wire if provider == "gemini" else openai_wire
        try:
            _check_key(provider, request.headers)
            body = await request.json()
            if path.endswith(("/embeddings", ":batchEmbedContents")):
                self.embedding_requests.append(body)
                return await JSONResponse(wire.embeddings(body))(scope, receive, send)
            seen = self._read(provider, path, body, request.headers)
        except ClientDisconnect:
            return None
        except RefusalError as refusal:
            self.refusals.append(refusal.message)
            refused = JSONResponse(wire.error(refusal.status, refusal.message), refusal.status)
            return await refused(scope, receive, send)
        if self.recording:
            self.requests.append(seen)
        playing = asyncio.create_task(self._play(wire, seen, request, send))
        leaving = asyncio.create_task(receive())
        await asyncio.wait([playing, leaving], return_when=asyncio.FIRST_COMPLETED)
        leaving.cancel()
        seen.abandoned = playing.cancel()
        return None if seen.abandoned else playing.result()

    def _read(self, provider, path, body, headers):
        if provider == "gemini" and path.endswith((":generateContent", ":streamGenerateContent")):
            return gemini_wire.read(path.split("/")[-1].split(":")[0], body, headers)
        if not path.endswith("/v1/chat/completions"):
            raise RefusalError(404, "404 page not found")
        if provider == "openai" and (fields := sorted(self.unsupported & set(body))):
            raise RefusalError(400, f"{body['model']} does not support {fields[0]}")
        return openai_wire.read(provider, body)

    async def _play(self, wire, seen, request, send):
        answer = self.queue.popleft() if self.queue else self.respond(seen)
        answer = await answer if inspect.isawaitable(answer) else answer
        answer = Answer(answer) if isinstance(answer, str) else answer
        await asyncio.sleep(self.first_token_delay)
        streamed = seen.body.get("stream") or request.url.path.endswith(":streamGenerateContent")
        if answer.status != 200:
            problem = wire.error(answer.status, answer.whole_text or "The model is overloaded.")
            await JSONResponse(problem, answer.status)(request.scope, request.receive, send)
        elif streamed:
            await self._stream(wire, seen, answer, send)
        elif not answer.unfinished:
            await JSONResponse(wire.whole(seen, answer))(request.scope, request.receive, send)
        if answer.hang:
            await asyncio.Event().wait()

    async def _stream(self, wire, seen, answer, send):
        async def write(data, more=True):
            await send({"type": "http.response.body", "body": data, "more_body": more})

        await send({"type": "http.response.start", "status": 200, "headers": _EVENT_STREAM})
        lines = map(_line, wire.events(seen, answer))
        if self.tokens_per_second:
            start, gap = time.monotonic(), wire.TOKENS_PER_CHUNK / self.tokens_per_second
            for count, line in enumerate(lines):
                await asyncio.sleep(start + count * gap - time.monotonic())
                await write(line)
        else:
            await write(b"".join(lines))
        if not answer.hang and answer.cut != "drop":  # uvicorn drops what is left unfinished
            await write(b"", more=False)


def _line(event):
    data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
    return f"data: {data}\n\n".encode()


def _check_key(provider, headers):
    if provider == "gemini":
        if headers.get("x-goog-api-key") != KEYS[provider]:
            raise RefusalError(400, "API key not valid. Please pass a valid API key.")
        return
    key = headers.get("authorization", "").removeprefix("Bearer ")
    keyless = provider == "openai" and key in ("", "none")  # as a local server allows
    if key != KEYS[provider] and not keyless:
        raise RefusalError(401, f"Incorrect API key provided: {key}")
