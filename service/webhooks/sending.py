"""One attempt at one delivery, signed as a Standard Webhook and sent through the address guard."""

import asyncio
import logging
import random
from datetime import timedelta
from http import HTTPStatus

import aiohttp
from standardwebhooks import Webhook
from yarl import URL

from ...core.clock import now
from ...core.product import USER_AGENT
from ...core.settings import Settings
from ...core.webhooks import Attempt, DeliveryStatus
from ...crawler.guard import Guard
from ...crawler.retry_after import retry_after
from ...store.webhooks import Parcel
from ..access.secret import signing_secret
from ..common.runtime import Runtime

TIMEOUT_SECONDS = 15
_HOUR = 3600
BACKOFF_SECONDS = (5, 60, 300, 1800, 2 * _HOUR, 5 * _HOUR, 14 * _HOUR, 24 * _HOUR, 24 * _HOUR)
JITTER = 0.1
"""So that what failed together is not retried together."""
_CLAIM = timedelta(seconds=TIMEOUT_SECONDS + 3)

log = logging.getLogger(__name__)


def deliver(runtime: Runtime, delivery_id: str) -> DeliveryStatus | None:
    """None if it is not due, or another process is at it."""
    store = runtime.store
    parcel = store.outbox.claim(delivery_id, until=now() + _CLAIM)
    if not parcel:
        return None
    attempt, asked_to_wait = asyncio.run(_attempt(runtime.settings, parcel))
    waits, retry_at = BACKOFF_SECONDS[len(parcel.attempts) :], None
    if 200 <= attempt.status < 300:
        status = DeliveryStatus.DELIVERED
    elif attempt.status == HTTPStatus.GONE or not waits:
        status = DeliveryStatus.FAILED
    else:
        status, retry_at = DeliveryStatus.PENDING, now() + _pause(waits[0], asked_to_wait)
    with store.transaction():
        store.outbox.record(parcel, attempt, status, retry_at)
        if attempt.status == HTTPStatus.GONE and parcel.webhook_id:
            store.webhooks.disable(parcel.webhook_id)
            store.outbox.cancel(parcel.webhook_id)
    told = {"delivery": parcel.id, "status": status.value, "reply": attempt.status or attempt.error}
    log.info("Webhook %(delivery)s is %(status)s (%(reply)s).", told, extra=told)
    return status


def _pause(backoff: float, asked_to_wait: float) -> timedelta:
    seconds = max(backoff, min(asked_to_wait, BACKOFF_SECONDS[-1]))
    return timedelta(seconds=int(seconds * random.uniform(1, 1 + JITTER)))


async def _attempt(settings: Settings, parcel: Parcel) -> tuple[Attempt, float]:
    """With the seconds that the reply's `Retry-After` asks for."""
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
            return Attempt(at=at, status=reply.status), wait
    except TimeoutError:
        problem = "timed out"
    except aiohttp.ClientConnectorError as error:
        problem = str(error.os_error.strerror or error.os_error)[:200]
    except (aiohttp.ClientError, ValueError) as error:
        problem = f"no valid reply ({type(error).__name__})"
    return Attempt(at=at, error=problem), 0
