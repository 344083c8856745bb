"""What a step of a plan works from: other artifacts, earlier items, and past mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from tutorgraph.context.packer import Context, Line
from tutorgraph.context.passages import cut
from tutorgraph.context.tokens import clip
from tutorgraph.graph.state import State
from tutorgraph.material import now
from tutorgraph.nodes.gathering.excerpts import gather_excerpts
from tutorgraph.practice import attempts
from tutorgraph.services import Services
from tutorgraph.store import artifacts
from tutorgraph.store.database import Records
from tutorgraph.study.artifact import Artifact, Task
from tutorgraph.study.drafting.batch import Batch
from tutorgraph.study.plan import feeds, same_topic
from tutorgraph.study.skill import ItemSkill
from tutorgraph.study.skills import skills
from tutorgraph.study.skills.quiz import QUIZ

_MOST_NAMED = 40
"""Earlier items that the model is shown. Code checks against all of them."""


@dataclass(frozen=True)
class Inputs:
    task: Task
    context: Context
    taken: list[Artifact]
    """The artifacts that the skill declares as its inputs, where there are any."""
    explanations: list[str]
    """For a small model: all that it has said on the topic."""
    earlier: list[Any]
    """Items that the new ones may not repeat."""
    asked: list[str]
    """For a small model: what any quiz or cards on the topic have asked."""


def gather_inputs(task: Task, state: State, services: Services) -> Inputs:
    turn, context, skill = state["turn"], state["context"], skills()[task.skill]
    if task.skill == "explain":  # the other skills need their passages whole
        context = gather_excerpts(context, task.topic, state, services)
    with services.store.read(turn.learner) as records:
        taken = [] if state["intent"].pasted_in else list(_taken(records, task, state))
        replies = {one.turn for one in context.history.whole_messages if one.speaker == "tutor"}
        visible = {one.id for one in turn.working.artifacts if one.turn in replies}
        lines = [
            Line("inputs", f"{one.skill}:\n{skills()[one.skill].key_content(one)}")
            for one in taken
            if one.id not in visible
        ]
        earlier: list[Any] = []
        asked: list[str] = []
        small = state["thinking"]["small"]
        said = [one.text for one in _on_topic(records, "explain", task, state)] if small else []
        if isinstance(skill, ItemSkill) and skill.has_keys:
            earlier = _earlier(records, skill, task, state)
            asked = list(_asked(records, task, state)) if small else []
            lines += _not_again(skill, earlier)
        if skill is QUIZ:
            lines += _mistakes(records, task)
            level = task.difficulty or attempts.next_difficulty(records, task.topic, now())
            task = replace(task, difficulty=level)
    context = replace(context, required=[*context.required, *lines])
    return Inputs(task, context, taken, said, earlier, asked)


def source_texts(inputs: Inputs, state: State) -> list[str]:
    """What questions and cards may be cut from."""
    if state["intent"].pasted_in:
        earlier = [line.text for line in inputs.context.required if line.section == "referred"]
        return cut(earlier[0] if earlier else state["turn"].message)
    return [passage.text for passage in inputs.context.sources] or inputs.explanations


def has_enough_to_cut(task: Task, state: State, services: Services) -> bool:
    skill = skills()[task.skill]
    if not (state["thinking"]["small"] and isinstance(skill, ItemSkill) and skill.has_keys):
        return True
    if any(other.skill == "explain" and feeds(other, task) for other in state["intent"].plan):
        return True
    inputs = gather_inputs(task, state, services)
    if inputs.context.sources or state["intent"].pasted_in or task.variant == "paper":
        return True
    trial = Batch(skill, task, inputs.earlier, [], must_quote=False)
    return len(list(trial.cut_from(source_texts(inputs, state), inputs.asked))) == skill.count(task)


def _on_topic(records: Records, skill: str, task: Task, state: State) -> Iterator[Artifact]:
    """Newest first: what this plan has made, then what the session holds."""
    made = [outcome.artifact for outcome in reversed(state["outcomes"]) if outcome.artifact]
    for one in (*made, *artifacts.newest(records, skill, state["turn"].session)):
        if one.skill == skill and any(same_topic(one.topic, t) for t in (task.topic, *task.mixes)):
            yield one if one.text or one.items else artifacts.get(records, one.id)


def _asked(records: Records, task: Task, state: State) -> Iterator[str]:
    for skill in skills().values():
        if isinstance(skill, ItemSkill) and skill.has_keys:
            for one in _on_topic(records, skill.name, task, state):
                yield from map(skill.line, skill.items(one))


def _taken(records: Records, task: Task, state: State) -> Iterator[Artifact]:
    """The latest of each input on the topic. Where there is none, it is left out."""
    for need in skills()[task.skill].needs:
        for topic in task.mixes or [task.topic]:
            narrowed = replace(task, topic=topic, mixes=[])
            yield from islice(_on_topic(records, need, narrowed, state), 1)


def _earlier(records: Records, skill: ItemSkill[Any], task: Task, state: State) -> list[Any]:
    items = [i for one in _on_topic(records, skill.name, task, state) for i in skill.items(one)]
    disputed = artifacts.disputed(records, skill.name)
    return items + [skill.items(a)[index] for a in disputed for index in a.log["withdrawn"]]


def _not_again(skill: ItemSkill[Any], earlier: Sequence[Any]) -> list[Line]:
    listed = "\n".join(f"- {clip(skill.line(item), 30)}" for item in earlier[:_MOST_NAMED])
    return [Line("inputs", f"Used already; test other facts:\n{listed}", 1)] if listed else []


def _mistakes(records: Records, task: Task) -> list[Line]:
    topics = task.mixes or [task.topic]
    weak = [p for t in topics for p in attempts.weak_points(records, now(), topic=t, mistakes=3)]
    listed = "\n".join(
        f"- {clip(m.question, 30)} (said {clip(m.answer, 10) or 'nothing'}; is {clip(m.key, 15)})"
        for point in weak
        for m in point.mistakes
    )
    return (
        [Line("inputs", f"Got wrong; test these ideas in a new way:\n{listed}", 2)]
        if listed
        else []
    )
