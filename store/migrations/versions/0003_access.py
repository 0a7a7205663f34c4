"""Keys, the audit log, owners' rules for actions, and submissions."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0001"


def _org() -> sa.Column:
    return sa.Column("org_id", sa.String(32), sa.ForeignKey("organisations.id"), nullable=False)


def _site(nullable: bool = False) -> sa.Column:
    site = sa.ForeignKey("sites.id", ondelete="CASCADE")
    return sa.Column("site_id", sa.String(32), site, nullable=nullable)


def _texts(*names: str) -> list[sa.Column]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "keys",
        sa.Column("id", sa.String(32), primary_key=True),
        _org(),
        _site(nullable=True),
        sa.Column("digest", sa.String(64), nullable=False, unique=True),
        *_texts("prefix", "name", "tier"),
        sa.Column("scopes", sa.JSON, nullable=False),
        sa.Column("rate_limit", sa.Integer),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("expires_at", sa.DateTime),
        sa.Column("revoked_at", sa.DateTime),
    )
    op.create_table(
        "audit_log",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        _org(),
        sa.Column("site_id", sa.String(32), nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        *_texts("site", "event", "target", "actor", "address", "user_agent"),
        sa.Column("details", sa.JSON, nullable=False),
        sa.Index("audit_log_by_org", "org_id", "id"),
        sa.Index("audit_log_by_time", "at"),
    )
    op.create_table(
        "action_rules",
        _org(),
        _site(),
        *_texts("action", "tier"),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("site_id", "action"),
    )
    op.create_table(
        "submissions",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.String(32), nullable=False, unique=True),
        _org(),
        _site(),
        *_texts("action", "actor"),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("arguments", sa.JSON, nullable=False),
        sa.Column("items", sa.JSON, nullable=False),
        sa.UniqueConstraint("site_id", "actor", "idempotency_key"),
    )
