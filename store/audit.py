"""The audit log. An entry outlives the site and the key that it names."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    delete,
    func,
    select,
)

from ..core.access import AuditEntry
from .database import Repository, UtcTime, metadata
from .organisations import organisations

audit_log = Table(
    "audit_log",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
    Column("site_id", String(32), nullable=False),
    Column("site", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("event", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("user_agent", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Index("audit_log_by_org", "org_id", "id"),
    Index("audit_log_by_time", "at"),
)


class AuditLog(Repository):
    def add(self, entries: Sequence[AuditEntry]) -> None:
        rows = ({name: value for name, value in entry if name != "id"} for entry in entries)
        self._database.insert(audit_log, *rows)

    def newest(self, limit: int, before: int | None, **equal: str | None) -> list[AuditEntry]:
        """The newest entries whose columns have the values in `equal`. None matches any."""
        query = select(audit_log).filter_by(**{k: v for k, v in equal.items() if v is not None})
        if before is not None:
            query = query.where(audit_log.c.id < before)
        rows = self._database.rows(query.order_by(audit_log.c.id.desc()).limit(limit))
        return [AuditEntry.model_validate(row) for row in rows]

    def last_before(self, moment: datetime) -> datetime | None:
        return self._database.value(select(func.max(audit_log.c.at)).where(audit_log.c.at < moment))

    def events(self, **equal: str | None) -> list[str]:
        wanted = {name: value for name, value in equal.items() if value is not None}
        query = select(audit_log.c.event).filter_by(**wanted).distinct()
        return sorted(self._database.values(query))

    def forget_before(self, moment: datetime) -> None:
        self._database.change(delete(audit_log).where(audit_log.c.at < moment))
