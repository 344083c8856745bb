"""From a route to an intent: the plan, its topic, and the material that it names."""

from dataclasses import replace

from tutorgraph.graph.state import Intent, Turn, Update
from tutorgraph.library import documents
from tutorgraph.library.scope import Scope, named_scope
from tutorgraph.library.sources import Named
from tutorgraph.material import Material, now
from tutorgraph.practice import attempts
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.store import materials
from tutorgraph.store.database import Records
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages import signals
from tutorgraph.study.messages.mock_exams import ExamPractice, rejoined
from tutorgraph.study.messages.references import find_reference
from tutorgraph.study.plan import make_plan, topic_of_paste
from tutorgraph.study.routing import Route, Step

_MOST_DOCUMENTS = 20
_MOCK_TOPICS = 5


def talk(turn: Turn, focus: Focus, services: Services) -> Update:
    scope = _scope(turn, focus, turn.message, services)
    named = _named(scope, turn.attached)
    needs_all = signals.wants_summary(turn.message)
    if not named and needs_all and (focus.documents or signals.names_material(turn.message)):
        named = _named(None, [one.id for one in _pointed_at(turn, focus, services)])
    recent = f"{focus.topic or ''} {turn.working.recent_text()}"
    intent = Intent(
        kind="talk",
        reference=None if turn.attached else find_reference(turn.message),
        follow_up=bool(turn.working.last)
        and not named
        and signals.is_follow_up(turn.message, recent),
        named=replace(named, subject="" if needs_all else scope.rest if scope else turn.message),
    )
    if turn.attached or (scope and named):
        pointed = focus.but(documents=list(named.passages))
        focus = pointed.but(topic=_title(_pointed_at(turn, pointed, services)))
    return {"intent": intent, "focus": focus}


def plan_request(turn: Turn, focus: Focus, routed: Route, services: Services) -> Update:
    topic, named = _topic_of(routed, turn, focus), Named()
    mixes = _mixed(topic, turn)
    pasted_in = turn.number if routed.from_message else _earlier_paste(turn, focus, topic)
    if pasted_in:
        topic = topic_of_paste(turn.message) if routed.from_message else focus.topic
    elif mixes:
        topic = ", ".join(mixes)
    elif not topic and turn.working.last and signals.wants_the_like(turn.message):
        topic = topic_of_paste(turn.working.last.message)
    else:
        topic, named, missing = _material_for(topic, turn, focus, services)
        if missing:
            return _fixed(say(turn.language, "chat.not_in_library", name=missing), focus)
    if not topic and not all(step.topic for step in routed.steps):
        return _fixed(say(turn.language, "chat.which_topic"), focus.but(waiting=routed.steps))
    plan = make_plan(routed.steps, topic or "", turn.language, turn.id)
    plan = [replace(task, mixes=mixes) for task in plan] if len(mixes) > 1 else plan
    intent = Intent(kind="skills", plan=plan, named=named, pasted_in=pasted_in)
    return {"intent": intent, "focus": focus}


def _topic_of(routed: Route, turn: Turn, focus: Focus) -> str | None:
    """A request for more goes on with the last set, whatever a side question was about."""
    last = turn.working.artifacts[-1] if turn.working.artifacts else None
    goes_on = routed.more and routed.topic == focus.topic and not focus.pasted_in
    same_skill = last and all(step.skill == last.type for step in routed.steps)
    return last.title if last and goes_on and same_skill else routed.topic


def _earlier_paste(turn: Turn, focus: Focus, topic: str | None) -> int | None:
    points_back = topic == focus.topic or not signals.subjects(topic or "")
    return focus.pasted_in if points_back and not turn.attached else None


def _mixed(topic: str | None, turn: Turn) -> list[str]:
    """The session's topics, where the learner said "both" or "everything so far"."""
    studied = list(dict.fromkeys(one.title for one in reversed(turn.working.artifacts)))
    return studied[: signals.topics_meant(topic or "", _MOCK_TOPICS)][::-1]


