"""Tables that belong to the database itself. No backup copies their rows."""

from sqlalchemy import JSON, Boolean, Column, Table, Text

from tutorgraph.store.tables import metadata

database_identity = Table(
    "database_identity",
    metadata,
    Column("id", Text, primary_key=True),
    Column("location", Text, nullable=False),
    Column("initialized", Boolean, nullable=False),
)

# A row outlives a removed learner, so it holds the hash of their name and no foreign key.
pending_erasures = Table(
    "pending_erasures",
    metadata,
    Column("id", Text, primary_key=True),
    Column("learner_prefix", Text, nullable=False),
    Column("blob_keys", JSON, nullable=False),
)

SYSTEM_TABLE_NAMES = frozenset({database_identity.name, pending_erasures.name})
