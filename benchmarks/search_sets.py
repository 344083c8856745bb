"""The public data sets, loaded into a store as a learner's material."""

import json
from dataclasses import dataclass
from typing import Any

from benchmarks.report import SHARED
from tutorgraph.library import documents
from tutorgraph.material import Material
from tutorgraph.store import materials, sessions
from tutorgraph.store.database import Store

DATA = SHARED / "data"
PSYCHOLOGY = DATA / "courses" / "psychology"


@dataclass(frozen=True)
class Question:
    text: str
    answers: frozenset[str]
    """The paragraphs, sections or turns that hold the answer."""


def xquad(language: str) -> list[list[dict[str, Any]]]:
    """The paragraphs of each article."""
    articles = json.loads((DATA / "retrieval" / f"xquad.{language}.json").read_bytes())["data"]
    return [article["paragraphs"] for article in articles]


def add_xquad(store: Store, learner: str, language: str) -> None:
    for number, article in enumerate(xquad(language)):
        text = "\n\n".join(paragraph["context"] for paragraph in article)
        documents.add_file(store, learner, f"file{number}.txt", text.encode())


def xquad_questions(asked_in: str, written_in: str) -> list[Question]:
    return [
        Question(question["question"], frozenset([written["context"]]))
        for articles in zip(xquad(asked_in), xquad(written_in), strict=True)
        for asked, written in zip(*articles, strict=True)
        for question in asked["qas"]
    ]


def add_psychology(store: Store, learner: str) -> None:
    for path in sorted(PSYCHOLOGY.glob("*.md")):
        documents.add_file(store, learner, path.name, path.read_bytes())


def psychology_questions() -> list[Question]:
    rows = map(json.loads, (PSYCHOLOGY / "questions.jsonl").read_bytes().splitlines())
    return [Question(row["question"], frozenset([row["section"]])) for row in rows]


def everyday_requests() -> list[str]:
    lines = (DATA / "routing" / "clinc150.jsonl").read_bytes().splitlines()
    return [json.loads(line)["text"] for line in lines[:3100:10]]


def conversations() -> list[dict[str, Any]]:
    return list(json.loads((DATA / "memory" / "locomo.json").read_bytes()))


def add_conversation(store: Store, learner: str, sample: dict[str, Any]) -> list[Question]:
    """As one session without dates, which is what a host hands over in `messages`."""
    days = [day for day in sample["conversation"].values() if isinstance(day, list)]
    ids = set()
    with store.write(learner) as records:
        sessions.add(records, sessions.Session(id="talk"))
        for position, said in enumerate(said for day in days for said in day):
            message = Material(
                id=said["dia_id"],
                kind="turn",
                type="tutor" if position % 2 else "learner",
                session="talk",
                turn=position // 2 + 1,
            )
            materials.add(records, message, f"{said['speaker']}: {said['text']}")
            ids.add(message.id)
    return [
        Question(row["question"], evidence)
        for row in sample["qa"]
        if row["category"] <= 4 and (evidence := frozenset(ids.intersection(row["evidence"])))
    ]
