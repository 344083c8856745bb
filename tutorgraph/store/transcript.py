"""What was said: writing the messages of a session, and reading them back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from tutorgraph.context.digests import chat_digest, plain
from tutorgraph.context.messages import Speaker
from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.context.working_set import RECENT_ARTIFACTS, RECENT_TURNS, Exchange, WorkingSet
from tutorgraph.material import Material
from tutorgraph.store import materials, sessions, turns
from tutorgraph.store.database import Records
from tutorgraph.store.sessions import Session
from tutorgraph.store.tables import materials as table
from tutorgraph.text import fingerprint

_IN_SESSION = (table.c.learner == bindparam("whose")) & (table.c.session == bindparam("within"))
_COLUMNS = ("turn", "type", "title", "digest", "tokens", "data", "created", "text", "blob")
_SPOKEN = (
    select(*materials.mask_withheld(*_COLUMNS))
    .where(_IN_SESSION, table.c.kind == "turn")
    .where(table.c.turn.between(bindparam("first"), bindparam("last")))
    .order_by(table.c.turn, table.c.serial)
)
_SPOKEN_UNMASKED = _SPOKEN.with_only_columns(*table.c[_COLUMNS])
_RECENT_ARTIFACTS = (
    select(*table.c["id", "type", "title", "digest", "turn"])
    .where(_IN_SESSION, table.c.kind == "artifact", ~table.c.withheld)
    .order_by(table.c.turn.desc(), table.c.serial.desc())
    .limit(RECENT_ARTIFACTS)
)


@dataclass(frozen=True)
class Message:
    turn: int
    speaker: Speaker
    text: str
    topic: str
    tokens: int
    created: datetime


def message_id(turn_id: str, speaker: Speaker) -> str:
    return f"{turn_id}-{speaker}"


def add_message(
    records: Records,
    session: str,
    turn: turns.TurnRow,
    speaker: Speaker,
    text: str,
    digest_over: int,
    **details: Any,
) -> int:
    """Record one message, and return its tokens. `details` are further fields of `Material`."""
    tokens = count_tokens(text)
    wants_digest = "digest" not in details and tokens > (digest_over or materials.OFFLOAD_OVER)
    message = Material(
        id=message_id(turn.id, speaker),
        kind="turn",
        type=speaker,
        tokens=tokens,
        session=session,
        turn=turn.number,
        digest=details.pop("digest", None) or chat_digest(text, tokens),
        **details,
    )
    materials.add(records, message, text, wants_digest=wants_digest)
    return tokens


def make_title(message: str) -> str:
    return clip(plain(message[:200]), 16)


def add_question(
    records: Records, session: Session, turn: turns.TurnRow, message: str, digest_over: int
) -> Session:
    """The learner's message. The first one names the session."""
    tokens = add_message(records, session.id, turn, "learner", message, digest_over)
    title = session.title or make_title(message)
    return sessions.grow(
        records, session.id, tokens, 1, turns=max(session.turns, turn.number), title=title
    )


def import_history(
    records: Records, session: Session, history: Sequence[Exchange], digest_over: int
) -> list[Exchange]:
    """Record the exchanges that the session does not have yet, and return those."""
    marks = [fingerprint(exchange.message, exchange.reply) for exchange in history]
    known = turns.known_fingerprints(records, session.id, set(marks))
    new = [(mark, told) for mark, told in zip(marks, history, strict=True) if mark not in known]
    sizes = []
    for number, (mark, exchange) in enumerate(new, session.turns + 1):
        turn = turns.TurnRow(fingerprint(session.id, str(number), mark)[:24], number, "done")
        turns.add(records, session.id, [vars(turn) | {"fingerprint": mark}])
        said: dict[Speaker, str] = {"learner": exchange.message, "tutor": exchange.reply}
        for speaker, text in said.items():
            if text:
                sizes.append(add_message(records, session.id, turn, speaker, text, digest_over))
    if new:
        sessions.grow(records, session.id, sum(sizes), len(sizes), turns=session.turns + len(new))
    return [exchange for _, exchange in new]


def messages(
    records: Records, session: str, first: int, last: int, *, include_withheld: bool = False
) -> list[Message]:
    """`include_withheld` is for text that goes to the learner, and never to a model."""
    return [
        Message(row.turn, row.type, _text(records, row), row.title, row.tokens, row.created)
        for row in _spoken(records, session, first, last, include_withheld)
    ]


def as_markdown(said: Sequence[Message]) -> str:
    return "".join(
        f"### {one.speaker.title()} · {one.created:%Y-%m-%d %H:%M} UTC\n\n{one.text}\n\n"
        for one in said
    )


def exchanges(
    records: Records, session: str, first: int, last: int, *, include_withheld: bool = False
) -> list[Exchange]:
    rows = _spoken(records, session, first, last, include_withheld)
    return [_exchange(records, said) for said in _by_turn(rows)]


def working_set(records: Records, session: str, before: int) -> WorkingSet:
    rows = _spoken(records, session, before - RECENT_TURNS, before - 1)
    recent = _by_turn(rows)
    artifacts = records.db.execute(_RECENT_ARTIFACTS, {"whose": records.learner, "within": session})
    # A turn that failed has no reply, so the one before it still holds the last.
    last = next(
        (said for said in reversed(recent) if "tutor" in said), recent[-1] if recent else {}
    )
    return WorkingSet(
        digests=[f"{row.title} {row.digest}" for row in rows],
        artifacts=[Material(kind="artifact", **row._asdict()) for row in artifacts][::-1],
        last=_exchange(records, last) if last else None,
        lookups=last["tutor"].data.get("lookups", []) if "tutor" in last else [],
    )


class _Row(NamedTuple):
    turn: int
    type: Speaker
    title: str
    digest: str
    tokens: int
    data: dict[str, Any]
    created: datetime
    text: bytes | None
    blob: str | None


def _spoken(
    records: Records, session: str, first: int, last: int, include_withheld: bool = False
) -> Sequence[_Row]:
    span = {"whose": records.learner, "within": session, "first": first, "last": last}
    query = _SPOKEN_UNMASKED if include_withheld else _SPOKEN
    return list(map(_Row._make, records.db.execute(query, span).all()))


def _by_turn(rows: Sequence[_Row]) -> list[dict[str, _Row]]:
    return [{row.type: row for row in said} for _, said in groupby(rows, lambda row: row.turn)]


def _text(records: Records, row: _Row | None) -> str:
    return materials.stored_text(records, row.text, row.blob) if row else ""


def _exchange(records: Records, said: dict[str, _Row]) -> Exchange:
    message, reply = (_text(records, said.get(speaker)) for speaker in ("learner", "tutor"))
    return Exchange(next(iter(said.values())).turn, message, reply)
