"""Middleware for CORS, size limits and tidy URLs."""

from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..rest.problems import problem

_OPEN_PATHS = ("/ai/", "/.well-known/")
MAX_BODY_BYTES = 256 * 1024
MAX_URL_BYTES = 16 * 1024


class OpenCors:
    def __init__(self, app: ASGIApp) -> None:
        self._closed = app
        self._open = CORSMiddleware(
            app,
            allow_origins=["*"],
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["*"],
            expose_headers=["*"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._open if scope.get("path", "").startswith(_OPEN_PATHS) else self._closed
        await app(scope, receive, send)


class SizeLimits:
    """FastAPI's `max_body_size` would answer in plain text, not with problem details."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            if len(scope["path"]) + len(scope["query_string"]) > MAX_URL_BYTES:
                app = problem(414, f"A URL may have {MAX_URL_BYTES} bytes at most.")
            elif (message := await _whole_body(scope, receive)) is None:
                app = problem(413, f"A body may have {MAX_BODY_BYTES} bytes at most.")
            else:
                receive = _starting_with(message, receive)
        await app(scope, receive, send)


async def _whole_body(scope: Scope, receive: Receive) -> Message | None:
    """None if it is too large. A chunked body declares no length, so it is counted too."""
    declared = Headers(scope=scope).get("content-length", "")
    if declared.isdecimal() and float(declared) > MAX_BODY_BYTES:
        return None
    body = bytearray()
    while len(body) <= MAX_BODY_BYTES:
        message = await receive()
        if message["type"] != "http.request":
            return message
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= MAX_BODY_BYTES:
            return {"type": "http.request", "body": bytes(body)}
    return None


def _starting_with(first: Message, receive: Receive) -> Receive:
    waiting = [first]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


class TidyUrls:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # Not by a redirect, which behind a proxy would send the client and its key to http://.
            scope["path"] = scope["path"].rstrip("/") or "/"
            if query := scope["query_string"]:
                filled = parse_qsl(query.decode(errors="replace"))
                scope["query_string"] = urlencode(filled).encode()
        await self._app(scope, receive, send)
