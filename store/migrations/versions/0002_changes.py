"""Runs, changes, history, corrections and webhooks."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _site_scope(*, optional: bool = False) -> list[sa.Column]:
    site = sa.ForeignKey("sites.id", ondelete="CASCADE")
    return [
        sa.Column("org_id", sa.String(32), sa.ForeignKey("organisations.id"), nullable=False),
        sa.Column("site_id", sa.String(32), site, nullable=optional),
    ]


def upgrade() -> None:
    _runs()
    _changes()
    _webhooks()


def _runs() -> None:
    op.create_table(
        "site_runs",
        *_site_scope(),
        sa.Column("job", sa.String(32)),
        sa.Column("wants_crawl", sa.Boolean, nullable=False),
        sa.Column("wants_rebuild", sa.Boolean, nullable=False),
        sa.Column("accept_removals", sa.Boolean, nullable=False),
        sa.Column("holder", sa.String(32)),
        sa.Column("held_until", sa.DateTime),
        sa.Column("progress", sa.JSON),
        sa.Column("last_error", sa.Text, nullable=False),
        sa.Column("crawled_at", sa.DateTime),
        sa.PrimaryKeyConstraint("site_id"),
    )
    op.execute(
        "INSERT INTO site_runs"
        " (org_id, site_id, wants_crawl, wants_rebuild, accept_removals, last_error)"
        " SELECT org_id, id, false, false, false, '' FROM sites"
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("seen_at", sa.DateTime, nullable=False),
    )


def _changes() -> None:
    op.create_table(
        "changes",
        *_site_scope(),
        sa.Column("site_position", sa.BigInteger, nullable=False),
        sa.Column("org_position", sa.BigInteger, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("entity", sa.Text, nullable=False),
        sa.Column("severity", sa.Text, nullable=False),
        sa.Column("event", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("site_id", "site_position"),
        sa.Index("changes_by_org", "org_id", "org_position"),
    )
    op.create_table(
        "feeds",
        sa.Column("id", sa.String(32), primary_key=True),
        *_site_scope(optional=True),
        sa.Column("head", sa.BigInteger, nullable=False),
        sa.Column("expired", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "history",
        *_site_scope(),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("entity", sa.Text, nullable=False),
        sa.Column("step", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("site_id", "revision", "number"),
        sa.Index("history_by_entity", "site_id", "entity"),
    )
    op.create_table(
        "corrections",
        *_site_scope(),
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("correction", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("site_id", "id"),
    )


def _webhooks() -> None:
    op.create_table(
        "webhooks",
        sa.Column("id", sa.String(32), primary_key=True),
        *_site_scope(optional=True),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("min_severity", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.String(40), primary_key=True),
        *_site_scope(),
        sa.Column("webhook", sa.String(32)),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("attempts", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("next_attempt_at", sa.DateTime),
        sa.Index("deliveries_by_due_time", "next_attempt_at"),
        sa.Index("deliveries_by_org", "org_id", "created_at"),
    )
