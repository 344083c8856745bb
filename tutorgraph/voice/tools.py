"""What the model may call during a call. Each blocks."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from tutorgraph.coach.cues import memory_line
from tutorgraph.coach.own_words import defused
from tutorgraph.context.packer import as_data
from tutorgraph.errors import InputError, NotFoundError, TutorError
from tutorgraph.library.search import Filter
from tutorgraph.material import now
from tutorgraph.practice.reviewing import Reviewing
from tutorgraph.prompts import render
from tutorgraph.services import Services
from tutorgraph.store import memories, sessions
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages.errands import CardMove, read_card_move
from tutorgraph.text import Language
from tutorgraph.tools.declaring import Arguments, declaration, read_arguments

_MOST_MEMORIES, _MOST_PASSAGES = 3, 5


@dataclass(frozen=True, kw_only=True)
class Scope:
    services: Services
    learner: str
    session: str
    language: Language
    call_id: str


class Tool(Arguments):
    @abstractmethod
    def run(self, scope: Scope) -> str:
        """Raises a TutorError whose message tells the model what to do instead."""


class Recall(Tool):
    """Search what the learner has told you, earlier study, and their documents."""

    name = "recall"
    query: str = Field(min_length=1)

    def run(self, scope: Scope) -> str:
        store, search, learner = scope.services.store, scope.services.search, scope.learner
        scope.services.finish_retractions(learner)
        told = search.find(learner, [self.query], Filter(kinds=["memory"]), _MOST_MEMORIES)
        with store.read(learner) as records:
            known = memories.among(records, [hit.passage.material for hit in told if hit.relevant])
            quiz = sessions.get(records, scope.session).focus.quiz
        # The keys of a quiz in progress must not come up by accident.
        where = Filter(kinds=["document", "turn", "artifact"], exclude=[quiz] if quiz else [])
        hits = search.find(learner, [self.query], where, _MOST_PASSAGES)
        found = [
            *map(memory_line, known),
            *(
                f"{p.label if p.kind == 'document' else p.type} ({p.created:%Y-%m-%d}): {p.text}"
                for p in (hit.passage for hit in hits if hit.relevant)
            ),
        ]
        if not found:  # after an empty result, the model would only call again
            return "No results. Do not search for this again."
        return render("tool_result", result=defused(as_data("\n\n".join(found))))


class ReviewCards(Tool):
    """Review the due cards. Each call returns what to say next."""

    name = "review_cards"
    action: Literal["start", "answer", "show", "again", "hard", "good", "easy", "undo", "stop"]
    answer: str = Field("", max_length=2000, description="the learner's answer, uncorrected")

    def run(self, scope: Scope) -> str:
        with scope.services.store.write(scope.learner) as records:
            session = sessions.get(records, scope.session)
            focus = session.focus.but(card_turn=session.turns + 1)  # typing may go on from here
            zone = scope.services.zone(sessions.profile(records))
            reviewing = Reviewing(records, focus, now(), zone, scope.language)
            if self.action == "start":
                text, focus = reviewing.start()
            else:
                text, focus = reviewing.play(self._move(focus), scope.call_id)
            sessions.amend(records, scope.session, focus=focus)
        return defused(text)

    def _move(self, focus: Focus) -> CardMove:
        if focus.card is None and self.action not in ("undo", "stop"):
            raise InputError("No card is open: start first.")
        if self.action == "answer":
            return CardMove("answer", text=self.answer)
        move = read_card_move(self.action, shown=True)
        assert move is not None
        if move.rating and not focus.card_shown:
            raise InputError("The learner has not tried this card: answer or show it first.")
        return move


_TOOLS: dict[str | None, type[Tool]] = {tool.name: tool for tool in (Recall, ReviewCards)}
DECLARATIONS = [declaration(tool)["function"] for tool in _TOOLS.values()]


def use_tool(name: str | None, arguments: Mapping[str, object], scope: Scope) -> dict[str, str]:
    """The result as the service wants it, under "output" or "error"."""
    try:
        if name not in _TOOLS:
            raise NotFoundError("There is no such tool.")
        return {"output": read_arguments(_TOOLS[name], arguments).run(scope)}
    except TutorError as error:
        return {"error": str(error)}
