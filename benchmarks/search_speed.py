"""Search in a large library, and the time until a long PDF can be searched.

Embedding 50,000 passages would take an hour. So they are drawn at random from real sentences,
each of which is embedded once. Queries are embedded by the real model, in a fresh process.
"""

import json
import random
import resource
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, process_time

import numpy as np

from benchmarks import search_sets as sets
from benchmarks.report import Figure
from tutorgraph.library import documents
from tutorgraph.library.search import Search
from tutorgraph.library.search.vectors import Embeds, Floats
from tutorgraph.material import Material
from tutorgraph.models.contract import Progress
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import load_settings
from tutorgraph.store import materials, sessions
from tutorgraph.store.database import Store, open_store
from tutorgraph.text import sentences

PASSAGES, PAGES = 50_000, 500
LEARNER = "large"


class Remembering:
    """The real model, asked about each text only once."""

    available = True

    def __init__(self, embedder: Embeds) -> None:
        self.name, self._embedder = embedder.name, embedder
        self._known: dict[str, Floats] = {}

    def prepare(self, progress: Progress | None = None) -> None:
        self._embedder.prepare(progress)

    def embed(self, texts: Sequence[str], query: bool = False) -> Floats:
        if new := list(set(texts).difference(self._known)):
            self._known.update(zip(new, self._embedder.embed(new), strict=True))
        return np.array([self._known[text] for text in texts])


def large_library(store: Store, embedder: Embeds, home: Path) -> Iterator[Figure]:
    draw, pools = random.Random(0), [_sentences("en"), _sentences("zh")]
    for book in range(100):
        paragraphs = (_paragraph(draw, pools[book % 2]) for _ in range(PASSAGES // 100))
        documents.add_text(store, LEARNER, "\n\n".join(paragraphs), name=f"Book {book}")
    search = Search(store, Remembering(embedder))
    count = search.pending(LEARNER)
    search.embed_pending(LEARNER)
    command = [sys.executable, "-m", __name__, str(home)]
    seen = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    what = f"{count:,} passages"
    yield Figure(f"{what}: loading the index and the model", f"{seen['cold']:.2f} s")
    yield Figure(f"{what}: search, median", f"{seen['p50']:.1f} ms")
    yield Figure(f"{what}: search, p95", f"{seen['p95']:.1f} ms", "under 50 ms", seen["p95"] < 50)
    yield Figure(f"{what}: indexing a new message and searching", f"{seen['new']:.1f} ms")
    yield Figure(f"{what}: peak memory", f"{seen['mb']:.0f} MB", "under 1 GB", seen["mb"] < 1000)


def long_pdf(store: Store, search: Search) -> Iterator[Figure]:
    import pypdfium2

    content, bare, ours = _pdf(), [], []
    for attempt in range(3):
        start = process_time()
        for page in pypdfium2.PdfDocument(content):
            page.get_textpage().get_text_range()
        bare.append(process_time() - start)
        start = process_time()
        documents.add_file(store, f"reader-{attempt}", "book.pdf", content)
        if not search.find(f"reader-{attempt}", ["Tesla"]):
            raise RuntimeError("The PDF was added, but cannot be searched")
        ours.append(process_time() - start)
    ratio = median(ours) / median(bare)
    measured = f"{ratio:.1f} times ({median(ours):.2f} s of CPU against {median(bare):.2f} s)"
    what = f"{PAGES}-page PDF searchable by keyword, against bare text extraction"
    yield Figure(what, measured, "within 3 times", ratio <= 3)


def _sentences(language: str) -> list[str]:
    found = [s for part in sets.xquad(language) for one in part for s in sentences(one["context"])]
    whole = [one for one in found if len(sentences(f"{one} {one}")) == 2]
    return [one for one in whole if 70 <= len(one.encode()) <= 300]


def _paragraph(draw: random.Random, pool: list[str]) -> str:
    return " ".join(draw.sample(pool, 5))


def _pdf() -> bytes:
    """Full pages of prose, one text object to a line."""
    draw, pool = random.Random(0), [one for one in _sentences("en") if one.isascii()]
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(PAGES))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {PAGES}/Kids[{kids}]/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in range(PAGES):
        lines = [line for _ in range(4) for line in textwrap.wrap(_paragraph(draw, pool), 90)]
        stream = "".join(
            f"BT /F 10 Tf 72 {740 - 13 * row} Td <{line.encode().hex()}> Tj ET\n"
            for row, line in enumerate(lines)
        )
        objects += (
            "<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {5 + 2 * page} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}endstream",
        )
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode()


def _time_searches(home: Path) -> dict[str, float]:

    settings = load_settings().model_copy(update={"home": home, "database_url": None})
    store = open_store(settings)
    search = Search(store, Embedder(settings))
    queries = [one.text for asked in ("en", "zh") for one in sets.xquad_questions(asked, "en")[::4]]

    def timed(query: str) -> float:
        start = perf_counter()
        if search.find(LEARNER, [query])[0].closeness is None and search.keywords_only(LEARNER):
            raise RuntimeError(search.keywords_only(LEARNER))
        return 1000 * (perf_counter() - start)

    cold, times, after_new = timed(queries[0]), list(map(timed, queries)), []
    with store.write(LEARNER) as records:
        sessions.add(records, sessions.Session(id="talk"))
    for turn, query in enumerate(queries[:40]):
        with store.write(LEARNER) as records:
            said = Material(id=f"m{turn}", kind="turn", type="learner", session="talk", turn=turn)
            materials.add(records, said, query)
        after_new.append(timed(query))
    return {
        "cold": cold / 1000,
        "p50": median(times),
        "p95": quantiles(times, n=20)[-1],
        "new": median(after_new),
        "mb": _peak_megabytes(),
    }


def _peak_megabytes() -> float:
    # On Linux, getrusage would count the peak of the process that started this one.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    print(json.dumps(_time_searches(Path(sys.argv[1]))))
