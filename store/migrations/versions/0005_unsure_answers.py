"""How often an unanswered question got passages that may hold the answer."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade(parts: set[str]) -> None:
    if "analytics" in parts:
        unsure = sa.Column("unsure", sa.BigInteger, nullable=False, server_default="0")
        op.add_column("daily_unanswered", unsure)
