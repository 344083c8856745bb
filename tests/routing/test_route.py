"""The rows of the .jsonl files beside this one are model-written and model-labelled."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.measure_routing import CASES, false_starts, read_cases, read_unrelated
from tutorgraph.study.routing import Route, Step, as_topic, lexicon, route
from tutorgraph.study.triggers import Triggers

ROWS = [case for path in sorted(CASES.glob("*.jsonl")) for case in read_cases(path)]
PASTE = "Water crosses a membrane, and nobody asks why. Is it pushed? It is not. " * 1400
HAN_PASTE = "光合作用是绿色植物利用光能，把二氧化碳和水转化成有机物的过程。" * 20


def shortened(value):
    return value[:40] if isinstance(value, str) else ""


@pytest.mark.parametrize("case", ROWS, ids=lambda case: case.text[:40])
def test_routes_labelled_phrasings(case):
    assert case.is_routed_right(), route(case.text, case.current_topic, case.last_skill)


def test_unrelated_requests_start_no_quiz(shared):
    assert false_starts(read_unrelated(shared)) == []


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("5 hard multiple choice questions", [Step("quiz", 5, None, "choice", "hard")]),
        ("出两道简单点的多选题", [Step("quiz", 2, None, "multi", "easy")]),
        ("給我三題是非題，中等難度", [Step("quiz", 3, None, "truefalse", "medium")]),
        ("quiz me, 4 questions, short answer", [Step("quiz", 4, variant="short")]),
        ("3 fill-in-the-blank questions", [Step("quiz", 3, variant="fill")]),
        ("3 fill-in-the-blank cards", [Step("flashcards", 3, variant="cloze")]),
        ("做5张双向闪卡", [Step("flashcards", 5, variant="reversed")]),
        ("harder", [Step("quiz", difficulty="hard")]),
        ("简单点", [Step("quiz", difficulty="easy")]),
        ("give me 5000 questions", [Step("quiz", 5000)]),
        ("give me 5-10 questions", [Step("quiz", 5)]),
        ("出两三道题", [Step("quiz", 2)]),
        ("give me a question", [Step("quiz", 1)]),
        ("giveme 5questions", [Step("quiz", 5)]),
        ("给 我 3 道 题", [Step("quiz", 3)]),
        ("ｑｕｉｚ　ｍｅ！", [Step("quiz")]),
        ("study pack without flashcards", [Step("explain"), Step("quiz")]),
        ("学习包，包含讲解和笔记", [Step("explain"), Step("notes")]),
        (
            "explain mitosis and quiz me on meiosis",
            [Step("explain"), Step("quiz", topic="meiosis")],
        ),
        (
            "3 easy and 2 hard questions",
            [Step("quiz", 3, difficulty="easy"), Step("quiz", 2, difficulty="hard")],
        ),
    ],
    ids=shortened,
)
def test_reads_the_details(text, steps):
    assert route(text, "osmosis", "quiz").steps == steps


@pytest.mark.parametrize(
    ("text", "more"),
    [("5 more", True), ("another quiz", True), ("再来", True), ("quiz me again", True)]
    + [(text, False) for text in ("quiz me", "先讲讲勾股定理，再出3道题", "give me a new quiz")],
)
def test_notices_a_wish_for_more(text, more):
    found = route(text, "osmosis", "quiz")
    assert found.steps
    assert found.more == more


def test_with_nothing_to_inherit_there_is_no_topic():
    assert route("quiz me on it") == Route([Step("quiz")], None)


@pytest.mark.parametrize(
    ("text", "steps", "topic"),
    [
        ("/quiz", [Step("quiz")], "osmosis"),
        ("/quiz 5 Enzymes", [Step("quiz", 5)], "Enzymes"),
        ("/QUIZ 5 hard questions on DNA", [Step("quiz", 5, difficulty="hard")], "DNA"),
        ("／quiz ３ 光合作用", [Step("quiz", 3)], "光合作用"),
        ("/quiz 三角函数", [Step("quiz")], "三角函数"),
        ("/quiz 1984", [Step("quiz")], "1984"),
        ("/quiz short stories", [Step("quiz")], "short stories"),
        ("/quiz simple machines", [Step("quiz")], "simple machines"),
        ("/flashcards 10张 導數", [Step("flashcards", 10)], "導數"),
        ("/explain question 3", [Step("explain")], "question 3"),
        ("/explain 3 laws of motion", [Step("explain")], "3 laws of motion"),
        ("/mindmap this", [Step("mindmap")], "osmosis"),
        ("/notes on WW1", [Step("notes")], "WW1"),
        ("/pack cells", [Step("explain"), Step("flashcards"), Step("quiz")], "cells"),
        ("/help", [], None),
        ("/quizzical", [], None),
    ],
)
def test_a_slash_command_always_wins(text, steps, topic):
    assert route(text, "osmosis") == Route(steps, topic)


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (f"Make 5 flashcards from this: {PASTE}", Step("flashcards", 5)),
        ("make flashcards from these: cat = gato, dog = perro, cow = vaca", Step("flashcards")),
        (f"quiz me\n\n{PASTE}", Step("quiz")),
        (f"{PASTE}\nturn the above into notes please", Step("notes")),
        (f"{PASTE} Quiz me on this.", Step("quiz")),
        (f"Make a mind map of the following text. {PASTE}", Step("mindmap")),
        (f"根据下面这段话出3道题：{HAN_PASTE}", Step("quiz", 3)),
        (f"{HAN_PASTE}\n把上面的內容做成閃卡", Step("flashcards")),
        (f"/quiz 5 {PASTE}", Step("quiz", 5)),
        (f"/notes\n{PASTE}", Step("notes")),
    ],
    ids=shortened,
)
def test_pasted_text_is_material_and_not_a_topic(text, step):
    assert route(text) == Route([step], None, from_message=True)


@pytest.mark.parametrize(
    "text",
    [PASTE, f"Quiz\n{PASTE}", f"{PASTE}\n10 questions", f"{PASTE}\nquiz me\n{PASTE}"],
    ids=["prose", "heading", "footer", "middle"],
)
def test_a_paste_alone_asks_for_nothing(text):
    assert route(text, "osmosis", "quiz") == Route()


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        *((said, "osmosis") for said in ("osmosis", "on osmosis please", "ok, let's do osmosis!")),
        ("关于光合作用的", "光合作用"),
        ("就牛頓第一定律吧", "牛頓第一定律"),
        ("how about supply and demand?", "supply and demand"),
        *(
            (said, said)
            for said in ("World War I", "chapter 8", "first aid", "能量守恒", "快速排序")
        ),
        *(
            (said, None)
            for said in ("never mind", "算了", "hello", "你好", "thanks", "", "?", "it")
        ),
        *((said, None) for said in ("what can you do?", "什么是导数？", "I don't know", "/help")),
        ("explain osmosis", None),
        ("the weather outside my window has been rather dreadful all week long", None),
    ],
)
def test_reads_a_reply_to_on_what_topic(text, topic):
    assert as_topic(text) == topic


def test_a_new_skill_needs_only_its_triggers(monkeypatch):
    timeline = Triggers(nouns="time lines?|时间线")
    declared = {**lexicon.skills(), "timeline": SimpleNamespace(triggers=timeline)}
    monkeypatch.setattr(lexicon, "skills", lambda: declared)
    lexicon.lexicon.cache_clear()
    try:
        assert route("/timeline Rome") == Route([Step("timeline")], "Rome")
        assert route("畫一個二戰的時間線") == Route([Step("timeline")], "二戰")
        assert route("a timeline of Rome and 3 questions").steps == [
            Step("timeline"),
            Step("quiz", 3),
        ]
        assert route("my timeline is tight") == Route()
    finally:
        lexicon.lexicon.cache_clear()


PIECES = (
    "quiz me|give me|5|三|道|题|再|and|on|,|\n|:|/quiz|不要|讲讲|的|flashcards|學習包|İ|ß|㎏|X| "
)


@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=12))
def test_any_topic_is_the_learners_own_text(pieces):
    text = " ".join(pieces).replace("\u200b", "")
    for topic in (route(text, None, "quiz").topic, as_topic(text)):
        assert topic is None or (topic and "".join(topic.split()) in "".join(text.split()))


@pytest.mark.parametrize(
    "text", ["explain again but simpler", "explain with an analogy", "讲讲换个说法"]
)
def test_a_manner_is_no_topic(text):
    assert route(text, "osmosis").topic in (None, "osmosis")


@pytest.mark.parametrize(
    ("text", "count", "topic"),
    [
        ("quiz me on osmosis from my notes", None, "osmosis"),
        ("根据我的笔记考考我光合作用", None, "光合作用"),
        ("Quiz me with 1 question on vectors", 1, "vectors"),
        ("根据这份材料出2道题", 2, None),
        ("quiz me on mitosis from the textbook", None, "mitosis"),
        ("quiz me on mitosis using the file I uploaded", None, "mitosis"),
        ("从我的笔记里出5道导数题", 5, "导数"),
        ("根据微积分那篇出3道题", 3, "微积分"),
        ("来3道题，带答案", 3, None),
        ("/quiz 03-probability.md", None, "03-probability.md"),
        ("/quiz 2-limits.md", None, "2-limits.md"),
        ("ugh fine, quiz me on tides", None, "tides"),
        ("1 question on tides", 1, "tides"),
    ],
)
def test_a_source_or_a_single_question(text, count, topic):
    assert route(text) == Route([Step("quiz", count)], topic)


REMARKS = """
    two questions about osmosis | draw 2 cards | 5 cards from a deck of 52 | do these problems
    3 problems of overpopulation | give me 5 exercises for legs | flashcards or notes?
    write 5 survey questions about sleep | i need to do 20 problems for homework
    i need to take a quiz on canvas | let me take notes | ugh, more questions | another quiz??
    quiz me? no thanks
    only 3 questions? | can you do more than 5 questions | 我来出题 | 我要做笔记 | 最后一道题
    帮我写个排序的测试 | 用书上的方法做题 | do these problems: 2x+3=7, 5x-1=9, x/2=4 and 3x+3=12
"""


@pytest.mark.parametrize("text", REMARKS.strip().replace("\n", " | ").split(" | "))
def test_a_skills_noun_in_another_sense_starts_nothing(text):
    assert route(text, "osmosis", "quiz") == Route()


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("根据 03-probability.md 整理笔记", "03-probability.md"),
        ("整理一下02-calculus.md的笔记", "02-calculus.md"),
        ("哈姆雷特的思维导图", "哈姆雷特"),
        ("讲讲多哈", "多哈"),
        ("quiz me on enzymes already", "enzymes"),
        ("flashcards on the problem of evil", "the problem of evil"),
    ],
)
def test_a_topic_is_kept_whole(text, topic):
    assert route(text).topic == topic
