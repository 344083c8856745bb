"""The real graph on the configured models, in a home of its own that is then deleted."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tutorgraph.graph.conversation import Conversations
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelInfo, Role
from tutorgraph.services import Services
from tutorgraph.settings import Settings

_judging = ContextVar("judging", default=False)


class _OnTrial(Models):
    def info(self, role: Role) -> ModelInfo:
        found = super().info(role)
        return replace(found, small=False) if _judging.get() else found


@contextmanager
def model_as_judge() -> Iterator[None]:
    """The tutor lets no small model mark or recheck. Here any may, to show how it would do."""
    before = _judging.set(True)
    try:
        yield
    finally:
        _judging.reset(before)


@contextmanager
def sandbox(settings: Settings) -> Iterator[Conversations]:
    with TemporaryDirectory(prefix="tutor-eval-", ignore_cleanup_errors=True) as home:
        apart = {"home": Path(home), "database_url": None, "blob_url": None, "agent": None}
        own = settings.model_copy(update=apart)
        with closing(Services(own, _OnTrial(own))) as services:
            yield Conversations(services)
