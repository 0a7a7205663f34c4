"""The pages waiting to be fetched, and which goes next. It touches no network."""

import heapq
import math
from collections import Counter
from dataclasses import dataclass
from itertools import count

DIVERSITY_PENALTY = 10
"""Taken from a bucket's priorities each time that its number of fetches doubles."""


@dataclass(frozen=True)
class Candidate:
    url: str
    priority: float
    bucket: str
    depth: int
    group: str = ""
    redirects: int = 0


class Frontier:
    def __init__(self) -> None:
        self._waiting: dict[str, Candidate] = {}
        self._taken: set[str] = set()
        self._heaps: dict[str, list[tuple[float, int, Candidate]]] = {}
        self._fetched: Counter[str] = Counter()
        self._order = count()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, candidate: Candidate) -> None:
        """A URL is fetched once. Met again while it waits, it keeps the better priority."""
        earlier = self._waiting.get(candidate.url)
        if candidate.url in self._taken or (earlier and earlier.priority >= candidate.priority):
            return
        self._waiting[candidate.url] = candidate
        entry = (-candidate.priority, next(self._order), candidate)
        heapq.heappush(self._heaps.setdefault(candidate.bucket, []), entry)

    def mark_taken(self, url: str) -> None:
        self._waiting.pop(url, None)
        self._taken.add(url)

    def pop(self) -> Candidate | None:
        while self._heaps:
            bucket = min(self._heaps, key=self._rank)
            candidate = heapq.heappop(self._heaps[bucket])[2]
            if not self._heaps[bucket]:
                del self._heaps[bucket]
            if self._waiting.get(candidate.url) is candidate:
                self.mark_taken(candidate.url)
                self._fetched[bucket] += 1
                return candidate
        return None

    def waiting(self) -> list[str]:
        return list(self._waiting)

    def _rank(self, bucket: str) -> tuple[float, int]:
        negated_priority, order, _ = self._heaps[bucket][0]
        return negated_priority + DIVERSITY_PENALTY * math.log2(1 + self._fetched[bucket]), order
