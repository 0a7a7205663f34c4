"""Single requests outside the frontier, and plain words for their failures."""

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
)
from scrapy.http import Response

from ..extract.reading.links import resolve
from .ledger import MAX_REDIRECTS


class FetchFailed(Exception):
    pass


def failure_reason(error: BaseException) -> str:
    match error:
        case CannotResolveHostError():
            return "the host name is not known"
        case DownloadTimeoutError():
            return "timed out"
        case DownloadCancelledError():
            return "too large"
        case DownloadConnectionRefusedError():
            cause = getattr(error.__cause__, "os_error", error)
            if isinstance(cause, ConnectionRefusedError):
                return "the connection was refused"
            return str(getattr(cause, "strerror", None) or cause)
        case _:
            return str(error)[:200] or type(error).__name__


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")


def redirect_target(response: Response) -> str:
    moved = response.status in (301, 302, 303, 307, 308) and header(response, "Location")
    target = resolve(response.url, moved) if moved else ""
    return target if target.startswith("http") else ""


class Fetcher:
    def __init__(self, engine: ExecutionEngine) -> None:
        self._engine = engine

    async def get(self, request: Request) -> Response:
        try:
            return await self._engine.download_async(request)
        except Exception as error:
            raise FetchFailed(failure_reason(error)) from error

    async def follow(self, url: str) -> Response:
        for _ in range(MAX_REDIRECTS):
            response = await self.get(Request(url))
            if not (url := redirect_target(response)):
                return response
        raise FetchFailed("too many redirects")
