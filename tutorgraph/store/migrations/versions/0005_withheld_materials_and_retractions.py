"""Material can be withheld from models, and deleted or corrected facts have a journal."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "materials", sa.Column("withheld", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "retractions",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("request", sa.JSON(), nullable=True),
        sa.Column("plan", sa.JSON(), nullable=True),
        sa.Column("finished", sa.DateTime(), nullable=True),
        sa.Column("unannounced_memory", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["learner"], ["learners.id"], name=op.f("fk_retractions_learner"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_retractions")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_retractions_learner_finished"), "retractions", ["learner", "finished"])
