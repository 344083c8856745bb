"""Router: what the message asks for, by rules and for no tokens."""

from typing import Literal

from tutorgraph.graph.state import Intent, State, Update
from tutorgraph.nodes.practice import is_card_answer, is_practice
from tutorgraph.nodes.quiz_moves import is_quiz_answer, is_quiz_move
from tutorgraph.nodes.requests import exam_request, plan_request, talk
from tutorgraph.nodes.subsession import subsession_request
from tutorgraph.services import Services
from tutorgraph.study.messages.mock_exams import read_exam_practice
from tutorgraph.study.routing import Route, as_topic, route


def route_message(state: State, services: Services) -> Update:
    turn, waiting = state["turn"], state["focus"].waiting
    focus = state["focus"].but(waiting=[])
    if turn.options.quiz_move:
        return {"intent": Intent(kind="quiz"), "focus": focus.but(card=None, card_shown=False)}
    if handed_over := subsession_request(turn, focus, services):
        return handed_over
    elsewhere = focus.but(card=None, card_shown=False)  # anything but a side question ends a review
    if is_card_answer(turn, focus, services):
        return {"intent": Intent(kind="practice", is_answer=True), "focus": focus}
    if is_quiz_answer(turn, focus, services):
        return {"intent": Intent(kind="quiz", is_answer=True), "focus": elsewhere}
    routed = route(turn.message, None if turn.attached else focus.topic, focus.last_skill)
    if is_practice(turn, focus, routed, services):
        return {"intent": Intent(kind="practice"), "focus": focus}
    if exam := read_exam_practice(turn.message):
        return exam_request(turn, elsewhere, exam, services)
    if waiting and not routed.steps and (topic := as_topic(turn.message)):
        routed = Route(waiting, topic)
    elif is_quiz_move(turn, focus, routed, services):
        return {"intent": Intent(kind="quiz"), "focus": elsewhere}
    if routed.steps:
        return plan_request(turn, elsewhere, routed, services)
    return talk(turn, focus, services)


def after_rules(state: State) -> Literal["thinking_selector", "compressor"]:
    """What looked like an answer or an errand may turn out to be a question for the tutor."""
    return "thinking_selector" if state["intent"].kind == "talk" else "compressor"
