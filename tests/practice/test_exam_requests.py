import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.practice.scene import TODAY
from tutorgraph.study.exam.request import read_request


def read(message):
    return read_request(message, TODAY)  # Monday 1 March 2027


@pytest.mark.parametrize(
    ("message", "day", "minutes", "subject"),
    [
        ("My exam is on 15 March, chapters 3, 6 and 8, 40 minutes a day", "03-15", 40, ""),
        ("exam in 9 days", "03-10", None, ""),
        ("I have a biology test on Friday", "03-05", None, "biology"),
        (
            "my Organic Chemistry final is March 15th, 2027 at 9am",
            "03-15",
            None,
            "organic chemistry",
        ),
        ("Midterm next Friday. 1.5 hours per day", "03-12", 90, ""),
        ("I've got an exam in two weeks and can do half an hour a day", "03-15", 30, ""),
        ("EXAM 2027-04-03, an hour and a half every day", "04-03", 90, ""),
        ("exam on 15/3", "03-15", None, ""),
        ("exam on 3/15/27, 1h30 a day", "03-15", 90, ""),
        ("My exam is on Monday the 15th of March", "03-15", None, ""),
        ("10 days until my physics exam", "03-11", None, "physics"),
        ("Tomorrow I have a maths test", "03-02", None, "maths"),
        ("So nervous, exam on the 20th, can you make me a study plan?", "03-20", None, ""),
        ("my exam's on friday, ch. 2 and 4, 20 mins daily", "03-05", 20, ""),
        ("My exam is on 15 March and chapters 3, 6 and 8 are on it", "03-15", None, ""),
        ("help me prepare for my exam on 15 March", "03-15", None, ""),
        ("Plan my revision for 15 March", "03-15", None, ""),
        ("我要在三周后考试", "03-22", None, ""),
        ("/plan 15 March", "03-15", None, ""),
        ("下周五考试", "03-12", None, ""),
        ("3月15号考试，每天一小时", "03-15", 60, ""),
        ("我三月十五日有生物考试，第3、6、8章，每天一个半小时", "03-15", 90, "生物"),
        ("距离期末考试还有９天", "03-10", None, ""),
        ("下週五考物理，每天４０分鐘", "03-12", 40, "物理"),
        ("我的高数考试在4月3号上午", "04-03", None, "高数"),
        ("两周后考试，帮我制定复习计划", "03-15", None, ""),
        ("03/04考试", "03-04", None, ""),
        ("后天考试，一天能学两小时", "03-03", 120, ""),
    ],
)
def test_reads_a_request(message, day, minutes, subject):
    request = read(message)
    assert (request.action, request.problem, request.topics) == ("plan", None, ())
    assert (request.day, request.minutes, request.subject) == (
        date.fromisoformat(f"2027-{day}"),
        minutes,
        subject,
    )


@pytest.mark.parametrize(
    ("message", "topics"),
    [
        ("My exam is on Friday, it covers osmosis, mitosis and ATP", ("osmosis", "mitosis", "atp")),
        ("I have a test on osmosis and mitosis on Friday", ("osmosis", "mitosis")),
        ("exam on Friday on osmosis, 20 min a day", ("osmosis",)),
        ("周五考试，范围是光合作用和细胞分裂，每天半小时", ("光合作用", "细胞分裂")),
        ("exam on Friday covering chapters 3, 6 and 8", ()),
    ],
)
def test_reads_topics(message, topics):
    assert read(message).topics == topics


