"""Search by itself: what it finds in the public data sets, and how fast."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks import search_sets as sets
from benchmarks.report import Figure
from benchmarks.search_sets import Question
from benchmarks.search_speed import large_library, long_pdf
from tutorgraph.library.search import Hit, Search
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import load_settings
from tutorgraph.store.database import Store, open_store

TUNED_ON = 2
"""The weights were chosen on this many conversations. The others are held out."""
OVERHEAD = 2


def measure() -> Iterator[Figure]:

    settings = load_settings()
    with TemporaryDirectory() as home:
        store = open_store(settings.model_copy(update={"home": Path(home), "database_url": None}))
        embedder = Embedder(settings)
        search = Search(store, embedder)
        for part in (paragraphs, textbook, memory, long_pdf):
            yield from part(store, search)
        yield from large_library(store, embedder, Path(home))


def paragraphs(store: Store, search: Search) -> Iterator[Figure]:
    for written in ("en", "zh"):
        learner = f"xquad-{written}"
        sets.add_xquad(store, learner, written)
        for stage, embedded in _stages(search, learner):
            for asked in ("en", "zh"):
                depth = 1 if asked == written else 5
                found = [
                    [
                        hit.relevant
                        for hit in search.find(learner, [question.text], limit=depth)
                        if any(_overlap(hit.passage.text, answer) for answer in question.answers)
                    ]
                    for question in sets.xquad_questions(asked, written)
                ]
                what = f"XQuAD {asked} → {written}, recall@{depth}, {stage}"
                yield _share(what, mean(map(bool, found)), 0.95 if embedded else None)
                if embedded:
                    yield _share(f"{what}, relevant hits only", mean(map(any, found)))


def textbook(store: Store, search: Search) -> Iterator[Figure]:
    sets.add_psychology(store, "psychology")
    off_topic = {
        "XQuAD questions in English": [one.text for one in sets.xquad_questions("en", "en")[::3]],
        "XQuAD questions in Chinese": [one.text for one in sets.xquad_questions("zh", "zh")[::3]],
        "CLINC150 requests": sets.everyday_requests(),
    }
    for stage, embedded in _stages(search, "psychology"):
        results = _ask(search, "psychology", sets.psychology_questions())
        for budget in (6000, 2500):
            recall = _recall(results, budget, lambda hit: hit.passage.headings, relevant_only=True)
            what = f"Psychology, own section among relevant hits in {budget:,} tokens, {stage}"
            yield _share(what, recall, 0.9 if embedded else None)
        for name, texts in off_topic.items():
            fooled = [any(hit.relevant for hit in search.find("psychology", [t])) for t in texts]
            yield _share(f"Psychology, off-topic {name} with a relevant hit, {stage}", mean(fooled))


def memory(store: Store, search: Search) -> Iterator[Figure]:
    results: dict[tuple[str, str, bool], list[tuple[Question, list[Hit]]]] = {}
    for number, sample in enumerate(sets.conversations()):
        learner, group = f"locomo-{number}", "tuned on" if number < TUNED_ON else "held out"
        questions = sets.add_conversation(store, learner, sample)
        for stage in _stages(search, learner):
            results.setdefault((group, *stage), []).extend(_ask(search, learner, questions))
    for (group, stage, embedded), asked in results.items():
        what = f"LoCoMo evidence in 1,500 tokens, {group}, {stage}"
        for relevant_only, note in ((False, ""), (True, ", relevant hits only")):
            recall = _recall(asked, 1500, lambda hit: [hit.passage.material], relevant_only)
            yield _share(what + note, recall, 0.85 if embedded else None)


def _overlap(passage: str, paragraph: str) -> bool:
    """A long paragraph is cut into several passages, and a short one shares a passage."""
    return passage in paragraph or paragraph.strip() in passage


def _stages(search: Search, learner: str) -> Iterator[tuple[str, bool]]:
    yield "before embedding", False
    search.embed_pending(learner)
    yield "embedded", True


def _ask(search: Search, learner: str, asked: list[Question]) -> list[tuple[Question, list[Hit]]]:
    return [(question, search.find(learner, [question.text], limit=100)) for question in asked]


def _recall(
    results: list[tuple[Question, list[Hit]]],
    budget: int,
    labels: Callable[[Hit], Sequence[str]],
    relevant_only: bool,
) -> float:
    shares = []
    for question, hits in results:
        found, room = set(), budget
        for hit in (hit for hit in hits if hit.relevant or not relevant_only):
            if (room := room - hit.passage.tokens - OVERHEAD) < 0:
                break
            found.update(labels(hit))
        shares.append(len(found & question.answers) / len(question.answers))
    return mean(shares)


def _share(what: str, value: float, least: float | None = None) -> Figure:
    if least is None:
        return Figure(what, f"{value:.3f}")
    return Figure(what, f"{value:.3f}", f"at least {least}", value >= least)
