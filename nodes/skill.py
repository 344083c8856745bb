"""A skill's node: one step of the plan, in one model call unless items have to be replaced."""

import asyncio
from dataclasses import replace
from typing import Literal

from tutorgraph.context.packer import pack
from tutorgraph.errors import TutorError
from tutorgraph.graph.state import Outcome, State, Update
from tutorgraph.models.asking import as_messages
from tutorgraph.models.contract import Request
from tutorgraph.nodes.gathering.past import inherits_topic
from tutorgraph.nodes.instructions import render_instructions
from tutorgraph.nodes.items import write_items
from tutorgraph.nodes.skill_inputs import Inputs, gather_inputs
from tutorgraph.nodes.speaking import Part, emitter
from tutorgraph.prompts import render
from tutorgraph.services import Services
from tutorgraph.stopping import StoppedError
from tutorgraph.study.artifact import Artifact, Task
from tutorgraph.study.plan import ready
from tutorgraph.study.skill import ItemSkill
from tutorgraph.study.skills import skills


async def run_skill(name: str, state: State, services: Services) -> Update:
    finished = {outcome.part for outcome in state["outcomes"]}
    task = next(task for task in ready(state["intent"].plan, finished) if task.skill == name)
    skill, part = skills()[name], Part(task.id, state, services)
    announce(task, "running")
    try:
        inputs = await asyncio.to_thread(gather_inputs, task, state, services)
        if isinstance(skill, ItemSkill):
            outcome = await write_items(skill, inputs, part, state, services)
        else:
            outcome = await _write_prose(inputs, part, state, services)
    except (TutorError, StoppedError) as error:  # the other steps go on
        outcome = part.failed(error)
    announce(task, "done" if outcome.artifact else "failed")
    return {"outcomes": [outcome]}


def announce(task: Task, status: Literal["waiting", "running", "done", "failed"]) -> None:
    emitter()(
        {
            "type": "step",
            "part": task.id,
            "skill": task.skill,
            "topic": task.topic,
            "status": status,
        }
    )


async def _write_prose(inputs: Inputs, part: Part, state: State, services: Services) -> Outcome:
    task, effort = inputs.task, state["effort"]
    limits = services.limits(effort.role)
    prompt = await asyncio.to_thread(
        lambda: pack(
            render_instructions(
                task.skill,
                state,
                inputs.context,
                task=task,
                inherited=inherits_topic(task, state),
                alone=len(state["intent"].plan) == 1,
            ),
            _asked(task, state),
            inputs.context,
            limits,
        )
    )
    request = Request(
        role=effort.role,
        messages=as_messages(prompt),
        level=effort.level,
        max_tokens=limits.reply_room,
    )
    if len(state["intent"].plan) > 1:
        part.write(f"{skills()[task.skill].heading(task.topic, task.language)}\n\n")
    opening = len(part.text)
    reply = await part.speak(request, prompt.sources)
    if not reply.text.strip() and effort.level:  # reasoning may have used up the output
        reply = await part.speak(replace(request, level=None), prompt.sources)
    text = part.text[opening:].strip()
    part.close_prose(reply, uncovered=inputs.context.uncovered)
    artifact = Artifact(
        id=task.id, skill=task.skill, topic=task.topic, language=task.language, text=text
    )
    return part.outcome(artifact=artifact, prompt=prompt)


def _asked(task: Task, state: State) -> str:
    """A small model would answer the whole message, whatever its part of the plan."""
    if state["thinking"]["small"] and len(state["intent"].plan) > 1:
        return render("own_part", task=task)
    return state["turn"].message
