"""A page's side of a call."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect


class Phone:
    def __init__(self, connection):
        self.connection = connection
        self.frames = []
        self.audio = b""

    def send(self, **frame):
        self.connection.send(json.dumps(frame))

    def until(self, wanted):
        """The next frame of this type."""
        while True:
            data = self.connection.recv(30)
            if isinstance(data, bytes):
                self.audio += data
                continue
            self.frames.append(frame := json.loads(data))
            if frame["type"] == wanted:
                return frame
            assert frame["type"] != "ended", frame

    def until_the_tutor_speaks(self):
        while self.until("transcript")["speaker"] != "tutor":
            pass

    def hang_up(self):
        self.send(type="stop")
        return self.until("ended")

    def kinds(self):
        return [frame["type"] for frame in self.frames]


@contextmanager
def dial(api, **options):
    address = f"ws://{api.base_url.netloc.decode()}/api/voice/ws"
    options = {"additional_headers": api.bearer, "max_queue": None} | options
    with connect(address, **options) as connection:
        yield Phone(connection)


@contextmanager
def calling(api, session="s", **start):
    with dial(api) as phone:
        phone.send(type="start", session=session, **start)
        phone.until("ready")
        yield phone


def exchanges(api, session="s"):
    return [(turn["message"], turn["reply"]) for turn in api.turns(session)]


def talk(phone, live, words, *replies):
    """One whole turn, and its `recorded` frame."""
    live.script(*replies)
    live.hear(words)
    return phone.until("recorded")
