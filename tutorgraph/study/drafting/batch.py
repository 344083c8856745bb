"""Collecting sound items from a model, over as many calls as it takes to have enough."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from tutorgraph.context.digests import plain
from tutorgraph.material import Passage
from tutorgraph.study.artifact import Task
from tutorgraph.study.drafting.gaps import find_gaps
from tutorgraph.study.drafting.json_items import ObjectReader
from tutorgraph.study.schemas import STRING, Schema, list_of, record, titled
from tutorgraph.study.skill import Item, ItemSkill, Support, UnsoundError
from tutorgraph.text import HAN, rule

_FAITHFUL = rule(r"[^\W_]|[+=<>%/^≤≥≠]|(?<![^\W_])-(?=\d)|(?<=\d)\.(?=\d)")


class Batch[ItemT: Item]:
    def __init__(
        self,
        skill: ItemSkill[ItemT],
        task: Task,
        earlier: Sequence[ItemT],
        sources: Sequence[Passage],
        *,
        must_quote: bool,
    ) -> None:
        self.items: list[ItemT] = []
        self.faults: list[str] = []
        """Why drafts were turned down, to tell the model when it is asked again."""
        self._skill, self._task, self._earlier = skill, task, earlier
        self._sources = [(_bare(p.text), p) for p in sources] if skill.has_keys else []
        self._must_quote = must_quote
        self._reader = ObjectReader(skill.lead)

    @property
    def missing(self) -> int:
        return self._skill.count(self._task) - len(self.items)

    def schema(self, count: int) -> Schema:
        quote = {"quote": STRING} if self._sources else {}
        item = record(**quote, **self._skill.fields(self._task))
        return titled(self._skill.name, record(items=list_of(item, count, count)))

    def restart(self) -> None:
        """A new stream begins. Whole items stay; a cut-off one is dropped."""
        self._reader = ObjectReader(self._skill.lead)

    def feed(self, text: str) -> Iterator[ItemT]:
        """The items that this piece of the stream completes."""
        for draft in self._reader.feed(text):
            if self.missing and (item := self._accept(draft)):
                yield item

    def cut_from(self, texts: Sequence[str], lines: Sequence[str]) -> Iterator[ItemT]:
        """Items cut from the texts by rule. Sentences and gaps that `lines` asked come last."""
        gaps = find_gaps(texts, self._task.topic)
        asked = _bare(" ".join(lines))
        worn = {gap.sentence for gap in gaps if _bare(gap.filled("")) in asked}
        gaps.sort(key=lambda gap: (_bare(gap.filled("")) in asked, gap.sentence in worn))
        used: set[str] = set()  # two gaps in one sentence would give each other away
        for gap, draft in self._skill.cut(gaps, self._task):
            if not self.missing:
                return
            if gap.sentence not in used and (item := self._accept(draft | {"quote": gap.sentence})):
                used.add(gap.sentence)
                yield item

    def _accept(self, draft: dict[str, Any]) -> ItemT | None:
        try:
            support = self._support(str(draft.get("quote") or ""))
            item = self._skill.check(draft, self._task).model_copy(update={"support": support})
            if any(self._skill.repeats(item, other) for other in (*self.items, *self._earlier)):
                raise UnsoundError("an item repeated an earlier one")
        except ValueError as fault:
            told = isinstance(fault, UnsoundError)
            self.faults.append(str(fault) if told else "an item did not follow the schema")
            return None
        self.items.append(item)
        return item

    def _support(self, quote: str) -> Support | None:
        if not self._sources or not (quote or self._must_quote):
            return None
        wanted = _bare(quote)
        source = next((passage for text, passage in self._sources if wanted in text), None)
        if source is None or len(wanted) < (5 if HAN.search(wanted) else 12):
            raise UnsoundError("a quote was not a sentence copied exactly from the sources")
        return Support(
            quote=quote.strip(), document=source.material, passage=source.number, label=source.label
        )


def _bare(text: str) -> str:
    """What a faithful copy keeps: letters, digits and signs, but not spacing or quotation marks."""
    folded = unicodedata.normalize("NFKC", plain(text)).casefold()
    return "".join(_FAITHFUL.findall(folded.replace("−", "-")))
