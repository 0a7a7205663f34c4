"""Serving a published file again from memory. Most requests that agents make end here."""

from dataclasses import dataclass

from anyio.to_thread import run_sync
from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...core.errors import Unavailable
from ...service.access.analytics import record_visit
from ...service.common.runtime import Runtime
from ...service.common.sites import may_read
from ...service.publishing.editions import Edition, Editions
from ...service.publishing.files import FILE_NAMES
from ..rest.dependencies import base_url_of, caller_of
from ..rest.replies import is_held, wants_gzip, wants_markdown

MAX_BYTES = 32 * 2**20
MAX_FILE_BYTES = 2**20
_KEPT = frozenset(FILE_NAMES) - {"llms-full.txt"}
_OVERHEAD_BYTES = 2000
"""What an entry takes beside its body."""


@dataclass(frozen=True)
class _Reply:
    headers: list[tuple[bytes, bytes]]
    etag: str
    body: bytes
    plain_size: int
    route: object
    """For the metrics, since a repeated reply passes no router."""


def _size_of(reply: _Reply) -> int:
    return len(reply.body) + _OVERHEAD_BYTES


class FileCache:
    def __init__(self, app: ASGIApp, runtime: Runtime) -> None:
        self._app, self._runtime, self._editions = app, runtime, Editions(runtime)
        self._replies: LRUCache[tuple, _Reply] = LRUCache(MAX_BYTES, _size_of)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        match scope.get("method"), scope.get("query_string"), scope.get("path", "").split("/"):
            case "GET", b"", ["", "ai", slug, name] if name in _KEPT:
                request, edition = Request(scope, receive), await self._edition(slug)
                is_served = edition and not edition.site.is_withdrawn
                if edition and is_served and may_read(caller_of(request), edition.site):
                    return await self._serve(request, send, edition, name)
        return await self._app(scope, receive, send)

    async def _edition(self, slug: str) -> Edition | None:
        try:
            return self._editions.at_hand(slug) or await run_sync(self._editions.current, slug)
        except Unavailable:
            return None  # the route meets the same fault, and reports it

    async def _serve(self, request: Request, send: Send, edition: Edition, name: str) -> None:
        form = wants_markdown(request), wants_gzip(request), base_url_of(request)
        key = (edition.mark, name, *form)
        reply = self._replies.get(key)
        if not reply:
            reply = await self._from_the_route(request, send)
            # The site may have changed while the route was at work.
            if reply and await self._edition(edition.site.slug) == edition:
                self._replies[key] = reply
            return
        request.scope["route"] = reply.route
        status, headers, body, size = 200, list(reply.headers), reply.body, reply.plain_size
        if is_held(request, reply.etag):
            status, body, size = 304, b"", 0
            headers = [header for header in headers if not header[0].startswith(b"content-")]
        record_visit(self._runtime, caller_of(request), edition.site, "file", name, size)
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _from_the_route(self, request: Request, send: Send) -> _Reply | None:
        """It answers this request, and gives the reply if that can be kept."""
        sent: list[Message] = []

        async def copy(message: Message) -> None:
            # Outer layers add headers that belong to this caller alone.
            sent.append({**message, "headers": list(message.get("headers", ()))})
            await send(message)

        await self._app(request.scope, request.receive, copy)
        match sent:
            case [{"status": 200, "headers": raw}, {"body": body}] if len(body) <= MAX_FILE_BYTES:
                size, route = request.state.plain_size, request.scope.get("route")
                return _Reply(raw, Headers(raw=raw)["etag"], body, size, route)
        return None
