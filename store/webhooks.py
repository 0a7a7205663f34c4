"""Webhooks, the outbox of their deliveries, and the log of those that were sent."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    ForeignKey,
    Index,
    String,
    Table,
    Text,
    delete,
    func,
    or_,
    select,
    update,
)

from ..core.clock import now
from ..core.destinations import WebhookFormat
from ..core.shape import compact_json
from ..core.site import Site
from ..core.webhooks import Attempt, Delivery, DeliveryStatus, Message, Webhook
from .database import Repository, UtcTime, metadata
from .organisations import organisations
from .sites import scope_of, site_scope, sites

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
    Column("site_id", String(32), ForeignKey(sites.c.id, ondelete="CASCADE")),
    Column("url", Text, nullable=False),
    Column("min_severity", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("disabled_at", UtcTime),
    Column("created_by", Text, nullable=False),
    Column("format", Text, nullable=False),
)


class Webhooks(Repository):
    def add(self, org_id: str, site_id: str | None, webhook: Webhook) -> None:
        row = webhook.model_dump(by_alias=False, exclude={"site", "secret"})
        self._database.insert(webhooks, row | {"org_id": org_id, "site_id": site_id})

    def owned_by(self, org_id: str, site_id: str | None = None) -> list[Webhook]:
        of_site = [webhooks.c.site_id == site_id] if site_id else []
        return self._where(webhooks.c.org_id == org_id, *of_site)

    def listening_to(self, site: Site) -> list[Webhook]:
        covers = or_(webhooks.c.site_id == site.id, webhooks.c.site_id.is_(None))
        enabled = webhooks.c.disabled_at.is_(None)
        return self._where(webhooks.c.org_id == site.org_id, covers, enabled)

    def enabled_by(self, actors: Collection[str]) -> list[Webhook]:
        return self._where(webhooks.c.created_by.in_(actors), webhooks.c.disabled_at.is_(None))

    def disable(self, webhook_id: str) -> None:
        self._database.change(update(webhooks).filter_by(id=webhook_id).values(disabled_at=now()))

    def remove(self, webhook_id: str) -> None:
        self._database.change(delete(webhooks).where(webhooks.c.id == webhook_id))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Webhook]:
        query = (
            select(webhooks, func.coalesce(sites.c.slug, "").label("site"))
            .outerjoin(sites, sites.c.id == webhooks.c.site_id)
            .where(*conditions)
            .order_by(webhooks.c.created_at, webhooks.c.id)
        )
        return [Webhook.model_validate(row) for row in self._database.rows(query)]


deliveries = Table(
    "deliveries",
    metadata,
    Column("id", String(40), primary_key=True),
    *site_scope(),
    Column("webhook_id", String(32)),
    Column("type", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("attempts", JSON, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("next_attempt_at", UtcTime),
    Column("format", Text, nullable=False),
    Column("submission_id", String(32)),
    Index("deliveries_by_submission", "submission_id"),
    Index("deliveries_by_due_time", "next_attempt_at"),
    Index("deliveries_by_org", "org_id", "created_at"),
    Index("deliveries_by_site", "site_id", "created_at"),
)

_PENDING = update(deliveries).where(deliveries.c.next_attempt_at.is_not(None))
_CANCEL = _PENDING.values(status=DeliveryStatus.FAILED.value, next_attempt_at=None)


@dataclass(frozen=True)
class Parcel:
    """A delivery that one process has claimed."""

    id: str
    url: str
    format: WebhookFormat
    body: str
    site_id: str
    webhook_id: str | None
    attempts: tuple[Attempt, ...]


def _is_due() -> ColumnElement[bool]:
    """No retry waits for two days, so such a time was written by a clock that was ahead."""
    at = deliveries.c.next_attempt_at
    return (at <= now()) | (at > now() + timedelta(days=2))


class Outbox(Repository):
    def add(self, site: Site, messages: Iterable[Message]) -> None:
        """Call it within the transaction that records what the messages tell of."""
        for message in messages:
            row = {
                "id": f"msg_{uuid4().hex}",
                "webhook_id": message.webhook_id,
                "type": message.type,
                "url": message.url,
                "format": message.format.value,
                "submission_id": message.submission_id,
                "body": compact_json(message.body),
                "status": DeliveryStatus.PENDING.value,
                "attempts": [],
                "created_at": datetime.now(UTC),  # to the microsecond, to keep the log in order
                "next_attempt_at": now(),
            }
            self._database.insert(deliveries, scope_of(site) | row)

    def due(self, limit: int) -> Sequence[str]:
        query = select(deliveries.c.id).where(_is_due())
        oldest_first = query.order_by(deliveries.c.next_attempt_at, deliveries.c.created_at)
        return self._database.values(oldest_first.limit(limit))

    def claim(self, delivery_id: str, until: datetime) -> Parcel | None:
        """If the claimant dies, the delivery falls due again at `until`."""
        due = (deliveries.c.id == delivery_id) & _is_due()
        claim = update(deliveries).where(due).values(next_attempt_at=until).returning(deliveries)
        with self._database.write() as connection:
            row = connection.execute(claim).first()
        if not row:
            return None
        attempts = tuple(map(Attempt.model_validate, row.attempts))
        kind = WebhookFormat(row.format)
        return Parcel(row.id, row.url, kind, row.body, row.site_id, row.webhook_id, attempts)

    def record(
        self, parcel: Parcel, attempt: Attempt, status: DeliveryStatus, retry_at: datetime | None
    ) -> None:
        attempts = [made.to_json() for made in (*parcel.attempts, attempt)]
        outcome = {"attempts": attempts, "status": status.value, "next_attempt_at": retry_at}
        self._database.change(_PENDING.filter_by(id=parcel.id).values(outcome))

    def cancel(self, webhook_id: str) -> None:
        self._database.change(_CANCEL.filter_by(webhook_id=webhook_id))

    def cancel_submissions(self, site: Site, except_to: Iterable[str]) -> None:
        own = _CANCEL.filter_by(site_id=site.id, webhook_id=None)
        self._database.change(own.where(deliveries.c.url.not_in(list(except_to))))

    def replay(self, delivery_id: str) -> None:
        due = {"status": DeliveryStatus.PENDING.value, "next_attempt_at": now()}
        self._database.change(update(deliveries).filter_by(id=delivery_id).values(due))

    def remove_of_submission(self, submission_id: str) -> None:
        self._database.change(delete(deliveries).filter_by(submission_id=submission_id))

    def find(self, org_id: str, delivery_id: str) -> Delivery | None:
        found = self._newest(deliveries.c.org_id == org_id, deliveries.c.id == delivery_id)
        return next(iter(found), None)

    def of_submissions(self, ids: Collection[str]) -> dict[str | None, Delivery]:
        """The latest delivery of each submission that has one, by the submission's id."""
        found = self._newest(deliveries.c.submission_id.in_(ids))
        return {delivery.submission: delivery for delivery in reversed(found)}

    def log(
        self, org_id: str, site_id: str | None, webhook_id: str, offset: int, limit: int
    ) -> list[Delivery]:
        """The newest first."""
        conditions = [deliveries.c.org_id == org_id]
        conditions += [deliveries.c.site_id == site_id] if site_id else []
        conditions += [deliveries.c.webhook_id == webhook_id] if webhook_id else []
        return self._newest(*conditions, offset=offset, limit=limit)

    def _newest(
        self, *conditions: ColumnElement[bool], offset: int = 0, limit: int | None = None
    ) -> list[Delivery]:
        query = (
            select(
                *(column for column in deliveries.c if column.name != "body"),
                sites.c.slug.label("site"),
                deliveries.c.webhook_id.label("webhook"),
                deliveries.c.submission_id.label("submission"),
            )
            .join(sites, sites.c.id == deliveries.c.site_id)
            .where(*conditions)
            .order_by(deliveries.c.created_at.desc(), deliveries.c.id)
        )
        return [
            Delivery.model_validate(row | {"created_at": row["created_at"].replace(microsecond=0)})
            for row in self._database.rows(query.offset(offset).limit(limit))
        ]

    def last_before(self, site: Site, moment: datetime) -> datetime | None:
        at = deliveries.c.created_at
        query = select(func.max(at)).where(deliveries.c.site_id == site.id, at < moment)
        return self._database.value(query)

    def expire(self, site: Site, before: datetime) -> None:
        old = (deliveries.c.site_id == site.id) & (deliveries.c.created_at < before)
        finished = deliveries.c.next_attempt_at.is_(None)
        self._database.change(delete(deliveries).where(old, finished))