@pytest.mark.parametrize(
    ("message", "problem"),
    [
        ("my exam is on 03/04", "ambiguous"),
        ("exam on 03.04.2027", "ambiguous"),
        ("My exam is on 20 February", "past"),
        ("2026年3月15日考试", "past"),
        ("exam on 31 April", "impossible"),
        ("my exam is next month", "vague"),
        ("make me a study plan for my exam", "vague"),
        ("exam in 999999999 days", "impossible"),
        ("exam on 15 March 2037", "distant"),
        ("exam on Friday, 30 hours a day", "minutes"),
    ],
)
def test_names_what_is_wrong(message, problem):
    assert read(message).problem == problem


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("make it 30 minutes a day", {"action": "change", "minutes": 30}),
        ("改成每天两小时吧", {"action": "change", "minutes": 120}),
        ("my exam moved to the 20th", {"action": "change", "day": date(2027, 3, 20)}),
        ("The exam was moved from 15 March to 2 April", {"day": date(2027, 4, 2)}),
        ("my physics exam was postponed by a week", {"shift": 7, "subject": "physics"}),
        ("考试提前了三天", {"shift": -3}),
        ("生物考试改到20号了", {"day": date(2027, 3, 20), "subject": "生物"}),
        ("cancel my biology exam", {"action": "cancel", "subject": "biology"}),
        ("取消复习计划", {"action": "cancel", "subject": ""}),
        ("What's my plan for today?", {"action": "show"}),
        ("今天的阅读完成了", {"action": "done"}),
    ],
)
def test_reads_later_messages(message, expected):
    assert vars(read(message)).items() >= expected.items()


@pytest.mark.parametrize(
    "message",
    [
        "I failed my exam on Monday",
        "我明天有测验，好紧张",
        "when is the exam?",
        "explain the Marshall Plan",
        "I have an exam tomorrow, explain osmosis",
        "I have an exam tomorrow and I'm so nervous",
        "I have a test on osmosis tomorrow, I'm scared",
        "I have a test on osmosis tomorrow, give me 5 questions",
        "exam tomorrow, give me 10 questions on chapter 3",
        "test me tomorrow",
        "quiz on Friday's lecture",
        "quiz on 9/11",
        "make a test for tomorrow",
        "Is the exam on Friday?",
        "I have a blood test on Friday",
        "The Trinity test was on 16 July 1945",
        "How did the imperial exam change in the 7th century",
        "I run 30 minutes a day",
        "Tom studies 2 hours a day for a test in 5 days. Find the total.",
        "make a plan for my essay",
        "上周五考砸了",
        "明天考虑一下",
        "明天不考试",
        "明天考什么",
        "明天考我",
        "明天考试加油",
        "help me prepare for my exam",
        "what should I study tomorrow",
        "明天考试，给我出几道第三章的题",
        "讲讲第一个五年计划",
    ],
)
def test_leaves_other_messages_alone(message):
    assert read(message) is None


def test_everyday_requests_plan_nothing(shared):
    lines = (shared / "data/routing/clinc150.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    assert [text for text in texts if (got := read(text)) and got.action != "show"] == []


WORDS = "exam|考试| on | in |,|31|0|2|/|.|月|号|feb| days|"
WORDS += "下|周五|the |th|每天|小时|moved to |万|9999"


@given(
    st.lists(st.sampled_from(WORDS.split("|")), max_size=12),
    st.dates(date(2000, 1, 1), date(2100, 1, 1)),
)
def test_never_plans_for_the_past(words, today):
    request = read_request("exam " + "".join(words), today)
    assert request is None or request.day is None or request.day >= today


@pytest.mark.parametrize(
    ("message", "minutes"),
    [
        ("my exam is tomorrow, I have 3 hours", 180),
        ("my exam is tomorrow at 9am on chapter 8, I have 90 minutes tonight", 90),
        ("/plan tomorrow, chapter 8, 3 hours", 180),
        ("明天考试，考微积分，今晚有3小时", 180),
        ("明天上午考微积分，我今晚还有两个半小时", 150),
        ("my exam is tomorrow, 3 hours long", None),
        ("my exam is on Friday, I have 3 hours", None),
        ("今天考试有2个小时", None),
    ],
)
def test_the_time_left_on_the_eve_is_the_time_for_the_day(message, minutes):
    request = read(message)
    assert (request and request.minutes) == minutes
