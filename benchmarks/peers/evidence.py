"""What BM25 and trimmed history put in a prompt of our size. `recall` has our own figure."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean

from benchmarks.measure_recall import DATA
from benchmarks.peers.environments import NotRunError, python_of
from benchmarks.peers.systems import PROMPT_BUDGET, ROOT, RUNNERS, Scope, not_run
from benchmarks.report import Figure
from benchmarks.studying import studying
from tutorgraph.context.tokens import count_tokens


def baselines(scope: Scope) -> Iterator[Figure]:
    """LoCoMo (Maharana et al. 2024): the questions and the score of `recall`."""
    rooms = {
        "beside our instructions and tools": PROMPT_BUDGET - _fixed_tokens(),
        "with no instructions or tools": PROMPT_BUDGET,
    }
    methods = {"trimmed history": _newest_first} | (
        {"BM25": _bm25} if "bm25" in scope.peers else {}
    )
    samples = json.loads((DATA / "memory/locomo.json").read_bytes())
    for name, rank in methods.items():
        held = defaultdict(list)
        try:
            for texts, questions in map(_read, samples):
                sizes = [count_tokens(f"{text}\n") for text in texts]
                rankings = rank(texts, [question for question, _ in questions])
                for (question, evidence), ranking in zip(questions, rankings, strict=True):
                    for room, tokens in rooms.items():
                        kept = set(fitting(ranking, sizes, tokens - count_tokens(question)))
                        held[room].append(mean(turn in kept for turn in evidence))
        except NotRunError as error:
            yield not_run(name, error)
            continue
        for room, shares in held.items():
            misses = 1 - mean(shares)
            yield Figure(
                f"memory: evidence that {name} misses in {rooms[room]:,} tokens, {room}",
                f"{misses:.3f} of {len(shares)}",
                f"half of it: `recall` must hold at least {1 - misses / 2:.3f}",
            )


def fitting(ranking: Iterable[int], sizes: Sequence[int], room: int) -> Iterator[int]:
    """Whole turns, until the next would not fit."""
    for turn in ranking:
        if (room := room - sizes[turn]) < 0:
            return
        yield turn


def _fixed_tokens() -> int:
    """What the prompt of a question takes before any of the past is in it."""
    with studying("openai", embedding_model="off") as chat:
        chat("I live in Oslo.")
        chat("Where did Caroline move from?")
        seen = chat.calls[0]
    return seen.prompt_tokens - sum(count_tokens(one.text) for one in seen.messages)


def _read(sample: dict) -> tuple[list[str], list[tuple[str, list[int]]]]:
    parts = sample["conversation"].values()
    turns = [turn for part in parts if isinstance(part, list) for turn in part]
    places = {turn["dia_id"]: place for place, turn in enumerate(turns)}
    questions = [
        (asked["question"], evidence)
        for asked in sample["qa"]
        if asked["category"] <= 4
        and (evidence := [places[name] for name in asked["evidence"] if name in places])
    ]
    return [f"{turn['speaker']}: {turn['text']}" for turn in turns], questions


def _newest_first(texts: Sequence[str], questions: Sequence[str]) -> list[Sequence[int]]:
    return [range(len(texts))[::-1]] * len(questions)


def _bm25(texts: Sequence[str], questions: Sequence[str]) -> list[Sequence[int]]:
    command, given = [python_of("bm25"), "-m", f"{RUNNERS}.bm25"], json.dumps([texts, questions])
    done = subprocess.run(
        command, input=given, cwd=ROOT, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise NotRunError("bm25s", done.stderr)
    return json.loads(done.stdout)
