"""Keep the embedded model's prompt cache useful from one turn to the next."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from langchain_core.messages import BaseMessage

from tutorgraph.graph.state import Turn
from tutorgraph.models.contract import Request
from tutorgraph.services import Services
from tutorgraph.store.retractions import has_any_since
from tutorgraph.store.watermarks import has_deletions_since, read_watermark
from tutorgraph.text import fingerprint


def extend_previous_prompt(request: Request, turn: Turn, services: Services) -> Request:
    """Return `request` with earlier messages as they were sent, and record its own for later."""
    with services.store.read(turn.learner) as records:
        watermark = read_watermark(records)
    start_time = datetime.fromtimestamp(turn.started, UTC)

    def is_valid() -> bool:
        """The message may quote a document, a fact or a session that is since deleted."""
        with services.store.read(turn.learner) as records:
            return not (
                has_deletions_since(records, watermark) or has_any_since(records, start_time)
            )

    scope = fingerprint(turn.learner, turn.session)
    services.models.replay.record(scope, request.messages, turn.message, is_valid)
    messages = restore_sent_messages(request.messages, turn.learner, turn.session, services)
    return replace(request, messages=messages)


def restore_sent_messages(
    messages: Sequence[BaseMessage], learner: str, session: str, services: Services
) -> list[BaseMessage]:
    scope = fingerprint(learner, session)
    return services.models.replay.restore(scope, messages, services.limits("main"))
