"""The chat's session, and the graph that loads behind the prompt."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tutorgraph.cli.desk import Desk, checked_session
from tutorgraph.cli.display.bars import bar
from tutorgraph.cli.saving import save_here
from tutorgraph.errors import NotFoundError, TutorError
from tutorgraph.prompts import say
from tutorgraph.store import artifacts, materials, sessions
from tutorgraph.store.database import OWNER

if TYPE_CHECKING:
    from tutorgraph.cli.turns import Turns

_HISTORY = 100


class Chat:
    def __init__(self, session: str | None, *, plain: bool) -> None:
        self.desk = Desk(plain=plain)
        self.session = self.desk.continued() if session is None else checked_session(session)
        self.listed: list[str] = []
        """The sessions as they were last numbered for the learner."""
        self.embedding = ""
        """A progress bar, while the library is being embedded."""
        self.failed = self.ever_stopped = False
        self._chosen = False
        self.switch(self.session, chosen=session is not None)
        services = self.desk.services
        services.upkeep.progress = self._note_progress
        services.save_export = partial(save_here, home=services.settings.home)

    @cached_property
    def turns(self) -> Turns:
        from tutorgraph.cli.turns import Turns

        return Turns(self.desk, follow_agent="no")  # the chat streams a coding agent itself

    def switch(self, session: str, *, chosen: bool) -> None:
        """A session that the learner chose goes on however long it lies idle."""
        self.session, self._chosen = session, chosen
        if found := self.stored():
            self.desk.language = found.focus.language or self.desk.language

    def stored(self) -> sessions.Session | None:
        with self.desk.read() as records:
            return sessions.find(records, self.session)

    def awaits_an_answer(self) -> bool:
        found = self.stored()
        has_card = found and found.focus.card and found.focus.card_at_hand(found.turns + 1)
        return bool(has_card or (found and self._question(found)))

    def greet(self) -> None:
        found, desk = self.stored(), self.desk
        if found and found.turns:
            opening = desk.say("continuing", title=found.title)
        elif found and found.focus.topic:
            opening = desk.say("inheriting", topic=found.focus.topic)
        else:
            opening = desk.say("welcome")
        desk.page.aside(f"{opening}\n{desk.say('keys')}\n")
        if found and (question := self._question(found)):
            desk.page.markdown(question)
            desk.page.aside("")

    def send(
        self, message: str, *, deep: bool = False, web: bool = False, attach: Sequence[Path] = ()
    ) -> None:
        if not self._chosen and (session := self.desk.continued(self.session)) != self.session:
            self.session = session
            self.desk.page.aside(self.desk.say("idle"))
        answer = self.turns.take(message, self.session, deep=deep, web=web, attach=attach)
        if answer.stopped:
            self.ever_stopped = True
            raise KeyboardInterrupt
        self.failed |= answer.failed

    def history(self) -> list[str]:
        """Newest first. It comes from the records, so deleting a session leaves no copy."""
        with self.desk.read() as records:
            said = materials.newest(records, "turn", types=["learner"], limit=_HISTORY)
            short = (one for one in said if one.tokens <= materials.OFFLOAD_OVER)
            return list(dict.fromkeys(materials.text_of(records, one.id) for one in short))

    def warm(self) -> None:
        """Load what the first reply would wait for, short of fetching a chat model."""
        from tutorgraph.context.tokens import encoding
        from tutorgraph.study.routing import route

        services = self.desk.services
        services.upkeep.anticipate(OWNER)
        with suppress(TutorError):  # the first turn meets it again, and reports it
            services.models.preload()
        encoding()
        route("explain")

    def prefill(self) -> None:
        from tutorgraph.graph.prefill import prefill_next_prompt

        prefill_next_prompt(self.desk.services, OWNER, self.session, self.desk.language)

    def _question(self, session: sessions.Session) -> str | None:
        """What the next message would be taken to answer, as Markdown."""
        focus, language = session.focus, self.desk.language
        if not (focus.quiz and focus.quiz_at_hand(session.turns + 1)):
            return None
        from tutorgraph.study.skills.quiz import QUIZ

        with suppress(NotFoundError), self.desk.read() as records:
            quiz = artifacts.get(records, focus.quiz)
            if not (sitting := QUIZ.sitting(quiz)).over and sitting.self_marking:
                return say(language, "quiz.self_mark", number=sitting.self_marking[0] + 1)
            if not sitting.over and sitting.current is not None:
                return QUIZ.show(QUIZ.items(quiz)[sitting.current], sitting.current + 1, language)
        return None

    def _note_progress(self, what: str, done: int, total: int) -> None:
        self.embedding = bar(what, done, total, self.desk.language) if done < total else ""
