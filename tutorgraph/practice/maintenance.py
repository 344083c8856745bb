"""Finishing the deck's batched writes after a crash, and purging what has expired."""

from collections.abc import Callable
from datetime import timedelta, tzinfo

from tutorgraph.material import now
from tutorgraph.store import card_imports, deleted_cards, exams, sessions
from tutorgraph.store.database import Store
from tutorgraph.study.messages.profile import Profile

_ABANDONED_AFTER = timedelta(minutes=10)


def recover_decks(store: Store, get_zone: Callable[[Profile], tzinfo]) -> None:
    """Run before the store is used. Three indexed reads, unless there is something to finish."""

    def load_zone(learner: str) -> tzinfo:
        with store.read(learner) as records:
            return get_zone(sessions.profile(records))

    for learner in card_imports.list_committed_learners(store):
        from tutorgraph.practice.anki.updates import apply_committed_updates

        apply_committed_updates(store, learner, now(), load_zone(learner))
    for learner in exams.list_unfinished_learners(store):
        exams.finish_timing(store, learner, load_zone(learner))
    deleted_cards.purge_expired(store, now())


def maintain_decks(store: Store, get_zone: Callable[[Profile], tzinfo]) -> None:
    """The background job. An abandoned import is hidden, so its removal can wait for this."""
    recover_decks(store, get_zone)
    card_imports.roll_back_abandoned(store, now() - _ABANDONED_AFTER)
