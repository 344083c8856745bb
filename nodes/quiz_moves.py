"""Whether a message is a move in a quiz, and in which."""

import re

from tutorgraph.errors import InputError
from tutorgraph.graph.options import QuizMove
from tutorgraph.graph.state import Turn
from tutorgraph.services import Services
from tutorgraph.store import artifacts, materials
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages import signals
from tutorgraph.study.messages.references import Reference, meant_artifact
from tutorgraph.study.moves import (
    Answers,
    Asked,
    Dispute,
    Hint,
    Move,
    Resume,
    Reveal,
    SelfMark,
    Skip,
    Stop,
    is_answer_to,
    names_a_question,
    read_move,
)
from tutorgraph.study.quizzes.sitting import Sitting
from tutorgraph.study.routing import Route
from tutorgraph.study.skills.quiz import QUIZ
from tutorgraph.text import rule, storable

_NUMBERED = rule(r"\W*(?:q(?:uestion)? ?)?\d+ ?[.:)：、] |\W*第|.{0,200}\d ?[a-h]\b", re.IGNORECASE)
_MEANT_FOR_THE_QUIZ = rule(
    r"^/|\b(?:skip|hint|stop|quiz|exam|key|answers?)\b|跳过|提示|停止|答案|测验|交卷|题|^\W*(?:true"
    r"|false|对|错)\W*$"
)
_CONVERSATIONAL = rule(r"\W*(?:y(?:es|eah|ep)?|no(?:pe)?|right|是的?|不是|对的|嗯)\W*")


def is_quiz_move(turn: Turn, focus: Focus, routed: Route, services: Services) -> bool:
    if (found := find_move(turn, focus, services)) is None:
        return False
    quiz, move = found
    sitting, said = QUIZ.sitting(quiz), signals.ends(turn.message)
    just_now = turn.number - focus.quiz_turn == 1 or bool(turn.options.quiz_id)
    at_hand = just_now or focus.quiz_at_hand(turn.number) or sitting.holds_back
    numbered = bool(_NUMBERED.match(said))
    if not (just_now or numbered or _MEANT_FOR_THE_QUIZ.search(said) or isinstance(move, Resume)):
        # "Yes", "B" or "I don't know" may be the answer to what the tutor has just asked.
        last = turn.working.last
        was_asked = last is not None and bool(re.search("[?？]", last.reply[-200:]))
        if (
            was_asked
            or _CONVERSATIONAL.fullmatch(said)
            or not (at_hand or isinstance(move, Answers))
        ):
            return False
    if isinstance(move, Answers):
        picks = all(quiz.items[i].get("options") for i in move.by_index if i < sitting.count)
        is_open = not sitting.stopped and bool(sitting.unanswered or (numbered and at_hand))
        return is_open and not routed.steps and (at_hand or numbered or picks)
    if isinstance(move, Dispute):
        return move.index is not None or at_hand
    return isinstance(move, Reveal | Resume) or not sitting.over or bool(sitting.self_marking)


def find_move(turn: Turn, focus: Focus, services: Services) -> tuple[Artifact, Move] | None:
    if signals.resumes_a_quiz(turn.message) and not turn.options.quiz_move:
        with services.store.read(turn.learner) as records:
            quizzes = artifacts.newest(records, QUIZ.name, turn.session) or artifacts.newest(
                records, QUIZ.name
            )
        unfinished = [one for one in quizzes if QUIZ.sitting(one).can_go_on]
        meant = meant_artifact(turn.message, Reference(QUIZ.name, []), unfinished, focus.topic)
        return (meant, Resume()) if meant else None
    if turn.attached or not (quiz := _quiz(turn.options.quiz_id or focus.quiz, turn, services)):
        return None
    sitting = QUIZ.sitting(quiz)
    first_open = next(iter(sitting.unanswered), sitting.count)
    current = first_open if sitting.current is None else sitting.current
    if pressed := turn.options.quiz_move:
        return quiz, _as_move(pressed, sitting, current)
    awaiting = bool(sitting.self_marking)
    move = read_move(
        turn.message,
        _asked(quiz),
        current,
        awaiting_self_mark=awaiting,
        is_mock_exam=sitting.holds_back,
    )
    return (quiz, move) if move else None


def is_quiz_answer(turn: Turn, focus: Focus, services: Services) -> bool:
    """Whether the message answers the question just asked, whatever command it also spells."""
    if turn.attached or turn.options.quiz_id not in (None, focus.quiz):
        return False
    in_review = focus.card is not None and focus.card_at_hand(turn.number)
    if in_review or (quiz := _quiz(focus.quiz, turn, services)) is None:
        return False
    sitting = QUIZ.sitting(quiz)
    just_asked = turn.number - focus.quiz_turn == 1 or sitting.holds_back
    if not just_asked or sitting.stopped or sitting.current is None:
        return False
    asked = _asked(quiz)[sitting.current]
    return is_answer_to(turn.message, asked, is_mock_exam=sitting.holds_back)


def is_aimed_at_quiz(turn: Turn, focus: Focus, services: Services) -> bool:
    """Even with a card under review, "2 B" is for the open quiz."""
    if (quiz := _quiz(focus.quiz, turn, services)) is None:
        return False
    return not QUIZ.sitting(quiz).over and names_a_question(turn.message, _asked(quiz))


def _quiz(name: str | None, turn: Turn, services: Services) -> Artifact | None:
    if not name:
        return None
    with services.store.read(turn.learner) as records:
        material = materials.find(records, name)
    if material is None or (material.kind, material.type) != ("artifact", QUIZ.name):
        return None
    return Artifact.from_material(material)


def _asked(quiz: Artifact) -> list[Asked]:
    return [Asked(q.kind, q.choices, [] if q.options else q.accepted) for q in QUIZ.items(quiz)]


def _as_move(pressed: QuizMove, sitting: Sitting, current: int) -> Move:
    named = None if pressed.number is None else pressed.number - 1
    index = current if named is None else named
    moves: dict[str, Move] = {
        "answer": Answers({number - 1: storable(text) for number, text in pressed.answers.items()}),
        "hint": Hint(index),
        "skip": Skip(index),
        "reveal": Reveal(named),
        "give_up": Reveal(index, gave_up=True),
        "dispute": Dispute(named),
        "self_mark": SelfMark(pressed.right),
        "hand_in": Stop(),
    }
    needs_one = named is not None or pressed.action in ("hint", "skip", "give_up")
    if needs_one and not 0 <= index < sitting.count:
        raise InputError(f"This quiz has no open question {index + 1}.")
    if pressed.action == "self_mark" and not sitting.self_marking:
        raise InputError("No answer is waiting for you to mark it.")
    if pressed.action == "answer" and (sitting.stopped or not pressed.answers):
        raise InputError("That quiz is over." if sitting.stopped else "No answer was given.")
    return moves[pressed.action]
