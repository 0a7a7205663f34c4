"""When the next request may go: the operator's delay, the site's wishes, and how it is coping."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ...core.site import CrawlConfig
from ...core.skips import Skip
from ..limits import MAX_WAIT_SECONDS
from ..retry_after import retry_after
from .fetching import Stopped, header

UNPACED = "unpaced"
"""A request's meta key: it is part of a page that has had its turn."""
_ACCEPTED = 202
"""The page is still being made."""
_BUSY = (_ACCEPTED, 429, 503)
_SLOW_SECONDS = 1
_FIRST_BACKOFF, _MAX_BACKOFF = 0.25, 4
_MAX_REFUSALS_IN_A_ROW = 12
_PATIENT_RETRIES = 3


class Pace:
    def __init__(self, config: CrawlConfig, seconds: float) -> None:
        self._delay, self._concurrency = config.delay_ms / 1000, config.concurrency
        self._deadline = monotonic() + seconds
        self._crawl_delay = self._backoff = 0.0
        self._sent = self._answered = self._paused_until = float("-inf")
        self._refusals = self._long_waits = 0
        self._stop_reason = ""
        self._stopped, self._queue = asyncio.Event(), asyncio.Lock()

    @property
    def stop_reason(self) -> str:
        """Why no more requests may be sent; empty while they may."""
        late = max(self._due(), monotonic()) > self._deadline
        return self._stop_reason or (Skip.OUT_OF_TIME if late else "")

    def stop(self, reason: str) -> None:
        self._stop_reason = self._stop_reason or reason
        self._stopped.set()

    def obey(self, crawl_delay: float) -> None:
        self._crawl_delay = crawl_delay

    async def wait_turn(self) -> None:
        async with self._queue:
            while not self.stop_reason and (wait := self._due() - monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stopped.wait(), wait)
            if reason := self.stop_reason:
                raise Stopped(reason)
            self._sent = monotonic()

    def answered(self, latency: float) -> None:
        self._answered, self._refusals = monotonic(), 0
        strain = latency / self._concurrency if latency > _SLOW_SECONDS else 0
        self._backoff = max(self._backoff / 2, min(strain, _MAX_BACKOFF))

    def refused(self, wait: float) -> None:
        self._answered = monotonic()
        self._backoff = min(max(2 * self._backoff, _FIRST_BACKOFF), _MAX_BACKOFF)
        self._refusals += 1
        if wait <= MAX_WAIT_SECONDS:
            self._paused_until = max(self._paused_until, self._answered + wait)
        else:
            self._long_waits += 1
        if self._long_waits > 1:  # one page may speak only for itself
            self.stop(Skip.ASKED_TO_WAIT)
        elif self._refusals >= _MAX_REFUSALS_IN_A_ROW:
            self.stop(Skip.OVERLOADED)

    def _due(self) -> float:
        return max(
            self._sent + max(self._delay, self._backoff, self._crawl_delay),
            self._answered + self._crawl_delay,
            self._paused_until,
        )


class PaceMiddleware:
    """Applies `Pace` to each request. It stands below Scrapy's retries, so they wait too."""

    def __init__(self, crawler: Crawler) -> None:
        spider: Any = crawler.spider
        self._pace: Pace = spider.pace

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not request.meta.get(UNPACED):
            await self._pace.wait_turn()

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get(UNPACED):
            request.meta["dont_retry"] = True
        elif response.status == _ACCEPTED and "x-amzn-waf-action" in response.headers:
            request.meta["dont_retry"] = True  # a bot check
        elif response.status in _BUSY:
            wait = retry_after(header(response, "Retry-After"), header(response, "Date"))
            self._pace.refused(wait)
            request.meta["dont_retry"] = wait > MAX_WAIT_SECONDS or bool(self._pace.stop_reason)
            if wait or response.status != 503:
                request.meta["max_retry_times"] = _PATIENT_RETRIES
        else:
            self._pace.answered(request.meta.get("download_latency", 0))
        return response
