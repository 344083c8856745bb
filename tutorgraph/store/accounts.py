"""Who may use the server."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, insert, select, update

from tutorgraph.material import now
from tutorgraph.store.account_tables import sign_ins, tokens
from tutorgraph.store.database import OWNER, Records, Store
from tutorgraph.store.tables import learners
from tutorgraph.text import fingerprint

TOKEN_PREFIX = "tutor_"
SIGN_IN_LIFETIME = timedelta(days=30)

_ID_LENGTH = 8
_IS_ACTIVE = tokens.c.revoked.is_(None)
_TOKENS = select(tokens.c.learner, tokens.c.hash).where(_IS_ACTIVE)
_SIGN_INS = (
    select(tokens.c.learner, sign_ins.c.hash)
    .join_from(sign_ins, tokens)
    .where(_IS_ACTIVE, sign_ins.c.expires > bindparam("now"))
)
_BEARER = _TOKENS.where(tokens.c.hash == bindparam("hash"))
_SIGNED_IN = _SIGN_INS.where(sign_ins.c.hash == bindparam("hash"))
_ANY_ACCOUNT = select(tokens.c.hash).where(_IS_ACTIVE | (tokens.c.learner != OWNER)).limit(1)


@dataclass(frozen=True)
class Token:
    id: str
    """The start of its hash: enough to name it, and no help in guessing it."""
    learner: str
    created: datetime


def issue_token(records: Records) -> str:
    """It is too random to guess, so a fast hash protects it as well as a slow one."""
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    row = {"hash": fingerprint(secret), "learner": records.learner, "created": now()}
    records.db.execute(insert(tokens), row)
    return secret


def learner_with(store: Store, secret: str) -> str | None:
    """None for a token that was never issued, or has been revoked."""
    with store.connection() as db:
        learner: str | None = db.scalar(_BEARER, {"hash": fingerprint(secret)})
    return learner


def has_accounts(store: Store) -> bool:
    """A learner's account lasts until `remove`; the owner's, while one of its tokens is active."""
    with store.connection() as db:
        return db.scalar(_ANY_ACCOUNT) is not None


def create_sign_in(records: Records, token: str) -> str:
    """Return a browser's cookie value, which can be invalidated without revoking `token`."""
    records.db.execute(delete(sign_ins).where(sign_ins.c.expires <= now()))
    secret = secrets.token_urlsafe(32)
    row = {"hash": fingerprint(secret), "token": fingerprint(token)}
    records.db.execute(insert(sign_ins).values(expires=now() + SIGN_IN_LIFETIME, **row))
    return secret


def find_signed_in_learner(store: Store, secret: str) -> str | None:
    with store.connection() as db:
        learner: str | None = db.scalar(_SIGNED_IN, {"hash": fingerprint(secret), "now": now()})
    return learner


def delete_sign_in(store: Store, secret: str) -> None:
    with store.transaction() as db:
        db.execute(delete(sign_ins).where(sign_ins.c.hash == fingerprint(secret)))


def filter_valid_hashes(store: Store, hashes: Collection[str]) -> set[str]:
    """Return those of `hashes` that belong to an active token or an unexpired sign-in."""
    if not hashes:
        return set()
    query = _TOKENS.where(tokens.c.hash.in_(hashes)).union_all(
        _SIGN_INS.where(sign_ins.c.hash.in_(hashes))
    )
    with store.connection() as db:
        return {row.hash for row in db.execute(query, {"now": now()})}


def all_tokens(store: Store) -> list[Token]:
    """Without the revoked ones."""
    query = select(tokens).where(_IS_ACTIVE).order_by(tokens.c.learner, tokens.c.created)
    with store.connection() as db:
        rows = db.execute(query)
        return [Token(row.hash[:_ID_LENGTH], row.learner, row.created) for row in rows]


def revoke(records: Records, token_id: str | None = None) -> int:
    """One of the learner's tokens, or all. Returns how many there were."""
    query = update(tokens).where(tokens.c.learner == records.learner, _IS_ACTIVE)
    if token_id is not None:
        query = query.where(tokens.c.hash.startswith(token_id.ljust(_ID_LENGTH), autoescape=True))
    return records.db.execute(query.values(revoked=now())).rowcount


def exists(records: Records) -> bool:
    named = select(learners.c.id).where(learners.c.id == records.learner)
    return records.db.scalar(named) is not None


def remove(records: Records) -> None:
    records.db.execute(delete(learners).where(learners.c.id == records.learner))
