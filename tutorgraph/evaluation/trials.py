"""Putting one case to the tutor, as a learner who is new to it, and scoring what comes back."""

import asyncio
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

from tutorgraph.context.tokens import clip
from tutorgraph.context.working_set import Exchange
from tutorgraph.errors import TutorError
from tutorgraph.evaluation.cases import (
    Case,
    KeysCase,
    MarkingCase,
    MemoryCase,
    RoutingCase,
    SupportCase,
)
from tutorgraph.evaluation.sandbox import model_as_judge
from tutorgraph.events import Event
from tutorgraph.graph.conversation import Conversations
from tutorgraph.graph.options import Options, QuizMove
from tutorgraph.graph.state import Output
from tutorgraph.models.contract import ModelError
from tutorgraph.stopping import Stop
from tutorgraph.store import artifacts, sessions, transcript
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.messages.language import language_of
from tutorgraph.study.quizzes.questions import Question
from tutorgraph.study.skill import Support
from tutorgraph.study.skills.quiz import QUIZ
from tutorgraph.text import simplified

_SESSION = "evaluation"
_QUESTIONS_A_PASSAGE = 2
_SHOWN_TOKENS = 200


@dataclass(frozen=True)
class Verdict:
    score: float | None
    """From 0 to 1. None where the tutor gave nothing to score."""
    observed: str


