"""Apply queued retractions to the history, in short transactions that can be repeated.

What a model wrote with the fact in its prompt is withheld from models, since it may paraphrase the
fact. The learner can still read it, less the sentences that hold the fact's own words.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import batched
from typing import Any

from tutorgraph.coach.disclosure import is_personal
from tutorgraph.coach.redaction import GAP, Exposure, Redactor
from tutorgraph.context.history import Compaction
from tutorgraph.context.terms import topic_terms
from tutorgraph.library.memories.late_text import get_withheld_mark
from tutorgraph.library.memories.redaction_plan import (
    RedactionPlan,
    SessionPlan,
    create_redactor,
    plan_redaction,
)
from tutorgraph.library.memories.retraction import Retraction
from tutorgraph.material import Material, now
from tutorgraph.prompts import say
from tutorgraph.store import (
    cards,
    erasing,
    logs,
    materials,
    memories,
    retractions,
    sessions,
    subsessions,
    transcript,
)
from tutorgraph.store.database import Records, Store
from tutorgraph.store.erasing import TurnRecord
from tutorgraph.store.failures import CorruptError, MissingBlobError
from tutorgraph.store.sessions import Session

_TURNS_PER_TRANSACTION = 25
_TITLE_TURNS = 10


@dataclass(frozen=True)
class RedactionResult:
    found_fact: bool = False
    """Some message or reply stated a retracted fact."""
    sessions: frozenset[str] = frozenset()
    """Those whose checkpoints may still hold the fact."""


def finish_retractions(store: Store, learner: str) -> RedactionResult:
    """Call this before reading the history for a model. It is one query if nothing is queued."""
    result = RedactionResult()
    while True:
        with store.read(learner) as records:
            if (entry := retractions.find_pending(records)) is None:
                return result
            retraction = Retraction.model_validate(entry.request)
            plan = (
                RedactionPlan(**entry.plan) if entry.plan else plan_redaction(records, retraction)
            )
            redactor = create_redactor(records, retraction, plan.common_terms)
        if entry.plan is None:
            with store.write(learner) as records:
                retractions.save_plan(records, entry.serial, plan.model_dump(mode="json"))
            continue
        for name, session_plan in plan.sessions.items():
            _redact_session(
                store, learner, _SessionRedaction(name, session_plan, retraction, redactor)
            )
        with store.write(learner) as records:
            _redact_memories(records, redactor, retraction)
            retractions.finish_entry(records, entry.serial)
            if retraction.erases:
                records.erased.update(retraction.wordings)
        result = RedactionResult(
            result.found_fact or any(one.states_fact for one in plan.sessions.values()),
            result.sessions.union(name for name, one in plan.sessions.items() if one.turns),
        )


def _redact_session(store: Store, learner: str, redaction: _SessionRedaction) -> None:
    plan = redaction.plan
    for numbers in batched(sorted(plan.turns), _TURNS_PER_TRANSACTION, strict=False):
        with store.write_batch(learner) as records:
            redaction.redact_turns(records, numbers)
    if plan.turns or plan.resets_summary or plan.resets_title or plan.resets_topic:
        with store.write_batch(learner) as records:
            redaction.redact_session_row(records)
    if redaction.retraction.erases and (plan.states_fact or plan.resets_title):
        with suppress(MissingBlobError, CorruptError):  # the old log is deleted even so
            logs.rebuild_log(store, learner, redaction.session)


def _redact_memories(records: Records, redactor: Redactor, retraction: Retraction) -> None:
    """A memory that stays may quote the fact, or have replaced it."""
    for memory in memories.newest(records) if retraction.erases else ():
        quote = (
            memory.quote if memory.quote == memory.text else redactor.redact_message(memory.quote)
        )
        replaced = tuple(text for text in memory.replaced if not redactor.changes_topic(text))
        if (changed := replace(memory, quote=quote, replaced=replaced)) != memory:
            memories.put(records, changed)


@dataclass(frozen=True)
class _SessionRedaction:
    session: str
    plan: SessionPlan
    retraction: Retraction
    redactor: Redactor

    def redact_turns(self, records: Records, numbers: Sequence[int]) -> None:
        withheld_ids, marks, reports = [], set(), {}
        for turn in erasing.read_turns(records, self.session, numbers):
            exposure = self.plan.turns[turn.number]
            for material, text in turn.texts:
                redacted = self._redact_text(material, text, exposure)
                data = self._redact_data(material, exposure)
                if self._must_withhold(material, text, exposure, (redacted, data)):
                    withheld_ids.append(material.id)
                    marks |= {get_withheld_mark(text), get_withheld_mark(redacted)}
                self._save_material(records, material, text, redacted, data)
            if self.retraction.erases and (report := self._redact_report(turn)) != turn.report:
                reports[turn.number] = report
        erasing.withhold_materials(records, withheld_ids)
        erasing.replace_reports(records, self.session, reports)
        erasing.add_marks(
            records, marks | (self.redactor.marks if self.retraction.erases else set())
        )
        self.redactor.marks.clear()

    def redact_session_row(self, records: Records) -> None:
        if (session := sessions.find(records, self.session)) is None:
            return
        changes: dict[str, object] = {}
        focus = session.focus
        if self.plan.resets_summary:  # it is written again, from what is not withheld
            changes |= {"summary": "", "folded_through": 0}
            focus = focus.but(compaction=Compaction())
        if self.plan.resets_title:
            changes["title"] = self._choose_title(records, session)
        changes["focus"] = focus.but(
            topic=self._redact_topic(focus.topic or "") or None,
            waiting=[
                step for step in focus.waiting if not self.redactor.changes_topic(step.topic or "")
            ],
            later_quizzes={k: self._redact_topic(v) for k, v in focus.later_quizzes.items()},
        )
        sessions.amend(records, self.session, **changes)
        sessions.recount(records, self.session)
        self._redact_subsession(records)

    def _redact_subsession(self, records: Records) -> None:
        """This session's own, or the one that is open under it."""
        child = subsessions.find(records, self.session)
        if (child := child or subsessions.open_under(records, self.session)) is None:
            return
        if set(self.plan.turns.values()) - {"none"} or self.plan.states_fact:
            # The rules come before the first tagged section. The agent starts afresh with them.
            rules = child.briefing.partition("\n<")[0]
            subsessions.amend(records, child.id, briefing=rules, agent_session=None)
        if child.result and self.retraction.erases:
            digest = self.redactor.redact_reply(child.result.digest, "direct")
            topic = self._redact_topic(child.result.topic)
            result = child.result.model_copy(update={"digest": digest, "topic": topic})
            subsessions.amend(records, self.session, result=result)

    def _must_withhold(
        self, material: Material, text: str, exposure: Exposure, redacted: tuple[str, Any]
    ) -> bool:
        if not self.retraction.erases and redacted != (text, material.data):
            return True
        if material.type == "learner":
            return self.retraction.covers_personal_messages and is_personal(text)
        return exposure != "none"

    def _redact_text(self, material: Material, text: str, exposure: Exposure) -> str:
        if material.type == "learner":
            return self.redactor.redact_message(text)
        if material.data.get("items"):
            return self._redact_exercise(text, exposure)
        return self.redactor.redact_reply(text, exposure)

    def _redact_exercise(self, text: str, exposure: Exposure) -> str:
        return text if exposure == "none" else self.redactor.redact_exercise(text)

    def _redact_data(self, material: Material, exposure: Exposure) -> dict[str, Any]:
        data = dict(material.data)
        if material.kind == "artifact":
            data["items"] = _map_strings(
                data["items"], lambda s: self._redact_exercise(s, exposure)
            )
            data["log"] = _map_strings(data["log"], self._redact_answer)
        elif "lookups" in data and exposure != "none":
            data["lookups"] = [GAP]
        return data

    def _redact_answer(self, text: str) -> str:
        """For what may be the learner's answer or remark, or a model's feedback on it."""
        return self.redactor.redact_reply(self.redactor.redact_message(text), "none")

    def _save_material(
        self, records: Records, material: Material, text: str, redacted: str, data: dict[str, Any]
    ) -> None:
        title = self._redact_topic(material.title)
        if material.kind == "artifact":
            title = title or GAP
        if not self.retraction.erases:
            if material.kind == "turn" and title != material.title:
                materials.amend(records, material.id, title=title)
            return
        if (title, data) != (material.title, material.data):
            materials.amend(records, material.id, title=title, data=data)
            if material.kind == "artifact":
                self._redact_practice(records, material)
        # An artifact's digest is drawn from its text and its log.
        if redacted != text or (material.kind == "artifact" and data != material.data):
            erasing.rewrite_text(records, material, redacted)

    def _redact_practice(self, records: Records, artifact: Material) -> None:
        """Redact the attempts and cards that were copied from `artifact`."""
        exposure = self.plan.turns[artifact.turn or 0]

        def redact(text: str) -> str:
            if text == artifact.title:
                return self._redact_topic(text) or GAP
            return self._redact_answer(self._redact_exercise(text, exposure))

        erasing.rewrite_attempts(records, artifact.id, redact)
        for entry in cards.entries(records, None, artifact.id):
            old = entry.flashcard
            new = replace(
                old, front=redact(old.front), back=redact(old.back), topic=redact(old.topic)
            )
            if new != old:
                cards.rewrite(records, new, now())

    def _redact_report(self, turn: TurnRecord) -> dict[str, Any]:
        if not (details := turn.report.get("report")):
            return turn.report
        exposure = self.plan.turns[turn.number]
        artifacts = [
            one
            | {
                "topic": self._redact_topic(one["topic"]),
                "text": self.redactor.redact_reply(one["text"], exposure),
                "items": _map_strings(one["items"], self.redactor.redact_exercise),
            }
            for one in turn.report["artifacts"]
        ]
        details = details | {
            "plan": [
                step | {"topic": self._redact_topic(step["topic"])} for step in details["plan"]
            ],
            # A line in `held` is cut off in mid-word, so it cannot be matched.
            "prompts": [
                prompt if exposure == "none" else prompt | {"held": {}}
                for prompt in details["prompts"]
            ],
        }
        return turn.report | {"artifacts": artifacts, "report": details}

    def _choose_title(self, records: Records, session: Session) -> str:
        """The first message that still names a subject, or else the date."""
        turns = erasing.read_turns(records, session.id, range(1, _TITLE_TURNS + 1))
        messages = (text for turn in turns for one, text in turn.texts if one.type == "learner")
        for message in messages:
            left = message.replace(GAP, " ").strip(" ,，.。:：")
            if topic_terms(left) and not self.redactor.changes_topic(left):
                return transcript.make_title(left)
        language = session.focus.language or "en"
        return say(language, "coach.untitled", date=f"{session.created:%Y-%m-%d}")

    def _redact_topic(self, topic: str) -> str:
        return "" if self.redactor.changes_topic(topic) else topic


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _map_strings(element, change) for key, element in value.items()}
    if isinstance(value, list):
        return [_map_strings(element, change) for element in value]
    return change(value) if isinstance(value, str) else value
