"""Scrapy's aiohttp download handler, behind the address guard."""

from typing import Self

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler, _ClientResponse
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.utils.gz import gzip_magic_number

from ..guard import Guard
from ..limits import MAX_HEADER_BYTES, MAX_HEADERS

HANG_UP = object()
"""A signal to drop every connection, so that a crawl ends without waiting for slow pages."""


class _Handler(AiohttpDownloadHandler):
    """A handler with its own session, since Scrapy's takes no socket factory or limits."""

    experimental = False

    def __init__(self, crawler: Crawler, open_socket: aiohttp.SocketFactoryType | None) -> None:
        super(AiohttpDownloadHandler, self).__init__(crawler)
        # aiohttp's own context verifies certificates, and has loaded them already.
        self._ssl_context = True  # pyright: ignore[reportAttributeAccessIssue]
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(socket_factory=open_socket),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            response_class=_ClientResponse,
            skip_auto_headers=("Content-Type",),
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
            max_headers=MAX_HEADERS,
        )

    @staticmethod
    def _extract_headers(response: _ClientResponse) -> Headers:
        """As bytes: a header in Latin-1 is no reason to lose the page."""
        return Headers(response.raw_headers)


class GuardedHandler:
    """Downloads through the address guard. Only the trusted origin has unguarded connections."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._guard: Guard = crawler.settings["ADDRESS_GUARD"]
        self._trusted = _Handler(crawler, None)
        self._guarded = _Handler(crawler, self._guard.open_socket)
        crawler.signals.connect(self.close, HANG_UP)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        handler = self._trusted if self._guard.trusts(request.url) else self._guarded
        response = await handler.download_request(request)
        # Error pages and redirects often bypass the filter that the header speaks for.
        says_gzip = response.headers.get("Content-Encoding") == b"gzip"
        if says_gzip and not gzip_magic_number(response):
            del response.headers["Content-Encoding"]
        return response

    async def close(self) -> None:
        await self._trusted.close()
        await self._guarded.close()
