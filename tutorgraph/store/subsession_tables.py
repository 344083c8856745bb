"""What a nested session has beyond its row in `sessions`."""

from sqlalchemy import JSON, Column, ForeignKeyConstraint, Index, Integer, Table, Text

from tutorgraph.store.tables import Moment, metadata, owner, within_session

subsessions = Table(
    "subsessions",
    metadata,
    owner(primary_key=True),
    Column("session", Text, primary_key=True),
    Column("parent", Text, nullable=False),
    Column("mode", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("briefing", Text, nullable=False),
    Column("agent_session", Text),
    Column("order", Text),
    Column("permission", JSON(none_as_null=True)),
    Column("result", JSON(none_as_null=True)),
    Column("revision", Integer, nullable=False),
    Column("entered", Moment, nullable=False),
    Column("active", Moment, nullable=False),
    within_session(),
    ForeignKeyConstraint(
        ["learner", "parent"], ["sessions.learner", "sessions.id"], ondelete="CASCADE"
    ),
    Index(None, "learner", "parent"),
    Index(None, "state"),
)
