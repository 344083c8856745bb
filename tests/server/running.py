"""The real server on a loopback port, in a thread or as a process, and clients for it."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import uvicorn
from websockets.sync.client import connect

from tutorgraph.server.app import create_app
from tutorgraph.store import accounts

TUTOR = str(Path(sys.executable).with_name("tutor"))


class Client(httpx.Client):
    def __init__(self, url, token=None):
        self.token = token
        self.bearer = {"Authorization": f"Bearer {token}"} if token else {}
        # No certificates are loaded, which is slow and of no use on plain HTTP.
        super().__init__(base_url=url, headers=self.bearer, timeout=60, verify=False)

    def ok(self, method, path, body=None, key=None, **more):
        headers = {"Idempotency-Key": key} if key else {}
        response = self.request(method, path, json=body, headers=headers, **more)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def sign_in(self, token):
        """As a browser does. Sockets that are opened later send the cookie too."""
        self.ok("POST", "/api/sign-in", {"token": token})
        self.bearer = {"Cookie": "; ".join(map("=".join, self.cookies.items()))}

    def read(self, path, **params):
        return self.ok("GET", path, params=params)

    def say(self, message, session="s", key=None, **options):
        body = {"session": session, "message": message, "options": options}
        return self.ok("POST", "/api/turns", body, key)

    def turns(self, session="s"):
        return self.read("/api/turns", session=session)["items"]

    def upload(self, name, text, **form):
        files = {"files": (name, text.encode())}
        return self.ok("POST", "/api/documents", files=files, data=form)[0]["document"]

    @contextmanager
    def socket(self, query="", **options):
        address = f"ws://{self.base_url.netloc.decode()}/api/ws{query}"
        with connect(address, **{"additional_headers": self.bearer} | options) as connection:
            yield Socket(connection)


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def send(self, **frame):
        self.connection.send(json.dumps(frame))

    def say(self, message, session="s", key="k", **more):
        self.send(type="send", session=session, key=key, message=message, **more)

    def next(self):
        return json.loads(self.connection.recv(30))

    def until(self, wanted):
        """The frames up to the first whose type, or whose event's type, is this."""
        frames = [self.next()]
        while wanted not in (frames[-1]["type"], frames[-1].get("event", {}).get("type")):
            assert frames[-1]["type"] not in ("done", "refused"), frames[-1]
            frames.append(self.next())
        return frames


def shown(frames):
    """The text that a client which follows the protocol would have on its screen."""
    text = ""
    for frame in frames:
        event = frame.get("event", {})
        if frame["type"] == "started" or event.get("type") == "reset":
            text = ""
        elif event.get("type") == "text":
            text += event["text"]
    return text


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result


class Server:
    def __init__(self, url, app):
        self.url, self.app, self.service = url, app, app.state.service

    def learner(self, name):
        with self.service.services.store.write(name) as records:
            return Client(self.url, accounts.issue_token(records))


@contextmanager
def in_a_thread():
    app = create_app()
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: server.started)
        try:
            yield Server(f"http://127.0.0.1:{listener.getsockname()[1]}", app)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def as_a_process(log, *arguments, environment=None):
    """`tutor serve`, and the address that it printed."""
    with (
        Path(log).open("a") as errors,
        subprocess.Popen(
            [TUTOR, "serve", "--port", "0", *arguments],
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            env=os.environ | (environment or {}),
        ) as process,
    ):
        try:
            address = re.search(r"http://\S+$", process.stdout.readline())
            assert address, Path(log).read_text()
            yield process, address[0]
        finally:
            process.kill()
