"""Made-up memories, in both languages, among which the right one has to be found."""

import random
from itertools import product

from tutorgraph.coach.memory import Tag

_SUBJECTS = "algebra chemistry history French statistics biology economics physics poetry law"
_TIMES = ("on Mondays", "after lunch", "late at night", "before exams", "at weekends", "in winter")
_PLACES = ("at home", "in the library", "on the bus", "at school", "in a cafe")
_PEOPLE = ("friend Maya", "cousin Leo", "classmate Priya", "teacher Mr Okafor", "sister Ana")
_FACTS: tuple[tuple[Tag, str], ...] = (
    ("PREF", "likes worked examples in {subject} {time} {place}"),
    ("EFFECTIVE", "a short timer helped with {subject} {time} {place}"),
    ("PROC", "puts off {subject} homework {time} {place}"),
    ("SOMA", "gets a headache from {subject} {time} {place}"),
    ("SOMA", "feels sleepy over {subject} {time} {place}"),
    ("EMO", "argued with {person} about {subject} {time} {place}"),
    ("EMO", "misses revising {subject} with {person} {time} {place}"),
    ("EMO", "was proud of beating {person} at {subject} {time} {place}"),
    ("EMO", "feels lonely without {person} during {subject} {time} {place}"),
    ("EMO", "{when}在{where}和{who}因为{what}吵过架"),
    ("EMO", "{when}在{where}学{what}时很想念{who}"),
    ("EMO", "{who}{when}在{where}夸过自己的{what}"),
)
_HAN = {
    "what": "代数 化学 历史 法语 统计 生物 经济 物理 诗歌 法律",
    "when": "周一 午饭后 深夜 考试前 周末 冬天",
    "where": "家里 图书馆 公交车上 学校 食堂",
    "who": "朋友小林 表哥阿杰 同学小雨 王老师 姐姐",
}


def others(count: int) -> list[tuple[Tag, str]]:
    """Distinct ones, the same in every run. None is about a boyfriend."""
    english = (_SUBJECTS.split(), _TIMES, _PLACES, _PEOPLE)
    chinese = product(*(words.split() for words in _HAN.values()))
    names = ("subject", "time", "place", "person", *_HAN)
    made = {
        (tag, fact.format_map(dict(zip(names, (*one, *other), strict=True))))
        for one, other in zip(product(*english), chinese, strict=True)
        for tag, fact in _FACTS
    }
    return random.Random(0).sample(sorted(made), count)
