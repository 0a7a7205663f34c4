"""Refusing requests for other hosts, by which a web page could reach a local server."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ...core.urls import host_of
from .problems import problem


class KnownHosts:
    def __init__(self, app: ASGIApp, public_host: str) -> None:
        self._app, self._names = app, frozenset({public_host, "localhost"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and not _is_ours(
            Headers(scope=scope).get("host", ""), self._names
        ):
            app = problem(421, "This host is not served here. Name it in AGENTLAYER_PUBLIC_URL.")
        await app(scope, receive, send)


@lru_cache(64)
def _is_ours(header: str, names: frozenset[str]) -> bool:
    with suppress(ValueError):
        host = host_of(f"//{header}")
        # An address cannot be rebound as a name can, and health checks use one.
        return host in names or bool(ip_address(host))
    return False
