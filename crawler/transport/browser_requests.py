"""A rendered page's requests. Each is made by Scrapy, so the guard and the limits hold."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from scrapy.http import Response

from ...core.page import Page
from ...core.urls import host_of, normal_url, origin_of
from ..limits import MAX_RENDER_BYTES, MAX_RENDER_REQUESTS
from .fetching import Fetcher, FetchFailed, header, request_for
from .pace import UNPACED

if TYPE_CHECKING:
    import playwright.async_api as pw

_OWN_HEADERS = re.compile(r"host|cookie|user-agent|accept-encoding|content-length|if-.*|sec-.*")
_COUNTS_VISITS = re.compile(
    r"(^|\.)(google-analytics|googletagmanager|doubleclick|facebook|hotjar|clarity)\.(com|net|ms)$"
)
_GRAPHQL_QUERY = re.compile(rb'"query"\s*:\s*"(?:\s|\\n)*(?:query\b|\{)')


class Resources:
    """What pages load. A script is fetched once a run, however many pages use it."""

    def __init__(self, fetcher: Fetcher, permits: Callable[[str], bool]) -> None:
        self._fetcher, self._permits = fetcher, permits
        self._scripts: dict[str, Response] = {}
        self._cached_bytes = 0

    def allows(self, asked: "pw.Request", url: str) -> bool:
        body = asked.post_data_buffer or b""
        only_reads = asked.method == "GET" or (
            asked.method == "POST" and _GRAPHQL_QUERY.search(body) and b"mutation" not in body
        )
        return (
            asked.resource_type in ("script", "xhr", "fetch")
            and bool(only_reads)
            and not _COUNTS_VISITS.search(host_of(url))
            and self._permits(url)
        )

    async def get(self, asked: "pw.Request", url: str) -> Response:
        if url in self._scripts:
            return self._scripts[url]
        headers = {n: v for n, v in asked.headers.items() if not _OWN_HEADERS.fullmatch(n)}
        request = request_for(url, headers, **{UNPACED: True})
        request = request.replace(method=asked.method, body=asked.post_data_buffer)
        response = await self._fetcher.follow(request, self._permits)
        has_room = self._cached_bytes < MAX_RENDER_BYTES
        if asked.resource_type == "script" and response.status == 200 and has_room:
            self._scripts[url] = response
            self._cached_bytes += len(response.body)
        return response


class BrowserRequests:
    """The requests of one page."""

    def __init__(self, page: Page, resources: Resources) -> None:
        self.page, self._resources = page, resources
        self.moved_to = ""
        self.pending = 0
        self._opened = self._failed = False
        self._requests = self._bytes = 0

    @property
    def whole(self) -> bool:
        return not self._failed

    async def answer(self, route: "pw.Route") -> None:
        from playwright.async_api import Error

        self.pending += 1
        try:
            with suppress(Error):  # the tab may have closed meanwhile
                await self._answer(route, normal_url(route.request.url) or "")
        finally:
            self.pending -= 1

    async def _answer(self, route: "pw.Route", url: str) -> None:
        asked = route.request
        if asked.is_navigation_request():
            await self._navigate(route, url)
        elif asked.resource_type == "stylesheet":  # some bundles stop if theirs fails to load
            await route.fulfill(content_type="text/css", body="")
        elif url and self._resources.allows(asked, url) and (reply := await self._get(asked, url)):
            content_type = header(reply, "Content-Type")
            await route.fulfill(status=reply.status, content_type=content_type, body=reply.body)
        else:
            await route.abort()

    async def _navigate(self, route: "pw.Route", url: str) -> None:
        if not self._opened:
            self._opened = True
            await route.fulfill(content_type=self.page.content_type, body=self.page.body)
            return
        asked = route.request
        is_own_tab = asked.frame is asked.frame.page.context.pages[0].main_frame
        if is_own_tab and asked.method == "GET" and url not in ("", self.page.url):
            self.moved_to = self.moved_to or url
        await route.fulfill(status=204)  # which leaves the page where it is

    async def _get(self, asked: "pw.Request", url: str) -> Response | None:
        self._requests += 1
        reply = None
        if self._requests <= MAX_RENDER_REQUESTS and self._bytes <= MAX_RENDER_BYTES:
            with suppress(FetchFailed):
                reply = await self._resources.get(asked, url)
                self._bytes += len(reply.body)
        if origin_of(url) == origin_of(self.page.url):
            self._failed |= not reply or reply.status == 429 or reply.status >= 500
        return reply
