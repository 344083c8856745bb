"""Mind map: a tree under the topic. Each branch is an item."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field, field_validator, model_validator

from tutorgraph.study.artifact import Task
from tutorgraph.study.schemas import STRING, Schema, list_of, record
from tutorgraph.study.skill import Item, ItemSkill
from tutorgraph.study.triggers import Triggers
from tutorgraph.text import Language


class Node(Item):
    label: str = Field(min_length=1)
    children: list[Node] = []

    @model_validator(mode="before")
    @classmethod
    def _leaf(cls, value: object) -> object:
        return {"label": value} if isinstance(value, str) else value

    @field_validator("label")
    @classmethod
    def _one_line(cls, label: str) -> str:
        return " ".join(label.split())

    @field_validator("children")
    @classmethod
    def _distinct(cls, children: list[Node]) -> list[Node]:
        return list({child.label.casefold(): child for child in children}.values())

    def walk(self, depth: int = 0) -> Iterator[tuple[int, str]]:
        yield depth, self.label
        for child in self.children:
            yield from child.walk(depth + 1)


class MindMap(ItemSkill[Node]):
    name = "mindmap"
    title = ("Mind map", "思维导图")
    triggers = Triggers(
        nouns="(?:mind|concept) maps?|思维导图|心智图|脑图|概念图|知识导图|导图",
        verbs="mind map(?= (?:this|that|it))"
        "|mindmap(?=\\s(?!of|for|and|about|on|please)[a-z])|map out",
    )
    always_deep = True
    item = Node
    lead = "branch"
    default_count = 5
    max_count = 12
    tokens_per_item = 250

    def count(self, task: Task) -> int:
        return self.default_count  # the number in "1 mind map" does not count branches

    def fields(self, task: Task) -> dict[str, Schema]:
        # Two levels spelled out, since providers differ on recursive schemas.
        child = record(label=STRING, children=list_of(STRING, most=4))
        return {"branch": STRING, "children": list_of(child, 1, 5)}

    def check(self, draft: dict[str, Any], task: Task) -> Node:
        return Node(label=draft["branch"], children=draft.get("children") or [])

    def show(self, item: Node, number: int, language: Language) -> str:
        return "".join(
            f"{'  ' * depth}- {label if depth else f'**{label}**'}\n"
            for depth, label in item.walk()
        )

    def line(self, item: Node) -> str:
        return item.label


SKILL = MINDMAP = MindMap()
