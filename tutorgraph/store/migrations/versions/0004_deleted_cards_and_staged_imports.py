"""Add deleted cards and staged imports."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "card_import_updates",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("updates", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"],
            ["learners.id"],
            name=op.f("fk_card_import_updates_learner"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("learner", "number", name=op.f("pk_card_import_updates")),
    )
    op.create_table(
        "card_imports",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("committed", sa.Boolean(), nullable=False),
        sa.Column("lease_holder", sa.Text(), nullable=False),
        sa.Column("lease_until", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_card_imports_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", name=op.f("pk_card_imports")),
    )
    op.create_table(
        "deleted_cards",
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("flashcard", sa.Text(), nullable=False),
        sa.Column("card_count", sa.Integer(), nullable=False),
        sa.Column("deleted", sa.DateTime(), nullable=False),
        sa.Column("snapshot", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_deleted_cards_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner", "id", name=op.f("pk_deleted_cards")),
    )
    with op.batch_alter_table("deleted_cards", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_deleted_cards_deleted"), ["deleted"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_deleted_cards_learner_flashcard"), ["learner", "flashcard"], unique=False
        )

    with op.batch_alter_table("cards", schema=None) as batch_op:
        batch_op.add_column(sa.Column("import_id", sa.Text(), nullable=True))

    with op.batch_alter_table("exams", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column(
                "timed_through", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=True
            )
        )

    with op.batch_alter_table("flashcards", schema=None) as batch_op:
        batch_op.add_column(sa.Column("import_id", sa.Text(), nullable=True))
