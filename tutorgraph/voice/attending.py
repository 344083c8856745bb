"""The slow work of each turn, in order and beside the audio: the coach, tools and the records."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from uuid import uuid4

from google.genai.types import FunctionCall

from tutorgraph.coach.crisis import shows_crisis
from tutorgraph.coach.own_words import defused
from tutorgraph.coach.requests import read_request
from tutorgraph.context.packer import as_data
from tutorgraph.library.memories.answering import Answer
from tutorgraph.library.memories.following import Heard
from tutorgraph.prompts import render
from tutorgraph.text import fingerprint
from tutorgraph.voice import frames
from tutorgraph.voice.dialogue import Dialogue
from tutorgraph.voice.recording import Recorder
from tutorgraph.voice.steering import Waiting
from tutorgraph.voice.tools import ReviewCards, Scope, use_tool
from tutorgraph.voice.turn import SpokenTurn

Respond = Callable[[FunctionCall, Mapping[str, str]], Awaitable[None]]

_PAUSE = 0.1


class Attendant:
    def __init__(self, dialogue: Dialogue, recorder: Recorder, respond: Respond) -> None:
        self.must_forget = False
        """The model still holds what the learner has just had forgotten."""
        self._dialogue, self._recorder, self._respond = dialogue, recorder, respond

    async def run(self) -> None:
        while turn := await self._dialogue.turns.get():
            try:
                await self._attend(turn)
            finally:
                self._dialogue.turns.task_done()

    async def follow_silence(self) -> None:
        """A greeting or a check-in may be due."""
        heard, since = self._recorder.heard(uuid4().hex[:24], ""), self._dialogue.last_words
        cue = (await asyncio.to_thread(self._recorder.follow, heard)).cue
        if cue and (cue.purpose != "greet" or self._dialogue.last_words == since):
            self._offer(Waiting.of(cue, None))

    async def _attend(self, turn: SpokenTurn) -> None:
        with self._recorder.services.leases.using(turn.lease):
            await self._see_through(turn)
            if turn.number is None:  # nothing was said in it
                return
            await asyncio.to_thread(self._recorder.record, turn)
        if turn.message or turn.reply:
            erased = bool(turn.answer and turn.answer.erased)
            recorded = frames.VoiceRecorded(turn=turn.id, number=turn.number, erased=erased)
            await self._dialogue.page(recorded)

    async def _see_through(self, turn: SpokenTurn) -> None:
        followed = ("", False)
        while True:
            turn.news.clear()
            over, final = turn.over, turn.is_final(time.monotonic())
            if turn.message and (turn.message, final) != followed and not turn.sealed:
                followed = (turn.message, final)
                await self._follow(turn, final=final)
            if turn.number is None and (turn.said or (turn.message and (final or over))):
                await asyncio.to_thread(self._recorder.queue, turn)
            if over:
                return
            while turn.calls:
                await self._use_tool(turn, turn.calls[0])
            with suppress(TimeoutError):  # a transcript also becomes final as time passes
                async with asyncio.timeout(_PAUSE):
                    await turn.news.wait()

    async def _follow(self, turn: SpokenTurn, *, final: bool) -> None:
        heard = self._recorder.heard(turn.id, turn.message, final=final)
        if final and read_request(heard.text) and not shows_crisis(heard.text):
            # As when typed: on record first, so that forgetting takes out the request too.
            turn.sealed = True
            await self._wait_for_typed_turns(turn)
            await asyncio.to_thread(self._recorder.record_message, turn)
        followed = await asyncio.to_thread(self._recorder.follow, heard)
        if followed.notice:
            await self._dialogue.page(frames.VoiceNotice(turn=turn.id, text=followed.notice.text))
        if turn.message != heard.text:  # it has grown meanwhile, and will be followed again
            return
        await self._drop_passed_cue(turn, heard)
        if followed.cue and not (turn.over and followed.cue.priority == "normal"):
            self._offer(Waiting.of(followed.cue, turn))
        if followed.answer and followed.answer != turn.answer:
            await self._answer(turn, followed.answer, heard)

    async def _drop_passed_cue(self, turn: SpokenTurn, heard: Heard) -> None:
        steering = self._dialogue.steering
        if (held := steering.waiting) and held.turn is not turn and held.priority != "low":
            tracker = await asyncio.to_thread(self._recorder.services.coach.tracker, heard)
            if held.cue and held.cue.has_passed(tracker) and steering.waiting is held:
                steering.waiting = None

    async def _answer(self, turn: SpokenTurn, answer: Answer, heard: Heard) -> None:
        turn.answer = answer
        self.must_forget |= bool(answer.erased)
        if turn.sealed:  # a crisis has a cue of its own
            text = render(
                "voice_answer",
                answer=defused(as_data(answer.text)),
                language=heard.language,
                time=f"{heard.now:%a %Y-%m-%d %H:%M}",
            )
            self._offer(Waiting(text, "urgent", turn))
        await self._dialogue.page(frames.VoiceNotice(turn=turn.id, text=answer.text))

    async def _use_tool(self, turn: SpokenTurn, call: FunctionCall) -> None:
        recorder = self._recorder
        if call.name == ReviewCards.name:  # a typed turn would write its own focus over this
            await self._wait_for_typed_turns(turn)
        if call not in turn.calls:
            return
        scope = Scope(
            services=recorder.services,
            learner=recorder.learner,
            session=recorder.session,
            language=recorder.language,
            call_id=fingerprint(turn.id, call.id or "")[:24],
        )
        result = await asyncio.to_thread(use_tool, call.name, call.args or {}, scope)
        if call in turn.calls:  # unless the learner has broken in meanwhile
            turn.calls.remove(call)
            self._dialogue.floor.give("tool" if turn.calls else "thinking", time.monotonic())
            await self._respond(call, result)

    async def _wait_for_typed_turns(self, turn: SpokenTurn) -> None:
        # They may run in another process, so there is no event to wait for.
        while not await asyncio.to_thread(self._recorder.queue, turn):  # noqa: ASYNC110
            await asyncio.sleep(_PAUSE)

    def _offer(self, waiting: Waiting) -> None:
        self._dialogue.steering.offer(waiting)
        self._dialogue.news.set()
