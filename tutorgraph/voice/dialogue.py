"""Making turns of what the service sends, and passing speech on to the page."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from uuid import uuid4

from google.genai import types

from tutorgraph.checkpoints.leases import Lease
from tutorgraph.voice import frames
from tutorgraph.voice.floor import Floor
from tutorgraph.voice.steering import Steering
from tutorgraph.voice.turn import SpokenTurn, as_written

Page = Callable[[frames.VoiceServerFrame | bytes], Awaitable[None]]
"""It never raises, so that a turn is still recorded when the page has gone."""

_BYTES_A_SECOND = 48_000


class Dialogue:
    """It outlives the connections, and waits for nothing but the page."""

    def __init__(self, learner: str, session: str, page: Page) -> None:
        self.page = page
        self.floor = Floor(time.monotonic())
        self.steering = Steering()
        self.turns: asyncio.Queue[SpokenTurn | None] = asyncio.Queue()
        """Each as it begins, and None at the end of the call."""
        self.turn: SpokenTurn | None = None
        self.last_words = time.monotonic()
        self.news = asyncio.Event()
        """A cue may now be due."""
        self._learner, self._session = learner, session

    async def take(self, message: types.LiveServerMessage) -> None:
        if message.voice_activity:
            self._activity(message.voice_activity.voice_activity_type)
        if message.tool_call_cancellation and self.turn:
            cancelled = message.tool_call_cancellation.ids or []
            self.turn.calls = [call for call in self.turn.calls if call.id not in cancelled]
            if self.floor.holder == "tool" and not self.turn.calls:
                self.floor.give("thinking", time.monotonic())
        if message.server_content:
            await self._content(message.server_content)
        if message.tool_call and message.tool_call.function_calls:
            self._replying().calls.extend(message.tool_call.function_calls)
            self.floor.give("tool", time.monotonic())
        if self.turn:
            self.turn.news.set()
        self.news.set()

    def end_turn(self) -> None:
        if self.turn:
            self.turn.over, self.turn.calls = True, []
            self.turn.news.set()
        self.turn = None

    def fall_quiet(self) -> None:
        self.end_turn()
        self.floor = Floor(time.monotonic(), sound=self.floor.sound)

    async def _content(self, content: types.LiveServerContent) -> None:
        now = time.monotonic()
        if content.interrupted:
            if self.floor.interrupt(now) and self.turn and self.turn.replying:
                self.end_turn()
            elif self.turn and self.turn.said:
                self.turn.said += "…\n\n"
            await self.page(frames.VoiceInterrupted())
        if content.interim_input_transcription and content.interim_input_transcription.text:
            self.floor.hear(now, finished=False)
        if content.input_transcription:
            await self._hear(content.input_transcription)
        for part in (content.model_turn and content.model_turn.parts) or []:
            if part.inline_data and part.inline_data.data:
                self._replying()
                self.floor.play(len(part.inline_data.data) / _BYTES_A_SECOND, now)
                await self.page(part.inline_data.data)
        # Words that trail an interruption were never played.
        if content.output_transcription and not self.floor.cut:
            await self._say(content.output_transcription.text or "")
        more_follows = content.interaction_status == types.InteractionStatus.IN_PROGRESS
        if content.turn_complete and not more_follows and self.floor.complete(now):
            self.steering.tutor_finished()
            self.end_turn()

    def _activity(self, kind: types.VoiceActivityType | None) -> None:
        if kind == types.VoiceActivityType.ACTIVITY_START:
            self.floor.hear(time.monotonic(), finished=False)
        elif kind == types.VoiceActivityType.ACTIVITY_END and self.floor.holder == "learner":
            self.floor.hear(time.monotonic(), finished=True)

    async def _hear(self, words: types.Transcription) -> None:
        now, text = time.monotonic(), words.text or ""
        has_words = any(map(str.isalnum, as_written(text)))
        is_open = self.turn is not None and not self.turn.sealed
        if not (has_words or is_open):
            return
        turn = self._current() if is_open else self._begin()
        turn.heard += text
        turn.finished = bool(words.finished) or (turn.finished and not has_words)
        self.floor.hear(now, finished=turn.finished)
        if has_words:
            turn.heard_at = self.last_words = now
            self.steering.learner_went_on(turn)
        if turn.message:
            shown = frames.VoiceTranscript(turn=turn.id, speaker="learner", text=turn.message)
            await self.page(shown)

    async def _say(self, text: str) -> None:
        if text:
            turn = self._replying()
            turn.said += text.lstrip() if turn.said.endswith("\n") else text
            self.floor.play(0, time.monotonic())
            said = as_written(turn.said)
            await self.page(frames.VoiceTranscript(turn=turn.id, speaker="tutor", text=said))

    def _replying(self) -> SpokenTurn:
        turn = self._current()
        turn.replying, self.floor.cut = True, False
        return turn

    def _current(self) -> SpokenTurn:
        return self.turn if self.turn and not self.turn.is_full else self._begin()

    def _begin(self) -> SpokenTurn:
        unanswered = self.turn.calls if self.turn else []
        self.end_turn()
        lease = Lease(self._learner, self._session, uuid4().hex[:24])
        self.turn = SpokenTurn(lease, calls=unanswered)
        self.turns.put_nowait(self.turn)
        return self.turn