def _material_for(
    topic: str | None, turn: Turn, focus: Focus, services: Services
) -> tuple[str | None, Named, str | None]:
    """The topic, the material that goes with it, and the name of any that is needed but missing."""
    scope = _scope(turn, focus, topic or "", services) or _scope(
        turn, focus, turn.message, services
    )
    subject = (scope.rest if scope else topic) if topic and topic != focus.topic else ""
    subject = subject if signals.subjects(subject) else ""
    if not scope and (turn.attached or signals.names_material(turn.message)):
        pointed = _pointed_at(turn, focus, services)
        named = replace(_named(None, [one.id for one in pointed]), subject=subject)
        if pointed and not subject:
            topic = _spelt_out(_title(pointed), turn, focus, services)
        return (topic if pointed or subject else focus.topic), named, None
    named = replace(_named(scope, turn.attached), subject=subject)
    if scope and topic and topic != focus.topic and not subject:
        topic = _spelt_out(topic, turn, focus, services)
    return topic, named, scope.missing[0] if scope and not named and not subject else None


def _spelt_out(name: str, turn: Turn, focus: Focus, services: Services) -> str:
    """Being weak on "chapter 8" tells nothing. The topic must still name the same passages."""
    scope = _scope(turn, focus, name, services)
    heading = scope and scope.heading
    for topic in (heading, f"§{heading}", f"{heading} ({name})") if heading else ():
        if _named(_scope(turn, focus, topic, services), []) == _named(scope, []):
            return topic
    return name


def exam_request(turn: Turn, focus: Focus, asked: ExamPractice, services: Services) -> Update:
    named = _named(_scope(turn, focus, turn.message, services), turn.attached)
    from_paper = asked.kind in ("paper", "imitation")
    if from_paper and not named:
        named = _named(None, [one.id for one in _pointed_at(turn, focus, services)])
    with services.store.read(turn.learner) as records:
        topics = [materials.get(records, one, "document").title for one in named.passages]
        if not from_paper:
            topics = topics or _topics_to_practise(records, asked)
    if not topics:
        return _fixed(
            say(turn.language, f"chat.nothing_for_{'paper' if from_paper else asked.kind}"), focus
        )
    step = Step("quiz", asked.count, variant=asked.kind if from_paper else None)
    (task,) = make_plan([step], ", ".join(topics), turn.language, turn.id)
    mixes = topics if len(topics) > 1 and not from_paper else []
    plan = [replace(task, minutes=asked.minutes, mixes=mixes)]
    return {"intent": Intent(kind="skills", plan=plan, named=named), "focus": focus}


def _topics_to_practise(records: Records, asked: ExamPractice) -> list[str]:
    if asked.kind == "weak":
        return [point.topic for point in attempts.weak_points(records, now())]
    studied = materials.newest(records, "artifact", limit=50)
    lately = dict.fromkeys(one.title for one in studied if not one.data["log"].get("deadline"))
    return rejoined(asked.topics, lately) or list(lately)[:_MOCK_TOPICS]


def _fixed(reply: str, focus: Focus) -> Update:
    return {"intent": Intent(kind="fixed", reply=reply), "focus": focus}


def _scope(turn: Turn, focus: Focus, text: str, services: Services) -> Scope | None:
    return named_scope(services.store, turn.learner, text, prefer=focus.documents)


def _named(scope: Scope | None, attached: list[str]) -> Named:
    selected = {
        one.document.id: [] if one.whole else [passage.number for passage in one.passages]
        for one in (scope.selections if scope else ())
    }
    return Named({document: [] for document in attached} | selected)


def _pointed_at(turn: Turn, focus: Focus, services: Services) -> list[Material]:
    """What "this PDF" or "my notes" means: what was attached last, or else the library."""
    with services.store.read(turn.learner) as records:
        wanted = turn.attached or turn.options.recall_documents or focus.documents
        found = [one for name in wanted if (one := materials.find(records, name))]
        return found or documents.listed(records)[:_MOST_DOCUMENTS]


def _title(pointed: list[Material]) -> str:
    return ", ".join(one.title for one in pointed[:3])
