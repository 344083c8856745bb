"""Marking on public keys as learners retype them, on human-labelled answers, and its speed."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.report import SHARED, Figure
from tutorgraph.study.marking import mark
from tutorgraph.study.past_papers import read_paper

NUMBER_STYLES = (
    "{n}", "{n}.", "{n}.0", "{n:,}", "${n:,}", "${n}.00", "{n} dollars", "x = {n}", "{n}?",
    "{wide}",
    "The answer is {n}.", "I think it's {n:,}", "{n} in total", "答案是{n}", "{n}个", "一共{n}元。",
    "{half} + {rest} = {n}", "\\boxed{{{n}}}", "{twice}/2", "She has {n} left.",
)  # fmt: skip
LETTER_STYLES = (
    "{k}", "{small}", "({k})", "{small})", "{k}.", "{wide}", "选{k}", "我选{small}。", "答案是{k}",
    "I think it's {k}", "{listed}", "{k}吧", "應該是{k}",
)  # fmt: skip
HOSTILE = ("9**9**9**9", "(x+1)^100000", "(" * 140 + "1" + ")" * 140, "99999999!", "1+" * 500_000)
WIDE = {narrow: narrow + 0xFEE0 for narrow in range(0x21, 0x7F)}


@dataclass(frozen=True)
class Trial:
    answer: str
    key: str | list[str]
    is_right: bool
    options: list[str] | None = None


@dataclass(frozen=True)
class Score:
    total: int
    decided: int
    mistaken: list[Trial]


def score(trials: list[Trial]) -> Score:
    verdicts = [(trial, mark(trial.answer, trial.key, trial.options).verdict) for trial in trials]
    decided = [(trial, verdict) for trial, verdict in verdicts if verdict != "unsure"]
    mistaken = [trial for trial, verdict in decided if (verdict == "right") != trial.is_right]
    return Score(len(trials), len(decided), mistaken)


def rows(name: str) -> list[dict[str, Any]]:
    text = (SHARED / "data" / "marking" / f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.split("\n") if line]


def gsm8k() -> Iterator[Trial]:
    for row in rows("gsm8k"):
        key = int(row["final"].replace(",", ""))
        for n in sorted({key, key + 1, key - 1, key * 10, -key, int(str(key)[::-1])}):
            parts = {"half": n // 2, "rest": n - n // 2, "twice": 2 * n}
            for style in NUMBER_STYLES:
                answer = style.format(n=n, wide=str(n).translate(WIDE), **parts)
                yield Trial(answer, row["final"], n == key)


def gaokao() -> Iterator[Trial]:
    for row in rows("gaokao_mcq"):
        options, key = read_paper(row["question"])[0].options, "".join(row["answer"])
        keys = [options["ABCD".index(letter)] for letter in key]
        for picked in sorted({key, *"ABCD", key[:-1] or "AB", "ABCD"}):
            texts = [options["ABCD".index(letter)] for letter in picked]
            is_right = set(texts) == set(keys)
            spellings = {"small": picked.lower(), "listed": "、".join(reversed(picked))}
            for style in LETTER_STYLES:
                answer = style.format(k=picked, wide=picked.translate(WIDE), **spellings)
                yield Trial(answer, keys, is_right, options)
            if len(picked) == 1:
                for answer in (texts[0], typed(texts[0]), f"{picked}. {typed(texts[0])}"):
                    yield Trial(answer, keys, is_right, options)


def gaokao_without_options() -> Iterator[Trial]:
    """Each maths option, typed on a keyboard, against the right one as a key to be written out."""
    for row in rows("gaokao_mcq"):
        if row["subject"] == "maths":
            options = read_paper(row["question"])[0].options
            key = options["ABCD".index(row["answer"][0])]
            yield from (Trial(typed(option), key, option == key) for option in options)


def typed(latex: str) -> str:
    """LaTeX as someone would type it, by rules that owe nothing to the marker's."""
    text = re.sub(r"\\left|\\right|\$", "", latex)
    for _ in range(3):
        text = re.sub(r"\\mathrm\{~?([^{}]*)\}", r"\1", text)
        text = re.sub(r"([\^_])\{(-?\w+)\}", r"\1\2", text)
        text = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", text)
        text = re.sub(r"\\frac\{([^{}+-]*)\}\{(\w+)\}(?! ?\w)", r"\1/\2", text)
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text)
    for command, keys in {
        "\\pi": "pi",
        "\\times": "*",
        "\\{": "{",
        "\\}": "}",
        "\\infty": "inf",
    }.items():
        text = text.replace(command, keys)
    return re.sub(r"(?<=\d) (?=[a-z])", "", text)


def scientsbank() -> Iterator[Trial]:
    for row in rows("scientsbank"):
        yield Trial(row["answer"], row["reference"], row["label"] == "correct")


def ads() -> Iterator[Trial]:
    for row in rows("ads_zh"):
        yield Trial(row["answer"], row["references"][0], row["score"] == 10)


def seconds(answer: str, key: str, options: list[str] | None = None, repeats: int = 200) -> float:
    mark(answer, key, options)
    start = time.process_time()
    for _ in range(repeats):
        mark(answer, key, options)
    return (time.process_time() - start) / repeats


def measure() -> Iterator[Figure]:
    for name, trials in (("GSM8K", gsm8k), ("Gaokao", gaokao)):
        result = score(list(trials()))
        share = result.decided / result.total
        what = f"{name} keys retyped, and near misses ({result.total:,})"
        measured = f"{len(result.mistaken)} mismarked, {share:.1%} decided"
        yield Figure(what, measured, "0, at least 98%", not result.mistaken and share >= 0.98)
    result = score(list(gaokao_without_options()))
    what = f"Gaokao maths options as written answers ({result.total})"
    measured = f"{len(result.mistaken)} mismarked, {result.decided / result.total:.1%} decided"
    yield Figure(what, measured, "0 mismarked", not result.mistaken)
    for name, trials in (("SciEntsBank", scientsbank), ("ADS", ads)):
        result = score(list(trials()))
        measured = f"{len(result.mistaken)} against the human label, {result.decided} decided"
        is_met = len(result.mistaken) <= result.total / 100
        yield Figure(f"{name} answers ({result.total})", measured, "at most 1% against", is_met)
    for what, answer, key, options in (
        ("a letter", "b", "ribosome", ["nucleus", "ribosome", "mitochondrion", "vacuole"]),
        ("a number", "1,800", "1800", None),
        ("a unit conversion", "72 km/h", "20 m/s", None),
        ("algebra", "(x+1)^2", "x^2+2x+1", None),
    ):
        yield Figure(f"CPU time to mark {what}", f"{seconds(answer, key, options) * 1e6:,.0f} µs")
    slowest = max(seconds(answer, key, repeats=3) for answer in HOSTILE for key in ("4", "x+1"))
    yield Figure("CPU time for the slowest oversized answer", f"{slowest * 1e3:.1f} ms")
