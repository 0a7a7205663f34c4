"""One attempt at one delivery: a signed POST through the address guard, or an email."""

import asyncio
import logging
import random
from datetime import timedelta
from http import HTTPStatus
from typing import NamedTuple

import aiohttp
from standardwebhooks import Webhook
from yarl import URL

from ...core.clock import now
from ...core.destinations import MAILTO, WebhookFormat
from ...core.product import USER_AGENT
from ...core.settings import Settings
from ...core.webhooks import Attempt, DeliveryStatus
from ...crawler.guard import Guard
from ...crawler.retry_after import retry_after
from ...store.webhooks import Parcel
from ..access.secret import signing_secret
from ..common.runtime import Runtime
from .mail import Mail, MailNotSent, send_mail

TIMEOUT_SECONDS = 15
_HOUR = 3600
BACKOFF_SECONDS = (5, 60, 300, 1800, 2 * _HOUR, 5 * _HOUR, 14 * _HOUR, 24 * _HOUR, 24 * _HOUR)
JITTER = 0.1
"""So that what failed together is not retried together."""
_MAIL_ACCEPTED = 250
_CLAIM = timedelta(seconds=TIMEOUT_SECONDS + 3)

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    attempt: Attempt
    retry_after: float = 0
    """The seconds that the receiver asked us to wait."""
    is_gone: bool = False
    """The receiver says that the address no longer exists."""
    is_final: bool = False
    """Sending this message again would not help."""


def deliver(runtime: Runtime, delivery_id: str) -> DeliveryStatus | None:
    """Make one attempt and record it. None if it is not due, or another process has it."""
    store = runtime.store
    parcel = store.outbox.claim(delivery_id, until=now() + _CLAIM)
    if not parcel:
        return None
    attempt, asked_to_wait, is_gone, is_final = send(runtime.settings, parcel)
    waits, retry_at = BACKOFF_SECONDS[len(parcel.attempts) :], None
    if attempt.succeeded:
        status = DeliveryStatus.DELIVERED
    elif is_gone or is_final or not waits:
        status = DeliveryStatus.FAILED
    else:
        status, retry_at = DeliveryStatus.PENDING, now() + _pause(waits[0], asked_to_wait)
    with store.transaction():
        store.outbox.record(parcel, attempt, status, retry_at)
        if is_gone and parcel.webhook_id:
            store.webhooks.disable(parcel.webhook_id)
            store.outbox.cancel(parcel.webhook_id)
    told = {"delivery": parcel.id, "status": status.value, "reply": attempt.status or attempt.error}
    log.info("Webhook %(delivery)s is %(status)s (%(reply)s).", told, extra=told)
    return status


def _pause(backoff: float, asked_to_wait: float) -> timedelta:
    seconds = max(backoff, min(asked_to_wait, BACKOFF_SECONDS[-1]))
    return timedelta(seconds=int(seconds * random.uniform(1, 1 + JITTER)))


def send(settings: Settings, parcel: Parcel) -> Outcome:
    if parcel.format is not WebhookFormat.EMAIL:
        return asyncio.run(_post(settings, parcel))
    to, mail = parcel.url.removeprefix(MAILTO), Mail.model_validate_json(parcel.body)
    # Mail programs hide a second email with the same id, so a replay gets an id of its own.
    message_id = f"{parcel.id}.{len(parcel.attempts)}"
    try:
        send_mail(settings, to, mail, message_id, TIMEOUT_SECONDS)
    except MailNotSent as error:
        return Outcome(Attempt(at=now(), error=str(error)[:200]), is_final=error.permanent)
    return Outcome(Attempt(at=now(), status=_MAIL_ACCEPTED))


async def _post(settings: Settings, parcel: Parcel) -> Outcome:
    at, signer = now(), Webhook(signing_secret(settings, parcel.webhook_id or parcel.site_id))
    headers = {
        "Content-Type": "application/json",
        "User-Agent": USER_AGENT,
        "webhook-id": parcel.id,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": signer.sign(parcel.id, at, parcel.body),
    }
    url, body = URL(parcel.url, encoded=True), parcel.body.encode()
    connector = aiohttp.TCPConnector(socket_factory=Guard(settings.allow_networks).open_socket)
    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    try:
        async with (
            aiohttp.ClientSession(connector=connector, timeout=timeout) as session,
            session.post(url, data=body, headers=headers, allow_redirects=False) as reply,
        ):
            wait = retry_after(reply.headers.get("Retry-After", ""), reply.headers.get("Date", ""))
            # Slack answers 404 for a webhook that was removed.
            is_removed = parcel.format is WebhookFormat.SLACK and reply.status == 404
            is_gone = is_removed or reply.status == HTTPStatus.GONE
            return Outcome(Attempt(at=at, status=reply.status), wait, is_gone)
    except TimeoutError:
        problem = "timed out"
    except aiohttp.ClientConnectorError as error:
        problem = str(error.os_error.strerror or error.os_error)[:200]
    except (aiohttp.ClientError, ValueError) as error:
        problem = f"no valid reply ({type(error).__name__})"
    return Outcome(Attempt(at=at, error=problem))
