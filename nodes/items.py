"""Writing questions, cards or branches. Each is shown as soon as it is whole and sound."""

import asyncio
import json
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tutorgraph.context.packer import Line, Prompt, pack
from tutorgraph.errors import TutorError
from tutorgraph.graph.state import Outcome, State
from tutorgraph.library.papers import paper_questions
from tutorgraph.models.asking import as_messages
from tutorgraph.models.contract import Request
from tutorgraph.nodes.gathering.past import inherits_topic
from tutorgraph.nodes.instructions import render_instructions
from tutorgraph.nodes.skill_inputs import Inputs, source_texts
from tutorgraph.nodes.speaking import Part, emitter, failure
from tutorgraph.prompts import render, say
from tutorgraph.services import Services
from tutorgraph.stopping import StoppedError
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.drafting.batch import Batch
from tutorgraph.study.messages import signals
from tutorgraph.study.skill import ItemSkill

_SECOND_CHANCES = 2
_MOST_PER_CALL = 20


async def write_items(
    skill: ItemSkill[Any], inputs: Inputs, part: Part, state: State, services: Services
) -> Outcome:
    writing = _Writing(skill, inputs, part, state, services)
    task, batch, trouble = inputs.task, writing.batch, None
    try:
        if task.variant == "paper":
            writing.show(await asyncio.to_thread(writing.from_paper))
        elif skill.has_keys and state["thinking"]["small"]:
            writing.show(await asyncio.to_thread(writing.from_sources))
        else:
            await writing.from_model()
    except (TutorError, StoppedError) as error:
        if not batch.items:
            raise
        trouble = failure(error, task.language).error
    if not batch.items:
        raise TutorError(say(task.language, "chat.no_items"))
    wanted = task.count if skill.has_keys and task.count else skill.count(task)
    if skill.has_keys and task.variant != "paper" and len(batch.items) < wanted:
        shortfall = say(task.language, "chat.shortfall", made=len(batch.items), wanted=wanted)
        part.write(f"*{' '.join(filter(None, [shortfall, trouble]))}*\n\n")
    part.write(skill.closing(task))
    artifact = Artifact(
        id=task.id,
        skill=task.skill,
        topic=task.topic,
        language=task.language,
        items=[item.model_dump(exclude_defaults=True) for item in batch.items],
        log={"deadline": time.time() + 60 * task.minutes} if task.minutes else {},
    )
    return part.outcome(artifact=artifact, prompt=writing.prompt)


class _Writing:
    def __init__(
        self, skill: ItemSkill[Any], inputs: Inputs, part: Part, state: State, services: Services
    ) -> None:
        self._skill, self._inputs, self._task = skill, inputs, inputs.task
        self._part, self._state, self._services = part, state, services
        self._shown = 0
        self.prompt: Prompt | None = None
        imitating = inputs.task.variant == "imitation"
        self.batch = Batch(
            skill,
            inputs.task,
            inputs.earlier,
            [] if imitating else inputs.context.sources,
            must_quote=bool(state["intent"].named),
        )

    def show(self, items: Iterable[Any]) -> None:
        skill, task = self._skill, self._task
        for item in items:
            if not self._shown:
                self._part.write(f"{skill.heading(task.topic, task.language)}\n\n")
            self._shown += 1
            keyed = signals.wants_keys_shown(self._state["turn"].message) and not task.minutes
            self._part.write(
                (skill.reveal if keyed else skill.show)(item, self._shown, task.language)
            )
            emitter()(
                {
                    "type": "item",
                    "part": task.id,
                    "artifact": task.id,
                    "skill": task.skill,
                    "number": self._shown,
                    "item": skill.public(item),
                }
            )

    def from_paper(self) -> list[Any]:
        named, learner = self._state["intent"].named, self._state["turn"].learner
        with self._services.store.read(learner) as records:
            self.batch.items += paper_questions(records, list(named.passages), self._task)
        return self.batch.items

    def from_sources(self) -> list[Any]:
        texts = source_texts(self._inputs, self._state)
        return list(self.batch.cut_from(texts, self._inputs.asked))

    async def from_model(self) -> None:
        batch, level, chances = self.batch, self._state["effort"].level, _SECOND_CHANCES
        while batch.missing:
            request, count = await asyncio.to_thread(self._request)
            had = len(batch.items)
            batch.restart()
            reply = await self._part.ask(
                replace(request, level=level),
                lambda text: self.show(batch.feed(text)),
                batch.restart,
            )
            made = len(batch.items) - had
            if reply.finish == "length" and not made:
                level = None  # reasoning used up the output
            enough = (
                not self._skill.has_keys and made > 1 and reply.finish == "stop"
            )  # a map needs no count
            if enough or (made < count and (chances := chances - 1) < 0):
                return

    def _request(self) -> tuple[Request, int]:
        skill, batch, role = self._skill, self.batch, self._state["effort"].role
        count = min(batch.missing, _MOST_PER_CALL)
        limits = self._services.limits(role, count * skill.tokens_per_item + 500)
        context = self._inputs.context
        if batch.items or batch.faults:
            lines = [skill.line(item) for item in batch.items]
            again = render("again", lines=lines, faults=dict.fromkeys(batch.faults))
            context = replace(context, required=[*context.required, Line("cues", again)])
        schema = batch.schema(count)
        instructions = render_instructions(
            skill.name,
            self._state,
            context,
            task=self._task,
            inherited=inherits_topic(self._task, self._state),
            count=count,
            named=bool(self._state["intent"].named),
        )
        prompt = pack(
            instructions, self._state["turn"].message, context, limits, json.dumps(schema)
        )
        self.prompt = self.prompt or prompt
        messages = as_messages(prompt)
        return Request(
            role=role, messages=messages, schema=schema, max_tokens=limits.reply_room
        ), count
