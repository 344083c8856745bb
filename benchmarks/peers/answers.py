"""The stand-in's answers to every system: the same prose, and the same quiz questions."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from tests.standin import Answer, Seen, StandIn
from tests.standin.tutor import Tutor
from tutorgraph.context.tokens import clip

_SHORT_REPLY = 40


class Answers(Tutor):
    """DeepTutor's quiz has a protocol. It is followed by the shortest way, with no detours."""

    def __call__(self, seen: Seen) -> Answer:
        if "You are the Exploration Agent" in seen.system:
            return Answer(f"``FINISH``\n{clip(self.prose(), _SHORT_REPLY)}")
        if "You are the Quiz Planner" in seen.system:
            plan = {"analysis": "Five choices.", "templates": [self._outline(n) for n in range(5)]}
            return Answer(f"``PLAN``\n{json.dumps(plan)}")
        if "You are writing **one** quiz question" in seen.system:
            return Answer(f"``FINISH``\n{json.dumps(self._question())}")
        return super().__call__(seen)

    def _outline(self, index: int) -> dict[str, str]:
        kind = {"question_type": "choice", "difficulty": "medium"}
        return {"question_id": f"q_{index + 1}", "topic": self.word(), **kind}

    def _question(self) -> dict[str, object]:
        made = self.quiz()
        options = [made["answer"], *(wrong for wrong, _ in made["distractors"])]
        return {
            "question_type": "choice",
            "question": made["question"],
            "options": dict(zip("ABCD", options, strict=True)),
            "correct_answer": "A",
            "explanation": made["rationale"],
        }


@contextmanager
def standing_in() -> Iterator[StandIn]:
    with StandIn() as standin:
        standin.respond = Answers()
        yield standin
