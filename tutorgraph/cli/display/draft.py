"""A reply as its events have it so far."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tutorgraph.cli.display.bars import bar
from tutorgraph.events import (
    REPLY,
    Event,
    NoticeEvent,
    PassageEvent,
    ProgressEvent,
    ResetEvent,
    StepEvent,
    TextEvent,
    ToolEvent,
)
from tutorgraph.prompts import say
from tutorgraph.text import Language

_THOUGHT_KEPT = 400


@dataclass(frozen=True)
class Notice:
    text: str
    quotation: str = ""
    """Markdown from a document, shown below `text`."""


class Draft:
    """A method `_on_<type>` takes each kind of event. Other kinds are passed over."""

    def __init__(self, language: Language) -> None:
        self.notices: list[Notice] = []
        self._language = language
        self._texts = {REPLY: ""}
        self._steps: dict[str, StepEvent] = {}
        self._activity = self._thought = ""

    def take(self, event: Event) -> None:
        handle: Callable[[Any], None] | None = getattr(self, f"_on_{event['type']}", None)
        if handle:
            handle(event)

    @property
    def text(self) -> str:
        """The parts in the plan's order, up to the first that may still grow."""
        shown = [self._texts[REPLY]]
        for part, step in self._steps.items():
            shown.append(text := self._texts.get(part, ""))
            # A step that failed is put into words at the end of the turn.
            if step["status"] != "done" and not (step["status"] == "failed" and text):
                break
        return "\n\n".join(filter(None, map(str.strip, shown)))

    @property
    def status(self) -> str:
        from tutorgraph.study.skills import skills

        running = [
            skills()[step["skill"]].heading(step["topic"], self._language).lstrip("# ")
            for step in self._steps.values()
            if step["status"] == "running"
        ]
        waiting = "" if self.text else say(self._language, "terminal.thinking")
        return self._activity or " · ".join(running) or waiting

    def _on_text(self, event: TextEvent) -> None:
        self._texts[event["part"]] = self._texts.get(event["part"], "") + event["text"]
        self._activity = self._thought = ""

    def _on_reset(self, event: ResetEvent) -> None:
        self._texts[event["part"]] = ""

    def _on_step(self, event: StepEvent) -> None:
        self._steps[event["part"]] = event

    def _on_thinking(self, event: TextEvent) -> None:
        self._thought = (self._thought + event["text"])[-_THOUGHT_KEPT:]
        latest = self._thought.rstrip().rpartition("\n")[2].strip("*# ")
        self._activity = f"{say(self._language, 'terminal.thinking')} {latest}"

    def _on_tool(self, event: ToolEvent) -> None:
        about = ", ".join(str(value) for value in event["arguments"].values() if value)
        self._activity = f"{event['name'].replace('_', ' ')} {about}"

    def _on_progress(self, event: ProgressEvent) -> None:
        finished = 0 < event["total"] <= event["done"]
        drawn = bar(event["what"], event["done"], event["total"], self._language)
        self._activity = "" if finished else drawn

    def _on_passage(self, event: PassageEvent) -> None:
        citation = ", ".join(filter(None, (event["document"], event["place"])))
        caption = say(self._language, "models.best_passage", citation=citation)
        self.notices.append(Notice(caption, event["text"]))

    def _on_notice(self, event: NoticeEvent) -> None:
        self.notices.append(Notice(event["text"]))
