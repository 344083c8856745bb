"""Undoing what was done to a card during a review, in chat or at the terminal."""

from datetime import datetime, tzinfo

from tutorgraph.errors import NotFoundError
from tutorgraph.practice import deck, trash
from tutorgraph.store import deleted_cards
from tutorgraph.store.database import Records
from tutorgraph.study.deck.cards import Card
from tutorgraph.study.focus import CardChange


def undo_change(records: Records, change: CardChange, now: datetime, zone: tzinfo) -> Card | None:
    """Returns the card, or None if the change was already undone or the card is gone."""
    if change.action == "rate":
        return deck.undo(records, now, zone, review_id=change.id)
    try:
        if change.action == "suspend":
            return deck.resume(records, change.card)
        if deletion := deleted_cards.find(records, change.id, now):
            trash.undo_deletion(records, deletion, now, zone)
            return deck.get(records, change.card)
    except NotFoundError:
        pass
    return None
