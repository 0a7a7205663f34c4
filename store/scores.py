"""Each revision's readiness score, and the full report of the latest."""

from sqlalchemy import (
    JSON,
    Column,
    Integer,
    PrimaryKeyConstraint,
    Table,
    delete,
    insert,
    null,
    select,
    update,
)
from sqlalchemy.exc import IntegrityError

from ..core.readiness import Readiness, Score
from ..core.site import Site
from .database import Database, metadata
from .sites import scope_of, site_scope

scores = Table(
    "scores",
    metadata,
    *site_scope(),
    Column("revision", Integer, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("report", JSON),
    PrimaryKeyConstraint("site_id", "revision"),
)


class Scores:
    def __init__(self, database: Database) -> None:
        self._database = database

    def report(self, site: Site, revision: int) -> Readiness | None:
        query = select(scores.c.report).where(
            scores.c.site_id == site.id, scores.c.revision == revision
        )
        with self._database.read() as connection:
            report = connection.scalar(query)
        return Readiness.model_validate(report) if report else None

    def latest(self, site: Site, limit: int) -> list[Score]:
        """Newest first."""
        query = select(scores.c.summary).where(scores.c.site_id == site.id)
        with self._database.read() as connection:
            rows = connection.scalars(query.order_by(scores.c.revision.desc()).limit(limit))
            return [Score.model_validate(row) for row in rows]

    def record(self, site: Site, readiness: Readiness) -> None:
        report, own = readiness.to_json(), scores.c.site_id == site.id
        summary = Score.model_validate(report).to_json()
        row = {"revision": readiness.revision, "summary": summary, "report": report}
        earlier = own & (scores.c.revision < readiness.revision) & scores.c.report.is_not(None)
        try:
            with self._database.write() as connection:
                connection.execute(update(scores).where(earlier).values(report=null()))
                connection.execute(delete(scores).where(own, scores.c.revision == row["revision"]))
                connection.execute(insert(scores).values(scope_of(site) | row))
        except IntegrityError:
            return  # another process recorded the same score, or removed the site
