"""An ACP agent that does what each paragraph of its prompt says, such as "say hello" or "crash".

It notes its processes and all that it is sent in the folder AGENT_NOTES. With --loads, it can load
a session. With --broken, it does not start.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from queue import SimpleQueue

NOTES = Path(os.environ["AGENT_NOTES"])
OPTIONS = [
    {"optionId": "7", "name": "Always", "kind": "allow_always"},
    {"optionId": "8", "name": "Yes", "kind": "allow_once"},
    {"optionId": "9", "name": "No", "kind": "reject_once"},
]
STUBBORN = "import signal, time; signal.signal(15, signal.SIG_IGN); time.sleep(120)"


def note(name, value):
    with (NOTES / name).open("a") as notes:
        notes.write(json.dumps(value) + "\n")


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


class Agent:
    def __init__(self):
        self.session, self.servers = f"agent-{os.getpid()}", []
        self.cancelled, self.responses = threading.Event(), SimpleQueue()

    def serve(self):
        for message in map(json.loads, sys.stdin):
            note("messages", message)
            params = message.get("params", {})
            match message.get("method"):
                case None:
                    self.responses.put(message)
                case "initialize":
                    able = {"loadSession": "--loads" in sys.argv}
                    send(id=message["id"], result={"protocolVersion": 1, "agentCapabilities": able})
                case "session/new":
                    self.servers = params["mcpServers"]
                    send(id=message["id"], result={"sessionId": self.session})
                case "session/load":
                    self.session, self.servers = params["sessionId"], params["mcpServers"]
                    self.do_say("replayed history")
                    send(id=message["id"], result={})
                case "session/cancel":
                    self.cancelled.set()
                case "session/prompt":
                    self.cancelled.clear()
                    threading.Thread(target=self.answer, args=[message], daemon=True).start()

    def answer(self, request):
        said = request["params"]["prompt"][0]["text"].rpartition("The learner says:\n")[2]
        for paragraph in said.split("\n\n"):
            verb, _, rest = paragraph.partition(" ")
            if verb == "refuse":
                return send(id=request["id"], error={"code": -32000, "message": rest})
            getattr(self, f"do_{verb}", lambda _, text=paragraph: self.do_say(f"Heard: {text}"))(
                rest
            )
        reason = "cancelled" if self.cancelled.is_set() else "end_turn"
        return send(id=request["id"], result={"stopReason": reason})

    def update(self, kind, **fields):
        update = {"sessionUpdate": kind, **fields}
        send(method="session/update", params={"sessionId": self.session, "update": update})

    def do_say(self, text):
        for piece in (text[:3], text[3:] + "\n"):
            self.update("agent_message_chunk", content={"type": "text", "text": piece})

    def do_think(self, text):
        self.update("agent_thought_chunk", content={"type": "text", "text": f"pondering {text}"})

    def do_write(self, rest):
        name, _, text = rest.partition(" ")
        self.update("tool_call", toolCallId="w", title=f"Writing {name}")
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + "\n")

    def do_run(self, command):
        self.do_say(f"exit {subprocess.run(command, shell=True, capture_output=True).returncode}")

    def do_ask(self, _):
        self.update("tool_call", toolCallId="t", title="Run a script", rawInput={"command": "make"})
        self.await_permission()

    def do_revise(self, _):
        self.update("tool_call", toolCallId="t", title="Terminal", rawInput={"command": "ls"})
        self.update("tool_call_update", toolCallId="t", rawInput={"command": "make clean"})
        self.await_permission()

    def do_edit(self, _):
        change = {"type": "diff", "path": "/a.py", "oldText": None, "newText": 'x = "1"\ny = 2'}
        self.update("tool_call", toolCallId="t", title="Edit", content=[change])
        self.await_permission()

    def do_retract(self, _):
        self.request_permission()
        self.do_hold("")
        send(method="$/cancel_request", params={"requestId": "permission"})
        self.cancelled.wait()

    def request_permission(self):
        asked = {"sessionId": self.session, "toolCall": {"toolCallId": "t"}, "options": OPTIONS}
        send(id="permission", method="session/request_permission", params=asked)

    def await_permission(self):
        self.request_permission()
        chosen = self.responses.get()["result"]["outcome"].get("optionId")
        self.do_say(
            next((one["kind"] for one in OPTIONS if one["optionId"] == chosen), "cancelled")
        )

    def do_hold(self, _):
        """Until the test, or a cancel, lets it go on."""
        while not (NOTES / "go").exists() and not self.cancelled.wait(0.02):
            pass

    def do_hang(self, _):
        time.sleep(120)

    def do_crash(self, _):
        print("Segmentation fault", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)

    def do_garbage(self, _):
        junk = [b"Welcome!", b"\xff\xfe\0", b"[1, 2]", b'{"id": 2}', b"[" * 100_000, b'{"jsonrpc":']
        sys.stdout.buffer.write(b"\n".join([*junk, *[b"noise"] * 20_000, b"x" * 40_000_000, b""]))
        self.update("kind_of_the_future", anything=1)
        self.update("agent_message_chunk", content=5)

    def do_flood(self, _):
        sys.stderr.write("warning\n" * 5_000_000)

    def do_babble(self, _):
        while True:
            self.do_say("la" * 50_000)

    def do_spawn(self, _):
        """A process that ignores SIGTERM, in a session of its own, whose parent is gone."""
        starter = (
            "import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', sys.argv[1]],"
            "start_new_session=True, stdout=subprocess.DEVNULL).pid)"
        )
        note("pids", int(subprocess.check_output([sys.executable, "-c", starter, STUBBORN])))

    def do_environment(self, _):
        self.do_say(" ".join(sorted(os.environ)))


if __name__ == "__main__":
    note("pids", os.getpid())
    note("pids", os.getppid())
    if "--broken" in sys.argv:
        sys.exit("Please log in first")
    Agent().serve()
