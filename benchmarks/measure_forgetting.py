"""How long forgetting takes, and the longest that it makes another learner's write wait."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.report import Figure
from tutorgraph.context.working_set import Exchange
from tutorgraph.library.memories.keeping import remember
from tutorgraph.library.memories.redacting import finish_retractions
from tutorgraph.library.memories.retraction import forget_memories
from tutorgraph.library.search.indexing import index_pending
from tutorgraph.material import now
from tutorgraph.settings import Settings
from tutorgraph.store import sessions, transcript
from tutorgraph.store.database import OWNER, Store, open_store

_TURNS_PER_SESSION = 100
_FACT = "I prefer examples about sailing"
_REPLY = "For example, water crosses membrane {} towards the higher concentration of solute. "


def build_history(store: Store, turn_count: int) -> str:
    """The worst case: the memory predates every turn, and is in every prompt. Returns its id."""
    with store.write(OWNER) as records:
        memory = remember(records, _FACT, now())
    for first in range(0, turn_count, _TURNS_PER_SESSION):
        exchanges = [
            Exchange(0, f"What happens in cell {n}?", _REPLY.format(n) * 12)
            for n in range(first, first + _TURNS_PER_SESSION - 1)
        ]
        with store.write(OWNER) as records:
            session = sessions.add(records, sessions.Session(id=f"s{first}"))
            transcript.import_history(records, session, [Exchange(0, _FACT, "OK."), *exchanges], 0)
    index_pending(store, OWNER)
    return memory.id


def forget_memory(store: Store, memory_id: str) -> None:
    with store.write(OWNER) as records:
        forget_memories(records, [memory_id])
    finish_retractions(store, OWNER)


def measure() -> Iterator[Figure]:
    for turn_count in (3000, 30_000):
        yield from measure_history(turn_count)


def measure_history(turn_count: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(1) as executor:
        store = open_store(Settings(home=Path(home)))
        other_store = open_store(Settings(home=Path(home)))  # it waits as another process would
        memory_id = build_history(store, turn_count)
        start_cpu, waits = time.process_time(), []
        forgetting = executor.submit(forget_memory, store, memory_id)
        while not forgetting.done():
            write_time = time.monotonic()
            with other_store.write("other"):
                waits.append(time.monotonic() - write_time)
            time.sleep(0.05)
        forgetting.result()
        cpu_seconds, wait = time.process_time() - start_cpu, max(waits)
    yield Figure(f"forgetting, {turn_count:,} turns", f"{cpu_seconds:.1f} CPU s")
    yield Figure("longest wait of another write", f"{wait:.2f} s", "under 1 s", wait < 1)
