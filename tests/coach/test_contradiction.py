import pytest

from tutorgraph.coach.contradiction import contradicts

CONTRADICTORY = [
    ("my exam is in room 14", "my exam is in room 12"),
    ("My exam is now in room B4.", "my exam is in room 12"),
    ("my exam is on Friday", "my exam is on Monday"),
    ("my maths exam is on 5 July", "my maths exam is on June 3rd"),
    ("my exam is at 2 pm", "my exam is at 9:30"),
    ("my boyfriend is called Sam", "My boyfriend is called Tom"),
    ("my teacher is Ms Wang", "my teacher is Mr Li"),
    ("my name is Ada", "my name is Grace"),
    ("my favourite colour is green", "my favourite colour is blue"),
    ("I'm in grade 11", "I'm in grade 10"),
    ("I prefer detailed answers", "I prefer short answers"),
    ("I don't like diagrams", "I like diagrams"),
    ("I am no longer vegetarian", "I am vegetarian"),
    ("我的专业是物理", "我的专业是化学"),
    ("我的考试在14号教室", "我的考试在12号教室"),
    ("我的考试在周五", "我的考试在周一"),
    ("我男朋友叫小明", "我男朋友叫汤姆"),
    ("我不喜欢图表了", "我喜欢图表"),
]
COMPATIBLE = [
    ("my exam is open book", "my exam is in room 12"),
    ("my exam is on Monday", "my exam is in room 12"),
    ("my exam is at 9 am", "my exam is on 3 June"),
    ("my exam is 2 hours long", "my exam is 40 questions long"),
    ("my exam is in French", "my exam is in London"),
    ("my exam is not in room 14", "my exam is in room 12"),
    ("my paper 2 exam is on Friday", "my paper 1 exam is on Monday"),
    ("my maths exam is in May", "my physics exam is in June"),
    ("my teacher is strict", "my teacher is Mr Li"),
    ("my school is far away", "my school is called Oakfield"),
    ("my name is hard to spell", "my name is Ada"),
    ("my major is hard", "my major is physics"),
    ("my sister is called Ann", "my sister is called Jo"),
    ("I am allergic to shellfish", "I am allergic to peanuts"),
    ("I prefer diagrams", "I prefer short answers"),
    ("I prefer tables", "I prefer diagrams"),
    ("I like long walks", "I prefer short answers"),
    ("I like football examples", "I like cooking examples"),
    ("我的考试是开卷的", "我的考试在12号教室"),
    ("我的学校在北京", "我的学校是重点中学"),
    ("我的高二考试在周五", "我的高一考试在周一"),
    ("我的妹妹叫小红", "我的妹妹叫小丽"),
]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [(*pair, True) for pair in CONTRADICTORY] + [(*pair, False) for pair in COMPATIBLE],
)
def test_contradicts(first, second, expected):
    assert contradicts(first, second) == contradicts(second, first) == expected
    assert not contradicts(first, first)
