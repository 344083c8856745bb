"""One call: it lasts through as many connections to the model as it takes."""

import asyncio
import math
import time
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from typing import Any

from google.genai.types import FunctionCall

from tutorgraph.prompts import say
from tutorgraph.voice import frames
from tutorgraph.voice.attending import Attendant
from tutorgraph.voice.dialogue import Dialogue, Page
from tutorgraph.voice.frames import CallEndedError
from tutorgraph.voice.live import Connection, Live, LiveError
from tutorgraph.voice.microphone import Microphone
from tutorgraph.voice.recording import Recorder
from tutorgraph.voice.settings import VoiceSettings
from tutorgraph.voice.tools import DECLARATIONS

_TICK = 0.1
_LOOK_EVERY = 1.0
_RETRY_PAUSES = (0, 0.5, 2)
_SOUND_AFTER = 30
"""A connection that has lasted this many seconds wipes out the failures before it."""
_GO_AWAY_MARGIN = 5


class Call:
    def __init__(self, recorder: Recorder, settings: VoiceSettings, page: Page) -> None:
        self._recorder, self._settings, self._page = recorder, settings, page
        self._microphone = Microphone()
        self._dialogue = Dialogue(recorder.learner, recorder.session, page)
        self._attendant = Attendant(self._dialogue, recorder, self._respond)
        self._connection: Connection | None = None
        self._instruction = ""
        self._handle: str | None = None
        self._leave_by = math.inf
        self._stale = self._greeted = False

    def hear(self, audio: bytes) -> None:
        if self._microphone.add(audio):
            self._dialogue.floor.sound = time.monotonic()

    def mute(self) -> None:
        self._microphone.mute()

    async def run(self, listening: Coroutine[Any, Any, None]) -> None:
        """Until `listening`, which feeds it from the page, or the call itself raises."""
        attending = asyncio.create_task(self._attendant.run())
        try:
            await _first_of(listening, self._stay_connected(), self._limit(), _end_of(attending))
        finally:
            # However the call ends, what was said in it is recorded.
            self._dialogue.end_turn()
            self._dialogue.turns.put_nowait(None)
            await attending

    async def _limit(self) -> None:
        minutes = self._settings.voice_minutes
        await asyncio.sleep(60 * minutes)
        raise CallEndedError("too_long", self._say("too_long", minutes=minutes))

    async def _stay_connected(self) -> None:
        recorder, account = self._recorder, self._settings.account(self._recorder.language)
        recorder.services.upkeep.anticipate(recorder.learner)
        live, failures = await asyncio.to_thread(Live, self._settings, account), 0
        try:
            while True:
                began = time.monotonic()
                try:
                    await self._connect(live)
                except LiveError as error:
                    failures = failures if time.monotonic() - began < _SOUND_AFTER else 0
                    await self._recover(error, failures)
                    failures += 1
        finally:
            await live.close()

    async def _recover(self, error: LiveError, failures: int) -> None:
        passing = error.cause == "unreachable" or (error.cause == "rejected" and self._handle)
        if not passing or failures == len(_RETRY_PAUSES):
            raise CallEndedError("failed", self._say(error.cause))
        if error.cause == "rejected" or failures == len(_RETRY_PAUSES) - 1:
            self._handle = None
        await asyncio.sleep(_RETRY_PAUSES[failures])

    async def _connect(self, live: Live) -> None:
        """Returns when it is time for another connection."""
        if self._handle is None or self._stale or self._attendant.must_forget:
            await self._dialogue.turns.join()  # the new model reads the last turn in the records
            self._handle, self._stale, self._attendant.must_forget = None, False, False
            self._instruction = await asyncio.to_thread(self._recorder.instruction)
        async with live.connect(self._instruction, DECLARATIONS, self._handle) as connection:
            await asyncio.to_thread(self._recorder.open)
            self._connection, self._leave_by = connection, math.inf
            self._dialogue.fall_quiet()
            await self._page(frames.VoiceReady())
            try:
                await _first_of(
                    self._send_audio(connection),
                    self._receive(connection),
                    self._steer(connection),
                    self._watch(),
                )
            except LiveError:
                await self._leave()
                raise
            await self._leave()

    async def _leave(self) -> None:
        self._connection = None
        if self._dialogue.turn and self._dialogue.turn.replying:
            await self._page(frames.VoiceInterrupted())
        self._dialogue.fall_quiet()
        await self._page(frames.VoiceReconnecting())

    async def _send_audio(self, connection: Connection) -> None:
        while True:
            await connection.send_audio(await self._microphone.next())

    async def _receive(self, connection: Connection) -> None:
        async for message in connection.messages():
            if (update := message.session_resumption_update) and update.resumable:
                self._handle = update.new_handle or self._handle
            if message.go_away:
                left = float((message.go_away.time_left or "0s").removesuffix("s"))
                self._leave_by = time.monotonic() + left - _GO_AWAY_MARGIN
            await self._dialogue.take(message)

    async def _steer(self, connection: Connection) -> None:
        dialogue = self._dialogue
        while not self._must_reconnect(now := time.monotonic()):
            dialogue.news.clear()
            waiting = dialogue.steering.waiting
            if waiting and dialogue.floor.allows(waiting.priority, now):
                dialogue.steering.take()
                dialogue.floor.cue(now)
                await connection.send_cue(waiting.text)
            elif dialogue.floor.has_stalled(now):
                dialogue.fall_quiet()
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK):
                    await dialogue.news.wait()

    def _must_reconnect(self, now: float) -> bool:
        """What can wait, waits for quiet, where the learner does not notice it."""
        wanted = self._stale or self._leave_by < math.inf
        at_once = self._attendant.must_forget or now >= self._leave_by
        return at_once or (wanted and self._dialogue.floor.allows("low", now))

    async def _watch(self) -> None:
        dialogue, minutes = self._dialogue, self._settings.voice_idle_minutes
        while True:
            outlook = await asyncio.to_thread(self._recorder.outlook)
            self._stale |= outlook.stale
            now, due = time.monotonic(), outlook.check_in_due
            if due is None and now - dialogue.last_words > 60 * minutes:
                raise CallEndedError("idle", self._say("idle", minutes=minutes))
            checks_in = due and due <= self._recorder.now() and dialogue.floor.allows("low", now)
            if checks_in:
                dialogue.last_words = now  # the learner needs time to answer
            if checks_in or not (self._greeted or dialogue.turn):
                await self._attendant.follow_silence()
            self._greeted = True
            await asyncio.sleep(_LOOK_EVERY)

    async def _respond(self, call: FunctionCall, result: Mapping[str, str]) -> None:
        with suppress(LiveError):  # receiving meets it too, and reconnects
            if self._connection:
                await self._connection.send_result(call, result)

    def _say(self, phrase: str, **values: object) -> str:
        return say(self._recorder.language, f"voice.{phrase}", **values)


async def _first_of(*work: Coroutine[Any, Any, object]) -> None:
    """End as the first of them does, and cancel the rest."""
    tasks = [asyncio.create_task(one) for one in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


async def _end_of(task: asyncio.Task[None]) -> None:
    await asyncio.wait([task])  # unlike awaiting it, leaving this does not cancel it
