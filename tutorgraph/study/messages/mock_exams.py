"""Requests to practise as in an exam: a timed mock, a past paper or its like, or weak points."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from tutorgraph.study.exam.dates import DURATION, minutes_in
from tutorgraph.study.messages.numerals import NUMBER, read_number
from tutorgraph.study.messages.vocabulary import PLEASE, curt
from tutorgraph.text import rule, simplified

MINUTES_PER_QUESTION = 2
MOCK_QUESTIONS = 10
_LONGEST_REQUEST = 300
_LONGEST_MOCK = 600

_CUE = rule("mock|exam|test|timed|paper|weak|mistake|wrong|missed|模|测|真题|年|卷|错题|弱", re.I)
_MOCK = (
    r"\b(?:mock(?: (?:exam|test|paper)|(?=$|[,.?!]| (?:on|with|please)))|practice exam"
    r"|timed (?:exam|test|quiz))\b|模拟(?:考试?"
    r"|测[试验]|试?卷)|模考|限时测[试验]"
)
_PAPER = (
    r"\b(?:(?:past|old|last year's|exam) (?:exam )?paper|past exam)s?\b|真题|往年(?:的)?(?:试?卷"
    r"|考?题)|[这那][份套张]试?卷子?"
)
_REQUEST = rule(
    r"/(?:mock|paper)\b|(?:give me|gimme|let'?s|let me|can (?:i|we) have|make|set|start|run|create"
    r"|write|do|take|sit|try|practi[sc]e|quiz me|test me|imitate)\b"
    r"|来|出|做|开始|练|刷|进行|安排|生成|仿照?|模仿|按照?|照着|用|给我|我[想要]"
    rf"|(?:an? )?(?:{NUMBER}[- ]\w+ )?(?:{_MOCK})(?:$|[,:，： ]*(?:on|about|covering|for|\d))",
    re.IGNORECASE,
)
_IS_MOCK, _IS_PAPER = rule(f"^/mock|{_MOCK}", re.I), rule(f"^/paper|{_PAPER}", re.I)
_SOMETHING_ELSE = rule(
    r"\b(?:how|why|tips?|advice|plan|notes|flashcards?|explain|discuss|talk|don'?t|not|you think"
    r"|mocks? up)\b"
    r"|\bdo (?:i|you|we|mock|past)\b|怎么|如何|为什么|建议|计划|笔记|闪卡|讲|不[要想]|[了过][，。]"
    r"|得(?:不|很)",
    re.IGNORECASE,
)
_A_REMARK = rule(
    r"\b(?:tomorrow|yesterday|next week|(?:for|after|before) (?:my|the) mock|useful|worth)\b"
    r"|明天|昨天|下周|有用|有没有必要|重要|好[难累]|[考试]了\W*$",
    re.IGNORECASE,
)
_ON_WEAK_POINTS = rule(
    r"(?:/quiz|(?:quiz|test) me|(?:give me|ask me) .{0,20}questions)"
    r"(?: on| about)? (?:my (?:weak\w*|mistakes)(?: \w+)?|what i (?:got wrong"
    r"|missed))"
    r"|(?:给我)?(?:(?:考考我|测测我|考我|练一?练)我?的?|针对我?的?)(?:错题|薄弱\w{1,3}?"
    r"|弱项)(?:出.{0,4}题)?",
    re.IGNORECASE,
)
_IMITATE = rule(r"\b(?:imitate|like|similar|style|modell?ed)\b(?<!'d like)|仿|类似|风格|照着", re.I)
_DURATION = rule(DURATION, re.IGNORECASE)
_COUNT = rule(rf"({NUMBER})[- ]?(?:(?:\w+ )?questions?\b|道题?|题)", re.IGNORECASE)
_TOPICS = rule(
    r"(?:\b(?:on|about|covering|over)\b|^/mock|[:：]|关于|范围是?|涵盖|包括)(.+)"
    r"|(?:一[场次套份个])(.+?)的?(?=模拟|模考)",
    re.IGNORECASE,
)
_BETWEEN_TOPICS = rule(r"[,，、;；]| and |和(?!平)", re.IGNORECASE)
_TRIMMINGS = rule(
    rf"^(?:\W|with\b|in\b|for\b|限时|共)+|(?:\W|\b(?:{PLEASE}|with|in|for)|的?(?:{_MOCK})|吧)+$",
    re.I,
)


@dataclass(frozen=True)
class ExamPractice:
    kind: Literal["mock", "paper", "imitation", "weak"]
    count: int | None
    minutes: int | None
    topics: list[str]


def read_exam_practice(message: str) -> ExamPractice | None:
    text = simplified(message[:_LONGEST_REQUEST]).replace("’", "'")
    if len(message) > _LONGEST_REQUEST or not _CUE.search(text):
        return None
    count = read_number(found[1]) if (found := _COUNT.search(text)) else None
    if _ON_WEAK_POINTS.fullmatch(curt(text)):
        return ExamPractice("weak", count, None, [])
    mock, paper = _IS_MOCK.search(text), _IS_PAPER.search(text)
    if not (mock or paper) or not any(map(_REQUEST.match, (text, curt(text)))):
        return None
    if (_SOMETHING_ELSE.search(text) or _A_REMARK.search(text)) and not text.startswith("/"):
        return None
    minutes = _minutes(text)
    if paper:
        return ExamPractice("imitation" if _IMITATE.search(text) else "paper", count, minutes, [])
    count = count or MOCK_QUESTIONS
    return ExamPractice("mock", count, minutes or MINUTES_PER_QUESTION * count, _topics(text))


def rejoined(topics: list[str], studied: Iterable[str]) -> list[str]:
    """Two listed topics are one where the learner has studied them so: "supply and demand"."""
    for whole in studied:
        parts = [part.strip().casefold() for part in _BETWEEN_TOPICS.split(whole)]
        if len(parts) == 2 and "," not in whole and set(parts) <= set(map(str.casefold, topics)):
            topics = [whole, *(topic for topic in topics if topic.casefold() not in parts)]
    return topics


def _minutes(text: str) -> int | None:
    found = _DURATION.search(text)
    return (min(minutes_in(found), _LONGEST_MOCK) or None) if found else None


def _topics(text: str) -> list[str]:
    text = _COUNT.sub(" ", _DURATION.sub(" ", text))
    listed = (found[1] or found[2]) if (found := _TOPICS.search(text)) else ""
    topics = (_TRIMMINGS.sub("", topic) for topic in _BETWEEN_TOPICS.split(listed))
    return list(dict.fromkeys(filter(None, topics)))
