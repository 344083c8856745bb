"""What the server keeps of a learner: tokens, sign-ins, ratings, and request receipts."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from tutorgraph.store.tables import Moment, metadata, owner, within_session

tokens = Table(
    "tokens",
    metadata,
    Column("hash", Text, primary_key=True),
    owner(),
    Column("created", Moment, nullable=False),
    # The row stays, so that revoking the last token does not turn authentication off.
    Column("revoked", Moment),
    Index(None, "learner"),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("token", Text, ForeignKey("tokens.hash", ondelete="CASCADE"), nullable=False),
    Column("expires", Moment, nullable=False),
    info={"derived": True},
)

ratings = Table(
    "ratings",
    metadata,
    owner(primary_key=True),
    Column("session", Text, primary_key=True),
    Column("turn", Integer, primary_key=True),
    Column("mode", Text, nullable=False),
    Column("helpful", Boolean, nullable=False),
    within_session(),
)

receipts = Table(
    "receipts",
    metadata,
    owner(primary_key=True),
    Column("key", Text, primary_key=True),
    Column("request", Text, nullable=False),
    Column("response", JSON),
    Column("created", Moment, nullable=False),
    Index(None, "learner", "created"),
    info={"derived": True},
)
