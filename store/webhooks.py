"""Who has asked to be told of changes."""

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    String,
    Table,
    Text,
    delete,
    insert,
    or_,
    select,
)

from ..core.site import Site
from ..core.webhooks import Webhook
from .database import Database, UtcTime, metadata
from .organisations import organisations
from .sites import sites

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
    Column("site_id", String(32), ForeignKey(sites.c.id, ondelete="CASCADE")),
    Column("url", Text, nullable=False),
    Column("min_severity", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
)


class Webhooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, org_id: str, site_id: str | None, webhook: Webhook) -> None:
        row = webhook.model_dump(by_alias=False, exclude={"site", "secret"})
        with self._database.write() as connection:
            connection.execute(insert(webhooks).values(**row, org_id=org_id, site_id=site_id))

    def owned_by(self, org_id: str, site_id: str | None = None) -> list[Webhook]:
        of_site = [webhooks.c.site_id == site_id] if site_id else []
        with self._database.read() as connection:
            return _where(connection, webhooks.c.org_id == org_id, *of_site)

    def listening_to(self, connection: Connection, site: Site) -> list[Webhook]:
        covers = or_(webhooks.c.site_id == site.id, webhooks.c.site_id.is_(None))
        return _where(connection, webhooks.c.org_id == site.org_id, covers)

    def remove(self, webhook: Webhook) -> None:
        with self._database.write() as connection:
            connection.execute(delete(webhooks).where(webhooks.c.id == webhook.id))


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Webhook]:
    query = (
        select(webhooks, sites.c.slug)
        .outerjoin(sites, sites.c.id == webhooks.c.site_id)
        .where(*conditions)
        .order_by(webhooks.c.created_at, webhooks.c.id)
    )
    rows = connection.execute(query).mappings()
    return [Webhook.model_validate({**row, "site": row["slug"] or ""}) for row in rows]
