"""Running one child: feeding its agent what is queued, watching it, and closing it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from importlib import import_module
from typing import TYPE_CHECKING

from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.errors import TutorError
from tutorgraph.library.memories.late_text import withhold_if_outdated
from tutorgraph.library.memories.redacting import finish_retractions
from tutorgraph.material import now
from tutorgraph.prompts import render, say
from tutorgraph.store import retractions, subsession_inputs, subsessions
from tutorgraph.store.database import Records
from tutorgraph.store.subsession_inputs import Input
from tutorgraph.store.subsessions import Subsession
from tutorgraph.subsessions import worktree
from tutorgraph.subsessions.answer import LONGEST_ANSWER, Answer
from tutorgraph.subsessions.child import POLL_SECONDS, Child
from tutorgraph.subsessions.handback import hand_back

if TYPE_CHECKING:
    from tutorgraph.subsessions.agent import Agent, ServeTools

CANCEL_SECONDS = 5.0
"""How long an agent may take to heed a cancel before it is ended."""
_START_SECONDS = 60.0
_IDLE_POLL_SECONDS = 0.2
_REPLAYED_TOKENS = 30_000


class Runner:
    def __init__(self, child: Child, serve_tools: ServeTools, on_saved: Callable[[], None]):
        self.child = child
        self.stopping = False
        """Set from any thread. The child stays open, for this process or another to go on with."""
        self._serve_tools, self._on_saved = serve_tools, on_saved
        self._agent: Agent | None = None
        self._context_time = now()

    async def run(self) -> None:
        child, idle = self.child, self.child.settings.idle
        row = await child.row()
        # What is still processing was left by a process that died.
        await child.finish(f"*{say(row.language, 'subsession.shutdown')}*", completed=False)
        try:
            while not self.stopping and (row := await child.row()).state != "closed":
                if not row.takes_input:
                    await self._stop_agent()
                    await asyncio.to_thread(hand_back, child, row)
                    self._on_saved()
                elif row.state == "active":
                    await self._work(row)
                    self._on_saved()
                elif now() - row.active > idle:
                    await child.write(lambda records: expire(records, child.id, idle))
                else:
                    await asyncio.sleep(_IDLE_POLL_SECONDS)
        finally:
            await self._stop_agent()

    async def _work(self, row: Subsession) -> None:
        """Answer all that is queued, or record why that broke off."""
        # Only now is the protocol's library loaded, and not on the loop.
        await asyncio.to_thread(import_module, "tutorgraph.subsessions.agent")
        from tutorgraph.subsessions.agent import FAILURES, Agent

        await asyncio.to_thread(finish_retractions, self.child.store, self.child.learner)
        check_time = now()
        is_outdated = await self.child.write(
            lambda r: retractions.has_any_since(r, self._context_time)
        )
        self._context_time, row = check_time, await self.child.row()
        if is_outdated or not (self._agent and self._agent.running):
            await self._stop_agent()
        agent = self._agent = self._agent or Agent()
        answer, cause = Answer(self.child), ""
        asking = asyncio.create_task(self._ask(agent, row, answer))
        try:
            ending = await self._watch(asking, agent, answer) or _ending(asking.result(), answer)
        except (*FAILURES, TutorError) as error:
            await self._stop_agent()
            ending, cause = "failed" if answer.input else "not_started", agent.cause(error)
        finally:
            answer.cancelled = True
            if asking.cancel():
                await asyncio.wait([asking])
                await self._stop_agent()
        if not answer.input and not self.stopping:
            await self.child.write(lambda records: subsession_inputs.claim(records, row.id))
        note = ending and say(row.language, f"subsession.{ending}", cause=cause).strip()
        await self.child.finish(answer.text(note), completed=ending in ("", "empty", "cut_off"))
        await self.child.write(lambda r: withhold_if_outdated(r, row.id, answer.input, check_time))

    async def _ask(self, agent: Agent, row: Subsession, answer: Answer) -> str:
        child = self.child
        if not agent.session:
            command, environment = await asyncio.to_thread(self._launch, row)
            folder = child.workspace.work
            await agent.start(command, folder, environment, self._serve_tools, row.agent_session)

        def claim(records: Records) -> tuple[str, int]:
            batch = subsession_inputs.claim(records, row.id)
            subsessions.amend(records, row.id, agent_session=agent.session)
            return _prompt(records, row, batch, informed=agent.informed), batch[-1].number

        text, answer.input = await child.write(claim)
        child.feed.clear()
        return await agent.prompt(text, answer)

    def _launch(self, row: Subsession) -> tuple[list[str], dict[str, str]]:
        settings, workspace = self.child.settings, self.child.workspace
        # The grant may have been withdrawn since the input was queued.
        settings.admit(self.child.learner, row.mode, row.language)
        if row.mode == "evolution":
            return settings.command(), settings.environment() | worktree.NO_REMOTES
        workspace.work.mkdir(0o700, exist_ok=True)
        return settings.command(), settings.environment()

    async def _watch(self, asking: asyncio.Task[str], agent: Agent, answer: Answer) -> str:
        """Empty once the agent has answered. Otherwise, the reason for not waiting any longer."""
        settings = self.child.settings
        while not (await asyncio.wait([asking], timeout=POLL_SECONDS))[0]:
            row, patience = await self.child.row(), settings.agent_silence_seconds
            if self.stopping:
                return "shutdown"
            if row.order:
                if answer.input and row.order == "cancel":
                    await _cancel(asking, agent, answer)
                return "cancelled"
            if answer.length > LONGEST_ANSWER:
                return "too_long"
            if answer.silence(agent.heard_at) > (patience if answer.input else _START_SECONDS):
                return "silent"
            if now() - row.active > settings.idle / 2:
                await self.child.amend()  # long work must still count as live
        return ""

    async def _stop_agent(self) -> None:
        if agent := self._agent:
            self._agent = None
            await agent.stop()


def expire(records: Records, child_id: str, idle: timedelta) -> Subsession:
    row = subsessions.get(records, child_id)
    if row.state == "idle" and row.takes_input and now() - row.active > idle:
        subsessions.amend(records, child_id, order="expire")
    return subsessions.get(records, child_id)


async def _cancel(asking: asyncio.Task[str], agent: Agent, answer: Answer) -> None:
    answer.cancelled = True
    with suppress(OSError):  # TimeoutError is one
        async with asyncio.timeout(CANCEL_SECONDS):
            await agent.cancel()
            await asyncio.wait([asking])
            asking.exception()  # some agents answer a cancel with an error


def _ending(stop_reason: str, answer: Answer) -> str:
    if answer.length > LONGEST_ANSWER:
        return "too_long"
    if stop_reason == "end_turn":
        return "" if answer.length else "empty"
    return {"cancelled": "cancelled", "refusal": "refused"}.get(stop_reason, "cut_off")


def _prompt(records: Records, row: Subsession, batch: list[Input], *, informed: bool) -> str:
    first = batch[0].number
    earlier = subsession_inputs.listed(records, row.id, first - 1 if informed else 1)
    earlier = [one for one in earlier if one.number < first]
    replayed, room = list[str](), _REPLAYED_TOKENS
    for one in [] if informed else reversed(earlier):
        if room <= 0:
            break
        answer = f"\nYou: {one.answer}" if one.answer else ""
        replayed.insert(0, clip(f"Learner: {one.text}{answer}", room))
        room -= count_tokens(replayed[0])
    return render(
        "subsession_prompt",
        briefing="" if informed else row.briefing,
        transcript=replayed,
        interrupted=bool(earlier) and earlier[-1].status == "interrupted",
        messages=[one.text for one in batch],
    )
