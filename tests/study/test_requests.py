"""Requests that are read by rule: exam practice and errands."""

from xml.etree.ElementTree import fromstring

import pytest

from tutorgraph.practice.mindmap_formats import as_mermaid, as_opml
from tutorgraph.study.messages.errands import Export, Review, ShowProgress, read_errand
from tutorgraph.study.messages.mock_exams import ExamPractice, read_exam_practice
from tutorgraph.study.skills.mindmap import Node


@pytest.mark.parametrize(
    ("message", "asked"),
    [
        ("mock exam", ExamPractice("mock", 10, 20, [])),
        (
            "Give me a 30-minute mock exam on osmosis, enzymes and tides",
            ExamPractice("mock", 10, 30, ["osmosis", "enzymes", "tides"]),
        ),
        (
            "can I take a practice exam with 6 questions in half an hour?",
            ExamPractice("mock", 6, 30, []),
        ),
        ("/mock algebra, 5 questions", ExamPractice("mock", 5, 10, ["algebra"])),
        ("来一场导数和积分的模拟考试，45分钟", ExamPractice("mock", 10, 45, ["导数", "积分"])),
        ("模擬考試", ExamPractice("mock", 10, 20, [])),
        ("I'd like to practise the past paper", ExamPractice("paper", None, None, [])),
        ("做2022年的真题", ExamPractice("paper", None, None, [])),
        ("仿照真题出5道题", ExamPractice("imitation", 5, None, [])),
        (
            "can u give me a 1.5 hour mock exam on cells pls",
            ExamPractice("mock", 10, 90, ["cells"]),
        ),
        ("麻烦给我来一场一个半小时的模拟考试", ExamPractice("mock", 10, 90, [])),
        ("can u quiz me on what i got wrong", ExamPractice("weak", None, None, [])),
        ("我要模考了", None),
        ("I failed my mock exam", None),
        ("Do mock exams help?", None),
        ("give me tips for my mock exam", None),
        ("have a mock exam tomorrow, so nervous", None),
        ("make a mock object in Python", None),
        ("模拟考试没考好", None),
        ("做真题有用吗", None),
    ],
)
def test_exam_practice(message, asked):
    assert read_exam_practice(message) == asked


@pytest.mark.parametrize(
    ("errand", "messages"),
    [
        (
            Review(),
            [
                "What’s due?",
                "what is due today",
                "let's review",
                "review my flashcards",
                "anything due?",
                "redo the ones I got wrong",
                "错题再做一遍",
                "今天要复习什么？",
                "開始複習",
                "有什么到期的卡片吗",
            ],
        ),
        (
            ShowProgress(),
            ["how am I doing?", "how did I do?", "show my progress", "我的学习进度怎么样"],
        ),
        (
            Export("apkg", "flashcards"),
            ["Export my flashcards", "hey can u export my cards", "把闪卡导出到Anki"],
        ),
        (Export("ics", None), ["export my plan", "add the plan to my calendar", "导出复习计划"]),
        (Export("markdown", "notes"), ["save these notes as Markdown"]),
        (
            None,
            [
                "what is due process?",
                "review this essay",
                "no review",
                "复习一下光合作用",
                "export tariffs",
                "progress in medicine",
            ],
        ),
    ],
)
def test_errands(errand, messages):
    assert {message: read_errand(message) for message in messages} == dict.fromkeys(
        messages, errand
    )


def test_a_label_stays_text_in_mermaid_and_opml():
    label = 'f(x) < "a"] & %%'
    branches = [Node(label=label, children=[Node(label="叶")])]
    assert [node.get("text") for node in fromstring(as_opml("T", branches)).iter("outline")] == [
        "T",
        label,
        "叶",
    ]
    assert (
        as_mermaid("T", branches).splitlines()[2] == '    n1["f(x) #60; #34;a#34;] #38; #37;#37;"]'
    )
