"""Practice: due cards, the exam plan, progress and export, with no model call."""

from contextlib import suppress
from datetime import tzinfo
from urllib.parse import quote

from tutorgraph.errors import NotFoundError, TutorError
from tutorgraph.graph.state import Outcome, State, Turn, Update
from tutorgraph.library.scope import named_scope
from tutorgraph.material import now
from tutorgraph.nodes.quiz_moves import is_aimed_at_quiz
from tutorgraph.nodes.requests import talk
from tutorgraph.nodes.speaking import show
from tutorgraph.practice import deck, plans, progress, wording
from tutorgraph.practice.chat_exports import store_chat_export
from tutorgraph.practice.exporting import Exporter, File
from tutorgraph.practice.reviewing import Reviewing
from tutorgraph.prompts import say
from tutorgraph.prompts.errors import translated
from tutorgraph.services import Services
from tutorgraph.study.deck.answers import is_answer_to
from tutorgraph.study.exam.request import ExamRequest, read_request
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages.errands import (
    CardMove,
    Errand,
    Export,
    Review,
    ShowProgress,
    read_card_move,
    read_errand,
)
from tutorgraph.study.routing import Route


def is_practice(turn: Turn, focus: Focus, routed: Route, services: Services) -> bool:
    errand = _read(turn, focus, services.zone(turn.profile))
    # A request for a skill wins over what only might be an answer or a plan.
    if isinstance(errand, CardMove) and errand.action == "answer":
        return not routed.steps and not is_aimed_at_quiz(turn, focus, services)
    return errand is not None and not (isinstance(errand, ExamRequest) and routed.steps)


def practise(state: State, services: Services) -> Update:
    turn, focus = state["turn"], state["focus"]
    try:
        reply, focus = _do(turn, focus, services)
    except TutorError as error:
        reply, focus = translated(turn.language, str(error)), focus.but(card=None)
    if reply is None:
        return talk(turn, focus, services)
    return {"outcomes": [Outcome(text=show(reply))], "focus": focus.but(card_turn=turn.number)}


def is_card_answer(turn: Turn, focus: Focus, services: Services) -> bool:
    """Whether the message answers the open card, whatever command it also spells."""
    if not (focus.card and focus.card_at_hand(turn.number)):
        return False
    if focus.card_shown:  # the key is known by now, and "3" or "good" must rate
        move = read_card_move(turn.message, shown=True)
        if not move or move.action not in ("delete", "suspend") or turn.message.startswith("/"):
            return False
    with services.store.read(turn.learner) as records, suppress(NotFoundError):
        return is_answer_to(turn.message, deck.get(records, focus.card))
    return False


def _read(turn: Turn, focus: Focus, zone: tzinfo) -> Errand | ExamRequest | None:
    errand = read_errand(turn.message) or read_request(turn.message, now().astimezone(zone).date())
    if errand or not focus.card_at_hand(turn.number):
        return errand
    move = read_card_move(turn.message, shown=focus.card_shown)
    if move and move.action == "answer" and turn.number - focus.card_turn > 1:
        return None  # after a side question, only a command goes back to the card
    # After the last card of a review, its changes can still be undone.
    return move if focus.card or (move and move.action == "undo") else None


def _do(turn: Turn, focus: Focus, services: Services) -> tuple[str | None, Focus]:
    """No reply means that the message was about something else after all."""
    zone, moment, language = services.zone(turn.profile), now(), turn.language
    is_answer = is_card_answer(turn, focus, services)
    errand = CardMove("answer", text=turn.message) if is_answer else _read(turn, focus, zone)
    if isinstance(errand, Export):
        return _export(errand, turn, services), focus
    if not isinstance(errand, Review | CardMove):
        services.search.index_pending(turn.learner)  # plans and progress go by passages
    store, learner = services.store, turn.learner
    match errand:
        case Review():
            with store.read(learner) as records:
                return Reviewing(records, focus, moment, zone, language).start()
        case CardMove():
            with store.write(learner) as records:
                return Reviewing(records, focus, moment, zone, language).play(errand, turn.id)
        case ShowProgress():
            with store.read(learner) as records:
                report = progress.report(records, moment, zone)
            return wording.progress(report, zone, language), focus
    assert isinstance(errand, ExamRequest)
    scope = named_scope(store, learner, turn.message)
    done = plans.apply(
        store, learner, errand, scope, moment, zone, exam_id=turn.id, language=language
    )
    today = moment.astimezone(zone).date()
    return (wording.outcome(done, today, language) if done else None), focus


def _export(asked: Export, turn: Turn, services: Services) -> str:
    def build_file() -> File:
        with services.store.read(turn.learner) as records:
            exporter = Exporter(records, services.zone(turn.profile), turn.language)
            return exporter.as_asked(asked, turn.session)

    try:
        if services.save_export:
            file = build_file()
            path = services.save_export(file.name, file.content)
            return say(turn.language, "chat.exported", path=path)
        name, key = store_chat_export(services.store.blobs, turn.learner, build_file)
    except NotFoundError:
        return say(turn.language, "chat.nothing_to_export")
    if link := turn.options.download_url:
        return say(turn.language, "chat.download", name=name, url=link + quote(name))
    return say(turn.language, "chat.exported", path=services.store.blobs.where(key))