class Trial:
    def __init__(self, conversations: Conversations) -> None:
        self._conversations, self._services = conversations, conversations.services
        self._learner = uuid4().hex

    async def run(self, case: Case) -> Verdict:
        try:
            match case:
                case RoutingCase():
                    return await self._route(case)
                case KeysCase():
                    return await self._write_keys(case)
                case SupportCase():
                    return await self._check_support(case)
                case MarkingCase():
                    return await self._mark(case)
                case MemoryCase():
                    return await self._recall(case)
        except TutorError as error:
            return Verdict(None, str(error))

    async def _route(self, case: RoutingCase) -> Verdict:
        """To explain, with the skill or without, is what the tutor does when it starts nothing."""
        started, stop, models = set[str](), Stop(), self._services.models
        has_tools = models.info("main").tools or models.info("fast").tools

        def watch(event: Event) -> None:
            if event["type"] == "step":
                started.add(event["skill"])
                if event["status"] == "running":  # the whole plan is announced by now
                    stop.pull()
            elif event["type"] == "text" and not has_tools:  # then nothing can be started
                stop.pull()

        output = await self._conversations.reply(
            case.message, _SESSION, learner=self._learner, emit=watch, stop=stop
        )
        if output["error"] and not stop.pulled:
            raise TutorError(output["error"])
        made, wanted = (sorted({*names} - {"explain"}) for names in (started, case.skills))
        return Verdict(float(made == wanted), f"started {', '.join(made) or 'nothing'}")

    async def _write_keys(self, case: KeysCase) -> Verdict:
        """A question that was not written, or has no quote, counts as unsupported."""
        request = f"/quiz {_QUESTIONS_A_PASSAGE}"
        if language_of(case.passage, None) != "en":
            request += "道题"  # a quiz is in the language of the request
        output = await self._say(request, Options(attached_text=case.passage))
        quizzes = [one["id"] for one in output["artifacts"] if one["type"] == QUIZ.name]
        if not quizzes:
            return Verdict(None, f"wrote no quiz: {_shown(output['messages'][-1].text)}")
        questions = QUIZ.items(await asyncio.to_thread(self._quiz, quizzes[0]))
        quoted = [question for question in questions if question.support]
        upheld = sum([await self._upholds(question) for question in quoted])
        counts = f"wrote {len(questions)}, {len(quoted)} with a quote, {upheld} upheld"
        return Verdict(upheld / max(len(questions), _QUESTIONS_A_PASSAGE), counts)

    async def _check_support(self, case: SupportCase) -> Verdict:
        support = Support(quote=case.quote, document="", passage=0, label="")
        question = Question(kind="short", question=case.question, key=[case.key], support=support)
        upheld = await self._upholds(question)
        return Verdict(float(upheld == case.supported), "upheld" if upheld else "withdrew")

    async def _mark(self, case: MarkingCase) -> Verdict:
        """The first reference is the key, and any others are the rubric."""
        key, *others = case.references
        question = Question(
            kind="short", question=case.question, key=[key], rationale="\n".join(others)
        )
        quiz = await self._play(question, QuizMove(action="answer", answers={1: case.answer}))
        if (score := QUIZ.sitting(quiz).scores.get(0)) is None:
            return Verdict(None, "gave no mark")
        return Verdict(float((score == 1) == case.right), f"marked {score:g}")

    async def _recall(self, case: MemoryCase) -> Verdict:
        await asyncio.to_thread(self._remember, case)
        reply = (await self._say(case.question))["messages"][-1].text
        found = any(mentions(reply, accepted) for accepted in case.accepted)
        spoiled = any(mentions(reply, rejected) for rejected in case.rejected)
        # A small model may paste the past, which holds the answer but gives none.
        pasted = any(all(said in reply for said in pair) for pair in case.history if all(pair))
        return Verdict(float(found and not spoiled and not pasted), _shown(reply))

    async def _upholds(self, question: Question) -> bool:
        quiz = await self._play(question, QuizMove(action="dispute", number=1))
        return not QUIZ.sitting(quiz).withdrawn

    async def _play(self, question: Question, move: QuizMove) -> Artifact:
        """Make a move in a quiz of this one question, and return the quiz as it then stands."""
        quiz = Artifact(
            id=f"quiz-{uuid4().hex}",
            skill=QUIZ.name,
            topic="",
            language=language_of(question.question, None),
            items=[question.model_dump(mode="json")],
        )
        await asyncio.to_thread(self._set, quiz)
        with model_as_judge():
            await self._say(question.question, Options(quiz_id=quiz.id, quiz_move=move), quiz.id)
        return await asyncio.to_thread(self._quiz, quiz.id)

    async def _say(
        self, message: str, options: Options | None = None, session: str = _SESSION
    ) -> Output:
        output = await self._conversations.reply(
            message, session, learner=self._learner, options=options
        )
        if output["error"]:
            raise TutorError(output["error"])
        return output

    def _set(self, quiz: Artifact) -> None:
        with self._services.store.write(self._learner) as records:
            sessions.add(records, sessions.Session(id=quiz.id))
            artifacts.add(records, quiz, quiz.id, 0)

    def _quiz(self, quiz_id: str) -> Artifact:
        with self._services.store.read(self._learner) as records:
            return artifacts.get(records, quiz_id)

    def _remember(self, case: MemoryCase) -> None:
        """The history is another session's, so that only a search can bring it back."""
        history = [Exchange(number, *said) for number, said in enumerate(case.history, 1)]
        with self._services.store.write(self._learner) as records:
            earlier = sessions.add(records, sessions.Session(id="earlier"))
            transcript.import_history(
                records, earlier, history, self._services.settings.digest_over
            )
        with suppress(ModelError):  # the search then goes by keywords, as it would for a learner
            self._services.search.embed_pending(self._learner)


def _shown(reply: str) -> str:
    return clip(reply, _SHOWN_TOKENS)


def mentions(reply: str, phrase: str) -> bool:
    """As whole words and numbers, in any letter case and either Chinese script."""
    text, wanted = (
        " ".join(simplified(unicodedata.normalize("NFKC", one)).casefold().split())
        for one in (reply, phrase)
    )
    before = r"(?<![a-z\d])(?<!\d\.)" * wanted[:1].isascii()
    after = r"(?![a-z\d]|\.\d)" * wanted[-1:].isascii()
    return bool(re.search(before + re.escape(wanted) + after, text))
