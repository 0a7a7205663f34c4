"""Keeping each page once, under one URL.

A canonical link is believed only if the two pages are alike: many sites point every page at the
home page, or every page of a list at the first.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.compression import compress, decompress
from ...core.digest import digest
from ...core.page import Link, Page
from ...core.skips import Skip
from ...extract.reading.packing import PackedDocument
from ..plan import CrawlPlan, FetchResult, Outcome, PageSink
from ..selection.url_forms import page_key
from ..selection.visit_log import VisitLog
from .page_summary import PageSignature, PageSummary
from .responses import ResponseJudge

_MAX_ORIGINALS = 3


@dataclass
class _Arrival:
    page: Page
    document: PackedDocument
    links: Sequence[Link]
    signature: PageSignature
    canonical: str
    possible_originals: list[str]
    """Pages of earlier runs."""


class DuplicatePages:
    def __init__(
        self, plan: CrawlPlan, sink: PageSink, judge: ResponseJudge, visit_log: VisitLog
    ) -> None:
        self._known, self._sink, self._judge, self._visit_log = plan.known, sink, judge, visit_log
        self._kept: dict[str, PageSignature] = {}
        self._stored: dict[str, PageSignature | None] = {}
        self._by_checksum: dict[str, str] = {}
        self._by_canonical: dict[str, str] = {}
        self._held: list[_Arrival] = []
        self._known_by_trait: dict[str, list[str]] = defaultdict(list)
        for url, known in plan.known.items():
            for trait in (known.record.body_digest, page_key(url), known.record.title):
                self._known_by_trait[trait].append(url)

    async def keep(
        self, page: Page, summary: PageSummary, links: Sequence[Link], canonical: str
    ) -> None:
        """Hands the page to the sink unless it is a copy, now or once its original is settled."""
        if page.url in (self._visit_log.destination(canonical), self._visit_log.home_url):
            canonical = ""
        possible_originals = self._possible_originals(page, summary.title)
        arrival = _Arrival(
            page, summary.document, links, summary.signature, canonical, possible_originals
        )
        if all(map(self._is_settled, filter(None, [canonical, *arrival.possible_originals]))):
            await self._decide(arrival)
        else:
            self._visit_log.settle(page.url, FetchResult(Outcome.READ))
            self._held.append(replace(arrival, page=replace(page, body=compress(page.body))))

    async def close(self) -> None:
        for held in sorted(self._held, key=lambda s: (s.page.url not in self._known, s.page.url)):
            page = replace(held.page, body=decompress(held.page.body))
            await self._decide(replace(held, page=page))

    def _possible_originals(self, page: Page, title: str) -> list[str]:
        known = self._known.get(page.url)
        is_itself = known and known.record.title == title
        if not self._known or is_itself or page.url == self._visit_log.home_url:
            return []
        traits = (digest(page.body), page_key(page.url), title)
        found = (url for t in traits for url in self._known_by_trait.get(t, [])[:_MAX_ORIGINALS])
        return [url for url in dict.fromkeys(found) if url != page.url]

    def _is_settled(self, url: str) -> bool:
        visit = self._visit_log.get(self._visit_log.destination(url))
        return bool(visit and visit.outcome is not Outcome.NOT_VISITED)

    async def _decide(self, arrival: _Arrival) -> None:
        url, signature = arrival.page.url, arrival.signature
        if original := await self._declared_original(arrival):
            visit = FetchResult(Outcome.MOVED, Skip.DUPLICATE, original)
        elif original := await self._identical_page(arrival):
            # A page that had text of its own and now repeats another is more likely out of order.
            failed = url in self._known and page_key(url) != page_key(original)
            visit = FetchResult(Outcome.MOVED, Skip.DUPLICATE, original)
            visit = FetchResult(Outcome.FAILED, Skip.REPEATS_ANOTHER) if failed else visit
        else:
            self._sink(arrival.page, arrival.document, arrival.links)
            self._kept[url], self._by_checksum[signature.checksum] = signature, url
            self._by_canonical.setdefault(arrival.canonical, url)
            visit = FetchResult(Outcome.READ)
        self._visit_log.settle(url, visit)

    async def _declared_original(self, arrival: _Arrival) -> str:
        if arrival.canonical:
            stand_in = self._by_canonical.get(arrival.canonical, "")
            for url in (self._visit_log.destination(arrival.canonical), stand_in):
                other = await self._signature(url) if url != arrival.page.url else None
                if other and other.resembles(arrival.signature):
                    return url
        return ""

    async def _identical_page(self, arrival: _Arrival) -> str:
        for url in arrival.possible_originals:
            other = await self._signature(url)
            if other and other.checksum == arrival.signature.checksum:
                return url
        return self._by_checksum.get(arrival.signature.checksum, "")

    async def _signature(self, url: str) -> PageSignature | None:
        """The signature of a page that this run kept, or whose stored copy is still in use."""
        known, visit = self._known.get(url), self._visit_log.get(url)
        stands = visit and visit.outcome in (Outcome.UNCHANGED, Outcome.FAILED, Outcome.NOT_VISITED)
        if not (stands and known and known.stored):
            return self._kept.get(url)
        if url not in self._stored:
            self._stored[url] = await self._judge.signature_of(known.stored())
        return self._stored[url]
