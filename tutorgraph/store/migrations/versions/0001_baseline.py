"""Baseline."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "learners",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("profile", sa.JSON(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_learners")),
    )
    op.create_table(
        "attempts",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("artifact", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("concept", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("hinted", sa.Boolean(), nullable=False),
        sa.Column("document", sa.Text(), nullable=True),
        sa.Column("passage", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_attempts_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_attempts")),
        sa.UniqueConstraint("learner", "id", name=op.f("uq_attempts_learner_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("attempts", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_attempts_learner_artifact_number"),
            ["learner", "artifact", "number"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_attempts_learner_at_serial"), ["learner", "at", "serial"], unique=False
        )

    op.create_table(
        "exams",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("made", sa.Date(), nullable=False),
        sa.Column("parts", sa.JSON(), nullable=False),
        sa.Column("topics", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_exams_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_exams")),
        sa.UniqueConstraint("learner", "id", name=op.f("uq_exams_learner_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "flashcards",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("front", sa.Text(), nullable=False),
        sa.Column("back", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=True),
        sa.Column("passage", sa.Integer(), nullable=True),
        sa.Column("artifact", sa.Text(), nullable=True),
        sa.Column("question", sa.Integer(), nullable=True),
        sa.Column("guid", sa.Text(), nullable=False),
        sa.Column("edited", sa.DateTime(), nullable=False),
        sa.Column("search", sa.Text(), nullable=False),
        sa.Column("wording_key", sa.Text(), nullable=False),
        sa.Column("question_key", sa.Text(), nullable=False),
        sa.Column("answer_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_flashcards_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "id", name=op.f("pk_flashcards")),
        sa.UniqueConstraint("learner", "guid", name=op.f("uq_flashcards_learner_guid")),
    )
    with op.batch_alter_table("flashcards", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_flashcards_learner_answer_key_edited"),
            ["learner", "answer_key", "edited"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_flashcards_learner_artifact_question"),
            ["learner", "artifact", "question"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_flashcards_learner_question_key_edited"),
            ["learner", "question_key", "edited"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_flashcards_learner_wording_key"),
            ["learner", "wording_key"],
            unique=False,
        )

    op.create_table(
        "forgotten",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("mark", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_forgotten_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "mark", name=op.f("pk_forgotten")),
    )
    op.create_table(
        "receipts",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("response", sa.JSON(), nullable=True),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_receipts_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "key", name=op.f("pk_receipts")),
        info={"derived": True},
    )
    with op.batch_alter_table("receipts", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_receipts_learner_created"), ["learner", "created"], unique=False
        )

    op.create_table(
        "sessions",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("focus", sa.JSON(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("folded_through", sa.Integer(), nullable=False),
        sa.Column("turns", sa.Integer(), nullable=False),
        sa.Column("live_tokens", sa.Integer(), nullable=False),
        sa.Column("live_messages", sa.Integer(), nullable=False),
        sa.Column("total_tokens", sa.Integer(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("active", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_sessions_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "id", name=op.f("pk_sessions")),
    )
    op.create_table(
        "tokens",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_tokens_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_tokens")),
    )
    with op.batch_alter_table("tokens", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_tokens_learner"), ["learner"], unique=False)

    op.create_table(
        "cards",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("flashcard", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("labels", sa.Text(), nullable=False),
        sa.Column("suspended", sa.Boolean(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("stability", sa.Float(), nullable=True),
        sa.Column("difficulty", sa.Float(), nullable=True),
        sa.Column("first_review", sa.DateTime(), nullable=True),
        sa.Column("last_review", sa.DateTime(), nullable=True),
        sa.Column("lapses", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner", "flashcard"],
            ["flashcards.learner", "flashcards.id"],
            name=op.f("fk_cards_learner_flashcard"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_cards_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_cards")),
        sa.UniqueConstraint("learner", "id", name=op.f("uq_cards_learner_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("cards", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cards_learner_first_review"), ["learner", "first_review"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_cards_learner_flashcard_last_review"),
            ["learner", "flashcard", "last_review"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_cards_learner_serial"), ["learner", "serial"], unique=False
        )
        batch_op.create_index(
            "ix_cards_queue",
            ["learner", "suspended", "stage", sa.literal_column("due DESC"), "serial"],
            unique=False,
        )

    op.create_table(
        "coached_turns",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("turn", sa.Text(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("recalled", sa.JSON(), nullable=False),
        sa.Column("wants_extraction", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner", "session"],
            ["sessions.learner", "sessions.id"],
            name=op.f("fk_coached_turns_learner_session"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_coached_turns_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_coached_turns")),
        sa.UniqueConstraint(
            "learner", "session", "turn", name=op.f("uq_coached_turns_learner_session_turn")
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("coached_turns", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_coached_turns_learner_session_serial"),
            ["learner", "session", "serial"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_coached_turns_learner_wants_extraction"),
            ["learner", "wants_extraction"],
            unique=False,
        )

    op.create_table(
        "materials",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("session", sa.Text(), nullable=True),
        sa.Column("turn", sa.Integer(), nullable=True),
        sa.Column("collection", sa.Text(), nullable=True),
        sa.Column("searchable", sa.Boolean(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("blob", sa.Text(), nullable=True),
        sa.Column("indexed", sa.Boolean(), nullable=False),
        sa.Column("wants_digest", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner", "session"],
            ["sessions.learner", "sessions.id"],
            name=op.f("fk_materials_learner_session"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_materials_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_materials")),
        sa.UniqueConstraint("learner", "id", name=op.f("uq_materials_learner_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("materials", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_materials_learner_blob"), ["learner", "blob"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_materials_learner_indexed"), ["learner", "indexed"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_materials_learner_kind_serial"),
            ["learner", "kind", "serial"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_materials_learner_session_kind_turn"),
            ["learner", "session", "kind", "turn"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_materials_learner_wants_digest"),
            ["learner", "wants_digest"],
            unique=False,
        )

    op.create_table(
        "ratings",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("helpful", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner", "session"],
            ["sessions.learner", "sessions.id"],
            name=op.f("fk_ratings_learner_session"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_ratings_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "session", "turn", name=op.f("pk_ratings")),
    )
    op.create_table(
        "subsessions",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("parent", sa.Text(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("briefing", sa.Text(), nullable=False),
        sa.Column("agent_session", sa.Text(), nullable=True),
        sa.Column("order", sa.Text(), nullable=True),
        sa.Column("permission", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("entered", sa.DateTime(), nullable=False),
        sa.Column("active", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner", "parent"],
            ["sessions.learner", "sessions.id"],
            name=op.f("fk_subsessions_learner_parent"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner", "session"],
            ["sessions.learner", "sessions.id"],
            name=op.f("fk_subsessions_learner_session"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_subsessions_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "session", name=op.f("pk_subsessions")),
    )
    with op.batch_alter_table("subsessions", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_subsessions_learner_parent"), ["learner", "parent"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_subsessions_state"), ["state"], unique=False)

    op.create_table(
        "turns",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("lease_until", sa.Float(), nullable=True),
        sa.Column("lease_holder", sa.Text(), nullable=True),
        sa.Column("fingerprint", sa.Text(), nullable=True),
        sa.Column("request", sa.JSON(), nullable=True),
        sa.Column("report", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["learner", "session"],
            ["sessions.learner", "sessions.id"],
            name=op.f("fk_turns_learner_session"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_turns_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "session", "number", name=op.f("pk_turns")),
        sa.UniqueConstraint("learner", "session", "id", name=op.f("uq_turns_learner_session_id")),
    )
    with op.batch_alter_table("turns", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_turns_learner_session_fingerprint"),
            ["learner", "session", "fingerprint"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_turns_learner_session_lease_until"),
            ["learner", "session", "lease_until"],
            unique=False,
        )

    op.create_table(
        "exam_cards",
        sa.Column("card", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("exam", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("recall", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card"], ["cards.serial"], name=op.f("fk_exam_cards_card"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["exam"], ["exams.serial"], name=op.f("fk_exam_cards_exam"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("card", "exam", name=op.f("pk_exam_cards")),
    )
    with op.batch_alter_table("exam_cards", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_exam_cards_exam_recall_number_card_due"),
            ["exam", "recall", "number", "card", "due"],
            unique=False,
        )

    op.create_table(
        "passages",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("material", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("headings", sa.JSON(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_passages_learner"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["material"],
            ["materials.serial"],
            name=op.f("fk_passages_material"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_passages")),
        sa.UniqueConstraint("material", "number", name=op.f("uq_passages_material_number")),
        info={"derived": True},
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("passages", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_passages_learner_serial"), ["learner", "serial"], unique=False
        )

    op.create_table(
        "reviews",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("card", sa.Text(), nullable=False),
        sa.Column("rating", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("before", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["learner", "card"],
            ["cards.learner", "cards.id"],
            name=op.f("fk_reviews_learner_card"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_reviews_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_reviews")),
        sa.UniqueConstraint("learner", "id", name=op.f("uq_reviews_learner_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("reviews", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_reviews_learner_at"), ["learner", "at"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_reviews_learner_card_at"), ["learner", "card", "at"], unique=False
        )

    op.create_table(
        "vectors",
        sa.Column("passage", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("whole", sa.LargeBinary(), nullable=False),
        sa.Column("sentences", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_vectors_learner"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["passage"], ["passages.serial"], name=op.f("fk_vectors_passage"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("passage", "space", name=op.f("pk_vectors")),
        info={"derived": True},
    )
    with op.batch_alter_table("vectors", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_vectors_learner_space_passage"),
            ["learner", "space", "passage"],
            unique=False,
        )
