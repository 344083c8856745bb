"""The outside world as one graph sees it. Each part opens when it is first used."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import tzinfo
from functools import partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from tutorgraph.checkpoints.leases import Lease, Leases
from tutorgraph.context.packer import Limits
from tutorgraph.library.memories.following import Coach
from tutorgraph.library.memories.redacting import finish_retractions
from tutorgraph.library.readers import See
from tutorgraph.library.search import Search
from tutorgraph.library.seeing import eyes
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import Role
from tutorgraph.models.embedding import Embedder
from tutorgraph.practice.maintenance import maintain_decks, recover_decks
from tutorgraph.settings import SAVED_MODELS, Settings, load_settings
from tutorgraph.store.database import Store, open_store
from tutorgraph.study.messages.profile import Profile
from tutorgraph.upkeep.keeper import Upkeep

if TYPE_CHECKING:
    from tutorgraph.subsessions.service import Subsessions


@dataclass(frozen=True)
class _Opened:
    store: Store
    search: Search
    coach: Coach
    leases: Leases
    upkeep: Upkeep


class Services:
    def __init__(self, settings: Settings, models: Models | None = None) -> None:
        self.settings = settings
        self.models = models or Models(settings)
        self.told: set[str] = set()
        """Notices that have been given, each once in a process."""
        self.drop_checkpoints: Callable[[str, Collection[str]], None] = lambda *_: None
        """Given a learner and sessions. Whoever owns the saver sets it."""
        self.save_export: Callable[[str, bytes], str] | None = None
        """Given a file's name and content, says where it is now. The terminal's chat sets it."""
        self.subsessions: Subsessions | None = None
        """Set when the first nested session is used."""
        self._opened: _Opened | None = None
        self._lock = threading.Lock()
        self._models_saved = self._when_models_were_saved()

    @property
    def store(self) -> Store:
        return self._open().store

    @property
    def search(self) -> Search:
        return self._open().search

    @property
    def coach(self) -> Coach:
        return self._open().coach

    @property
    def leases(self) -> Leases:
        return self._open().leases

    @property
    def upkeep(self) -> Upkeep:
        return self._open().upkeep

    @property
    def see(self) -> See | None:
        return eyes(self.models)

    def refresh_models(self) -> None:
        """Follow a change that the owner has saved since, in this process or another."""
        if (saved := self._when_models_were_saved()) != self._models_saved:
            self.models.use(load_settings())
            self._models_saved = saved

    def _when_models_were_saved(self) -> int | None:
        path = self.settings.home / SAVED_MODELS
        return path.stat().st_mtime_ns if path.exists() else None

    def finish_retractions(self, learner: str) -> bool:
        """Redact deleted and corrected facts from the history. True if any turn changed."""
        if changed := finish_retractions(self.store, learner).sessions:
            self.drop_checkpoints(learner, changed)
        return bool(changed)

    def limits(self, role: Role, reply_tokens: int = 4000) -> Limits:
        window, settings = self.models.info(role).window, self.settings
        return Limits(window, settings.prompt_budget, settings.source_budget, reply_tokens)

    def zone(self, profile: Profile) -> tzinfo:
        name = profile.timezone or self.settings.timezone
        return ZoneInfo(name) if name else get_localzone()

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[None]:
        """While a turn works, its lease is renewed and upkeep gives way."""
        opened = self._open()
        try:
            with opened.leases.using(lease), opened.upkeep.giving_way():
                yield
        except BaseException:
            # In a thread of its own, since this may be an event loop or a task being cancelled.
            threading.Thread(target=opened.leases.abandon, args=[lease]).start()
            raise

    def close(self) -> None:
        if self.subsessions:
            self.subsessions.close()
        if self._opened:
            self._opened.upkeep.close()
            self._opened.store.engine.dispose()

    def _open(self) -> _Opened:
        if self._opened:
            return self._opened
        with self._lock:
            if self._opened is None:
                store = open_store(self.settings)
                recover_decks(store, self.zone)
                embedder = Embedder(self.settings)
                search = Search(store, embedder)
                coach = Coach(store, search, embedder)
                maintain = partial(maintain_decks, store, self.zone)
                upkeep = Upkeep(self.settings, store, search, self.models, maintain)
                self._opened = _Opened(store, search, coach, Leases(store), upkeep)
            return self._opened
