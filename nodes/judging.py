"""What code cannot decide about a quiz goes to a model: free answers, and disputed keys."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from tutorgraph.context.packer import Context, pack
from tutorgraph.errors import TutorError
from tutorgraph.graph.state import State
from tutorgraph.models.asking import as_messages
from tutorgraph.models.contract import Request
from tutorgraph.nodes.gathering.past import gather_history
from tutorgraph.nodes.instructions import render_instructions
from tutorgraph.nodes.speaking import Part
from tutorgraph.prompts import render, say
from tutorgraph.services import Services
from tutorgraph.study.drafting.json_items import ObjectReader
from tutorgraph.study.effort import Level
from tutorgraph.study.quizzes.questions import Question
from tutorgraph.study.quizzes.taking import mark_question
from tutorgraph.study.schemas import BOOLEAN, NUMBER, STRING, Schema, list_of, record, titled
from tutorgraph.study.skills.quiz import QUIZ

_MARK = record(feedback=STRING, score=NUMBER | {"minimum": 0, "maximum": 1}, aside=BOOLEAN)
_SOLUTION = titled("solution", record(reasoning=STRING, answer=STRING, flawed=BOOLEAN))


class Judgement(BaseModel):
    feedback: str = ""
    score: float = Field(ge=0, le=1)
    aside: bool = False


class Judge:
    """The main model: a wrong mark teaches something false."""

    def __init__(self, part: Part, state: State, services: Services) -> None:
        self._part, self._state, self._services = part, state, services
        self._language = state["turn"].language

    async def mark(self, answers: Mapping[int, tuple[Question, str]]) -> dict[int, Judgement]:
        given = [(index + 1, question, answer) for index, (question, answer) in answers.items()]
        schema = titled("marks", record(marks=list_of(_MARK, len(given), len(given))))
        marks = await self._ask("judge", render("answers", given=given), schema, "score")
        try:
            return dict(zip(answers, map(Judgement.model_validate, marks), strict=True))
        except ValueError:
            raise TutorError(say(self._language, "chat.nothing_came")) from None

    async def recheck(self, index: int, question: Question) -> tuple[bool, str]:
        """Whether the key stands, and why. The model solves the question without seeing it."""
        quote = f"Source: {question.support.quote}\n\n" if question.support else ""
        shown = quote + QUIZ.show(question, index + 1, self._language)
        found = await self._ask("recheck", shown, _SOLUTION, "answer", quoted=bool(quote))
        if not found:
            raise TutorError(say(self._language, "chat.nothing_came"))
        answer, reason = str(found[0]["answer"]), str(found[0].get("reasoning", ""))
        verdict = (await asyncio.to_thread(mark_question, question, answer)).verdict
        if found[0].get("flawed") is True or verdict == "wrong":
            return False, reason
        if verdict == "unsure":
            return (await self.mark({index: (question, answer)}))[index].score > 0.5, reason
        return True, reason

    async def _ask(
        self, template: str, text: str, schema: Schema, key: str, **values: object
    ) -> list[dict[str, Any]]:
        def request() -> Request:
            # A recheck must be blind, and the conversation may show the key.
            blind = template == "recheck"
            context = Context() if blind else gather_history(self._state, self._services)
            instructions = render_instructions(template, self._state, context, **values)
            limits = self._services.limits("main")
            messages = as_messages(pack(instructions, text, context, limits, json.dumps(schema)))
            level: Level = "medium" if blind else "low"
            return Request(
                role="main",
                messages=messages,
                level=level,
                schema=schema,
                max_tokens=limits.reply_room,
            )

        reply = await self._part.ask(await asyncio.to_thread(request))
        return ObjectReader(key).feed(reply.text)
