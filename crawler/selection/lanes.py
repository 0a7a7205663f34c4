"""How a run's budget is shared between pages that are known and pages that are not."""

from collections import Counter
from enum import Enum, auto

from ...core.page import PageType
from ..plan import KnownPage
from .frontier import Frontier


class Lane(Enum):
    KEY = auto()
    """Known pages that state terms and prices, or that announce new pages."""
    FACTS = auto()
    UNREAD = auto()
    REST = auto()
    SPARE = auto()
    """Translations and likely copies, which get only what no other lane wants."""


_SHARES = {Lane.KEY: 25, Lane.FACTS: 45, Lane.UNREAD: 25, Lane.REST: 5}
_KEY_TYPES = (PageType.PRICING, PageType.CONTACT, PageType.POLICY, PageType.FAQ, PageType.LISTING)


def lane_of(page: KnownPage) -> Lane:
    if page.record.type in _KEY_TYPES:
        return Lane.KEY
    return Lane.FACTS if page.holds_facts else Lane.REST


class Lanes:
    """A lane that is empty leaves its share to the others."""

    def __init__(self) -> None:
        self._frontiers = {lane: Frontier() for lane in Lane}
        self._turns: Counter[Lane] = Counter()

    def __len__(self) -> int:
        return sum(map(len, self._frontiers.values()))

    def __contains__(self, url: str) -> bool:
        return any(url in frontier for frontier in self._frontiers.values())

    def put(self, url: str, lane: Lane, priority: float, bucket: str = "") -> None:
        for other, frontier in self._frontiers.items():
            if other is not lane:
                frontier.discard(url)
        self._frontiers[lane].put(url, priority, bucket)

    def discard(self, url: str) -> None:
        for frontier in self._frontiers.values():
            frontier.discard(url)

    def pop(self, *, spare: bool) -> tuple[str, Lane] | None:
        busy = [lane for lane in _SHARES if self._frontiers[lane]]
        lane = min(busy, key=lambda b: (self._turns[b] + 0.5) / _SHARES[b], default=Lane.SPARE)
        url = self._frontiers[lane].pop() if busy or spare else None
        return (url, lane) if url else None

    def charge(self, lane: Lane, bucket: str) -> None:
        self._turns[lane] += 1
        self._frontiers[lane].charge(bucket)

    def charge_bucket(self, bucket: str, fetches: int) -> None:
        self._frontiers[Lane.UNREAD].charge(bucket, fetches)

    def waiting(self) -> list[str]:
        return [url for frontier in self._frontiers.values() for url in frontier.waiting()]
