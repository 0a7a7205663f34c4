"""Scrapy's scheduler, taking its requests from the spider's frontier."""

from collections import deque

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler

from .spider import SiteSpider


class FrontierScheduler(BaseScheduler):
    def open(self, spider: Spider) -> None:
        assert isinstance(spider, SiteSpider)
        self._spider = spider
        # Retries, which have their place in the budget already.
        self._admitted: deque[Request] = deque()

    def has_pending_requests(self) -> bool:
        return bool(self._admitted) or self._spider.has_work()

    def enqueue_request(self, request: Request) -> bool:
        self._admitted.append(request)
        return True

    def next_request(self) -> Request | None:
        return self._admitted.popleft() if self._admitted else self._spider.next_request()
