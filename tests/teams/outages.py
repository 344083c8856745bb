"""A Postgres that a test may stop, and a relay that can cut a server off."""

import os
import selectors
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class OwnPostgres:
    password = "hunter2-of-the-database"

    def __enter__(self):
        self._user = "postgres" if os.getuid() == 0 else None  # it refuses to run as root
        self._folder, self._port = Path(tempfile.mkdtemp()), free_port()
        (self._folder / "password").write_text(self.password)
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "tutor", "--pwfile=password", "-Apassword", "-EUTF8", "--no-sync")
        self.url = f"postgresql://tutor:{self.password}@127.0.0.1:{self._port}/postgres"
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._run("pg_ctl", "-w", "-l", "log", "-o", options, "start")

    def crash(self):
        self._run("pg_ctl", "-m", "immediate", "stop")

    def _run(self, program, *arguments):
        command = [Path(os.environ["TEST_POSTGRES_BIN"], program), "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)


class Relay:
    """Passes bytes on to a loopback port while `mode` is "up". Else it can "drop" or "hang"."""

    def __init__(self, port):
        self.mode, self._port = "up", port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                threading.Thread(target=self._carry, args=[client], daemon=True).start()

    def _carry(self, client):
        with (
            suppress(OSError),
            client,
            socket.create_connection(("127.0.0.1", self._port)) as server,
            selectors.DefaultSelector() as ends,
        ):
            ends.register(client, selectors.EVENT_READ, server)
            ends.register(server, selectors.EVENT_READ, client)
            while True:
                for end, _ in ends.select():
                    if not (data := end.fileobj.recv(65536)) or self.mode == "drop":
                        return
                    if self.mode == "up":
                        end.data.sendall(data)
