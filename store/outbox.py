"""Webhooks that are to be sent, and the log of those that were."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Index,
    String,
    Table,
    Text,
    delete,
    insert,
    select,
    update,
)

from ..core.clock import now, rfc3339
from ..core.shape import compact_json
from ..core.site import Site
from ..core.webhooks import Attempt, Delivery, DeliveryStatus, Message
from .database import Database, UtcTime, metadata
from .sites import scope_of, site_scope, sites

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", String(40), primary_key=True),
    *site_scope(),
    Column("webhook", String(32)),
    Column("type", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("attempts", JSON, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("next_attempt_at", UtcTime),
    Index("deliveries_by_due_time", "next_attempt_at"),
    Index("deliveries_by_org", "org_id", "created_at"),
)


@dataclass(frozen=True)
class Parcel:
    """A delivery that one process has claimed."""

    id: str
    url: str
    body: str
    signer: str
    """The id of the webhook, or else the site, whose secret signs it."""
    attempts: tuple[Attempt, ...]


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, connection: Connection, site: Site, messages: Iterable[Message]) -> None:
        """Within the transaction that records what the messages tell of."""
        for message in messages:
            body = {"type": message.type, "timestamp": rfc3339(now()), "data": message.data}
            connection.execute(
                insert(deliveries).values(
                    **scope_of(site),
                    id=f"msg_{uuid4().hex}",
                    webhook=message.webhook_id,
                    type=message.type,
                    url=message.url,
                    body=compact_json(body),
                    status=DeliveryStatus.PENDING.value,
                    attempts=[],
                    created_at=datetime.now(UTC),  # to the microsecond, to keep the log in order
                    next_attempt_at=now(),
                )
            )

    def due(self, limit: int) -> list[str]:
        query = select(deliveries.c.id).where(deliveries.c.next_attempt_at <= now())
        oldest_first = query.order_by(deliveries.c.next_attempt_at, deliveries.c.created_at)
        with self._database.read() as connection:
            return list(connection.scalars(oldest_first.limit(limit)))

    def claim(self, delivery_id: str, until: datetime) -> Parcel | None:
        """If the claimant dies, the delivery falls due again at `until`."""
        due = (deliveries.c.id == delivery_id) & (deliveries.c.next_attempt_at <= now())
        claim = update(deliveries).where(due).values(next_attempt_at=until).returning(deliveries)
        with self._database.write() as connection:
            row = connection.execute(claim).first()
        if not row:
            return None
        attempts = tuple(map(Attempt.model_validate, row.attempts))
        return Parcel(row.id, row.url, row.body, row.webhook or row.site_id, attempts)

    def record(
        self, parcel: Parcel, attempt: Attempt, status: DeliveryStatus, retry_at: datetime | None
    ) -> None:
        attempts = [made.to_json() for made in (*parcel.attempts, attempt)]
        pending = (deliveries.c.id == parcel.id) & deliveries.c.next_attempt_at.is_not(None)
        outcome = {"attempts": attempts, "status": status.value, "next_attempt_at": retry_at}
        with self._database.write() as connection:
            connection.execute(update(deliveries).where(pending).values(outcome))

    def cancel(self, webhook_id: str) -> None:
        pending = (deliveries.c.webhook == webhook_id) & deliveries.c.next_attempt_at.is_not(None)
        given_up = {"status": DeliveryStatus.FAILED.value, "next_attempt_at": None}
        with self._database.write() as connection:
            connection.execute(update(deliveries).where(pending).values(given_up))

    def log(
        self, org_id: str, site_id: str | None, webhook_id: str, offset: int, limit: int
    ) -> list[Delivery]:
        """The newest first."""
        shown = (column for column in deliveries.c if column.name != "body")
        query = (
            select(*shown, sites.c.slug.label("site"))
            .join(sites, sites.c.id == deliveries.c.site_id)
            .where(deliveries.c.org_id == org_id)
            .order_by(deliveries.c.created_at.desc(), deliveries.c.id)
        )
        if site_id:
            query = query.where(deliveries.c.site_id == site_id)
        if webhook_id:
            query = query.where(deliveries.c.webhook == webhook_id)
        with self._database.read() as connection:
            rows = connection.execute(query.offset(offset).limit(limit)).mappings()
            return [
                Delivery.model_validate(
                    {**row, "created_at": row["created_at"].replace(microsecond=0)}
                )
                for row in rows
            ]

    def expire(self, site: Site, before: datetime) -> None:
        old = (deliveries.c.site_id == site.id) & (deliveries.c.created_at < before)
        with self._database.write() as connection:
            connection.execute(
                delete(deliveries).where(old, deliveries.c.next_attempt_at.is_(None))
            )
