"""Webhooks: who is told, what they are told, and how each delivery went."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from urllib.parse import urlsplit

from .changes import Severity, TypedSeverity
from .destinations import Destination, TypedFormat, WebhookFormat
from .shape import Input, Json, Shape


def masked(url: str) -> str:
    """Enough of an address to recognise it. Whoever has the whole of it can post there."""
    parts = urlsplit(url)
    if not parts.netloc:
        return f"{parts.scheme}:…"
    labels = parts.netloc.split(".")
    if len(labels) > 2 and not (parts.path.strip("/") or parts.query or labels[-2].isdigit()):
        return f"{parts.scheme}://….{'.'.join(labels[-2:])}/"  # the secret is in the host's name
    return f"{parts.scheme}://{parts.netloc}/…"


class NewWebhook(Input):
    url: Destination
    site: str = ""
    """A slug. With none, every site of the organisation."""
    min_severity: TypedSeverity = Severity.NOTABLE
    format: TypedFormat = WebhookFormat.JSON
    """`json` or `slack`. A `mailto:` URL gets email."""


class Webhook(Shape):
    id: str
    url: str
    min_severity: Severity
    format: WebhookFormat
    created_at: datetime
    site: str = ""
    created_by: str = ""
    """`key:` and the id of a key, or `local`."""
    disabled_at: datetime | None = None
    """When its address answered 410 Gone, or its key was revoked. It is sent nothing more."""
    secret: str = ""
    """Shown only in the reply that creates the webhook."""


@dataclass(frozen=True)
class Message:
    """One event for one address."""

    url: str
    type: str
    format: WebhookFormat
    body: Json
    webhook_id: str | None = None
    """None for an address in the site's own settings."""
    submission_id: str | None = None


class DeliveryStatus(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Attempt(Shape):
    at: datetime
    status: int = 0
    """The receiver's HTTP status, or 250 when the mail relay accepted it."""
    error: str = ""

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def problem(self) -> str:
        return "" if self.succeeded else self.error or f"it answered HTTP {self.status}"


class Delivery(Shape):
    id: str
    """Sent as `webhook-id`, the same on every attempt."""
    site: str
    type: str
    url: str
    status: DeliveryStatus
    created_at: datetime
    webhook: str | None = None
    submission: str | None = None
    attempts: tuple[Attempt, ...] = ()
    next_attempt_at: datetime | None = None
