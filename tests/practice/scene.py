"""A fixed time and place for the tests, and short ways to make things."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tutorgraph.study.deck.cards import Flashcard
from tutorgraph.study.mastery import Attempt

ZONE = ZoneInfo("Asia/Shanghai")
NOW = datetime(2027, 3, 1, 20, tzinfo=ZONE)  # a Monday
TODAY = NOW.date()


def later(days=0, **more):
    return NOW + timedelta(days, **more)


def flashcard(name, **fields):
    return Flashcard(**{"id": f"f{name}", "front": f"{name} + 1", "back": f"is {name}"} | fields)


def attempt(number, score, **fields):
    usual = {
        "id": f"a{number}",
        "artifact": "quiz",
        "number": number,
        "topic": "Osmosis",
        "question": f"Question {number}",
        "answer": "salt",
        "key": "water",
        "at": later(seconds=number),
    }
    return Attempt(score=score, **usual | fields)
