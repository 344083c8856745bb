"""How often the answer to an XQuAD question survives the cut from passages to sentences."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks import search_sets
from benchmarks.report import Figure
from tutorgraph.context.excerpts import FOLLOW_UP_TOKENS, QUESTION_TOKENS, Query, select_excerpts
from tutorgraph.library import sources
from tutorgraph.library.search import Filter, Search
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import load_settings
from tutorgraph.store.database import open_store

LANGUAGES = ("en", "zh")
HELD_OUT_ARTICLES = slice(8, None)
"""The weights in `tutorgraph/context/excerpts.py` were chosen on the articles before these."""


def measure() -> Iterator[Figure]:
    settings = load_settings()
    with TemporaryDirectory() as home:
        store = open_store(settings.model_copy(update={"home": Path(home), "database_url": None}))
        search = Search(store, Embedder(settings))
        for language in LANGUAGES:
            search_sets.add_xquad(store, language, language)
            search.embed_pending(language)
        for question_language, text_language in product(LANGUAGES, repeat=2):
            yield from measure_survival(search, question_language, text_language)


def load_questions(
    question_language: str, text_language: str, articles: slice
) -> Iterator[tuple[str, str]]:
    """Each question, with its answer as the text in `text_language` words it."""
    questions, translations = (
        [
            row
            for article in search_sets.xquad(language)[articles]
            for paragraph in article
            for row in paragraph["qas"]
        ]
        for language in (question_language, text_language)
    )
    for question, translation in zip(questions, translations, strict=True):
        yield question["question"], translation["answers"][0]["text"]


def measure_survival(search: Search, question_language: str, learner: str) -> Iterator[Figure]:
    """`learner` is named after the language of their library."""
    results: dict[str, list[tuple[bool, int]]] = {}
    for question, answer in load_questions(question_language, learner, HELD_OUT_ARTICLES):
        passages = sources.retrieve(search, learner, [question], Filter(), question=True)
        queries = [Query(question, search.compare_sentences(learner, question, passages))]
        variants = {"whole passages": passages} | {
            f"excerpts of {budget} tokens": select_excerpts(passages, queries, budget)
            for budget in (QUESTION_TOKENS, FOLLOW_UP_TOKENS)
        }
        for name, sent in variants.items():
            has_answer = any(answer in passage.text for passage in sent)
            results.setdefault(name, []).append((has_answer, sum(one.tokens for one in sent)))
    for name, rows in results.items():
        share, token_count = map(fmean, zip(*rows, strict=True))
        yield Figure(
            f"XQuAD {question_language} → {learner}, answer in {name}",
            f"{share:.3f} of {len(rows)} questions, {token_count:.0f} tokens",
        )
