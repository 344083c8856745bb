"""The learner's audio on its way to the model: mono, 16-bit, little-endian, 16 kHz."""

import asyncio
import time

import numpy as np

from tutorgraph.errors import InputError

SECOND = 32_000
"""In bytes. Also the largest frame."""
_KEPT_SECONDS = 10
"""What waits while the model is out of reach. The oldest goes first."""
_FASTEST = 2
_LEAST_CHARGE = 0.01
_SPEECH = 500
"""The root mean square of quiet speech, about -36 dBFS."""


class Microphone:
    def __init__(self) -> None:
        self._waiting = bytearray()
        self._muted = False
        self._news = asyncio.Event()
        self._paid_until = 0.0

    def add(self, audio: bytes) -> bool:
        """Whether it is as loud as speech."""
        if not 0 < len(audio) <= SECOND or len(audio) % 2:
            raise InputError(f"An audio frame is an even number of bytes, up to {SECOND:,}.")
        now = time.monotonic()
        charge = max(len(audio) / SECOND, _LEAST_CHARGE) / _FASTEST
        self._paid_until = max(self._paid_until, now) + charge
        if self._paid_until - now > _KEPT_SECONDS:
            raise InputError("Audio came faster than anyone speaks: send it live, at 16 kHz.")
        self._waiting += audio
        del self._waiting[: -_KEPT_SECONDS * SECOND]
        self._muted = False
        self._news.set()
        return bool(np.frombuffer(audio, "<i2").std() >= _SPEECH)

    def mute(self) -> None:
        self._muted = True
        self._news.set()

    async def next(self) -> bytes | None:
        """None where the learner has muted it, after all that came before."""
        while not (self._waiting or self._muted):
            self._news.clear()
            await self._news.wait()
        if not self._waiting:
            self._muted = False
            return None
        audio = bytes(self._waiting[:SECOND])
        del self._waiting[:SECOND]
        return audio
