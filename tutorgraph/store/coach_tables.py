"""What the coach keeps beside the transcript."""

from sqlalchemy import JSON, Boolean, Column, Index, Table, Text, UniqueConstraint

from tutorgraph.store.tables import Moment, Serial, metadata, owner, within_session

coached_turns = Table(
    "coached_turns",
    metadata,
    Column("serial", Serial, primary_key=True),
    owner(),
    Column("session", Text, nullable=False),
    Column("turn", Text, nullable=False),
    Column("notes", JSON, nullable=False),
    Column("recalled", JSON, nullable=False),
    Column("wants_extraction", Boolean, nullable=False),
    within_session(),
    UniqueConstraint("learner", "session", "turn"),
    Index(None, "learner", "session", "serial"),
    Index(None, "learner", "wants_extraction"),
    sqlite_autoincrement=True,
)

forgotten = Table(
    "forgotten",
    metadata,
    owner(primary_key=True),
    Column("mark", Text, primary_key=True),
)

retractions = Table(
    "retractions",
    metadata,
    Column("serial", Serial, primary_key=True),
    owner(),
    # These two hold the fact's words, and are cleared when `finished` is set.
    Column("request", JSON(none_as_null=True)),
    Column("plan", JSON(none_as_null=True)),
    Column("finished", Moment),
    Column("unannounced_memory", Text),  # a replacement that the learner has yet to be told of
    Index(None, "learner", "finished"),
    sqlite_autoincrement=True,
)
