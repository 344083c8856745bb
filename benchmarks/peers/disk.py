"""What a conversation leaves on the disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.peers.answers import standing_in
from benchmarks.peers.systems import CREATE_AGENT, DEEPAGENTS, OURS, Scope, field_of, share
from benchmarks.report import Figure
from benchmarks.studying import script

_INDEX_BYTES = """SELECT coalesce(sum(pgsize), 0) FROM dbstat JOIN sqlite_schema USING (name)
    WHERE tbl_name IN ('passages', 'vectors')"""


def after_100_turns(scope: Scope) -> Iterator[Figure]:
    first, middle, last = (10, 20, 30) if scope.short else (20, 60, 100)
    systems, sizes = scope.chosen(OURS, CREATE_AGENT, DEEPAGENTS), {}
    with standing_in() as standin, field_of(systems, standin) as field:
        standin.recording = False
        for number, message in enumerate(script(last), 1):
            field.say(message)
            if number in (first, middle, last):
                field.rest()
                sizes[number] = {name: kilobytes(one.home) for name, one in field.running.items()}
    yield from field.failures
    what, (ours, index) = f"disk after {last} turns", sizes[last].pop(OURS.name)
    for name, (theirs, _) in sizes[last].items():
        part = 2 if name == DEEPAGENTS.name else None
        yield share(f"{what}, over {name}", ours, theirs, part, " kB")
    yield Figure(f"{what}, and our search index apart", f"{ours:,} kB and {index:,} kB")
    at_first, at_middle = (sizes[turn][OURS.name][0] for turn in (first, middle))
    early, late = at_middle - at_first, ours - at_middle
    yield Figure(
        f"disk added by turns {middle + 1} to {last} over {first + 1} to {middle}",
        f"{late / early:.2f} ({late:,} kB against {early:,} kB)",
        "a straight line: at most 1.2",
        late <= 1.2 * early,
    )


def kilobytes(home: Path) -> tuple[int, int]:
    """All but the search index, and the index. A database counts as it will be once closed."""
    total = index = 0
    for path in home.rglob("*"):
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as database:
                pages = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
                total += database.execute(pages).fetchone()[0]
                index += database.execute(_INDEX_BYTES).fetchone()[0]
        elif path.is_file() and not path.name.endswith(("-wal", "-shm")):
            total += path.stat().st_size
    return (total - index) // 1000, index // 1000
