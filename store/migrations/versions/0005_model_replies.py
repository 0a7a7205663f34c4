"""The model's replies."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "model_replies",
        sa.Column("org_id", sa.String(32), sa.ForeignKey("organisations.id"), nullable=False),
        sa.Column(
            "site_id", sa.String(32), sa.ForeignKey("sites.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("page", sa.String(32), nullable=False),
        sa.Column("replies", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("site_id", "page"),
    )
