"""The longest time for which each large write holds SQLite's write lock."""

import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, thread_time
from zipfile import ZIP_DEFLATED, ZipFile

import genanki
from sqlalchemy import Connection

from benchmarks.report import Figure
from tutorgraph.library import documents
from tutorgraph.library.search.indexing import index_pending
from tutorgraph.material import now
from tutorgraph.practice import plans
from tutorgraph.practice.anki.importing import import_file
from tutorgraph.settings import Settings
from tutorgraph.store import deletion
from tutorgraph.store.database import Store, open_store
from tutorgraph.study.exam.request import ExamRequest

CARD_COUNT = 100_000
DOCUMENT_CHARACTERS = 19_000_000
LEARNER = "learner"


class _TimedStore(Store):
    holds: list[tuple[float, float]]
    """The wall-clock and CPU seconds of each write transaction, with its commit."""

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with super().transaction() as db:
            wall_start, cpu_start = monotonic(), thread_time()
            yield db
        self.holds.append((monotonic() - wall_start, thread_time() - cpu_start))


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as directory:
        home = Path(directory)
        store = open_store(Settings(home=home, database_url=None, blob_url=None))
        store.__class__ = _TimedStore
        assert isinstance(store, _TimedStore)
        for what, write in _list_writes(store, home):
            store.holds, cpu_start = [], thread_time()
            write()
            wall, cpu = map(max, zip(*store.holds, strict=True))
            measured = (
                f"{wall:.2f} s ({cpu:.2f} s of CPU); {len(store.holds):,} transactions, "
                f"{thread_time() - cpu_start:.0f} s of CPU in all"
            )
            yield Figure(f"longest lock hold: {what}", measured, "under 1 s", wall < 1)
        store.engine.dispose()


def _list_writes(store: Store, home: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    def import_deck(review_count: int) -> Callable[[], object]:
        content = _build_deck(home, review_count)
        return lambda: import_file(store, LEARNER, "deck.apkg", content, UTC)

    def plan_exam(minutes: int) -> Callable[[], object]:
        request = ExamRequest(action="plan", day=now().date() + timedelta(30), minutes=minutes)
        return lambda: plans.apply(
            store, LEARNER, request, None, now(), UTC, exam_id="exam", language="en"
        )

    def add_document(text: str) -> documents.Added:
        return documents.add_file(store, LEARNER, "book.txt", text.encode(), origin="book.txt")

    yield f"importing {CARD_COUNT:,} cards with 2 reviews each", import_deck(2)
    yield "importing them again with a third review", import_deck(3)
    yield "planning an exam for them", plan_exam(30)
    yield "changing the plan", plan_exam(40)
    text = _build_text()
    yield f"adding a document of {len(text):,} characters", lambda: add_document(text)
    yield "indexing it", lambda: index_pending(store, LEARNER)
    yield "replacing it", lambda: add_document(f"{text} End.")
    index_pending(store, LEARNER)
    document_id = add_document(f"{text} End.").document.id
    yield "deleting it", lambda: deletion.delete_document(store, LEARNER, document_id)
    yield (
        "deleting the deck with all the learner's data",
        lambda: deletion.delete_learner_data(store, LEARNER, keep_account=True),
    )


def _build_deck(home: Path, review_count: int) -> bytes:
    deck = genanki.Deck(2, "Words")
    for number in range(CARD_COUNT):
        fields = [f"word {number}", f"the <b>meaning</b> of {number}"]
        deck.add_note(genanki.Note(genanki.BASIC_MODEL, fields, guid=str(number)))
    with closing(sqlite3.connect(":memory:")) as db:
        genanki.Package(deck).write_to_db(db.cursor(), 1_700_000_000, count(1_700_000_000_000))
        db.execute("update cards set type = 2, queue = 2, ivl = 30")
        for week in range(review_count):
            db.execute(
                "insert into revlog select id + ?, id, 0, 3, 1, 1, 2500, 1, 1 from cards",
                [week * 7 * 86_400_000],
            )
        db.commit()
        with ZipFile(home / "deck.apkg", "w", ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki2", db.serialize())
    return (home / "deck.apkg").read_bytes()


def _build_text() -> str:
    rng = random.Random(0)
    words = ["".join(rng.choices("abdeiklmnorstu", k=6)) for _ in range(5000)]
    paragraph_count = DOCUMENT_CHARACTERS // 702
    return "\n\n".join(" ".join(rng.choices(words, k=100)) + "." for _ in range(paragraph_count))
