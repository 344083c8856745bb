import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.study.past_papers import PaperQuestion, read_paper

QUESTION_LAYOUTS = {
    "lines": ("{n}. {text}\n", "{letter}. {option}\n"),
    "inline": ("{n}) {text} ", "({letter}) {option}  "),
    "markdown": ("**{n}.** {text}\n\n", "- {letter}) {option}\n"),
    "headings": ("## Question {n}\n\n{text}\n\n", "{small}. {option}\n"),
    "extracted": ("{n} {text}\r\n", "{letter} {option}\r\n"),
}


def across(keys):
    numbers = " | ".join(str(n) for n in range(1, len(keys) + 1))
    return f"| 题号 | {numbers} |\n{'|---' * (len(keys) + 1)}|\n| 答案 | {' | '.join(keys)} |"


def in_fives(keys):
    groups = [(start, keys[start : start + 5]) for start in range(0, len(keys), 5)]
    joint = " " if any(len(key) > 1 for key in keys) else ""
    return "  ".join(f"{at + 1}-{at + len(five)} {joint.join(five)}" for at, five in groups)


def each(style, joint):
    return lambda keys: joint.join(style.format(*pair) for pair in enumerate(keys, start=1))


SCHEME_LAYOUTS = {
    "list": each("{}. {}", "\n"),
    "line": each("{}.{}", " "),
    "explained": each("{}．【答案】{}\n【解析】见课本。", "\n"),
    "down": lambda keys: (
        "| Question | Answer | Marks |\n|-|-|-|\n" + each("| {} | {} | 1 |", "\n")(keys)
    ),
    "across": across,
    "fives": in_fives,
}


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def laid_out(questions, layout, after=""):
    head, line = QUESTION_LAYOUTS[layout]
    return "\n".join(
        head.format(n=n, text=row["question"])
        + "".join(
            line.format(letter=k, small=k.lower(), option=v) for k, v in row["options"].items()
        )
        + after.format(row["answer"])
        for n, row in enumerate(questions, start=1)
    )


@pytest.fixture
def psychology(shared):
    return [
        row
        for row in rows(shared / "data/courses/psychology/questions.jsonl")
        if row["type"] == "mcq"
    ]


@pytest.mark.parametrize("layout", QUESTION_LAYOUTS)
@pytest.mark.parametrize("scheme", [*SCHEME_LAYOUTS, "after each", "apart"])
def test_reads_a_textbooks_questions_in_any_layout(psychology, layout, scheme):
    keys = [row["answer"] for row in psychology]
    paper = "# Psychology 101\n\n" + laid_out(
        psychology, layout, "\nAnswer: {}\n" * (scheme == "after each")
    )
    if scheme in SCHEME_LAYOUTS:
        paper += "\n\nMark scheme\n" + SCHEME_LAYOUTS[scheme](keys)
    read = read_paper(paper, in_fives(keys) if scheme == "apart" else None)
    assert [(q.text, q.options, q.key) for q in read] == [
        (row["question"], list(row["options"].values()), [row["options"][row["answer"]]])
        for row in psychology
    ]


@pytest.mark.parametrize("scheme", [*SCHEME_LAYOUTS, "after each"])
def test_reads_gaokao_papers(shared, scheme):
    questions = rows(shared / "data/marking/gaokao_mcq.jsonl")
    keys = ["".join(row["answer"]) for row in questions]
    paper = "注意事项：\n1．答题前填写姓名。\n2．考试结束后交回。\n一、选择题\n"
    for n, (row, key) in enumerate(zip(questions, keys, strict=True), start=1):
        paper += re.sub(r"^\s*\d+", str(n), row["question"]) + "\n"
        paper += f"【答案】{key}\n【解析】{row['analysis']}\n" * (scheme == "after each")
    if scheme in SCHEME_LAYOUTS:
        paper += "参考答案\n" + SCHEME_LAYOUTS[scheme](keys)
    read = read_paper(paper)
    assert [q.number for q in read] == [str(n) for n in range(1, len(questions) + 1)]
    for question, row, key in zip(read, questions, keys, strict=True):
        assert len(question.options) == 4
        assert question.key == [question.options["ABCD".index(letter)] for letter in key]
        source = "".join(row["question"].split())
        assert all(
            "".join(text.split()) in source for text in [question.text[9:], *question.options]
        )


