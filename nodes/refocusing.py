"""Where a session stands once a turn is over: its topic, its quiz and its material."""

from tutorgraph.graph.state import Outcome, State
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages import signals
from tutorgraph.study.plan import topic_of_paste
from tutorgraph.study.skills.quiz import QUIZ

_SHORTEST_PASTE = 800


def next_focus(state: State, outcomes: list[Outcome], reply: str) -> Focus:
    turn, intent, before = state["turn"], state["intent"], state["focus"]
    focus = _after_the_plan(state, outcomes)
    if intent.kind == "talk" and not (intent.named or intent.reference):
        if len(turn.message) >= _SHORTEST_PASTE:
            return focus.but(topic=topic_of_paste(turn.message), pasted_in=turn.number)
        moved = signals.new_topic(turn.message, reply, focus.topic, follow_up=intent.follow_up)
        focus = focus.but(topic=moved or focus.topic)
    if intent.pasted_in:
        return focus.but(pasted_in=intent.pasted_in)
    return focus if focus.topic == before.topic else focus.but(pasted_in=None)


def _after_the_plan(state: State, outcomes: list[Outcome]) -> Focus:
    intent, focus = state["intent"], state["focus"]
    said = {outcome.part for outcome in outcomes if outcome.text}
    made = {outcome.part for outcome in outcomes if outcome.artifact}
    for task in (task for task in intent.plan if task.id in said):
        focus = focus.but(topic=task.topic, last_skill=task.skill)
    if quizzes := [task for task in intent.plan if task.skill == QUIZ.name and task.id in made]:
        later = {task.id: task.topic for task in quizzes[1:]}
        focus = focus.but(quiz=quizzes[0].id, quiz_turn=state["turn"].number, later_quizzes=later)
    if intent.plan and intent.named:
        return focus.but(documents=list(intent.named.passages))
    return focus
