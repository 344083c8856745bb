"""The search index. All of it is derived from material, and can be rebuilt."""

from sqlalchemy import (
    JSON,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from tutorgraph.store.tables import Serial, metadata, owner

passages = Table(
    "passages",
    metadata,
    # A learner's writes run one at a time, so their serials rise in the order of commit.
    Column("serial", Serial, primary_key=True),
    owner(),
    Column("material", Serial, ForeignKey("materials.serial", ondelete="CASCADE"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("place", Text, nullable=False),
    Column("headings", JSON, nullable=False),
    Column("text", Text, nullable=False),
    UniqueConstraint("material", "number"),
    Index(None, "learner", "serial"),
    sqlite_autoincrement=True,
    info={"derived": True},
)

vectors = Table(
    "vectors",
    metadata,
    Column("passage", Serial, ForeignKey("passages.serial", ondelete="CASCADE"), primary_key=True),
    Column("space", Text, primary_key=True),
    owner(),
    Column("whole", LargeBinary, nullable=False),
    Column("sentences", LargeBinary, nullable=False),
    Index(None, "learner", "space", "passage"),
    info={"derived": True},
)
