"""Compressor: record the turn with its digests in one transaction, and leave the state small."""

from datetime import UTC, datetime

from tutorgraph.context import summary
from tutorgraph.context.digests import take_sentences
from tutorgraph.errors import TutorError
from tutorgraph.events import REPLY
from tutorgraph.graph.state import CLEARED, Outcome, State, Update
from tutorgraph.library.memories.late_text import withhold_if_outdated
from tutorgraph.material import now
from tutorgraph.nodes.refocusing import next_focus
from tutorgraph.nodes.reporting import beside_the_reply, reply_message
from tutorgraph.nodes.speaking import emitter, show
from tutorgraph.practice.recording import record_attempts, record_flashcards
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.store import artifacts, coaching, materials, sessions, transcript
from tutorgraph.store.database import Records
from tutorgraph.store.sessions import Session
from tutorgraph.store.turns import TurnRow
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages import signals
from tutorgraph.study.plan import same_topic
from tutorgraph.study.skills import skills
from tutorgraph.text import fingerprint

_MOST_CONFUSIONS = 3
_CONFUSION_TOKENS = 40


def compress(state: State, services: Services) -> Update:
    turn, intent = state["turn"], state["intent"]
    order = [REPLY, *(task.id for task in intent.plan)]
    outcomes = sorted(state["outcomes"], key=lambda outcome: order.index(outcome.part))
    if intent.kind == "fixed":
        outcomes.append(Outcome(text=show(intent.reply)))
    beside = beside_the_reply(state, outcomes, services)
    worded = [
        (one.part, text) for one in outcomes if (text := _wording(one, state, beside["error"]))
    ]
    beside["report"]["parts"] = [{"part": part, "length": len(text)} for part, text in worded]
    said = "\n\n".join(text for _, text in worded)
    reply = said or beside["error"]
    if beside["error"]:
        emitter()({"type": "error", "text": beside["error"]})
    with services.store.write(turn.learner) as records:
        # A turn that said nothing can be sent again, and is then still recorded once.
        status, mark = "done" if said else "failed", fingerprint(turn.message, reply)
        if not turn.lease.end(records, status=status, report=beside, fingerprint=mark):
            raise TutorError(say(turn.language, "chat.not_kept"))
        session = _record(records, state, outcomes, said, services) if said else None
        needs_model = session is not None and _needs_model(records, session, state, services)
    services.upkeep.after_turn(turn.learner, turn.session, needs_model=needs_model)
    message = reply_message(turn.lease, reply)
    seen = {**state["seen"], "ids": [*state["seen"]["ids"], message.id]}
    return CLEARED | beside | {"messages": [message], "seen": seen, "following": state["following"]}


def _wording(outcome: Outcome, state: State, turn_error: str | None) -> str:
    """A step that failed beside others that did not says so in its place."""
    task = next((task for task in state["intent"].plan if task.id == outcome.part), None)
    if task is None or not outcome.error or outcome.text or turn_error:
        return outcome.text
    heading = skills()[task.skill].heading(task.topic, task.language)
    return show(f"{heading}\n\n*{outcome.error}*", outcome.part)


def _record(
    records: Records, state: State, outcomes: list[Outcome], reply: str, services: Services
) -> Session:
    turn, digest_over = state["turn"], services.settings.digest_over
    made = [one.artifact for one in outcomes if one.artifact and one.part != REPLY]
    for artifact in made:
        artifacts.add(records, artifact, turn.session, turn.number, wants_digest=not digest_over)
        record_flashcards(records, artifact, now(), services.zone(turn.profile))
    for outcome in outcomes:
        if outcome.artifact and outcome.part == REPLY:
            artifacts.save_log(records, outcome.artifact)
            record_attempts(
                records, outcome.artifact, outcome.attempts, services.zone(turn.profile)
            )
    focus = next_focus(state, outcomes, reply)
    if context := state["context"]:
        focus = focus.but(compaction=context.history.compaction)
    details: dict[str, object] = {"title": focus.topic or ""}
    if made:
        details |= {"searchable": False, "digest": ", ".join(artifact.id for artifact in made)}
    if lookups := [text for outcome in outcomes for text in outcome.lookups]:
        details["data"] = {"lookups": lookups}
    row = TurnRow(turn.id, turn.number, "done")
    tokens = transcript.add_message(
        records, turn.session, row, "tutor", reply, digest_over, **details
    )
    if signals.voices_confusion(turn.message):
        _note_confusion(records, state, focus)
    session = sessions.grow(records, turn.session, tokens, 1, focus=focus)
    withhold_if_outdated(
        records, turn.session, turn.number, datetime.fromtimestamp(turn.started, UTC)
    )
    return session


def _note_confusion(records: Records, state: State, focus: Focus) -> None:
    """It goes into the concept snapshot of the topic's latest explanation."""
    explained = artifacts.newest(records, "explain", state["turn"].session, limit=5)
    if found := next((one for one in explained if same_topic(one.topic, focus.topic)), None):
        artifact = artifacts.get(records, found.id)
        voiced = [
            *artifact.log.get("confusions", []),
            take_sentences(state["turn"].message, _CONFUSION_TOKENS),
        ]
        artifact.log["confusions"] = voiced[-_MOST_CONFUSIONS:]
        artifacts.save_log(records, artifact)


def _needs_model(records: Records, session: Session, state: State, services: Services) -> bool:
    if not (state["thinking"] or {}).get("model"):
        return False
    return (
        session.live_tokens > summary.threshold(services.models.info("main").window)
        or materials.first_wanting_digest(records) is not None
        or bool(coaching.awaiting_extraction(records, 1))
    )
