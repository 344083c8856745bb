"""Turning the steps of a request into tasks, and telling which of them can run now."""

import re
from collections.abc import Collection, Sequence

from tutorgraph.context.digests import plain
from tutorgraph.context.tokens import clip
from tutorgraph.study.artifact import Task
from tutorgraph.study.routing import Step
from tutorgraph.study.skills import skills
from tutorgraph.text import Language, fingerprint, simplified


def make_plan(steps: Sequence[Step], topic: str, language: Language, turn: str) -> list[Task]:
    """Tasks in the order they are shown. Ids follow from the turn's, so a retry makes no twins."""
    order = list(skills())
    return [
        Task(
            id=f"{step.skill}-{fingerprint(turn, str(number))[:10]}",
            skill=step.skill,
            topic=step.topic or topic,
            language=language,
            count=step.count,
            variant=step.variant,
            difficulty=step.difficulty,
        )
        for number, step in enumerate(sorted(steps, key=lambda step: order.index(step.skill)))
    ]


def topic_of_paste(message: str) -> str:
    """A name for pasted material: its first heading, or how its longest paragraph starts."""
    heading = re.search(r"^#{1,6} +(.+)", message[:5000], re.MULTILINE)
    longest = max(re.split(r"\n|[:：]", message[:5000]), key=len)
    return clip(plain(heading[1] if heading else longest), 10)


def ready(plan: Sequence[Task], finished: Collection[str]) -> list[Task]:
    """The tasks that wait for nothing. A skill is one node, so it runs one task at a time."""
    waiting = [task for task in plan if task.id not in finished]
    return [
        task
        for place, task in enumerate(waiting)
        if not any(other.skill == task.skill or feeds(other, task) for other in waiting[:place])
    ]


def feeds(source: Task, task: Task) -> bool:
    on_topic = any(same_topic(source.topic, topic) for topic in task.mixes or [task.topic])
    return on_topic and source.skill in skills()[task.skill].needs


def same_topic(one: str | None, other: str | None) -> bool:
    return bool(one and other and _topic_key(one) == _topic_key(other))


def _topic_key(topic: str) -> str:
    return "".join(simplified(topic).casefold().removeprefix("the ").split())
