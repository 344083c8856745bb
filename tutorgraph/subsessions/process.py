"""The agent's process, as a stream of JSON-RPC messages."""

import asyncio
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any, Self

from tutorgraph.text import storable

_LONGEST_LINE = 32 * 2**20
_KEPT_OF_STDERR = 2000
_LAST_WORDS = 300
_PATIENCE = 5.0


def program(name: str) -> list[str]:
    """The command for a script of this package. Nothing in the agent's folder can be imported."""
    return [sys.executable, "-E", "-P", str(Path(__file__).with_name(f"{name}.py"))]


class AgentProcess:
    def __init__(self, warden: asyncio.subprocess.Process, lifeline: int) -> None:
        assert warden.stdin and warden.stdout and warden.stderr
        self._warden, self._stdin, self._stdout = warden, warden.stdin, warden.stdout
        self._lifeline = os.fdopen(lifeline, "wb")
        self._stderr = b""
        self._draining = asyncio.create_task(self._drain(warden.stderr))

    @classmethod
    async def start(cls, command: list[str], folder: Path, environment: dict[str, str]) -> Self:
        theirs, ours = os.pipe()
        try:
            warden = await asyncio.create_subprocess_exec(
                *(*program("warden"), str(theirs), *command),
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=environment,
                pass_fds=[theirs],
                start_new_session=True,  # out of reach of the terminal's Ctrl-C
                umask=0o077,
                limit=_LONGEST_LINE,
            )
        except BaseException:
            os.close(ours)
            raise
        finally:
            os.close(theirs)
        return cls(warden, ours)

    @property
    def running(self) -> bool:
        return self._warden.returncode is None

    @property
    def last_words(self) -> str:
        """The last line on stderr, which is where a program says why it stops."""
        lines = self._stderr.decode(errors="replace").strip().splitlines()
        return storable(lines[-1])[:_LAST_WORDS] if lines else ""

    async def send(self, message: dict[str, Any]) -> None:
        self._stdin.write(json.dumps(message).encode() + b"\n")
        await self._stdin.drain()

    async def receive(self) -> dict[str, Any] | None:
        """Banners, stray prints and endless lines are passed over."""
        while not self._stdout.at_eof():
            with suppress(ValueError, RecursionError):
                message = json.loads(await self._stdout.readline())
                if isinstance(message, dict) and message.get("jsonrpc") == "2.0":
                    return message
        return None

    async def close(self) -> None:
        """Returns when the whole tree of processes has ended."""
        self._lifeline.close()
        self._stdin.close()
        await asyncio.wait([self._draining], timeout=_PATIENCE)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._warden.wait(), _PATIENCE)
        self._draining.cancel()

    async def _drain(self, stderr: asyncio.StreamReader) -> None:
        while data := await stderr.read(2**20):
            self._stderr = (self._stderr + data)[-_KEPT_OF_STDERR:]
