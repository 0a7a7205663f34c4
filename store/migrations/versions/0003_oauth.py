"""OAuth: registered clients, the client and resource of a grant's key, and its tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade(parts: set[str]) -> None:
    if "sites" not in parts:
        return
    for name in ("client", "resource"):
        op.add_column("keys", sa.Column(name, sa.Text, nullable=False, server_default=""))
    op.create_table(
        "oauth_clients",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("redirect_uris", sa.JSON, nullable=False),
        sa.Column("auth_method", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "oauth_tokens",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column(
            "key_id", sa.String(32), sa.ForeignKey("keys.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("expires_at", sa.DateTime, nullable=False, index=True),
        sa.Column("binding", sa.JSON),
        sa.Column("used", sa.Boolean, nullable=False),
    )
