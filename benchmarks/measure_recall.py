"""Whether what is needed is in the prompt as it goes on the wire, before and after embedding."""

import json
from collections.abc import Callable, Iterator
from statistics import mean

from benchmarks.report import SHARED, Figure
from benchmarks.studying import studying
from tests.chat import LEARNER, Chat
from tutorgraph.store import materials, sessions, tables

DATA = SHARED / "data"
STAGES = ("before embedding", "embedded")


def measure() -> Iterator[Figure]:
    yield from _memory()
    yield from _psychology()
    yield _across("zh", "en")
    yield _across("en", "zh")


def _first_prompt(chat: Chat, question: str):
    """Asked in a session of its own, which is then deleted, so that no question helps another."""
    chat.session = "asking"
    chat(question)
    with chat.services.store.write(LEARNER) as records:
        sessions.remove(records, "asking")
    return chat.calls[0] if chat.calls else None


def _in_both_stages(fill: Callable[[Chat], object], score: Callable[[Chat], list]) -> list[list]:
    scores = []
    for stage in STAGES:
        with studying("openai", embedding_model="off" if stage == STAGES[0] else None) as chat:
            chat.standin.respond = lambda seen: "I see."
            fill(chat)
            if stage != STAGES[0]:
                chat.services.search.embed_pending(LEARNER)
            scores.append(score(chat))
    return scores


def _memory() -> Iterator[Figure]:
    """LoCoMo (Maharana et al. 2024): categories 1 to 4, scored by the share of evidence turns."""
    scored: list[list] = [[], [], []]
    for sample in json.loads((DATA / "memory/locomo.json").read_bytes()):
        talk = sample["conversation"]
        turns = [turn for part in talk.values() if isinstance(part, list) for turn in part]
        said = {turn["dia_id"]: turn["text"].strip() for turn in turns}
        history = [
            (
                "user" if t["speaker"] == turns[0]["speaker"] else "assistant",
                f"{t['speaker']}: {t['text']}",
            )
            for t in turns
        ]

        questions = [
            (asked["question"], evidence)
            for asked in sample["qa"]
            if asked["category"] <= 4
            and (evidence := [said[name] for name in asked["evidence"] if name in said])
        ]
        with studying("openai", embedding_model="off") as chat:
            chat.standin.respond = lambda seen: "I see."
            chat("hello", earlier=history)
            scored[0] += _score_evidence(chat, questions, _first_prompt)
        with studying("openai") as chat:
            chat.standin.respond = lambda seen: "I see."
            chat("hello", earlier=history)
            chat.services.search.embed_pending(LEARNER)
            scored[1] += _score_evidence(chat, questions, _ask_in_same_session)
            scored[2] += _score_evidence(chat, questions, _first_prompt)
    names = ("a new session", "the same session", "a new session")
    for name, stage, rows in zip(names, (*STAGES, STAGES[1]), scored, strict=True):
        yield _figure(f"memory: evidence, asked in {name}", stage, [s for s, _ in rows], 0.92)
    largest = max(tokens for rows in scored for _, tokens in rows)
    yield Figure("memory: largest prompt", f"{largest:,}")


def _score_evidence(chat: Chat, questions: list, ask: Callable) -> list[tuple[float, int]]:
    scores = []
    for question, evidence in questions:
        call = ask(chat, question)
        share = mean(text in call.prompt for text in evidence) if call else 0
        scores.append((share, call.prompt_tokens if call else 0))
        chat.standin.requests.clear()
    return scores


def _ask_in_same_session(chat: Chat, question: str):
    """The turn's messages are then removed, so that no question helps another."""
    with chat.records() as records:
        before = sessions.get(records, chat.session)
    chat(question)
    with chat.services.store.write(LEARNER) as records:
        materials.remove_where(records, tables.materials.c.turn > before.turns)
        sessions.amend(records, chat.session, focus=before.focus)
    return chat.calls[0] if chat.calls else None


def _psychology() -> Iterator[Figure]:
    """OpenStax Psychology 2e: a passage of the question's own section is in the prompt."""
    folder = DATA / "courses/psychology"
    questions = [
        json.loads(line) for line in (folder / "questions.jsonl").read_bytes().splitlines()
    ]

    def fill(chat: Chat) -> None:
        for path in sorted(folder.glob("*.md")):
            chat.add(path.name, path.read_bytes())

    def holds(chat: Chat, question: dict) -> bool:
        parts = (folder / question["file"]).read_text("utf-8").split("\n## ")
        section = next(part for part in parts if question["section"] in part.partition("\n")[0])
        call = _first_prompt(chat, question["question"])
        lines = (line[:80] for line in section.splitlines() if len(line) > 80)
        return call is not None and any(line in call.prompt for line in lines)

    both = _in_both_stages(fill, lambda chat: [holds(chat, question) for question in questions])
    for stage, scores in zip(STAGES, both, strict=True):
        yield _figure("psychology: the question's section is in the prompt", stage, scores, 0.90)


def _across(asked_in: str, written_in: str) -> Figure:
    """XQuAD (Artetxe et al. 2020), a paragraph a file: the question's own is in the prompt."""

    def paragraphs(language: str) -> list[dict]:
        articles = json.loads((DATA / f"retrieval/xquad.{language}.json").read_bytes())["data"]
        return [paragraph for article in articles for paragraph in article["paragraphs"]]

    with studying("openai") as chat:
        chat.standin.respond = lambda seen: "I see."
        for number, paragraph in enumerate(paragraphs(written_in)):
            chat.add(f"p{number}.txt", paragraph["context"])
        chat.services.search.embed_pending(LEARNER)
        calls = [
            (number, _first_prompt(chat, asked["question"]))
            for number, paragraph in enumerate(paragraphs(asked_in))
            for asked in paragraph["qas"]
        ]
    found = [bool(call) and f"From p{number}.txt:" in call.prompt for number, call in calls]
    what = f"XQuAD {asked_in} → {written_in}: the paragraph is in the prompt"
    return _figure(what, STAGES[1], found, 0.95)


def _figure(what: str, stage: str, scores: list[float], target: float) -> Figure:
    measured = f"{mean(scores):.3f} of {len(scores)}"
    if stage == STAGES[0]:
        return Figure(f"{what}, {stage}", measured)
    return Figure(f"{what}, {stage}", measured, f"at least {target}", mean(scores) >= target)
