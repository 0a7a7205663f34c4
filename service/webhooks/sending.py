"""One attempt at one delivery, signed as a Standard Webhook and sent through the address guard."""

import asyncio
import logging
from datetime import timedelta

import aiohttp
from standardwebhooks import Webhook
from yarl import URL

from ...core.clock import now
from ...core.product import VERSION
from ...core.settings import Settings
from ...core.webhooks import Attempt, DeliveryStatus
from ...crawler.guard import Guard
from ...store.outbox import Parcel
from ..runtime import Runtime
from .signing import signing_secret

TIMEOUT_SECONDS = 15
BACKOFF_SECONDS = (5, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 24 * 3600)
_CLAIM = timedelta(seconds=TIMEOUT_SECONDS + 3)

log = logging.getLogger(__name__)


def deliver(runtime: Runtime, delivery_id: str) -> DeliveryStatus | None:
    """None if it is not due, or another process is at it."""
    outbox = runtime.store.outbox
    parcel = outbox.claim(delivery_id, until=now() + _CLAIM)
    if not parcel:
        return None
    attempt = asyncio.run(_attempt(runtime.settings, parcel))
    waits, retry_at = BACKOFF_SECONDS[len(parcel.attempts) :], None
    if 200 <= attempt.status < 300:
        status = DeliveryStatus.DELIVERED
    elif attempt.status == 410 or not waits:
        status = DeliveryStatus.FAILED
    else:
        status, retry_at = DeliveryStatus.PENDING, now() + timedelta(seconds=waits[0])
    outbox.record(parcel, attempt, status, retry_at)
    told = {"delivery": parcel.id, "status": status.value, "reply": attempt.status or attempt.error}
    log.info("Webhook %(delivery)s is %(status)s (%(reply)s).", told, extra=told)
    return status


async def _attempt(settings: Settings, parcel: Parcel) -> Attempt:
    at, signer = now(), Webhook(signing_secret(settings, parcel.signer))
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"AgentLayer/{VERSION}",
        "webhook-id": parcel.id,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": signer.sign(parcel.id, at, parcel.body),
    }
    connector = aiohttp.TCPConnector(socket_factory=Guard(settings.allow_networks).open_socket)
    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    try:
        async with aiohttp.ClientSession(connector=connector, timeout=timeout) as session:
            url, body = URL(parcel.url, encoded=True), parcel.body.encode()
            async with session.post(
                url, data=body, headers=headers, allow_redirects=False
            ) as reply:
                return Attempt(at=at, status=reply.status)
    except TimeoutError:
        return Attempt(at=at, error="timed out")
    except aiohttp.ClientConnectorError as error:
        return Attempt(at=at, error=str(error.os_error.strerror or error.os_error)[:200])
    except (aiohttp.ClientError, ValueError) as error:
        return Attempt(at=at, error=f"no valid reply ({type(error).__name__})")
