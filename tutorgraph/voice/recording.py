"""A call's view of its session in the records. Every method blocks."""

from dataclasses import dataclass
from datetime import datetime

from tutorgraph.library.memories.following import Followed, Heard
from tutorgraph.library.memories.late_text import withhold_if_outdated
from tutorgraph.material import now
from tutorgraph.prompts import say
from tutorgraph.services import Services
from tutorgraph.store import coaching, leases, retractions, sessions, transcript, turns
from tutorgraph.store.database import Records
from tutorgraph.store.sessions import Session
from tutorgraph.study.messages import signals
from tutorgraph.study.messages.language import language_of
from tutorgraph.study.messages.profile import Profile
from tutorgraph.study.messages.reply_language import get_interface_language
from tutorgraph.text import Language, fingerprint
from tutorgraph.voice.frames import CallEndedError
from tutorgraph.voice.instruction import write_instruction
from tutorgraph.voice.turn import SpokenTurn

_SPOKEN = {"spoken": True}


@dataclass(frozen=True)
class Outlook:
    stale: bool
    """The model lacks a typed turn, or holds something that has been forgotten since."""
    check_in_due: datetime | None


class Recorder:
    def __init__(self, services: Services, learner: str, session: str, language: Language) -> None:
        self.services, self.learner, self.session = services, learner, session
        self.language = language
        self._profile = Profile()
        self._created: datetime | None = None
        self._told_through, self._context_time = 0, now()

    def now(self) -> datetime:
        return datetime.now(self.services.zone(self._profile))

    def instruction(self) -> str:
        """For a model that starts afresh, and so knows only this."""
        self.services.finish_retractions(self.learner)
        self._context_time = now()
        standing = self.services.coach.standing(self.learner)
        with self.services.store.read(self.learner) as records:
            self._profile = sessions.profile(records)
            session = sessions.find(records, self.session) or Session(id=self.session)
            self.language = (
                get_interface_language(self._profile.language)
                or session.focus.language
                or self.language
            )
            running = [one for one in leases.held(records, self.session) if not one.lapsed]
            self._told_through = min([session.turns, *(turn.number - 1 for turn in running)])
            settings = self.services.settings
            return write_instruction(records, self.session, standing, self.language, settings)

    def open(self) -> None:
        """Only once the model has answered, so that a failed call leaves no empty session."""
        with self.services.store.write(self.learner) as records:
            if self._created is None:
                if sessions.find(records, self.session) is None:
                    sessions.add(records, Session(id=self.session))
                self._created = sessions.get(records, self.session).created

    def outlook(self) -> Outlook:
        with self.services.store.read(self.learner) as records:
            last = self._session(records).turns
            since = turns.between(records, self.session, self._told_through + 1, last)
            forgot = retractions.has_any_since(records, self._context_time)
            notes, _ = coaching.before(records, self.session, "")
        if since and all(turn.report == _SPOKEN for turn in since):
            self._told_through = last
        typed = any(turn.status == "done" and turn.report != _SPOKEN for turn in since)
        return Outlook(typed or forgot, notes.check_in_due)

    def heard(self, turn_id: str, text: str, *, final: bool = True) -> Heard:
        if text:
            self.language = get_interface_language(self._profile.language) or language_of(
                text, self.language
            )
        return Heard(
            learner=self.learner,
            session=self.session,
            turn=turn_id,
            text=text,
            language=self.language,
            now=self.now(),
            final=final,
        )

    def follow(self, heard: Heard) -> Followed:
        with self.services.store.read(self.learner) as records:
            self._session(records)  # the coach would bring a deleted one back
        with self.services.upkeep.giving_way():
            return self.services.coach.follow(heard)

    def queue(self, turn: SpokenTurn) -> bool:
        """Take or keep its place among the typed turns. True once those before it are done."""
        with self.services.store.write(self.learner) as records:
            session = self._session(records)
            if turn.number is None:
                turn.number = session.turns + 1
                row = vars(turns.TurnRow(turn.id, turn.number, "waiting"))
                turns.add(records, self.session, [row | {"fingerprint": fingerprint(turn.id)}])
                sessions.amend(records, self.session, turns=turn.number)
            return turn.lease.queue(records, turn.number)

    def record_message(self, turn: SpokenTurn) -> None:
        with self.services.store.write(self.learner) as records:
            self._add_message(records, turn)

    def record(self, turn: SpokenTurn) -> None:
        mark = fingerprint(turn.message, turn.reply)
        with self.services.store.write(self.learner) as records:
            self._session(records)
            if turn.lease.end(records, status="done", report=_SPOKEN, fingerprint=mark):
                if turn.message and not turn.sealed:
                    self._add_message(records, turn)
                self._add_reply(records, turn)
        if turn.answer and turn.answer.erased:
            self.services.drop_checkpoints(self.learner, turn.answer.erased)
        # Each kind of upkeep sees for itself whether it is due.
        self.services.upkeep.after_turn(self.learner, self.session, needs_model=True)

    def _add_message(self, records: Records, turn: SpokenTurn) -> None:
        session, digest_over = self._session(records), self.services.settings.digest_over
        transcript.add_question(records, session, _row(turn), turn.message, digest_over)
        self._profile = sessions.learn_from(records, turn.message)

    def _add_reply(self, records: Records, turn: SpokenTurn) -> None:
        if not turn.reply:
            return
        focus = self._session(records).focus.but(language=self.language, waiting=[])
        if not (turn.answer or focus.card):
            leans = signals.is_follow_up(turn.message, focus.topic or "")
            topic = signals.new_topic(turn.message, turn.reply, focus.topic, follow_up=leans)
            focus = focus.but(topic=topic or focus.topic)
        digest_over, title = self.services.settings.digest_over, focus.topic or ""
        tokens = transcript.add_message(
            records, self.session, _row(turn), "tutor", turn.reply, digest_over, title=title
        )
        sessions.grow(records, self.session, tokens, 1, focus=focus)
        withhold_if_outdated(records, self.session, _row(turn).number, self._context_time)

    def _session(self, records: Records) -> Session:
        session = sessions.find(records, self.session)
        if session and session.created == self._created:
            return session
        raise CallEndedError("deleted", say(self.language, "voice.deleted"))


def _row(turn: SpokenTurn) -> turns.TurnRow:
    assert turn.number is not None
    return turns.TurnRow(turn.id, turn.number, "done")
