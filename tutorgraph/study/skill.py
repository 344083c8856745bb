"""What a skill declares. It writes either prose or a list of items."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from tutorgraph.context.digests import extract_digest, take_within
from tutorgraph.study.artifact import Artifact, Task
from tutorgraph.study.drafting.gaps import Gap
from tutorgraph.study.schemas import Schema
from tutorgraph.study.triggers import Triggers
from tutorgraph.text import Language, traditional


class UnsoundError(ValueError):
    """An item that no learner should see. The message tells the model what to do better."""


class Skill:
    """A skill that writes prose. Its prompt is `prompts/templates/<name>.md`."""

    name: ClassVar[str]
    title: ClassVar[tuple[str, str]]
    """In English and in Chinese."""
    triggers: ClassVar[Triggers]
    needs: ClassVar[tuple[str, ...]] = ()
    """The skills whose key content it takes, where there is any."""
    always_deep: ClassVar[bool] = False

    def heading(self, topic: str, language: Language) -> str:
        english, chinese = self.title
        if language == "en":
            return f"## {english}: {topic}"
        return f"## {traditional(chinese) if language == 'zh-Hant' else chinese}：{topic}"

    def markdown(self, artifact: Artifact) -> str:
        """The whole artifact, keys included."""
        return artifact.text

    def digest(self, artifact: Artifact, limit: int) -> str:
        return extract_digest(artifact.text, limit)

    def key_content(self, artifact: Artifact) -> str:
        """What a later step needs of it."""
        return extract_digest(artifact.text, 250)

    def public_items(self, artifact: Artifact) -> list[dict[str, Any]]:
        """Its items, as the learner may see them now."""
        return []


class Support(BaseModel):
    """Where the learner's material says so."""

    quote: str
    document: str
    passage: int
    label: str


class Item(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True, frozen=True)

    support: Support | None = None


class ItemSkill[ItemT: Item](Skill, ABC):
    """A skill that writes items, each checked and shown as soon as it is whole."""

    item: type[ItemT]
    lead: ClassVar[str]
    """The field that tells an item from the other objects in the model's JSON."""
    default_count: ClassVar[int]
    max_count: ClassVar[int] = 50
    tokens_per_item: ClassVar[int]
    has_keys: ClassVar[bool] = False
    """Its items are facts to learn: they need a quote, and a small model may not write them."""

    @abstractmethod
    def fields(self, task: Task) -> dict[str, Schema]:
        """What the model writes for each item."""

    @abstractmethod
    def check(self, draft: dict[str, Any], task: Task) -> ItemT:
        """The item that a draft stands for. Raises a ValueError if it is not fit to be shown."""

    @abstractmethod
    def show(self, item: ItemT, number: int, language: Language) -> str:
        """The item as the learner first sees it, ending in a line break."""

    @abstractmethod
    def line(self, item: ItemT) -> str:
        """The item in a few words, without its key."""

    def reveal(self, item: ItemT, number: int, language: Language) -> str:
        return self.show(item, number, language)

    def public(self, item: ItemT) -> dict[str, Any]:
        return item.model_dump()

    def repeats(self, item: ItemT, earlier: ItemT) -> bool:
        return self.line(item).casefold() == self.line(earlier).casefold()

    def cut(self, gaps: Sequence[Gap], task: Task) -> Iterator[tuple[Gap, dict[str, Any]]]:
        """Drafts made from source sentences by rule. Only a skill with keys needs them."""
        return iter(())

    def closing(self, task: Task) -> str:
        """A last line that says what to do with the items."""
        return ""

    def count(self, task: Task) -> int:
        return max(1, min(task.count or self.default_count, self.max_count))

    def items(self, artifact: Artifact) -> list[ItemT]:
        return [self.item.model_validate(item) for item in artifact.items]

    def markdown(self, artifact: Artifact) -> str:
        numbered = enumerate(self.items(artifact), 1)
        body = "".join(self.reveal(item, number, artifact.language) for number, item in numbered)
        return f"{self.heading(artifact.topic, artifact.language)}\n\n{body}".strip()

    def digest(self, artifact: Artifact, limit: int) -> str:
        return "; ".join(take_within(map(self.line, self.items(artifact)), limit))

    def key_content(self, artifact: Artifact) -> str:
        return "\n".join(f"- {self.line(item)}" for item in self.items(artifact))

    def public_items(self, artifact: Artifact) -> list[dict[str, Any]]:
        return [self.public(item) for item in self.items(artifact)]
