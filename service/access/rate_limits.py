"""How often a caller may ask."""

import logging
import math
import time
from dataclasses import dataclass
from ipaddress import ip_network

from limits.errors import ConfigurationError, StorageError
from limits.storage import MemoryStorage, RedisStorage, Storage

from ...core.access import Caller, Key
from ...core.errors import InvalidInput
from ...core.settings import Settings

WINDOW_SECONDS = 60
_REDIS_TIMEOUT_SECONDS = 1
_REDIS_PAUSE_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Allowance:
    granted: bool
    limit: int
    remaining: int
    seconds_to_reset: int


class RateLimits:
    """Counts are shared through Redis if it is set. While it is down, each server keeps its own."""

    def __init__(self, settings: Settings) -> None:
        self._per_address = settings.rate_limit
        self._own = MemoryStorage()
        self.shared = _in_redis(settings.redis_url) if settings.redis_url else None
        self._retry_at = 0.0

    def spend(self, caller: Caller) -> Allowance | None:
        """Count one request. None if the caller has no limit."""
        limit = caller.key.rate_limit if caller.key else self._per_address
        if not limit:
            return None
        who = _account(caller.key) if caller.key else _subscriber(caller.address)
        if self.shared and time.monotonic() >= self._retry_at:
            try:
                return _spend(self.shared, who, limit)
            except StorageError as error:
                self._retry_at = time.monotonic() + _REDIS_PAUSE_SECONDS
                log.warning("Rate limits are not shared for now: %s", error.storage_error)
        return _spend(self._own, who, limit)


def _spend(counts: Storage, who: str, limit: int) -> Allowance:
    """Count a request in a fixed window. The library's own way asks the storage three times."""
    key = f"agentlayer/{who}"
    used = counts.incr(key, WINDOW_SECONDS)
    wait = max(1, math.ceil(counts.get_expiry(key) - time.time()))
    return Allowance(used <= limit, limit, max(0, limit - used), wait)


def _in_redis(url: str) -> RedisStorage:
    try:
        return RedisStorage(
            url,
            wrap_exceptions=True,
            socket_timeout=_REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=_REDIS_TIMEOUT_SECONDS,
        )
    except (ConfigurationError, ValueError) as error:
        raise InvalidInput(
            f"AGENTLAYER_REDIS_URL needs a redis:// URL and the `redis` extra: {error}"
        ) from None


def _account(key: Key) -> str:
    """An OAuth grant shares its maker's count, or each grant would add to that key's limit."""
    return key.created_by if key.client else key.actor


def _subscriber(address: str) -> str:
    # One IPv6 subscriber holds a whole /64.
    return str(ip_network((address, 64), strict=False)) if ":" in address else address
