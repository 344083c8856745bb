import pytest

from tutorgraph import route
from tutorgraph.study.effort import Situation, choose_effort
from tutorgraph.study.messages.references import LAST, Reference, find_reference
from tutorgraph.study.messages.signals import is_follow_up
from tutorgraph.study.plan import make_plan

RECENT = "photosynthesis 光合作用 chlorophyll absorbs light 叶绿素吸收光能"


def effort(message, **situation):
    routed = route(message, "photosynthesis")
    return choose_effort(
        Situation(
            message=message,
            plan=make_plan(routed.steps, routed.topic or "", "en", "turn"),
            artifact_topics=["Photosynthesis", "b", "c", "d", "e", "tides"],
            reference=find_reference(message),
            follow_up=is_follow_up(message, RECENT),
            **situation,
        )
    )


@pytest.mark.parametrize(
    ("level", "messages"),
    [
        ("high", ["study pack on tides", "Prove that it is irrational", "推导一下这个公式"]),
        (
            "medium",
            [
                "2 questions and 2 flashcards",
                "mind map",
                "give me 3 questions",
                "what is 17 * 23?",
                "and 15% of 80?",
                "solve it for x",
                "What's the derivative of x^2?",
                "If it goes 60 km in 2 hours, how fast is it?",
                "算一下这个",
                "求这个函数的极值",
                "I still don't get it",
                "我还是不懂",
                "還是不明白",
                "I think you're wrong",
                "are you sure?",
                "不对吧，应该是叶绿体",
            ],
        ),
        (
            "low",
            [
                "Explain black holes",
                "flashcards on tides",
                "Who won at Waterloo?",
                "什么是量子计算？",
            ],
        ),
        (
            None,
            [
                "hi",
                "你好",
                "thanks, that helped",
                "谢谢，我懂了",
                "why is that?",
                "give me an example",
                "What does chlorophyll absorb?",
                "它有哪些应用？",
                "叶绿素为什么是绿的",
                "4 flashcards",
                "make notes",
                "why is question 3 B?",
                "第3步的导数为0是什么意思？",
                "What about C4 plants?",
            ],
        ),
    ],
)
def test_the_level_follows_the_task(level, messages):
    assert {message: effort(message).level for message in messages} == dict.fromkeys(
        messages, level
    )


def test_a_quiz_with_a_source_on_a_recent_topic_is_light():
    assert effort("3 questions", has_source=True).mode == "light"


def test_deep_thinking_wins():
    assert effort("hi", deep_thinking=True).level == "high"


@pytest.mark.parametrize(
    ("message", "template"),
    [
        ("why step 2?", "worked_step"),
        ("why is q2 B", "why_this_answer"),
        ("how does it differ from respiration?", "compare"),
    ],
)
def test_a_light_turn_gets_a_template(message, template):
    assert effort(message).template == template


@pytest.mark.parametrize(
    ("message", "reference"),
    [
        ("Why is Question #2 B?", Reference("quiz", [2])),
        ("explain questions 2 and 4", Reference("quiz", [2, 4])),
        ("the third question confused me", Reference("quiz", [3])),
        ("what about the second one?", Reference("quiz", [2])),
        ("what about the last card", Reference("flashcards", [LAST])),
        ("第十二題為什麼", Reference("quiz", [12])),
        ("第２道题", Reference("quiz", [2])),
        ("这道题为什么选B", Reference("quiz", [])),
        ("why is it B?", Reference("quiz", [])),
        ("第三步怎么来的", Reference("step", [3])),
        ("why is a leaf green?", None),
        ("what has atomic number 6?", None),
        ("I have 2 questions", None),
        ("第二次世界大战", None),
    ],
)
def test_references(message, reference):
    assert find_reference(message) == reference
