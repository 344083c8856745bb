"""The coach: whom it takes to be upset, and how soon it has a cue among 10,000 memories."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, process_time

from benchmarks.coach_memories import others
from benchmarks.report import Figure
from tutorgraph.coach.memory import Memory
from tutorgraph.coach.mood import read_moods
from tutorgraph.library.memories.following import Heard
from tutorgraph.material import now
from tutorgraph.services import Services
from tutorgraph.settings import load_settings
from tutorgraph.store import memories, sessions, transcript
from tutorgraph.store.turns import TurnRow

MEMORIES = 10_000
LABELLED = Path(__file__).parent.parent / "tests" / "coach"
TOM = "有一个男朋友叫 Tom"


def measure() -> Iterator[Figure]:
    said = [
        line.split("\t")
        for path in sorted(LABELLED.glob("*.tsv"))
        for line in path.read_text("utf-8").splitlines()
        if not line.startswith("#")
    ]
    neutral = [text for label, text in said if label == "neutral"]
    upset = [text for label, text in said if label != "neutral"]
    with tempfile.TemporaryDirectory() as home:
        elsewhere = {"home": Path(home), "database_url": None, "blob_url": None}
        with closing(Services(load_settings().model_copy(update=elsewhere))) as services:
            yield from _noticing(services, neutral, upset)
            yield from _recalling(services, [text for _, text in said])


def _heard(learner: str, session: str, number: int, text: str) -> Heard:
    turn = f"{session}-{number}"
    return Heard(learner=learner, session=session, turn=turn, text=text, language="en", now=now())


def _noticing(services: Services, neutral: Sequence[str], upset: Sequence[str]) -> Iterator[Figure]:
    def cued(texts: Sequence[str]) -> float:
        heard = (_heard("new", text, 1, text) for text in texts)
        return sum(services.coach.follow(one).cue is not None for one in heard) / len(texts)

    wrong, right, seen = cued(neutral), cued(upset), "the rules were tuned on them"
    what = f"of {len(neutral)} neutral messages, cued ({seen})"
    yield Figure(what, f"{wrong:.1%}", "at most 2%", wrong <= 0.02)
    what = f"of {len(upset)} upset messages, cued ({seen})"
    yield Figure(what, f"{right:.1%}", "at least 85%", right >= 0.85)
    heard = [_heard("new", "quiet", number, text) for number, text in enumerate(neutral)]
    cpu = median(_times(services.coach.follow, heard, process_time))
    yield Figure("a neutral turn with no memories, CPU", f"{cpu:.2f} ms", "under 1 ms", cpu < 1)


def _recalling(services: Services, texts: Sequence[str]) -> Iterator[Figure]:
    coach, heard = services.coach, [_heard("old", "long", *pair) for pair in enumerate(texts, 1)]
    with services.store.write("old") as records:
        sessions.add(records, sessions.Session(id="long"))
        for number, (tag, text) in enumerate([*others(MEMORIES - 1), ("EMO", TOM)]):
            memory = Memory(id=f"memory-{number}", tag=tag, text=text, quote=text, created=now())
            memories.put(records, memory)
    services.search.embed_pending("old")
    services.search.warm("old")

    def recorded(turns: Sequence[Heard]) -> Iterator[Heard]:
        for one in turns:
            yield one
            with services.store.write("old") as records:
                row = TurnRow(one.turn, sessions.get(records, "long").live_messages + 1, "done")
                transcript.add_message(records, "long", row, "learner", one.text, 1500)
                sessions.grow(records, "long", 0, 1)

    again = [replace(one, turn=f"{one.turn}-again", text=f"{one.text} ") for one in heard]
    timed = {
        ("topic", 50): _times(coach.tracker, recorded(heard)),
        ("recall", 100): _times(lambda h: coach.recall("old", h.text, read_moods(h.text)), heard),
        ("transcript to cue", 250): _times(lambda h: coach.follow(h, 30), recorded(again)),
    }
    for (what, target), times in timed.items():
        p95 = quantiles(times, n=20)[-1]
        measured = f"{p95:.0f} ms (median {median(times):.0f})"
        yield Figure(
            f"{MEMORIES:,} memories: {what}, p95", measured, f"under {target} ms", p95 < target
        )
    early = sum(
        TOM in str(coach.recall("old", text, read_moods(text))) for text in _not_of_him(texts)
    )
    found = TOM in str(coach.recall("old", "I really miss my boyfriend"))
    yield Figure("other messages that recall the boyfriend", str(early), "0", early == 0)
    yield Figure("a Chinese memory is recalled by English talk", str(found), "True", found)


def _not_of_him(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if "boyfriend" not in text and "男朋友" not in text]


def _times(
    work: Callable[[Heard], object],
    turns: Iterator[Heard] | Sequence[Heard],
    clock: Callable[[], float] = perf_counter,
) -> list[float]:
    times = []
    for heard in turns:
        started = clock()
        work(heard)
        times.append(1000 * (clock() - started))
    return times
