"""The tables that hold conversations and material."""

from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    column,
    false,
    true,
)

from tutorgraph.store.compression import compress, decompress

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite counts up by itself only in a column declared INTEGER.
Serial = BigInteger().with_variant(Integer, "sqlite")


class Moment(TypeDecorator[datetime]):
    """A time that comes back in UTC from both databases."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class CompressedJSON(TypeDecorator[Any]):
    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else compress(to_json(value).decode())

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return value and from_json(decompress(value))


def owner(*, primary_key: bool = False) -> Column[str]:
    """The column by which a row belongs to a learner, and is deleted with them."""
    learner = ForeignKey("learners.id", ondelete="CASCADE")
    return Column("learner", Text, learner, nullable=False, primary_key=primary_key)


def within_session() -> ForeignKeyConstraint:
    """The rule by which a row is deleted with its session."""
    return ForeignKeyConstraint(
        ["learner", "session"], ["sessions.learner", "sessions.id"], ondelete="CASCADE"
    )


def _index_of_some(which: ColumnElement[bool], *columns: str) -> Index:
    return Index(None, *columns, sqlite_where=which, postgresql_where=which)


learners = Table(
    "learners",
    metadata,
    Column("id", Text, primary_key=True),
    Column("profile", JSON, nullable=False),
    Column("created", Moment, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    owner(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("focus", JSON, nullable=False),
    Column("summary", Text, nullable=False),
    Column("folded_through", Integer, nullable=False),
    Column("turns", Integer, nullable=False),
    Column("live_tokens", Integer, nullable=False),
    Column("live_messages", Integer, nullable=False),
    Column("total_tokens", Integer, nullable=False),
    Column("created", Moment, nullable=False),
    Column("active", Moment, nullable=False),
)

turns = Table(
    "turns",
    metadata,
    owner(primary_key=True),
    Column("session", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("lease_until", Float),
    Column("lease_holder", Text),
    Column("fingerprint", Text),
    Column("request", JSON),
    Column("report", CompressedJSON),
    within_session(),
    UniqueConstraint("learner", "session", "id"),
    Index(None, "learner", "session", "lease_until"),
    Index(None, "learner", "session", "fingerprint"),
)

materials = Table(
    "materials",
    metadata,
    Column("serial", Serial, primary_key=True),
    owner(),
    Column("id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("session", Text),
    Column("turn", Integer),
    Column("collection", Text),
    Column("searchable", Boolean, nullable=False),
    Column("data", JSON, nullable=False),
    Column("created", Moment, nullable=False),
    Column("text", LargeBinary),  # compressed, and opened only if it is wanted
    Column("blob", Text),
    Column("indexed", Boolean, nullable=False, default=False),
    Column("wants_digest", Boolean, nullable=False, default=False),
    Column("withheld", Boolean, nullable=False, server_default=false()),
    within_session(),
    UniqueConstraint("learner", "id"),
    Index(None, "learner", "session", "kind", "turn"),
    Index(None, "learner", "kind", "serial"),
    _index_of_some(column("indexed") == false(), "learner", "indexed"),
    _index_of_some(column("wants_digest") == true(), "learner", "wants_digest"),
    _index_of_some(column("blob").is_not(None), "learner", "blob"),
    sqlite_autoincrement=True,
)
