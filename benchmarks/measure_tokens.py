"""What goes on the wire in long conversations, and whether the model still has the task."""

import json
from collections.abc import Iterator
from itertools import pairwise
from statistics import mean

from rapidfuzz.distance import Prefix

from benchmarks.report import SHARED, Figure
from benchmarks.studying import script, studying
from tests.chat import LEARNER, Chat
from tests.standin import Seen
from tutorgraph.context.tokens import count_tokens
from tutorgraph.store import sessions
from tutorgraph.text import sentences

MAIN = "gemini-4-hydrogen"
DATA = SHARED / "data"
RULE = "Keep to British spelling, and never rewrite my sentences for me."


def measure() -> Iterator[Figure]:
    yield measure_mathdial()
    yield measure_mtbench()
    for essay_tokens in (500, 1000, 1500):
        yield from measure_essay(essay_tokens)
    yield from measure_script()


def measure_mathdial() -> Figure:
    """MathDial (Macina et al. 2023), with the teacher's turns as the model's replies."""
    results = []
    with studying("openai", embedding_model="off") as chat:
        for row in _read_rows("mathdial"):
            task = [row["question"].strip(), row["student_incorrect_solution"].strip()]
            turns = [["\n\n".join(task), ""]]
            for line in row["conversation"].split("|EOM|"):
                speaker, _, text = line.partition(":")
                if speaker == "Teacher":
                    turns[-1][1] += text.partition(")")[2]
                elif text.strip():
                    turns.append([text.strip(), ""])
            calls = _replay(
                chat, [(message, reply.strip() or "Go on.") for message, reply in turns]
            )
            results += [all(text in call.prompt for text in task) for _, call in calls]
    return _report_share("MathDial: prompts with the problem and the working whole", results, 1)


def measure_mtbench() -> Figure:
    """MT-Bench-101 (Bai et al. 2024). The first turn has no history, and is not counted."""
    results = []
    with studying("openai", embedding_model="off") as chat:
        for row in _read_rows("mtbench101"):
            turns = [(one["user"].strip(), one["bot"].strip()) for one in row["history"]]
            results += [
                all(text in call.prompt for text in history)
                for history, call in _replay(chat, turns)
                if history
            ]
    return _report_share("MT-Bench-101: prompts with the whole history", results, 0.99)


def measure_essay(essay_tokens: int) -> Iterator[Figure]:
    """The essay and the 400-token replies are textbook prose, so that recall finds real hits."""
    chapter = (DATA / "courses/psychology/ch08-memory.md").read_text("utf-8")
    prose = iter([one for one in sentences(chapter) if len(one) > 60 and "#" not in one])

    def take_prose(tokens: int) -> str:
        text = next(prose)
        while count_tokens(text) < tokens - 15:
            text += f" {next(prose)}"
        return text

    essay = take_prose(essay_tokens)
    questions = [f"Is this sentence clear enough? {one}" for one in sentences(essay)]
    messages = [f"Please review my essay.\n\n{essay}", *(2 * questions)[:29]]
    messages[4] = RULE
    with studying("openai", embedding_model="off") as chat:
        calls = [call for _, call in _replay(chat, [(m, take_prose(400)) for m in messages])]
    name = f"essay of {essay_tokens:,} tokens"
    whole = [
        essay in call.prompt and (n < 4 or RULE in call.prompt) for n, call in enumerate(calls)
    ]
    yield _report_share(f"{name}: prompts with the essay and the rule whole", whole, 1)
    largest = max(call.prompt_tokens for call in calls)
    yield Figure(f"{name}: largest prompt", f"{largest:,}", "at most 5,000", largest <= 5000)
    repeated = [_compute_repeated_share(*pair) for pair in pairwise(calls)]
    yield _report_share(f"{name}: share that repeats the previous prompt's start", repeated, 0.65)


def measure_script() -> Iterator[Figure]:
    with studying("openai", embedding_model="off") as chat:
        sizes, replies, whole = [], [], []
        for number, message in enumerate(script(1000)):
            reply = chat(message)
            on_topic = replies[len(replies) - min(2, number % 10) :]
            whole.append(all(text in chat.prompt for text in on_topic))
            replies.append(reply)
            sizes.append(chat.calls[0].prompt_tokens)
            if number == 99:
                chat.services.upkeep.settle()
                total = sum(call.prompt_tokens for call in chat.standin.requests)
            if number >= 99:
                chat.standin.requests.clear()
    yield Figure("100 turns: prompt tokens", f"{total:,}", "at most 295,000", total <= 295_000)
    yield _report_share("1,000 turns: prompts with the topic's last two replies whole", whole, 1)
    growth = mean(sizes[900:]) / mean(sizes[10:100])
    what = "mean prompt, turns 901 to 1,000 over 11 to 100"
    yield Figure(what, f"{growth:.2f}", "at most 1.2", growth <= 1.2)
    yield Figure("1,000 turns: largest prompt", f"{max(sizes):,}")


def _read_rows(name: str) -> list[dict]:
    return list(map(json.loads, (DATA / f"dialogues/{name}.jsonl").read_bytes().splitlines()))


def _replay(chat: Chat, turns: list[tuple[str, str]]) -> list[tuple[list[str], Seen]]:
    """Return each model call with the messages and replies before it, then delete the session."""
    calls, history = [], []
    default = chat.standin.respond
    for message, reply in turns:
        chat.standin.respond = lambda seen, reply=reply: default(seen) if seen.schema else reply
        shown = chat(message)
        calls += [(history, call) for call in chat.calls]
        history = [*history, message, shown]
    chat.standin.respond = default
    chat.standin.requests.clear()
    with chat.services.store.write(LEARNER) as records:
        sessions.remove(records, chat.session)
    chat.session = f"s{int(chat.session[1:]) + 1}"
    return calls


def _compute_repeated_share(previous: Seen, current: Seen) -> float:
    texts = [
        json.dumps(call.tools, separators=(",", ":")) + call.prompt for call in (previous, current)
    ]
    return count_tokens(texts[1][: Prefix.similarity(*texts)]) / count_tokens(texts[1])


def _report_share(what: str, scores: list, target: float) -> Figure:
    measured = f"{mean(scores):.1%} of {len(scores):,}"
    return Figure(what, measured, f"at least {target:.0%}", mean(scores) >= target)
