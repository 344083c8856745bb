"""A session's Markdown log, in segments. Only the open one is written, so the cost stays level."""

from collections.abc import Sequence
from itertools import groupby

from pydantic import BaseModel

from tutorgraph.material import now
from tutorgraph.store import retractions, sessions, transcript
from tutorgraph.store.blobs import session_prefix
from tutorgraph.store.database import Records, Store
from tutorgraph.store.transcript import Message
from tutorgraph.study.plan import same_topic

SEGMENT_TOKENS = 8000


class Metadata(BaseModel):
    session: str = ""
    title: str = ""
    turns: int = 0
    tokens: int = 0
    segments: int = 1
    open_from_turn: int = 1
    """The first turn of the last segment."""


def write_log(store: Store, learner: str, session_id: str) -> None:
    """Segments are drawn from the records each time, so writing twice changes nothing."""
    prefix, start_time = session_prefix(learner, session_id), now()
    with store.read(learner) as records:
        if (session := sessions.find(records, session_id)) is None:
            return
        before = _metadata(records, prefix)
        said = transcript.messages(
            records, session_id, before.open_from_turn, session.turns, include_withheld=True
        )
    segments = _segments(said)
    for number, segment in enumerate(segments, before.segments):
        store.blobs.put(
            f"{prefix}{number:05}.md", transcript.as_markdown(segment).encode(), derived=True
        )
    if segments:
        metadata = Metadata(
            session=session.id,
            title=session.title,
            turns=session.turns,
            tokens=session.total_tokens,
            segments=before.segments + len(segments) - 1,
            open_from_turn=segments[-1][0].turn,
        )
        store.blobs.put(
            f"{prefix}session.json", metadata.model_dump_json(indent=2).encode(), derived=True
        )
    with store.read(learner) as records:
        is_deleted = sessions.find(records, session_id) is None
        is_outdated = retractions.has_finished_since(records, start_time)
    if is_deleted or is_outdated:  # while its log was being written
        rebuild_log(store, learner, session_id)


def rebuild_log(store: Store, learner: str, session_id: str) -> None:
    for key in list(store.blobs.under(session_prefix(learner, session_id))):
        store.blobs.delete(key)
    write_log(store, learner, session_id)


def _metadata(records: Records, prefix: str) -> Metadata:
    try:
        return Metadata.model_validate_json(records.blobs.get(f"{prefix}session.json"))
    except FileNotFoundError, ValueError:
        return Metadata()


def _segments(said: Sequence[Message]) -> list[list[Message]]:
    segments: list[list[Message]] = []
    topic, tokens = "", 0
    for _, messages in groupby(said, lambda message: message.turn):
        turn = list(messages)
        moved_on = topic and turn[-1].topic and not same_topic(topic, turn[-1].topic)
        if not segments or moved_on or tokens >= SEGMENT_TOKENS:
            segments.append([])
            tokens = 0
        segments[-1] += turn
        topic, tokens = turn[-1].topic or topic, tokens + sum(message.tokens for message in turn)
    return segments
