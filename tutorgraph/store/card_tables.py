"""The tables of the study loop. None belongs to a session, so all outlive a deleted one."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from tutorgraph.store.tables import CompressedJSON, Moment, Serial, metadata, owner

flashcards = Table(
    "flashcards",
    metadata,
    owner(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("front", Text, nullable=False),
    Column("back", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("source", Text, nullable=False),
    Column("quote", Text, nullable=False),
    Column("document", Text),
    Column("passage", Integer),
    Column("artifact", Text),
    Column("question", Integer),
    Column("guid", Text, nullable=False),
    Column("edited", Moment, nullable=False),
    Column("search", Text, nullable=False),
    Column("wording_key", Text, nullable=False),
    Column("question_key", Text, nullable=False),
    Column("answer_key", Text, nullable=False),
    Column("import_id", Text),
    UniqueConstraint("learner", "guid"),
    Index(None, "learner", "artifact", "question"),
    Index(None, "learner", "wording_key"),
    Index(None, "learner", "question_key", "edited"),
    Index(None, "learner", "answer_key", "edited"),
)

cards = Table(
    "cards",
    metadata,
    Column("serial", Serial, primary_key=True),
    owner(),
    Column("id", Text, nullable=False),
    Column("flashcard", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("labels", Text, nullable=False),
    Column("suspended", Boolean, nullable=False),
    Column("stage", Text, nullable=False),
    Column("due", Moment, nullable=False),
    Column("stability", Float),
    Column("difficulty", Float),
    Column("first_review", Moment),
    Column("last_review", Moment),
    Column("lapses", Integer, nullable=False),
    Column("import_id", Text),
    ForeignKeyConstraint(
        ["learner", "flashcard"], ["flashcards.learner", "flashcards.id"], ondelete="CASCADE"
    ),
    UniqueConstraint("learner", "id"),
    Index(None, "learner", "flashcard", "last_review"),
    Index(None, "learner", "first_review"),
    Index(None, "learner", "serial"),
    sqlite_autoincrement=True,
)
# Read forwards, this gives the newest batch of new cards in its own order; backwards, the reviews
# that have waited longest.
Index(
    "ix_cards_queue",
    cards.c.learner,
    cards.c.suspended,
    cards.c.stage,
    cards.c.due.desc(),
    cards.c.serial,
)

reviews = Table(
    "reviews",
    metadata,
    Column("serial", Serial, primary_key=True),
    owner(),
    Column("id", Text, nullable=False),
    Column("card", Text, nullable=False),
    Column("rating", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("before", JSON(none_as_null=True)),
    ForeignKeyConstraint(["learner", "card"], ["cards.learner", "cards.id"], ondelete="CASCADE"),
    UniqueConstraint("learner", "id"),
    Index(None, "learner", "card", "at"),
    Index(None, "learner", "at"),
    sqlite_autoincrement=True,
)

attempts = Table(
    "attempts",
    metadata,
    Column("serial", Serial, primary_key=True),
    owner(),
    Column("id", Text, nullable=False),
    Column("artifact", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("topic", Text, nullable=False),
    Column("concept", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("score", Float, nullable=False),
    Column("hinted", Boolean, nullable=False),
    Column("document", Text),
    Column("passage", Integer),
    Column("at", Moment, nullable=False),
    Column("withdrawn", Boolean, nullable=False),
    UniqueConstraint("learner", "id"),
    Index(None, "learner", "artifact", "number"),
    Index(None, "learner", "at", "serial"),
    sqlite_autoincrement=True,
)

exams = Table(
    "exams",
    metadata,
    Column("serial", Serial, primary_key=True),
    owner(),
    Column("id", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("day", Date, nullable=False),
    Column("minutes", Integer, nullable=False),
    Column("made", Date, nullable=False),
    Column("parts", JSON, nullable=False),
    Column("topics", JSON, nullable=False),
    Column("timed_through", Serial),  # while `exam_cards` is incomplete, the last card serial in it
    UniqueConstraint("learner", "id"),
    sqlite_autoincrement=True,
)

# Derived from an exam and a card, and written again whenever either changes.
exam_cards = Table(
    "exam_cards",
    metadata,
    Column("card", Serial, ForeignKey("cards.serial", ondelete="CASCADE"), primary_key=True),
    Column("exam", Serial, ForeignKey("exams.serial", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, nullable=False),
    Column("due", Moment, nullable=False),
    Column("recall", Float, nullable=False),
    Index(None, "exam", "recall", "number", "card", "due"),
)

# Marked as derived so that deleted cards stay out of backups and downloads.
deleted_cards = Table(
    "deleted_cards",
    metadata,
    owner(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("flashcard", Text, nullable=False),
    Column("card_count", Integer, nullable=False),
    Column("deleted", Moment, nullable=False),
    Column("snapshot", CompressedJSON, nullable=False),
    Index(None, "learner", "flashcard"),
    Index(None, "deleted"),
    info={"derived": True},
)

# A learner's unfinished import. Rows with its `import_id` are hidden until it is committed.
card_imports = Table(
    "card_imports",
    metadata,
    owner(primary_key=True),
    Column("id", Text, nullable=False),
    Column("committed", Boolean, nullable=False),
    Column("lease_holder", Text, nullable=False),
    Column("lease_until", Moment, nullable=False),
)

# Its changes to existing cards, in batches that are applied after the commit.
card_import_updates = Table(
    "card_import_updates",
    metadata,
    owner(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("updates", CompressedJSON, nullable=False),
)
