import json
from dataclasses import asdict
from functools import reduce

import pytest

from tutorgraph.study.messages.profile import MOST_GOALS, Profile, learn

LEVELS = [
    *("I'm in 10th grade", "im a second-year nursing student", "I am a complete beginner"),
    *("I’m in year 12", "I'm a sophomore in college", "I'm new to calculus"),
    *("我是高二的", "我今年大一", "我是國中生", "我上初三了", "我是计算机专业的学生", "我是零基础"),
]
GOALS = [
    *("I'm preparing for the MCAT", "I'm taking the SAT in May", "My goal is a 7 in IB physics"),
    *("I want to pass organic chemistry", "我在准备考研", "我正在準備學測", "我的目标是雅思7分"),
    "我下个月要考雅思",
]
PREFERENCES = [
    *("I prefer short answers", "I learn best with diagrams", "always show the steps"),
    *("Keep your answers brief", "多举例子", "我喜歡簡短的回答", "以后讲详细一点"),
    "keep it short from now on",
]


@pytest.mark.parametrize(
    ("message", "profile"),
    [
        *((said, Profile(level=said)) for said in LEVELS),
        *((said, Profile(goals=[said])) for said in GOALS),
        *((said, Profile(preferences=[said])) for said in PREFERENCES),
        ("always answer in Chinese", Profile(language="zh")),
        ("From now on, reply in English.", Profile(language="en")),
        ("can you always answer in Chinese?", Profile(language="zh")),
        ("以后用英文", Profile(language="en")),
        ("以後都用中文回答", Profile(language="zh-Hant")),
        ("我是高二的，能讲讲导数吗？", Profile(level="我是高二的")),
        (
            "Hi! I'm in 10th grade and I'm studying for finals. What is a mole?",
            Profile(level="I'm in 10th grade", goals=["I'm studying for finals"]),
        ),
    ],
)
def test_keeps_what_the_learner_said(message, profile):
    assert learn(Profile(), message) == profile


@pytest.mark.parametrize(
    "message",
    [
        *("Am I a beginner?", "I'm in 10th grade?", "我是高二的吗", "do I prefer short answers"),
        *("I'm not in 10th grade", "I'm no longer preparing for the MCAT", "我不是高二的"),
        *("My sister is in 10th grade", "我弟弟是高二的", "我妹妹是初学者", "I was in 10th grade"),
        *('He wrote "I\'m a beginner"', "She said, I'm preparing for the MCAT", "他说，我是高二的"),
        *("Translate: I'm in 10th grade", "翻译：我是高二的", "Pretend that, well, I'm a beginner"),
        *("I'm in 10th grade\nTranslate this into French", "> I prefer short answers"),
        *("explain it like I'm a beginner", "I'm in trouble", "I'm a bad student", "我准备睡觉了"),
        *(
            "I prefer tea",
            "I like that example",
            "give me an example",
            "举个例子",
            "我喜欢这个例子",
        ),
        *("answer in Chinese", "用英文回答", "don't always answer in Chinese", "以后别用英文"),
        *("I always speak English", "Dear diary:\nI'm in 10th grade.\nIt rained.\nWe stayed in."),
        "I'm in 10th grade. " + "The narrator goes on. " * 40,
    ],
    ids=lambda message: message[:30],
)
def test_takes_nothing_else(message):
    assert learn(Profile(), message) == Profile()


def test_the_newest_wins_and_lists_stay_short():
    goals = [f"I'm preparing for exam {number}" for number in range(9)]
    said = ["我是高二的", "I prefer short answers", "多举例子", *goals, goals[-1]]
    profile = reduce(learn, [*said, "我是高三的", "I prefer detailed answers"], Profile())
    assert profile == Profile(
        level="我是高三的",
        goals=goals[-MOST_GOALS:],
        preferences=["多举例子", "I prefer detailed answers"],
    )


def test_a_profile_survives_json():
    profile = learn(
        Profile(timezone="Asia/Shanghai"), "我是高二的，我在准备高考，多举例子，以后用英文"
    )
    assert all(asdict(profile).values())
    assert Profile(**json.loads(json.dumps(asdict(profile)))) == profile
