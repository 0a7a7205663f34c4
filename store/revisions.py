"""Revisions, and the pointer that makes one of them current."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Integer,
    PrimaryKeyConstraint,
    Table,
    delete,
    insert,
    select,
    update,
)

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


class Overtaken(Clash):
    """The pointer has moved since the site was loaded."""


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

    def all(self, site: Site) -> list[Revision]:
        """The newest first."""
        query = select(revisions.c.manifest).where(revisions.c.site_id == site.id)
        with self._database.read() as connection:
            manifests = connection.scalars(query.order_by(revisions.c.number.desc()))
            return [Revision.model_validate(manifest) for manifest in manifests]

    def drop_before(self, site: Site, number: int) -> None:
        older = (revisions.c.site_id == site.id) & (revisions.c.number < number)
        with self._database.write() as connection:
            connection.execute(delete(revisions).where(older))

    def publish(self, site: Site, revision: Revision) -> None:
        with self.publishing(site, revision):
            pass

    @contextmanager
    def publishing(self, site: Site, revision: Revision) -> Iterator[Connection]:
        """The last transaction of a run. Until it commits, readers see the revision before."""
        unmoved = (sites.c.id == site.id) & (sites.c.revision == site.revision)
        with self._database.write() as connection:
            moved = connection.execute(
                update(sites).where(unmoved).values(revision=revision.number)
            )
            if not moved.rowcount:
                raise Overtaken(f"Another process changed or removed {site.slug!r} meanwhile.")
            row = {"number": revision.number, "manifest": revision.to_json()}
            connection.execute(insert(revisions).values(scope_of(site) | row))
            yield connection
