"""Single requests, chains of redirects, and plain words for their failures."""

import re
import ssl
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)
from scrapy.http import Response
from w3lib.encoding import html_to_unicode

from ...core.page import Page
from ...core.skips import Skip
from ...core.urls import origin_of
from ...extract.reading.links import resolve
from ..limits import MAX_REDIRECTS

_PRINTABLE = bytes(range(0x20, 0x7F))
_VAGUE_TYPES = ("text/plain", "application/octet-stream", "binary/octet-stream")
_CHALLENGE = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|/sgcaptcha/"
    rb"|Incapsula incident|sucuri_cloudproxy_js|AwsWafIntegration\.|anubis_challenge"
    rb"|<title>Just a moment"
)
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.IGNORECASE)


class FetchFailed(Exception):
    pass


class Stopped(FetchFailed):
    """The request was never sent, because the run is ending."""


class EndlessRedirects(FetchFailed):
    pass


def as_failure(error: BaseException) -> FetchFailed:
    return error if isinstance(error, FetchFailed) else FetchFailed(_reason(error))


def _reason(error: BaseException) -> str:
    match error:
        case CannotResolveHostError():
            return "the host name is not known"
        case DownloadTimeoutError():
            return Skip.TIMED_OUT
        case DownloadCancelledError() | IgnoreRequest():  # the second: after decompression
            return Skip.TOO_LARGE
        case ResponseDataLossError():
            return "the reply was cut short"
        case DownloadFailedError():
            return "no valid reply"
        case DownloadConnectionRefusedError():
            cause = getattr(error.__cause__, "os_error", error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                return f"the certificate is not valid ({cause.verify_message})"
            if isinstance(cause, ssl.SSLError):
                return "no secure connection (is the address http://?)"
            if isinstance(cause, ConnectionRefusedError):
                return "the connection was refused"
            return str(getattr(cause, "strerror", None) or cause)
        case _:
            return f"an unreadable reply ({type(error).__name__})"


def request_for(url: str, headers: Mapping[str, str] | None = None, **meta: Any) -> Request:
    # Sent as spelt: a site may redirect one spelling to another.
    sent = {name: value for name, value in (headers or {}).items() if value}
    return Request(url, headers=sent, meta={"verbatim_url": True, **meta})


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")


def text_of(body: bytes) -> str:
    """Decodes a file that its standard has in UTF-8. A byte order mark overrules that."""
    return html_to_unicode("text/plain; charset=utf-8", body)[1]


def page_of(url: str, response: Response, group: str = "") -> Page:
    """A reply as a Page. A header that was sent more than once has a line for each value."""
    headers = {
        name.decode(errors="replace").lower(): b"\n".join(values).decode(errors="replace")
        for name, values in response.headers.items()
    }
    for name in {"etag", "last-modified"} & headers.keys():  # these are sent back
        headers[name] = header(response, name)
    return Page(url, response.body, _content_type(response), group, headers)


def is_challenge(page: Page) -> bool:
    """Whether the reply is a bot check, by the marks that common firewalls leave."""
    flagged = page.headers.get("cf-mitigated") or page.headers.get("x-amzn-waf-action")
    return bool(flagged or _CHALLENGE.search(page.body))


def leaves_unknown(response: Response) -> bool:
    """Whether a reply says nothing of the file that was asked for: an outage or a bot check."""
    is_down = response.status >= 500 or response.status == 429
    return is_down or is_challenge(page_of(response.url, response))


def _content_type(response: Response) -> str:
    """The declared type, or HTML where a vague type such as text/plain labels a web page."""
    declared = header(response, "Content-Type")
    if "," in declared.partition(";")[0]:  # a proxy has joined two headers
        declared = declared.rpartition(",")[2].strip()
    media_type, semicolon, charset = declared.partition(";")
    is_mislabelled = media_type.lower() in _VAGUE_TYPES and _HTML_START.match(response.body)
    return f"text/html{semicolon}{charset}" if is_mislabelled else declared


def redirect_target(response: Response) -> str:
    location = response.headers.get("Location")
    if not location or response.status not in (301, 302, 303, 307, 308):
        return ""
    target = resolve(response.url, quote(location, safe=_PRINTABLE))
    return target if target.startswith("http") else ""


class Chain:
    """One chain of redirects.

    Cookies live only as long as the chain. Some sites redirect until theirs comes back, but one
    that lasted could change the language or currency of every later page.
    """

    def __init__(self, url: str) -> None:
        self._cookies: dict[str, dict[str, str]] = {}
        self._asked = [(url, "")]

    def step(self, response: Response, target: str) -> dict[str, str]:
        """The headers for the next request."""
        for line in response.headers.getlist("Set-Cookie"):
            name, _, value = line.decode(errors="replace").partition(";")[0].partition("=")
            self._cookies.setdefault(origin_of(response.url), {})[name.strip()] = value.strip()
        cookies = self._cookies.get(origin_of(target), {})
        cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
        if (target, cookie) in self._asked:
            raise EndlessRedirects(Skip.REDIRECT_LOOP)
        if len(self._asked) > MAX_REDIRECTS:
            raise EndlessRedirects("too many redirects")
        self._asked.append((target, cookie))
        return {"Cookie": cookie}


class Fetcher:
    def __init__(self, engine: ExecutionEngine) -> None:
        self._engine = engine

    async def get(self, request: Request) -> Response:
        try:
            return await self._engine.download_async(request)
        except Exception as error:
            raise as_failure(error) from error

    async def follow(
        self, request: Request, permits: Callable[[str], bool] = lambda url: True
    ) -> Response:
        chain, meta = Chain(request.url), dict(request.meta)
        while permits(request.url):
            response = await self.get(request)
            if not (target := redirect_target(response)):
                return response
            request = request_for(target, chain.step(response, target), **meta)
        raise FetchFailed("not allowed")
