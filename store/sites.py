"""Sites and their settings."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    String,
    Table,
    Text,
    delete,
    insert,
    select,
    update,
)
from sqlalchemy.exc import IntegrityError

from ..core.errors import Clash
from ..core.shape import Json
from ..core.site import Site
from .database import Database, UtcTime, metadata
from .organisations import organisations

sites = Table(
    "sites",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
    Column("slug", Text, nullable=False, unique=True),
    Column("url", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("visibility", Text, nullable=False),
    Column("config", JSON, nullable=False),
    Column("trusted", Boolean, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("created_at", UtcTime, nullable=False),
)


def site_scope() -> list[Column]:
    """The columns of any table whose rows belong to a site, and go when it goes."""
    return [
        Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
        Column("site_id", String(32), ForeignKey(sites.c.id, ondelete="CASCADE"), nullable=False),
    ]


def scope_of(site: Site) -> Json:
    return {"org_id": site.org_id, "site_id": site.id}


class Sites:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, slug: str) -> Site | None:
        with self._database.read() as connection:
            row = connection.execute(select(sites).where(sites.c.slug == slug)).mappings().first()
        return Site.model_validate(dict(row)) if row else None

    def all(self) -> list[Site]:
        with self._database.read() as connection:
            rows = connection.execute(select(sites).order_by(sites.c.slug)).mappings()
            return [Site.model_validate(dict(row)) for row in rows]

    def add(self, site: Site) -> None:
        try:
            with self._database.write() as connection:
                connection.execute(insert(sites).values(_row(site)))
        except IntegrityError:
            raise Clash(f"The slug {site.slug!r} is taken.") from None

    def save_settings(self, site: Site) -> None:
        settings = {k: _row(site)[k] for k in ("name", "visibility", "config", "trusted")}
        with self._database.write() as connection:
            connection.execute(update(sites).where(sites.c.id == site.id).values(settings))

    def remove(self, site: Site) -> None:
        with self._database.write() as connection:
            connection.execute(delete(sites).where(sites.c.id == site.id))


def _row(site: Site) -> Json:
    return site.model_dump(by_alias=False) | {"config": site.config.model_dump(mode="json")}
