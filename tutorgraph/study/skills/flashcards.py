"""Flashcards: basic, reversed and cloze."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from tutorgraph.prompts import say
from tutorgraph.study.artifact import Task
from tutorgraph.study.deck.cards import (
    KINDS,
    MAX_CLOZES,
    MAX_SIDE,
    FlashcardKind,
    as_item,
    cloze_numbers,
    rewrite_clozes,
)
from tutorgraph.study.deck.cards import Flashcard as Written
from tutorgraph.study.deck.duplicates import same_item
from tutorgraph.study.drafting.gaps import Gap
from tutorgraph.study.quizzes.questions import BLANK
from tutorgraph.study.schemas import STRING, Schema, one_of
from tutorgraph.study.skill import Item, ItemSkill, UnsoundError
from tutorgraph.study.triggers import Triggers
from tutorgraph.text import Language


class Flashcard(Item):
    kind: FlashcardKind = "basic"
    front: str = Field(min_length=1, max_length=MAX_SIDE)
    back: str = Field("", max_length=MAX_SIDE)

    @property
    def prompt(self) -> str:
        return rewrite_clozes(self.front, lambda *_: BLANK)

    @property
    def answer(self) -> str:
        return as_item(Written(id="", kind=self.kind, front=self.front, back=self.back))[1]


class Flashcards(ItemSkill[Flashcard]):
    name = "flashcards"
    title = ("Flashcards", "闪卡")
    triggers = Triggers(
        nouns="(?:flash card|anki) (?:deck|set)",
        items="flash cards?|flashca?r?ds|falshcards?"
        "|(?:anki|study|revision|memory|cue|index) cards?"
        "|cards?|(?:闪|抽认|记忆|单词|单字|学习|知识|复习|背诵|anki )卡片?|字卡|卡片|卡",
        everyday="卡片",
        vague="cards?|卡",
        counters="张",
        variants={
            "basic": "basic|front and back|基础|普通",
            "reversed": "reversed?|reversible|two way|(?:double|two) sided|双向|反向|双面",
            "cloze": "cloze(?: deletion)?|fill in the blanks?|挖空|完形填空|完形|填空",
        },
        intrusive=True,
        place_in_pack=2,
    )
    needs = ("explain",)
    item = Flashcard
    lead = "front"
    default_count = 8
    max_count = 100
    tokens_per_item = 150
    has_keys = True

    def fields(self, task: Task) -> dict[str, Schema]:
        kinds = [task.variant] if task.variant in KINDS else KINDS
        return {"kind": one_of(*kinds), "front": STRING, "back": STRING}

    def check(self, draft: dict[str, Any], task: Task) -> Flashcard:
        card = Flashcard(front=draft["front"], back=draft.get("back") or "")
        if 0 < len(cloze_numbers(card.front)) <= MAX_CLOZES:
            return card.model_copy(update={"kind": "cloze"})
        if not card.back or card.back.casefold() == card.front.casefold():
            raise UnsoundError("a card needs a back that differs from its front, or a {{c1::gap}}")
        reverse = draft.get("kind") == "reversed"
        return card.model_copy(update={"kind": "reversed"}) if reverse else card

    def cut(self, gaps: Sequence[Gap], task: Task) -> Iterator[tuple[Gap, dict[str, Any]]]:
        return ((gap, {"front": gap.filled(f"{{{{c1::{gap.answer}}}}}")}) for gap in gaps)

    def repeats(self, item: Flashcard, earlier: Flashcard) -> bool:
        return same_item(item.prompt, item.answer, earlier.prompt, earlier.answer)

    def show(self, item: Flashcard, number: int, language: Language) -> str:
        arrow = "⇄" if item.kind == "reversed" else "→"
        source = f" *({item.support.label})*" if item.support else ""
        return f"**{number}.** {item.prompt}\\\n{arrow} {item.answer}{source}\n\n"

    def line(self, item: Flashcard) -> str:
        return item.prompt

    def closing(self, task: Task) -> str:
        return f"*{say(task.language, 'chat.cards_kept')}*"


SKILL = FLASHCARDS = Flashcards()
