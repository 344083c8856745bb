"""A program that joins its standard streams to a Unix socket. Usage: bridge.py PATH

The agent starts it as an MCP server. The real one is in the tutor's process, so the agent needs
no database address, and cannot choose whose material it reads.
"""

import os
import socket
import sys
import threading
from contextlib import suppress

_CHUNK = 65536


def join(path: str) -> None:
    with socket.socket(socket.AF_UNIX) as tutor:
        tutor.connect(path)
        threading.Thread(target=_send, args=[tutor], daemon=True).start()
        while data := tutor.recv(_CHUNK):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


def _send(tutor: socket.socket) -> None:
    with suppress(OSError):
        while data := os.read(sys.stdin.fileno(), _CHUNK):
            tutor.sendall(data)
        tutor.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    join(sys.argv[1])
