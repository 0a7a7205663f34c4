"""Sites and their settings."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    PrimaryKeyConstraint,
    Select,
    String,
    Table,
    Text,
    delete,
    select,
    update,
)

from ..core.errors import Clash
from ..core.shape import Json
from ..core.site import KeptExport, Site, Visibility
from ..core.urls import host_of
from .database import Database, Repository, UtcTime, metadata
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
    Column("webhook_setters", JSON, nullable=False),
    Column("visibility_chosen", Boolean, nullable=False),
    Column("refusals", Integer, nullable=False),
    Column("public_url", Text, nullable=False),
    Column("public_host", Text),
    Column("paused", Boolean, nullable=False),
    Column("export", JSON(none_as_null=True)),
    Index("sites_by_public_host", "public_host", unique=True),
)


def site_scope() -> list[Column]:
    """The columns of any table whose rows belong to a site, and go when it goes."""
    return [
        Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
        Column("site_id", String(32), ForeignKey(sites.c.id, ondelete="CASCADE"), nullable=False),
    ]


site_runs = Table(
    "site_runs",
    metadata,
    *site_scope(),
    Column("job", String(32)),
    Column("wants_crawl", Boolean, nullable=False, default=False),
    Column("wants_rebuild", Boolean, nullable=False, default=False),
    Column("accept_removals", Boolean, nullable=False, default=False),
    Column("holder", String(32)),
    Column("held_until", UtcTime),
    Column("progress", JSON(none_as_null=True)),
    Column("last_error", Text, nullable=False, default=""),
    Column("crawled_at", UtcTime),
    PrimaryKeyConstraint("site_id"),
)
"""One row for each site. `runs.py` works on it."""


def scope_of(site: Site) -> Json:
    return {"org_id": site.org_id, "site_id": site.id}


def hold_site(database: Database, site: Site) -> int:
    """Make other writers to this site wait for the transaction. Gives the current revision."""
    query = select(sites.c.revision).where(sites.c.id == site.id).with_for_update(key_share=True)
    revision = database.value(query)
    if revision is None:
        raise Clash(f"Another process removed {site.slug!r}.")
    return revision


class Sites(Repository):
    def find(self, slug: str) -> Site | None:
        return next(iter(self._load(select(sites).filter_by(slug=slug))), None)

    def get(self, site_id: str) -> Site | None:
        return next(iter(self._load(select(sites).filter_by(id=site_id))), None)

    def at_domain(self, host: str) -> Site | None:
        """The site whose public URL has this host."""
        return next(iter(self._load(select(sites).filter_by(public_host=host))), None)

    def get_for_update(self, site: Site) -> Site | None:
        """The site as it is now. Other writers to it wait for the transaction."""
        query = select(sites).filter_by(id=site.id).with_for_update(key_share=True)
        return next(iter(self._load(query)), None)

    def with_export(self) -> list[Site]:
        return self._load(select(sites).where(sites.c.export.is_not(None)))

    def all(self) -> list[Site]:
        return self._load(select(sites).order_by(sites.c.slug))

    def ids(self) -> set[str]:
        return set(self._database.values(select(sites.c.id)))

    def add(self, site: Site) -> None:
        with self._database.write():
            self._database.insert(sites, _row(site), clash=_taken(site))
            self._database.insert(site_runs, scope_of(site))

    def save_settings(self, site: Site) -> None:
        row = _row(site)
        names = row.keys() - {"id", "org_id", "created_at", "revision", "export", "refusals"}
        change = update(sites).where(sites.c.id == site.id).values({k: row[k] for k in names})
        self._database.change(change, clash=_taken(site))

    def set_export(self, site: Site, export: KeptExport | None) -> None:
        stored = export and export.to_json()
        self._database.change(update(sites).filter_by(id=site.id).values(export=stored))

    def set_refusals(self, site: Site, count: int) -> None:
        self._database.change(update(sites).filter_by(id=site.id).values(refusals=count))

    def make_private_unless_chosen(self, site: Site) -> None:
        unchosen = update(sites).filter_by(id=site.id, visibility_chosen=False)
        self._database.change(unchosen.values(visibility=Visibility.PRIVATE))

    def remove(self, site: Site) -> None:
        self._database.change(delete(sites).where(sites.c.id == site.id))

    def _load(self, query: Select) -> list[Site]:
        return [Site.model_validate(row) for row in self._database.rows(query)]


def _row(site: Site) -> Json:
    config, host = site.config.model_dump(mode="json"), host_of(site.public_url) or None
    return site.model_dump(by_alias=False) | {"config": config, "public_host": host}


def _taken(site: Site) -> str:
    return f"The slug {site.slug!r} is taken."
