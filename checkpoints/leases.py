"""One turn at a time per session, in order, across processes.

Two LangGraph runs on one thread both succeed, and one turn vanishes. So a turn takes a lease on
its row in the records, which is renewed while it works. The next turn takes away a lease whose
process has died or that has run out, and a run that has lost its lease records nothing.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakSet

from tutorgraph.checkpoints.holders import has_died, new_holder
from tutorgraph.store import leases
from tutorgraph.store.database import Records, Store
from tutorgraph.store.failures import StorageError
from tutorgraph.store.leases import Held, Holding

_RENEW_EVERY = 1.0
_ended: WeakSet[Lease] = WeakSet()

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lease:
    learner: str
    session: str
    turn: str
    holder: str = field(default_factory=new_holder)

    @property
    def holding(self) -> Holding:
        return Holding(self.learner, self.session, self.turn, self.holder)

    def queue(self, records: Records, number: int) -> bool:
        """Take or keep a place in the queue. True once the turn may run."""
        held = leases.held(records, self.session)
        others = [one for one in held if one.holder != self.holder and not _expel(records, one)]
        if any(other.turn == self.turn for other in others):
            return False  # the same message, sent again while its first run goes on
        first = all(other.status == "waiting" and other.number > number for other in others)
        if first or not any(one.holder == self.holder and not one.lapsed for one in held):
            leases.take(records.db, self.holding, "running" if first else "waiting")
        return first

    def end(self, records: Records, **outcome: object) -> bool:
        """Give the lease up. False if it was taken away, or the session has been deleted."""
        _ended.add(self)
        return leases.end(records.db, self.holding, **outcome)


def expel_stale(records: Records) -> int:
    """Mark as failed the learner's turns that no process is working on, and count them."""
    return sum(_expel(records, one) for one in leases.held(records))


def _expel(records: Records, held: Held) -> bool:
    return (held.lapsed or has_died(held.holder)) and leases.expel(records, held)


class Leases:
    """Renews the leases that this process is using, all in one transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._in_use: Counter[Lease] = Counter()
        self._just_used: set[Lease] = set()
        """A turn that is between two nodes is still at work."""
        self._abandoned: set[Lease] = set()
        self._renewer: threading.Thread | None = None

    @contextmanager
    def using(self, lease: Lease) -> Iterator[None]:
        with self._lock:
            self._in_use[lease] += 1
            self._keep_renewing()
        try:
            yield
        finally:
            with self._lock:
                if lease in _ended:
                    self._just_used.discard(lease)
                else:
                    self._just_used.add(lease)
                self._in_use[lease] -= 1
                if not self._in_use[lease]:
                    del self._in_use[lease]

    def abandon(self, lease: Lease) -> None:
        """Let the next turn run now or, if the database is away, as soon as it is back."""
        try:
            with self._store.transaction() as db:
                leases.abandon(db, lease.holding)
        except StorageError:
            with self._lock:
                self._abandoned.add(lease)
                self._keep_renewing()

    def _keep_renewing(self) -> None:
        if self._renewer is None or not self._renewer.is_alive():
            self._renewer = threading.Thread(target=self._renew, name="leases", daemon=True)
            self._renewer.start()

    def _renew(self) -> None:
        while True:
            time.sleep(_RENEW_EVERY)
            with self._lock:
                used, abandoned = {*self._in_use, *self._just_used}, self._abandoned
                self._just_used, self._abandoned = set(), set()
                if not (used or abandoned):
                    self._renewer = None
                    return
            for lease in abandoned:
                self.abandon(lease)
            try:
                if used:
                    with self._store.transaction() as db:
                        leases.renew(db, [lease.holding for lease in used])
            except StorageError as error:
                log.warning("The leases of running turns were not renewed. %s", error)
