"""How often the router is right, how often it starts a quiz by mistake, and how long it takes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import thread_time

from benchmarks.report import SHARED, Figure
from tutorgraph.study.routing import route

CASES = Path(__file__).parent.parent / "tests" / "routing"
SESSIONS = [(None, None), ("osmosis", None), ("osmosis", "quiz"), ("osmosis", "flashcards")]


@dataclass(frozen=True)
class Case:
    text: str
    current_topic: str | None
    accept: list[str]
    topic: str | None
    last_skill: str | None = None

    def is_routed_right(self) -> bool:
        found = route(self.text, self.current_topic, self.last_skill)
        steps = [s.skill if s.count is None else f"{s.skill}:{s.count}" for s in found.steps]
        if sorted(steps or ["none"]) not in [sorted(each.split("+")) for each in self.accept]:
            return False
        return not steps or self.topic is None or _plain(found.topic or "") == _plain(self.topic)


def read_cases(path: Path) -> list[Case]:
    return [Case(**json.loads(line)) for line in path.read_text("utf-8").splitlines()]


def read_unrelated(shared: Path) -> list[str]:
    lines = (shared / "data/routing/clinc150.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines]


def false_starts(texts: list[str]) -> list[str]:
    """The texts that start a quiz or flashcards in any of the sessions."""
    return [
        text
        for text in texts
        if any(
            step.skill in ("quiz", "flashcards")
            for session in SESSIONS
            for step in route(text, *session).steps
        )
    ]


def measure() -> Iterator[Figure]:
    texts = []
    for path in sorted(CASES.glob("*.jsonl")):
        cases = read_cases(path)
        texts += [case.text for case in cases]
        right = sum(case.is_routed_right() for case in cases)
        what = f"right on {path.name} (model-labelled, seen in development)"
        yield Figure(what, f"{right} of {len(cases)}", "at least 95%", right >= 0.95 * len(cases))

    p99 = sorted(map(_milliseconds, texts * 5))[int(0.99 * 5 * len(texts))]
    yield Figure("CPU time to route those, p99", f"{p99:.2f} ms", "under 1 ms", p99 < 1)
    pasted = "Make 5 flashcards from this: " + "Water crosses a membrane. " * 4000
    yield Figure("CPU time with 100,000 characters pasted", f"{_milliseconds(pasted):.2f} ms")

    unrelated = read_unrelated(SHARED)
    started = len(false_starts(unrelated))
    yield Figure(
        "a quiz or flashcards started on CLINC150, with or without a topic and last skill",
        f"{started} of {len(unrelated):,}",
        "at most 0.1%",
        started <= 0.001 * len(unrelated),
    )


def _plain(topic: str) -> str:
    return topic.casefold().removeprefix("the ")


def _milliseconds(text: str) -> float:
    start = thread_time()
    route(text, "osmosis", "quiz")
    return 1000 * (thread_time() - start)
