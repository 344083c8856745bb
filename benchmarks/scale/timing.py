"""What a call costs."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from statistics import median, median_low
from string import Template
from time import process_time
from typing import Any, NamedTuple

from sqlalchemy import Engine, event

from benchmarks.scale import home

FLAT = 1.5
"""The growth allowed to one item, or to a page of a list."""
CAPPED = 2
"""To what reads the latest so many of something, where one course has fewer than that."""
LINEAR = 15
"""To what must count, search, give or change everything."""


class Call(NamedTuple):
    text: str
    """With `$name` for each of `home.names`."""
    growth: float = FLAT
    body: dict[str, Any] | None = None
    files: dict[str, tuple[str, str]] | None = None
    runs: int = 5


class Cost(NamedTuple):
    ms: float
    statements: int


def cost(call: Call, work: Callable[[Call], float | None], **names: str) -> Cost:
    """The medians of its runs. The time is this process's CPU, unless `work` gives its own."""
    times, counts = [], []
    for run in range(call.runs):
        named = Call(*_filled(call, home.names(run) | names))
        with _statements() as statements:
            began = process_time()
            times.append(work(named) or 1000 * (process_time() - began))
        counts.append(len(statements))
    return Cost(median(times), median_low(counts))


def _filled(value: Any, names: Mapping[str, object]) -> Any:
    match value:
        case str():
            return Template(value).substitute(names)
        case dict():
            return dict(_filled(tuple(value.items()), names))
        case tuple():
            return tuple(_filled(one, names) for one in value)
    return value


@contextmanager
def _statements() -> Iterator[list[str]]:
    seen: list[str] = []

    def note(statement: str, **_: object) -> None:
        seen.append(statement)

    event.listen(Engine, "before_cursor_execute", note, named=True)
    try:
        yield seen
    finally:
        event.remove(Engine, "before_cursor_execute", note)
