"""Marker: answers, hints, skips and disputes. Code marks what it can, for no tokens."""

import asyncio

from tutorgraph.errors import NotFoundError, TutorError
from tutorgraph.events import REPLY
from tutorgraph.graph.state import Outcome, State, Turn, Update
from tutorgraph.material import now
from tutorgraph.nodes.judging import Judge
from tutorgraph.nodes.quiz_moves import find_move
from tutorgraph.nodes.requests import talk
from tutorgraph.nodes.speaking import Part
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.stopping import StoppedError
from tutorgraph.study.moves import (
    Dispute,
    Move,
)
from tutorgraph.study.quizzes.taking import Taking
from tutorgraph.study.skills.quiz import QUIZ


async def mark_answers(state: State, services: Services) -> Update:
    turn, part = state["turn"], Part(REPLY, state, services)
    judge = Judge(part, state, services)
    try:
        taking, move = await asyncio.to_thread(_play, state, services)
        if isinstance(move, Dispute) and not taking.sitting.holds_back:
            part.write(await _dispute(taking, move, judge, state, services))
        elif taking.undecided and await _is_aside(taking, judge, turn, services):
            update = await asyncio.to_thread(talk, turn, state["focus"], services)
            return update | {"outcomes": [Outcome(usage=part.usage)]}
    except (TutorError, StoppedError) as error:
        return {"outcomes": [part.failed(error)]}
    part.write(await asyncio.to_thread(taking.reply))
    focus = state["focus"].but(quiz=taking.quiz.id, quiz_turn=turn.number)
    if taking.sitting.over and focus.later_quizzes:
        (name, topic), *rest = focus.later_quizzes.items()
        part.write(f"\n\n{say(turn.language, 'quiz.on_to', topic=topic)}")
        focus = focus.but(quiz=name, later_quizzes=dict(rest))
    return {
        "outcomes": [part.outcome(artifact=taking.quiz, attempts=taking.attempts)],
        "focus": focus,
    }


def _play(state: State, services: Services) -> tuple[Taking, Move]:
    turn = state["turn"]
    if (found := find_move(turn, state["focus"], services)) is None:
        raise NotFoundError("There is no such quiz.")
    quiz, move = found
    taking = Taking(quiz, quiz.language if turn.options.quiz_move else turn.language, now())
    taking.play(move)
    return taking, move


async def _is_small(services: Services) -> bool:
    return (await asyncio.to_thread(services.models.info, "main")).small


async def _is_aside(taking: Taking, judge: Judge, turn: Turn, services: Services) -> bool:
    """Settle the undecided answers, unless the message was no answer at all."""
    answers = {i: (taking.questions[i], taking.sitting.results[i].answer) for i in taking.undecided}
    try:
        judged = {} if await _is_small(services) else await judge.mark(answers)
    except TutorError, StoppedError:
        judged = {}  # the quiz goes on without the model
    alone = len(answers) == 1 and not taking.attempts and taking.sitting.deadline is None
    typed = turn.options.quiz_move is None
    if (
        typed
        and alone
        and any(judgement.aside and not judgement.score for judgement in judged.values())
    ):
        return True
    for index in answers:
        if index in judged:
            taking.settle(index, round(judged[index].score, 2), judged[index].feedback)
        else:
            taking.leave_to_learner(index)
    return False


async def _dispute(
    taking: Taking, move: Dispute, judge: Judge, state: State, services: Services
) -> str:
    """Rules on it through `taking`. Returns a line only if there is nothing to rule on."""
    language, sitting = state["turn"].language, taking.sitting
    index = next(reversed(sitting.results), sitting.current) if move.index is None else move.index
    if index is None:
        return say(language, "quiz.nothing_to_dispute")
    question, result = taking.questions[index], sitting.results.get(index)
    if index in sitting.withdrawn:
        return say(language, "quiz.withdrawn", number=index + 1, reason="").strip() + "\n\n"
    if await _is_small(services):
        # Its keys are cut from a sentence: the material's word stands, but its own need not.
        reason = (
            QUIZ.solution(question, language)
            if question.support
            else say(language, "quiz.unchecked")
        )
        taking.rule_on(index, upheld=question.support is not None, reason=reason)
        return ""
    upheld, reason = await judge.recheck(index, question)
    taking.rule_on(index, upheld=upheld, reason=reason)
    if upheld and result and result.answer and not question.options and (result.score or 0) < 1:
        again = (await judge.mark({index: (question, result.answer)}))[index]
        if again.score > (result.score or 0):
            taking.settle(index, round(again.score, 2), again.feedback, with_key=False)
    return ""
