"""Choosing by `Host` what a request may reach: the whole server, one site, or nothing."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address

from anyio.to_thread import run_sync
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ...core.errors import AgentLayerError
from ...core.urls import host_of
from ...service.common.runtime import Runtime
from ...service.operations.domains import site_at_domain
from ..rest.problems import problem, problem_of

_SHARED_PATHS = ("/oauth/", "/.well-known/oauth-", "/static/")
"""What signing in to a private site's MCP server needs."""


class Hosts:
    """Refuses an unknown host, by which a web page could reach a local server (DNS rebinding).

    With no `base_url`, any host that is not a site's own domain is taken as the server's.
    """

    def __init__(self, app: ASGIApp, runtime: Runtime, base_url: str | None) -> None:
        self._app, self._runtime = app, runtime
        self._own_name = host_of(base_url) if base_url else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            host, is_local = _parse(Headers(scope=scope).get("host", ""))
            if not is_local and host != self._own_name:
                app = await self._for_other_host(scope, host)
        await app(scope, receive, send)

    async def _for_other_host(self, scope: Scope, host: str) -> ASGIApp:
        try:
            site = await run_sync(site_at_domain, self._runtime, host)
        except AgentLayerError as error:
            return problem_of(error)
        if site:
            scope["path"] = _path_for(site.slug, scope["path"])
            scope.setdefault("state", {}).update(host_site=site.slug, host_url=site.public_url)
        elif self._own_name:
            return problem(421, "This host is not served here. Name it in AGENTLAYER_PUBLIC_URL.")
        return self._app


@lru_cache(256)
def _parse(header: str) -> tuple[str, bool]:
    """The host's name, and whether it is localhost or an IP address, which cannot be rebound."""
    host = ""
    with suppress(ValueError):
        host = host_of(f"//{header}")
        return host, host == "localhost" or bool(ip_address(host))
    return host, False


def _path_for(slug: str, path: str) -> str:
    """Map a path on a site's own domain into that site's routes, so that no other is reached."""
    files = f"/ai/{slug}"
    if path.rstrip("/") in ("/mcp", f"/mcp/{slug}"):
        return f"/mcp/{slug}"
    if path.startswith((f"{files}/", *_SHARED_PATHS)):
        return path
    if path == "/":
        return f"{files}/llms.txt"
    return files + (path.removeprefix("/ai") if path.startswith("/ai/") else path)
