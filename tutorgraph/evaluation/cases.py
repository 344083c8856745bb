"""Labelled cases, read from JSON Lines. A line's fields tell which kind it is."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from tutorgraph.errors import InputError
from tutorgraph.library.readers.decoding import text_of
from tutorgraph.library.readers.limits import check_part
from tutorgraph.library.readers.reading import UnreadableError
from tutorgraph.study.skills import skills
from tutorgraph.text import storable

BUILT_IN = Path(__file__).with_name("cases.jsonl")
FULL_MARKS = 10


def _folded(value: object) -> object:
    return value.strip().casefold() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _known_skill(name: str) -> str:
    if name not in skills():
        raise ValueError(f"use {', '.join(skills())}")
    return name


Text = Annotated[str, BeforeValidator(lambda v: storable(v) if isinstance(v, str) else v)]
Words = Annotated[Text, Field(min_length=1)]
OneOrMore = Annotated[list[Words], BeforeValidator(_listed), Field(min_length=1)]
SkillName = Annotated[str, BeforeValidator(_folded), AfterValidator(_known_skill)]


class _Case(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    kind: ClassVar[str]
    labels: ClassVar[set[str]] = set()
    """The fields that say what should happen. The model never sees them."""


class RoutingCase(_Case):
    kind, labels = "routing", {"skills"}
    message: Words
    skills: Annotated[list[SkillName], BeforeValidator(_listed)]


class KeysCase(_Case):
    kind = "keys"
    passage: Words


class SupportCase(_Case):
    kind, labels = "support", {"supported"}
    question: Words
    key: Words
    quote: Words
    supported: bool


class MarkingCase(_Case):
    kind, labels = "marking", {"label", "score"}
    question: Words
    references: OneOrMore = Field(validation_alias=AliasChoices("reference", "references"))
    answer: Text
    label: Annotated[
        Literal["correct", "incorrect", "contradictory"] | None, BeforeValidator(_folded)
    ] = None
    score: float | None = Field(None, ge=0, le=FULL_MARKS)

    @model_validator(mode="after")
    def _is_labelled(self) -> Self:
        if (self.label is None) == (self.score is None):
            raise ValueError(f"give either a label or a score out of {FULL_MARKS}")
        return self

    @property
    def right(self) -> bool:
        return self.label == "correct" or self.score == FULL_MARKS


class MemoryCase(_Case):
    kind, labels = "memory", {"accepted", "rejected"}
    history: list[tuple[Words, Text]] = Field(min_length=1)
    question: Words
    accepted: OneOrMore
    rejected: Annotated[list[Words], BeforeValidator(_listed)] = []
    """What spoils a reply, such as a fact that was later corrected."""


Case = RoutingCase | KeysCase | SupportCase | MarkingCase | MemoryCase
_TOLD_BY: dict[str, type[Case]] = {
    "skills": RoutingCase,
    "history": MemoryCase,
    "quote": SupportCase,
    "reference": MarkingCase,
    "references": MarkingCase,
    "passage": KeysCase,
}
KINDS = ("routing", "keys", "support", "marking", "memory")


def read_cases(path: Path) -> list[Case]:
    try:
        check_part(path.stat().st_size)
        cases = list(_cases(path, text_of(path.read_bytes())))
    except UnreadableError as error:
        raise InputError(f"{path} {error}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if not cases:
        raise InputError(f"{path} has no cases: write one JSON object on each line.")
    return cases


def choose(cases: Sequence[Case], only: Sequence[str], limit: int | None) -> list[Case]:
    """A limit draws the same sample each time, since a file's first cases are often alike."""
    kinds = [kind.casefold() for kind in only] or KINDS
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"There is no kind {unknown[0]!r}: use {', '.join(KINDS)}.")
    chosen: list[Case] = []
    for kind in dict.fromkeys(kinds):
        group = [case for case in cases if case.kind == kind]
        chosen += random.Random(0).sample(group, limit) if limit and limit < len(group) else group
    if not chosen:
        raise InputError(f"None of the cases is of the kind {' or '.join(kinds)}: drop --only.")
    return chosen


def _cases(path: Path, text: str) -> Iterator[Case]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _case(line, f"{path}, line {number}")


def _case(line: str, place: str) -> Case:
    try:
        written = json.loads(line)
    except ValueError, RecursionError:
        written = None
    if not isinstance(written, dict):
        raise InputError(f"{place} is not a JSON object: write one whole object on each line.")
    fields = {_folded(name): value for name, value in written.items()}
    kind = next((kind for name, kind in _TOLD_BY.items() if name in fields), None)
    if kind is None:
        raise InputError(f"{place} is no kind of case: it needs one of {', '.join(_TOLD_BY)}.")
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = [*map(str, problem["loc"][:1]), problem["msg"].removeprefix("Value error, ")]
        raise InputError(f"{place} is not a valid {kind.kind} case: {': '.join(cause)}.") from None
