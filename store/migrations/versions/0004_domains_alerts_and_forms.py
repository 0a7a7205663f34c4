"""A site's own domain, pause and export; alerts' formats; the dashboard's sent forms."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_deliveries = sa.table("deliveries", *map(sa.column, ("id", "type", "body", "submission_id")))


def upgrade(parts: set[str]) -> None:
    if "sites" not in parts:
        return
    for column in (
        sa.Column("public_url", sa.Text, nullable=False, server_default=""),
        sa.Column("public_host", sa.Text),
        sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("export", sa.JSON(none_as_null=True)),
    ):
        op.add_column("sites", column)
    op.create_index("sites_by_public_host", "sites", ["public_host"], unique=True)
    for table in ("webhooks", "deliveries"):
        op.add_column(table, sa.Column("format", sa.Text, nullable=False, server_default="json"))
    op.add_column("deliveries", sa.Column("submission_id", sa.String(32)))
    op.create_index("deliveries_by_submission", "deliveries", ["submission_id"])
    _link_deliveries_to_submissions(op.get_bind())
    session = sa.ForeignKey("sessions.id", ondelete="CASCADE")
    op.create_table(
        "sent_forms",
        sa.Column("session_id", sa.String(32), session, primary_key=True),
        sa.Column("form_id", sa.Text, primary_key=True),
    )


def _link_deliveries_to_submissions(connection: sa.Connection) -> None:
    sent = sa.select(_deliveries.c.id, _deliveries.c.body).filter_by(type="submission.created")
    for delivery, body in connection.execute(sent).all():
        submission = json.loads(body)["data"]["id"]
        link = _deliveries.update().filter_by(id=delivery).values(submission_id=submission)
        connection.execute(link)
