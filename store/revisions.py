"""Revisions, the pointer that makes one of them current, and their readiness scores."""

from contextlib import suppress

from sqlalchemy import (
    JSON,
    Column,
    Integer,
    PrimaryKeyConstraint,
    Table,
    delete,
    null,
    select,
    update,
)

from ..core.errors import Clash
from ..core.readiness import Readiness, Score
from ..core.site import Revision, Site
from .database import Repository, metadata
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
    """Another revision was published since the site was loaded."""


class Revisions(Repository):
    def current(self, site: Site) -> Revision | None:
        query = select(revisions.c.manifest).filter_by(site_id=site.id, number=site.revision)
        manifest = self._database.value(query)
        return Revision.model_validate(manifest) if manifest else None

    def all(self, site: Site) -> list[Revision]:
        """The newest first."""
        query = select(revisions.c.manifest).where(revisions.c.site_id == site.id)
        manifests = self._database.values(query.order_by(revisions.c.number.desc()))
        return [Revision.model_validate(manifest) for manifest in manifests]

    def drop_before(self, site: Site, number: int) -> None:
        older = (revisions.c.site_id == site.id) & (revisions.c.number < number)
        self._database.change(delete(revisions).where(older))

    def amend(self, site: Site, revision: Revision) -> None:
        """Only for an upgrade: otherwise a revision never changes."""
        stored = update(revisions).filter_by(site_id=site.id, number=revision.number)
        self._database.change(stored.values(manifest=revision.to_json()))

    def publish(self, site: Site, revision: Revision) -> None:
        """Until the transaction commits, readers see the revision before."""
        unmoved = update(sites).filter_by(id=site.id, revision=site.revision)
        with self._database.write():
            if not self._database.change(unmoved.values(revision=revision.number)):
                raise Overtaken(f"Another process changed or removed {site.slug!r} meanwhile.")
            row = {"number": revision.number, "manifest": revision.to_json()}
            self._database.insert(revisions, scope_of(site) | row)


scores = Table(
    "scores",
    metadata,
    *site_scope(),
    Column("revision", Integer, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("report", JSON),
    PrimaryKeyConstraint("site_id", "revision"),
)


class Scores(Repository):
    def report(self, site: Site, revision: int) -> Readiness | None:
        query = select(scores.c.report).filter_by(site_id=site.id, revision=revision)
        report = self._database.value(query)
        return Readiness.model_validate(report) if report else None

    def latest(self, site: Site, limit: int) -> list[Score]:
        """The newest first."""
        query = select(scores.c.summary).where(scores.c.site_id == site.id)
        rows = self._database.values(query.order_by(scores.c.revision.desc()).limit(limit))
        return [Score.model_validate(row) for row in rows]

    def record(self, site: Site, readiness: Readiness, keep: int) -> None:
        """Only the last `keep` scores stay."""
        report, own = readiness.to_json(), scores.c.site_id == site.id
        summary = Score.model_validate(report).to_json()
        which = scope_of(site) | {"revision": readiness.revision}
        earlier = own & (scores.c.revision < readiness.revision) & scores.c.report.is_not(None)
        # Another process may have recorded the same score, or removed the site.
        with suppress(Clash), self._database.write():
            self._database.change(update(scores).where(earlier).values(report=null()))
            self._database.change(delete(scores).filter_by(**which))
            self._database.insert(scores, which | {"summary": summary, "report": report})
            newest_first = select(scores.c.revision).where(own).order_by(scores.c.revision.desc())
            if last := self._database.value(newest_first.offset(keep).limit(1)):
                self._database.change(delete(scores).where(own, scores.c.revision <= last))
