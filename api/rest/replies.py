"""Replies to reads: Markdown when it is asked for, gzip, strong ETags and 304."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from ...core.digest import digest
from ...core.printable import printable
from ...core.shape import Json, compact_json
from ...publish.markdown import outline

_MIN_GZIP_LENGTH = 500
_GZIP_LEVEL = 5
_QUALITY = re.compile(r";\s*q=([01](?:\.\d*)?)")


class MarkdownResponse(Response):
    media_type = "text/markdown"


class RssResponse(Response):
    media_type = "application/rss+xml"


class AtomResponse(Response):
    media_type = "application/atom+xml"


def _quality(request: Request, header: str, offer: str) -> float:
    for choice in request.headers.get(header, "").lower().split(","):
        if choice.partition(";")[0].strip() == offer:
            return float(stated[1]) if (stated := _QUALITY.search(choice)) else 1
    return 0


def wants_markdown(request: Request) -> bool:
    markdown = _quality(request, "accept", "text/markdown")
    if not markdown:
        return False
    json = _quality(request, "accept", "application/json") or _quality(request, "accept", "*/*")
    return markdown >= json


def wants_gzip(request: Request) -> bool:
    return _quality(request, "accept-encoding", "gzip") > 0


def is_held(request: Request, etag: str) -> bool:
    """Whether the request's `If-None-Match` has this ETag."""
    held = request.headers.get("if-none-match", "").split(",")
    return any(tag.strip().removeprefix("W/") in (etag, "*") for tag in held)


def json_reply(request: Request, data: Json) -> Response:
    if wants_markdown(request):
        title = request.url.path.rpartition("/")[2]
        return text_reply(request, outline(title, data), MarkdownResponse)
    return text_reply(request, compact_json(data), JSONResponse)


def text_reply(request: Request, text: str, form: type[Response]) -> Response:
    text = printable(text)
    body = text.encode()
    zipped = len(body) >= _MIN_GZIP_LENGTH and wants_gzip(request)
    headers = _cache_headers(f"{form.media_type} {text}", zipped)
    if is_held(request, headers["ETag"]):
        return _unchanged(request, headers)
    _count(request, len(body))
    if zipped:
        body, headers["Content-Encoding"] = gzip.compress(body, _GZIP_LEVEL, mtime=0), "gzip"
    return Response(body, headers=headers, media_type=form.media_type)


def stream_reply(
    request: Request, pieces: Iterable[str], form: type[Response], version: str
) -> Response:
    """Streams a long text. Its ETag comes from `version`, which must change with the text."""
    zipped = wants_gzip(request)
    headers = _cache_headers(f"{form.media_type} {version}", zipped)
    if is_held(request, headers["ETag"]):
        return _unchanged(request, headers)
    body = _counted(request, pieces if request.method == "GET" else ())
    if zipped:
        body, headers["Content-Encoding"] = _gzipped(body), "gzip"
    return StreamingResponse(body, headers=headers, media_type=form.media_type)


def _cache_headers(content: str, zipped: bool) -> dict[str, str]:
    # A strong ETag names exact bytes, so the compressed form has its own.
    tag = digest(content) + ("-gzip" if zipped else "")
    return {"ETag": f'"{tag}"', "Cache-Control": "no-cache", "Vary": "Accept, Accept-Encoding"}


def _unchanged(request: Request, headers: dict[str, str]) -> Response:
    _count(request, 0)
    return Response(status_code=304, headers=headers)


def _count(request: Request, size: int) -> None:
    request.state.plain_size = size  # the file cache counts its hits with this
    if request.method == "GET" and (reader := getattr(request.state, "reader", None)):
        _, _, _, path_in_site = request.scope["path"].split("/", 3)
        reader.count(path_in_site, size)


def _counted(request: Request, pieces: Iterable[str]) -> Iterator[bytes]:
    size = 0
    for piece in map(str.encode, pieces):
        size += len(piece)
        yield piece
    _count(request, size)


def _gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(_GZIP_LEVEL, wbits=31)  # 31 asks for gzip's framing
    yield from filter(None, map(compressor.compress, pieces))
    yield compressor.flush()
