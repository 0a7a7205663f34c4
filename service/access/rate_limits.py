"""How often a caller may ask."""

import math
import time
from dataclasses import dataclass
from ipaddress import ip_network

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage, Storage
from limits.strategies import FixedWindowRateLimiter

from ...core.access import Caller

WINDOW_SECONDS = 60


@dataclass(frozen=True)
class Allowance:
    granted: bool
    limit: int
    remaining: int
    seconds_to_reset: int


class RateLimits:
    def __init__(self, per_address: int, storage: Storage | None = None) -> None:
        self._per_address = per_address
        self._windows = FixedWindowRateLimiter(storage or MemoryStorage())

    def spend(self, caller: Caller) -> Allowance | None:
        """Count one request. None if the caller has no limit."""
        limit = caller.key.rate_limit if caller.key else self._per_address
        if not limit:
            return None
        rate = RateLimitItemPerMinute(limit)
        who = caller.actor if caller.key else _subscriber(caller.address)
        granted = self._windows.hit(rate, who)
        window = self._windows.get_window_stats(rate, who)
        wait = max(1, math.ceil(window.reset_time - time.time()))
        return Allowance(granted, limit, window.remaining, wait)


def _subscriber(address: str) -> str:
    # One IPv6 subscriber holds a whole /64.
    return str(ip_network((address, 64), strict=False)) if ":" in address else address
