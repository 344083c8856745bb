"""Reviewing the due cards in chat, one message at a time."""

from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from tutorgraph.practice import deck, wording
from tutorgraph.practice.undo import undo_change
from tutorgraph.prompts import say
from tutorgraph.store.database import Records
from tutorgraph.store.deleted_cards import RETENTION
from tutorgraph.study.deck.answers import grade_answer
from tutorgraph.study.deck.cards import Card
from tutorgraph.study.focus import CardChange, Focus
from tutorgraph.study.messages.errands import CardMove
from tutorgraph.text import Language

_MAX_UNDO_DEPTH = 10


@dataclass(frozen=True)
class Reviewing:
    records: Records
    focus: Focus
    now: datetime
    zone: tzinfo
    language: Language

    def start(self) -> tuple[str, Focus]:
        queue = deck.counts(self.records, self.now, self.zone)
        fresh = replace(self, focus=self.focus.but(card_changes=[]))
        return fresh._next(wording.counts(queue, self.language), first=True)

    def play(self, move: CardMove, change_id: str) -> tuple[str, Focus]:
        """`change_id` names the review or the snapshot that the move saves."""
        if move.action == "undo":
            return self._undo()
        if move.action == "stop" or self.focus.card is None:
            return self._say("review_stopped"), self.focus.but(card=None)
        records, card = self.records, deck.get(self.records, self.focus.card)
        if move.rating:
            deck.rate(records, card.id, move.rating, self.now, self.zone, review_id=change_id)
            return self._push(CardChange(action="rate", card=card.id, id=change_id))._next("")
        if move.action == "suspend":
            deck.suspend(records, card.id)
            change = CardChange(action="suspend", card=card.id, id=change_id)
            return self._push(change)._next(self._say("card_suspend"))
        if move.action == "delete":
            deck.delete(records, card.id, self.now, deletion_id=change_id)
            change = CardChange(action="delete", card=card.id, id=change_id)
            return self._push(change)._next(self._say("card_delete", days=RETENTION.days))
        if move.action in ("front", "back"):
            front, back = (move.text, None) if move.action == "front" else (None, move.text)
            edited = deck.edit(
                records, card.id, self.now, self.zone, front=front, back=back, deletion_id=change_id
            )
            same = next((one for one in edited if one.id == card.id), edited[0])
            change = CardChange(action="edit", card=card.id, id=change_id)
            return self._push(change)._front(same, self._say("card_edited"))
        verdict = self._verdict(move.text, card) if move.action == "answer" else ""
        hint = self._say(f"how_to_{move.possible_command}") if move.possible_command else ""
        lines = [verdict, wording.answer(card), self._say("how_to_rate"), hint]
        return wording.paragraphs(*lines), self.focus.but(card_shown=True)

    def _push(self, change: CardChange) -> Reviewing:
        changes = [*self.focus.card_changes, change][-_MAX_UNDO_DEPTH:]
        return replace(self, focus=self.focus.but(card_changes=changes))

    def _undo(self) -> tuple[str, Focus]:
        """Only this review's own changes, so that a mistaken "undo" cannot reach older ones."""
        changes, undone = list(self.focus.card_changes), None
        while changes and not undone:
            undone = undo_change(self.records, changes.pop(), self.now, self.zone)
        rest = replace(self, focus=self.focus.but(card_changes=changes))
        if undone:
            return rest._front(undone, self._say("undone"))
        return rest._next(say(self.language, "terminal.nothing_to_undo"))

    def _verdict(self, answer: str, card: Card) -> str:
        """A back may be one of several right answers, so only a wrong option is called wrong."""
        graded = grade_answer(answer, card)
        if graded.verdict == "right":
            return self._say("card_right")
        return say(self.language, "review.wrong") if graded.chosen else ""

    def _next(self, opening: str, *, first: bool = False) -> tuple[str, Focus]:
        if due := deck.next_card(self.records, self.now, self.zone):
            return self._front(due.card, opening)
        closing = "" if first else self._say("review_done")
        return wording.paragraphs(opening, closing), self.focus.but(card=None)

    def _front(self, card: Card, opening: str) -> tuple[str, Focus]:
        text = wording.paragraphs(opening, card.question, self._say("how_to_flip"))
        return text, self.focus.but(card=card.id, card_shown=False)

    def _say(self, phrase: str, **values: object) -> str:
        return say(self.language, f"chat.{phrase}", **values)
