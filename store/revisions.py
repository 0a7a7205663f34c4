"""Revisions, and the pointer that makes one of them current."""

from sqlalchemy import JSON, Column, Integer, PrimaryKeyConstraint, Table, insert, select, update

from ..core.errors import Clash
from ..core.site import Revision, Site
from .database import Database, metadata
from .sites import scope_of, site_scope, sites

revisions = Table(
    "revisions",
    metadata,
    *site_scope(),
    Column("number", Integer, nullable=False),
    Column("manifest", JSON, nullable=False),
    PrimaryKeyConstraint("site_id", "number"),
)


class Revisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def current(self, site: Site) -> Revision | None:
        query = select(revisions.c.manifest).where(
            revisions.c.site_id == site.id, revisions.c.number == site.revision
        )
        with self._database.read() as connection:
            manifest = connection.scalar(query)
        return Revision.model_validate(manifest) if manifest else None

    def publish(self, site: Site, revision: Revision) -> None:
        """The last step of a run. Until it commits, readers see the revision before."""
        unmoved = (sites.c.id == site.id) & (sites.c.revision == site.revision)
        with self._database.write() as connection:
            moved = connection.execute(
                update(sites).where(unmoved).values(revision=revision.number)
            )
            if not moved.rowcount:
                raise Clash(f"Another process changed or removed {site.slug!r} during this run.")
            row = {"number": revision.number, "manifest": revision.to_json()}
            connection.execute(insert(revisions).values(scope_of(site) | row))
