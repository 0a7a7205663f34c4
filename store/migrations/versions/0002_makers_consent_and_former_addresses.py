"""Who set each webhook, a site's consent and chosen visibility, and its former addresses."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_audit = sa.table(
    "audit_log",
    *map(sa.column, ("id", "site_id", "event", "target", "actor")),
    sa.column("details", sa.JSON),
)
_webhooks = sa.table("webhooks", sa.column("id"), sa.column("created_by"))
_sites = sa.table(
    "sites", sa.column("id"), sa.column("config", sa.JSON), sa.column("webhook_setters", sa.JSON)
)


def upgrade(parts: set[str]) -> None:
    if "sites" not in parts:
        return
    op.add_column("webhooks", sa.Column("created_by", sa.Text, nullable=False, server_default=""))
    for name, kind, default in (
        ("webhook_setters", sa.JSON, "{}"),
        ("visibility_chosen", sa.Boolean, sa.false()),
        ("refusals", sa.Integer, "0"),
    ):
        op.add_column("sites", sa.Column(name, kind, nullable=False, server_default=default))
    op.create_table(
        "former_addresses",
        sa.Column("org_id", sa.String(32), sa.ForeignKey("organisations.id"), nullable=False),
        sa.Column(
            "site_id", sa.String(32), sa.ForeignKey("sites.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("address", sa.String(32), nullable=False),
        sa.Column("kept", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("site_id", "address"),
    )
    op.create_index("submissions_by_site", "submissions", ["site_id", "number"])
    _fill_makers_from_the_audit_log(op.get_bind())


def _fill_makers_from_the_audit_log(connection: sa.Connection) -> None:
    made = sa.select(_audit.c.target, _audit.c.actor).where(_audit.c.event == "webhook.created")
    for webhook, actor in connection.execute(made).all():
        connection.execute(_webhooks.update().filter_by(id=webhook).values(created_by=actor))
    # The log does not hold a site's addresses, so all go to whoever last sent any.
    saved = sa.select(_audit).where(_audit.c.event.in_(["site.created", "site.updated"]))
    setters = {
        entry.site_id: entry.actor
        for entry in connection.execute(saved.order_by(_audit.c.id))
        if "webhooks" in entry.details.get("config", ())
    }
    for site in connection.execute(sa.select(_sites).where(_sites.c.id.in_(setters))).all():
        own = dict.fromkeys(site.config.get("webhooks", ()), setters[site.id])
        connection.execute(_sites.update().filter_by(id=site.id).values(webhook_setters=own))
