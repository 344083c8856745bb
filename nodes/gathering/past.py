"""The learner and the conversation so far."""

from collections.abc import Iterable, Iterator

from tutorgraph.context.history import History, make_room_for_recall
from tutorgraph.context.packer import Context, Line
from tutorgraph.context.terms import terms
from tutorgraph.context.tokens import clip
from tutorgraph.graph.state import State, Turn
from tutorgraph.library import recall
from tutorgraph.library.search import Hit
from tutorgraph.material import now
from tutorgraph.practice import attempts
from tutorgraph.services import Services
from tutorgraph.store import materials, sessions, transcript
from tutorgraph.store.database import Records
from tutorgraph.store.history import load_history
from tutorgraph.study.artifact import Artifact, Task
from tutorgraph.study.messages import signals
from tutorgraph.study.messages.profile import Profile
from tutorgraph.study.messages.references import has_step
from tutorgraph.study.skills.quiz import QUIZ

_STEP_SEARCH_TURNS = 12


def gather_history(state: State, services: Services) -> Context:
    """The conversation and the profile, which start every prompt of a session."""
    turn, budget = state["turn"], services.limits("main").history_budget
    with services.store.read(turn.learner) as records:
        history = load_history(records, turn.session, state["focus"], turn.number, budget)
    memories = (line for line in state["coaching"] if line.section != "cues")
    return Context(history=history, optional=[*format_profile(turn.profile), *memories])


def gather_past(state: State, services: Services) -> Context:
    turn, stable = state["turn"], gather_history(state, services)
    history, hits = stable.history, []
    if _needs_search(state, services, history):
        # The message would only find itself, and an open quiz holds its keys.
        excluded = [transcript.message_id(turn.id, "learner"), *filter(None, [state["focus"].quiz])]
        hits = recall.past_hits(services.search, turn.learner, signals.ends(turn.message), excluded)
    with services.store.read(turn.learner) as records:
        referred = _referred(records, state, hits)
        progress = list(format_weak_points(records)) if state["effort"].mode == "deep" else []
    candidates = [hit.passage for hit in hits[: recall.MAX_REFERRED_HITS] if hit.relevant]
    hits = [hit for hit in hits if hit.passage.text not in referred]
    is_about_the_past = _is_about_the_past(state, history, hits)
    if is_about_the_past:
        history = make_room_for_recall(history)
    hits = recall.exclude_visible(hits, turn.session, history)
    return Context(
        history=history,
        required=[
            *(
                [Line("referred", referred, turns=recall.list_turns(candidates))]
                if referred
                else []
            ),
            *(line for line in state["coaching"] if line.section == "cues"),
        ],
        optional=[
            *stable.optional,
            *progress,
            *(Line("recent", f"A tool returned: {text}") for text in turn.working.lookups),
            *recall.recalled_lines(hits, in_full=is_about_the_past),
        ],
        favors_recall=is_about_the_past,
    )


def _is_about_the_past(state: State, history: History, hits: list[Hit]) -> bool:
    """True if the message says so, or if no visible text has all its subjects or beats a hit."""
    turn = state["turn"]
    unseen = recall.exclude_visible(hits, turn.session, history)
    if not unseen or signals.looks_back(turn.message):
        return bool(unseen)
    if state["intent"].plan or signals.is_brief_follow_up(turn.message):
        return False
    subjects = signals.subjects(turn.message)

    def count_best_match(texts: Iterable[str]) -> int:
        return max((len(subjects.intersection(terms(text))) for text in texts), default=0)

    recalled = count_best_match(hit.passage.text for hit in unseen if hit.relevant)
    if not recalled:
        return False
    visible = count_best_match(message.text for message in history.whole_messages)
    return visible <= recalled and visible < len(subjects)


def _needs_search(state: State, services: Services, history: History) -> bool:
    turn, intent = state["turn"], state["intent"]
    if not signals.subjects(turn.message) or signals.is_small_talk(turn.message):
        return False
    if intent.reference and intent.reference.numbers and intent.reference.target != "step":
        # Another set's "question 2" would only mislead.
        if any(one.type == intent.reference.target for one in turn.working.artifacts):
            return False
    elif not signals.looks_back(turn.message) and not intent.reference:
        about_now = turn.working.last and signals.is_brief_follow_up(turn.message)
        if about_now or intent.named or intent.pasted_in:
            return False
    points_back = signals.looks_back(turn.message) or signals.is_personal(turn.message)
    if intent.plan and not points_back and all(inherits_topic(task, state) for task in intent.plan):
        return False  # "give me 5 questions" would only recall the other times that it was said
    if not history.is_complete:
        return True
    with services.store.read(turn.learner) as records:
        return sessions.others_exist(records, turn.session)


def inherits_topic(task: Task, state: State) -> bool:
    return task.topic == state["focus"].topic and task.topic not in state["turn"].message


def _referred(records: Records, state: State, hits: list[Hit]) -> str:
    turn, focus, reference = state["turn"], state["focus"], state["intent"].reference
    if pasted_in := state["intent"].pasted_in:
        earlier = transcript.exchanges(
            records, turn.session, pasted_in, min(pasted_in, turn.number - 1)
        )
        return earlier[0].message if earlier else ""
    looks_back = signals.looks_back(turn.message)
    if reference and (reference.numbers or not looks_back):
        items = recall.referred_items(records, turn.session, turn.message, reference, focus)
        if items:
            return recall.word_for_word(items, with_keys=signals.asks_for_key(turn.message))
    if reference and reference.target == "step":
        step, last = reference.numbers[0], turn.working.last
        if last and has_step(last.reply, step) and not looks_back:
            return ""
        return recall.meant_turn(records, hits, step) or _latest_with_step(records, turn, step)
    if signals.points_at_a_problem(turn.message):
        return recall.meant_turn(records, hits, None)
    return _open_question(records, state) if state["intent"].kind == "talk" else ""


def _latest_with_step(records: Records, turn: Turn, step: int) -> str:
    recent = transcript.exchanges(
        records, turn.session, turn.number - _STEP_SEARCH_TURNS, turn.number - 1
    )
    found = next((one for one in reversed(recent) if has_step(one.reply, step)), None)
    return found.reply if found and found != turn.working.last else ""


def _open_question(records: Records, state: State) -> str:
    """The question at hand, so that it is not spoiled, and the one just marked, for a "why?"."""
    turn, focus = state["turn"], state["focus"]
    if not (quiz := focus.quiz_at_hand(turn.number) and materials.find(records, focus.quiz or "")):
        return ""
    sitting = QUIZ.sitting(artifact := Artifact.from_material(quiz))
    marked = list(sitting.results)[-1:] if state["intent"].follow_up else []
    indices = [*marked, *([] if sitting.current is None or sitting.stopped else [sitting.current])]
    return (
        recall.word_for_word(recall.Referred(artifact, indices), with_keys=False) if indices else ""
    )


def format_profile(profile: Profile) -> Iterator[Line]:
    said = {"Level": [profile.level or ""], "Goals": profile.goals, "Prefers": profile.preferences}
    for order, (label, values) in enumerate(said.items()):
        if any(values):
            yield Line("profile", f"{label}: {'; '.join(values)}", order)


def format_weak_points(records: Records) -> Iterator[Line]:
    for weak in attempts.weak_points(records, now()):
        mistakes = (
            f"said {clip(m.answer, 10)!r} to {clip(m.question, 25)!r}" for m in weak.mistakes
        )
        yield Line("progress", "; ".join([f"Weak on {weak.topic}", *mistakes]))
