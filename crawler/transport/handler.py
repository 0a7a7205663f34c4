"""Scrapy's aiohttp download handler, behind the address guard."""

from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from ..guard import Guard

HANG_UP = object()
"""A signal to drop every connection, so that a crawl ends without waiting for slow pages."""


class _Handler(AiohttpDownloadHandler):
    experimental = False

    def guard_with(self, guard: Guard) -> None:
        connector: Any = self._session.connector
        assert hasattr(connector, "_socket_factory"), "aiohttp has changed: the guard would be off"
        connector._socket_factory = guard.open_socket


class GuardedHandler:
    """The trusted origin has connections of its own, which no other URL can borrow."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._guard: Guard = crawler.settings["ADDRESS_GUARD"]
        self._trusted, self._guarded = _Handler(crawler), _Handler(crawler)
        self._guarded.guard_with(self._guard)
        crawler.signals.connect(self.close, HANG_UP)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "GuardedHandler":
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        handler = self._trusted if self._guard.trusts(request.url) else self._guarded
        return await handler.download_request(request)

    async def close(self) -> None:
        await self._trusted.close()
        await self._guarded.close()
