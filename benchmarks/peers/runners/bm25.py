"""bm25s at its defaults, with stems. Reads texts and questions; prints each question's ranking."""

import json
import sys

import bm25s
import Stemmer


def rankings(texts: list[str], questions: list[str]) -> list[list[int]]:
    reading = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **reading), show_progress=False)
    found = index.retrieve(bm25s.tokenize(questions, **reading), k=len(texts), show_progress=False)
    return [ranked[scores > 0].tolist() for ranked, scores in zip(*found, strict=True)]


if __name__ == "__main__":
    json.dump(rankings(*json.load(sys.stdin)), sys.stdout)
