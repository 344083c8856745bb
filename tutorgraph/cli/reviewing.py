"""The queue of due cards, by single keys."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING
from uuid import uuid4

from tutorgraph.cli.desk import Desk
from tutorgraph.cli.keys import Keys
from tutorgraph.cli.output import write
from tutorgraph.errors import TutorError
from tutorgraph.material import now
from tutorgraph.practice import deck, wording
from tutorgraph.practice.undo import undo_change
from tutorgraph.prompts import say
from tutorgraph.store.deleted_cards import RETENTION
from tutorgraph.study.deck.answers import is_answer_to
from tutorgraph.study.deck.scheduling import RATINGS
from tutorgraph.study.focus import CardChange

if TYPE_CHECKING:
    from tutorgraph.study.deck.cards import Card

_RATING_KEYS = {str(number): rating for number, rating in enumerate(RATINGS, 1)}
_LOOK_AHEAD = 50
_FLIP_KEYS = (" ", "\r", "\n", *_RATING_KEYS)


class Review:
    def __init__(self, desk: Desk, keys: Keys, topic: str | None) -> None:
        self._desk, self._keys, self._topic = desk, keys, topic
        self._reviews = 0
        self._changes: list[CardChange] = []
        self._undone: str | None = None
        self._moves: dict[str, Callable[[Card], None]] = {
            "e": self._edit,
            "s": self._suspend,
            "d": self._delete,
        }

    def run(self) -> None:
        desk = self._desk
        desk.page.markdown(wording.counts(self._counts(), desk.language))
        with suppress(EOFError):
            while (due := self._next()) or self._takes_back_the_last():
                try:
                    if due:
                        self._ask(due)
                except TutorError as error:
                    desk.complain(str(error))
        if self._reviews:
            desk.page.markdown(desk.say("reviewed", count=self._reviews))

    def _counts(self) -> deck.Counts:
        with self._desk.read() as records:
            return deck.counts(records, now(), self._desk.zone, topic=self._topic)

    def _next(self) -> deck.DueCard | None:
        """A card whose rating was taken back comes first."""
        wanted, self._undone = self._undone, None
        with self._desk.read() as records:
            limit = _LOOK_AHEAD if wanted else 1
            head = deck.due_cards(records, now(), self._desk.zone, limit=limit, topic=self._topic)
        return min(head, key=lambda due: due.card.id != wanted, default=None)

    def _ask(self, due: deck.DueCard) -> None:
        desk, card, flipped = self._desk, due.card, False
        write()
        left = desk.say("cards_left", count=self._counts().total)
        desk.page.label(" · ".join(filter(None, (f"── {left}", card.flashcard.topic))))
        desk.page.markdown(card.question)
        while True:
            others = desk.say("keys_other")
            if flipped:
                key = self._key(others)
            else:
                hint = f"{desk.say('keys_front')}\n{others}"
                key = self._key(hint, partial(is_answer_to, card=card))
            if key == "u":
                return self._undo()
            if key in self._moves:
                return self._moves[key](card)
            rates = key in _RATING_KEYS and (flipped or self._keys.blind)
            if key in _FLIP_KEYS and not flipped:
                flipped = True
                write()
                ratings = wording.ratings(due, desk.language)
                desk.page.markdown(f"{wording.answer(card)}\n\n{ratings}")
            if rates:
                return self._rate(due, key)

    def _key(self, hint: str, is_answer: Callable[[str], bool] | None = None) -> str:
        if (key := self._keys.key(hint, is_answer)) == "q":
            raise EOFError
        return key

    def _takes_back_the_last(self) -> bool:
        if not self._changes:
            return False
        self._tell("review_done")
        if undo := self._key(self._desk.say("keys_last")) == "u":
            self._undo()
        return undo

    def _rate(self, due: deck.DueCard, key: str) -> None:
        desk, rating = self._desk, _RATING_KEYS[key]
        change = CardChange(action="rate", card=due.card.id, id=uuid4().hex)
        with desk.write() as records:
            deck.rate(records, due.card.id, rating, now(), desk.zone, review_id=change.id)
        self._changes.append(change)
        self._reviews += 1
        wait = wording.interval(due.intervals[rating], desk.language)
        desk.page.label(f"→ {say(desk.language, f'review.{rating}')} ({wait})")

    def _undo(self) -> None:
        desk, change = self._desk, self._changes.pop() if self._changes else None
        with desk.write() as records:
            undone = change and undo_change(records, change, now(), desk.zone)
        if change and undone:
            self._reviews -= change.action == "rate"
            self._undone = undone.id
            self._tell("undone")
        else:
            desk.page.label(desk.say("nothing_to_undo"))

    def _edit(self, card: Card) -> None:
        desk, change = self._desk, CardChange(action="edit", card=card.id, id=uuid4().hex)
        with suppress(KeyboardInterrupt):
            front = self._keys.text(desk.say("front"), card.flashcard.front)
            back = self._keys.text(desk.say("back"), card.flashcard.back)
            with desk.write() as records:
                edit = partial(deck.edit, records, card.id, now(), desk.zone)
                edit(front=front, back=back, deletion_id=change.id)
            self._changes.append(change)
            self._tell("card_edited")

    def _suspend(self, card: Card) -> None:
        with self._desk.write() as records:
            deck.suspend(records, card.id)
        self._changes.append(CardChange(action="suspend", card=card.id, id=uuid4().hex))
        self._tell("card_suspend")

    def _delete(self, card: Card) -> None:
        if self._key(self._desk.say("confirm_delete")) == "y":
            change = CardChange(action="delete", card=card.id, id=uuid4().hex)
            with self._desk.write() as records:
                deck.delete(records, card.id, now(), deletion_id=change.id)
            self._changes.append(change)
            self._tell("card_delete", days=RETENTION.days)

    def _tell(self, phrase: str, **values: object) -> None:
        self._desk.page.label(say(self._desk.language, f"chat.{phrase}", **values))