STRUCTURED = """Instructions
1. Write in black ink.
2. Do not open this paper until told to.

Section A
1. A car travels 100 m in 5 s.
(a) Calculate its speed. [2]
(b) The car brakes.
(i) Name the force that slows it. [1]
(ii) State one effect of that force. [1]
Page 1 of 2
2. Consider these statements:
1. Mass is a vector.
2. Weight is a force.
3. Speed is a scalar.
Which are true?
A. 1 and 2
B. 2 and 3

Section B
1. Explain why the sky is blue. (6 marks)
2. Define power.
"""
STRUCTURED_SCHEMES = [
    "1(a) 20 m/s\n1(b)(i) friction\n1(b)(ii) heating\n2 B\nSection B\n1. Short waves scatter more.",
    "1. (a) 20 m/s (b) (i) friction (ii) heating\n2. B\nSection B\n1. Short waves scatter more.",
    "| 1a | 20 m/s |\n| 1(b)(i) | friction |\n| 1(b)(ii) | heating |\n| 2 | B |\n## Section B\n"
    "| 1 | Short waves scatter more. |",
]


@pytest.mark.parametrize("scheme", STRUCTURED_SCHEMES)
def test_parts_keep_their_stem_and_sections_their_own_numbers(scheme):
    read = read_paper(STRUCTURED, scheme)
    assert read == read_paper(f"{STRUCTURED}\nANSWERS\n{scheme}")
    assert [(q.number, q.key, q.marks) for q in read] == [
        ("1(a)", ["20 m/s"], 2),
        ("1(b)(i)", ["friction"], 1),
        ("1(b)(ii)", ["heating"], 1),
        ("2", ["2 and 3"], None),
        ("1", ["Short waves scatter more."], 6),
        ("2", [], None),
    ]
    assert read[1].text == (
        "A car travels 100 m in 5 s.\n\nThe car brakes.\n\nName the force that slows it."
    )


def test_a_chinese_question_in_parts_shares_out_its_answer():
    paper = "17．（12分）已知 f(x)=x²。\n（1）求 f(2)；\n（2）求 f'(x)。\n"
    paper += "【答案】（1）4（2）2x\n【解析】（1）代入。（2）求导。"
    assert read_paper(paper) == [
        PaperQuestion("17(1)", "已知 f(x)=x²。\n\n求 f(2)；", [], ["4"], "代入。"),
        PaperQuestion("17(2)", "已知 f(x)=x²。\n\n求 f'(x)。", [], ["2x"], "求导。"),
    ]


@pytest.mark.parametrize(("paper", "keys"), [
    ("1. What is 2+2?\n2. Name a gas.\n\n**Answers:** 1. 4  2. neon", [["4"], ["neon"]]),
    ("Q1. A ball of mass\n2.5 kg falls. Find\n(a) its weight\nAnswer: 25 N\n(b) its speed\n"
     "Answer: 20 m/s", [["25 N"], ["20 m/s"]]),
    ("一、选择题\n1.质数是（ ）\nA.4 B.5 C.6\n2.偶数是（ ）\nA、4 B、5 C、7\n"
     "二、填空题\n3.1+1=____.\n"
     "期末数学参考答案\n题号 1 2\n答案 B A\n二、填空题\n3．解：2", [["5"], ["4"], ["2"]]),
    ("1. Which?\nA. x\nB. y\n2. Which?\nA. p\nB. q\n3. Which?\nA. r\nB. s\n## Answers\n"
     "1. **B** — see above\n3. The correct answer is A.", [["y"], [], ["r"]]),
])  # fmt: skip
def test_finds_keys(paper, keys):
    assert [question.key for question in read_paper(paper)] == keys


def test_a_run_of_letters_that_does_not_add_up_gives_no_keys():
    paper = "".join(f"{n}. Which?\nA. x\nB. y\n" for n in (1, 2, 3))
    assert [q.key for q in read_paper(paper, "1-3 AB")] == [[], [], []]


@pytest.mark.parametrize("text", [
    "",
    "To make tea:\n1. Boil water.\n2. Add leaves.\n3. Wait.\nThat is all.",
    "记忆分三个阶段：\n1、编码\n2、储存\n3、提取",
    "1. What is memory?\nIt is a set of processes.\n2. Why forget?\nTraces fade.",
])  # fmt: skip
def test_a_numbered_list_is_not_a_paper(text):
    assert read_paper(text) == []


def test_a_textbook_is_not_a_paper(shared):
    chapters = sorted((shared / "data/courses/psychology").glob("*.md"))
    assert chapters
    assert [read_paper(path.read_text(encoding="utf-8")) for path in chapters] == [[]] * len(
        chapters
    )


PIECES = ["1. ", "2. ", "1-3 ", "A. ", "B. ", "C. ", "(a) ", "(b) ", "(i) ", "\n", "\n", "x?",
          "| ", "1 ",           "AB", "Answer: ", "Answers\n", "【解析】", "[2]", "# "]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_a_key_is_always_one_of_the_options(text):
    for question in read_paper(text) + read_paper(text, text):
        assert question.text
        assert not question.options or set(question.key) <= set(question.options)
