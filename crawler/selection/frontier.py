"""URLs that wait, best first, without letting one kind of page take every turn."""

import heapq
import math
from collections import Counter
from itertools import count

DIVERSITY_PENALTY = 10
"""Taken from a bucket's priorities each time that its number of fetches doubles."""
_MAX_BUCKETS = 300

_Entry = tuple[float, int, str]


class Frontier:
    def __init__(self) -> None:
        self._waiting: dict[str, _Entry] = {}
        self._heaps: dict[str, list[_Entry]] = {}
        self._fetched: Counter[str] = Counter()
        self._order = count()

    def __len__(self) -> int:
        return len(self._waiting)

    def __contains__(self, url: str) -> bool:
        return url in self._waiting

    def put(self, url: str, priority: float, bucket: str = "") -> None:
        """Adds a URL, or moves one that waits."""
        earlier = self._waiting.get(url)
        entry = self._waiting[url] = (-priority, earlier[1] if earlier else next(self._order), url)
        if bucket not in self._heaps and len(self._heaps) >= _MAX_BUCKETS:
            bucket = ""
        heapq.heappush(self._heaps.setdefault(bucket, []), entry)

    def discard(self, url: str) -> None:
        self._waiting.pop(url, None)

    def pop(self) -> str | None:
        while self._heaps:
            bucket = min(self._heaps, key=self._rank)
            entry = heapq.heappop(self._heaps[bucket])
            if not self._heaps[bucket]:
                del self._heaps[bucket]
            if self._waiting.get(entry[2]) is entry:
                return self._waiting.pop(entry[2])[2]
        return None

    def charge(self, bucket: str, fetches: int = 1) -> None:
        self._fetched[bucket] += fetches

    def waiting(self) -> list[str]:
        return list(self._waiting)

    def _rank(self, bucket: str) -> tuple[float, int]:
        negated_priority, order, _ = self._heaps[bucket][0]
        return negated_priority + DIVERSITY_PENALTY * math.log2(1 + self._fetched[bucket]), order
