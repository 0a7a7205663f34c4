"""Replies to reads: Markdown when it is asked for, gzip, strong ETags and 304."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from ...core.digest import digest
from ...core.shape import Json, compact_json
from ...publish.outline import outline
from ...service.access.analytics import record_visit

JSON = "application/json"
MARKDOWN = "text/markdown; charset=utf-8"
TEXT = "text/plain; charset=utf-8"
_MIN_GZIP_LENGTH = 500
_COUNTED_AS_ACTIONS = ("search", "receipts")
_QUALITY = re.compile(r";\s*q=([01](?:\.\d*)?)")


def _quality(request: Request, header: str, offer: str) -> float:
    for choice in request.headers.get(header, "").lower().split(","):
        if choice.partition(";")[0].strip() == offer:
            return float(stated[1]) if (stated := _QUALITY.search(choice)) else 1
    return 0


def wants_markdown(request: Request) -> bool:
    markdown = _quality(request, "accept", "text/markdown")
    return markdown > 0 and markdown >= _quality(request, "accept", JSON)


def wants_gzip(request: Request) -> bool:
    return _quality(request, "accept-encoding", "gzip") > 0


def json_reply(request: Request, data: Json) -> Response:
    if wants_markdown(request):
        return text_reply(request, outline(request.url.path.rpartition("/")[2], data), MARKDOWN)
    return text_reply(request, compact_json(data), JSON)


def text_reply(request: Request, text: str, media_type: str) -> Response:
    body = text.encode()
    zipped = len(body) >= _MIN_GZIP_LENGTH and wants_gzip(request)
    headers = _headers(digest(media_type.encode() + body), zipped)
    if is_held(request, headers["ETag"]):
        return _unchanged(request, headers)
    request.state.plain_size = len(body)
    _record(request, len(body))
    return Response(gzip.compress(body, 5, mtime=0) if zipped else body, 200, headers, media_type)


def stream_reply(
    request: Request, pieces: Iterable[str], media_type: str, version: str
) -> Response:
    """For text too long to hold. `version` must change whenever the text does."""
    zipped = wants_gzip(request)
    headers = _headers(digest(media_type + version), zipped)
    if is_held(request, headers["ETag"]):
        return _unchanged(request, headers)
    body = _recorded(request, pieces)
    return StreamingResponse(_gzipped(body) if zipped else body, 200, headers, media_type)


def _unchanged(request: Request, headers: dict[str, str]) -> Response:
    _record(request, 0)
    return Response(status_code=304, headers=headers)


def _recorded(request: Request, pieces: Iterable[str]) -> Iterator[bytes]:
    size = 0
    for piece in map(str.encode, pieces):
        size += len(piece)
        yield piece
    _record(request, size)


def _record(request: Request, size: int) -> None:
    """Only a read of a site's published files counts as agents' traffic."""
    call, path = getattr(request.state, "call", None), request.scope["path"]
    if call and request.method == "GET" and path.startswith("/ai/"):
        name = "pages/*.md" if path.endswith(".md") else path.split("/")[3]
        if name not in _COUNTED_AS_ACTIONS:
            record_visit(call.runtime, call.caller, call.snapshot.site, "file", name, size)


def _headers(tag: str, zipped: bool) -> dict[str, str]:
    # A strong ETag names exact bytes, so the compressed form has its own.
    return {
        "ETag": f'"{tag}-gzip"' if zipped else f'"{tag}"',
        "Cache-Control": "no-cache",
        "Vary": "Accept, Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    } | ({"Content-Encoding": "gzip"} if zipped else {})


def is_held(request: Request, etag: str) -> bool:
    held = request.headers.get("if-none-match", "").split(",")
    return any(tag.strip().removeprefix("W/") in (etag, "*") for tag in held)


def _gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(5, wbits=31)
    yield from filter(None, map(compressor.compress, pieces))
    yield compressor.flush()
