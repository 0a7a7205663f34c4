"""The owner's rules for a site's actions, and the requests that write actions recorded."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Index,
    Integer,
    PrimaryKeyConstraint,
    Select,
    String,
    Table,
    Text,
    UniqueConstraint,
    delete,
    select,
)

from ..core.actions import ActionRule, Submission
from ..core.site import Site
from .database import Database, Repository, UtcTime, metadata
from .sites import scope_of, site_scope

action_rules = Table(
    "action_rules",
    metadata,
    *site_scope(),
    Column("action", Text, nullable=False),
    Column("tier", Text, nullable=False),
    Column("enabled", Boolean, nullable=False),
    PrimaryKeyConstraint("site_id", "action"),
)


class ActionRules(Repository):
    def of(self, site: Site) -> dict[str, ActionRule]:
        rows = self._database.rows(select(action_rules).filter_by(site_id=site.id))
        return {row["action"]: ActionRule(tier=row["tier"], enabled=row["enabled"]) for row in rows}

    def set(self, site: Site, action: str, rule: ActionRule) -> None:
        which = scope_of(site) | {"action": action}
        with self._database.write():
            self._database.change(delete(action_rules).filter_by(**which))
            self._database.insert(action_rules, which | dict(rule))


submissions = Table(
    "submissions",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", String(32), nullable=False, unique=True),
    *site_scope(),
    Column("action", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("idempotency_key", Text),
    Column("at", UtcTime, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("items", JSON, nullable=False),
    UniqueConstraint("site_id", "actor", "idempotency_key"),
    Index("submissions_by_site", "site_id", "number"),
)


class Submissions:
    def __init__(self, database: Database, site: Site) -> None:
        self._database, self._site = database, site
        self._own = select(submissions).where(submissions.c.site_id == site.id)

    def add(self, submission: Submission) -> None:
        """Raises Clash if its idempotency key is taken, or the site is gone."""
        row = submission.model_dump(by_alias=False, exclude={"site"})
        row["items"] = [item.to_json() for item in submission.items]
        self._database.insert(submissions, scope_of(self._site) | row)

    def find(self, submission_id: str) -> Submission | None:
        return next(iter(self._load(self._own.filter_by(id=submission_id))), None)

    def remove(self, submission: Submission) -> None:
        self._database.change(delete(submissions).filter_by(id=submission.id))

    def sent_before(self, actor: str, idempotency_key: str) -> Submission | None:
        query = self._own.filter_by(actor=actor, idempotency_key=idempotency_key)
        return next(iter(self._load(query)), None)

    def newest(self, limit: int, before: str | None = None) -> list[Submission]:
        """The site's submissions, the newest first. `before` is the id of one."""
        query = self._own.order_by(submissions.c.number.desc()).limit(limit)
        if before:
            other = submissions.alias()
            edge = select(other.c.number).filter_by(id=before, site_id=self._site.id)
            query = query.where(submissions.c.number < edge.scalar_subquery())
        return self._load(query)

    def _load(self, query: Select) -> list[Submission]:
        rows = self._database.rows(query)
        return [Submission.model_validate(row | {"site": self._site.slug}) for row in rows]
