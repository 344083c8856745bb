"""Starting a skill, for a request that the router was unsure of."""

from pydantic import Field, field_validator

from tutorgraph.study.routing import Route, Step
from tutorgraph.study.skills import skills
from tutorgraph.tools.declaring import Arguments


class StartSkill(Arguments):
    """Make this when the learner asks for it."""

    name = "start_skill"
    skill: str = Field(json_schema_extra={"enum": list(skills())})
    topic: str = Field(min_length=1, max_length=200)
    count: int = Field(0, ge=0)

    @field_validator("skill")
    @classmethod
    def _known(cls, skill: str) -> str:
        if skill not in skills():
            raise ValueError(f"use one of {', '.join(skills())}")
        return skill


def as_route(calls: list[StartSkill]) -> Route:
    topic = calls[0].topic
    steps = [Step(c.skill, c.count or None, None if c.topic == topic else c.topic) for c in calls]
    return Route(steps[: len(skills())], topic)
