"""Middleware that checks a request's key, and counts it against a rate limit."""

from functools import lru_cache
from ipaddress import ip_address

from anyio.to_thread import run_sync
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...core.access import Caller
from ...core.errors import AgentLayerError
from ...service.access.keys import authenticate
from ...service.access.rate_limits import WINDOW_SECONDS, Allowance, RateLimits
from ...service.access.sessions import is_genuine
from ...service.common.runtime import Runtime
from ...service.oauth.grants import authenticate_token, is_access_token
from ..dashboard.visit import COOKIE
from ..oauth.addresses import challenge, resource_of
from ..rest.problems import problem, problem_of

MAX_USER_AGENT_LENGTH = 300
_UNLIMITED_PATHS = ("/healthz", "/domains/check", "/static/")
_AGENT_PATHS = ("/ai/", "/mcp", "/api/", "/.well-known/")


class Gate:
    def __init__(self, app: ASGIApp, runtime: Runtime, limits: RateLimits) -> None:
        self._app, self._runtime, self._limits = app, runtime, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        app, request = self._app, HTTPConnection(scope)
        caller = _visitor(request)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":  # another scheme is meant for a proxy in front
            try:
                caller = await run_sync(self._authenticate, request, token, caller)
            except AgentLayerError as error:
                app = problem_of(error)
                if error.status == 401 and resource_of(request):
                    app.headers["WWW-Authenticate"] = challenge(request, "invalid_token")
        request.state.caller = caller
        allowance = await self._spend(caller) if self._is_limited(request) else None
        if allowance and not allowance.granted:
            wait = allowance.seconds_to_reset
            detail = f"The limit is {allowance.limit} requests a minute. Try again in {wait} s."
            app = problem(429, detail, {"Retry-After": str(wait)})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(MutableHeaders(scope=message), caller, allowance)
            await send(message)

        return await app(scope, receive, send_with_headers)

    def _authenticate(self, request: HTTPConnection, token: str, visitor: Caller) -> Caller:
        """A key works at every route, and an OAuth token only at its own MCP address."""
        if not is_access_token(token):
            return authenticate(self._runtime, token, visitor)
        resource = resource_of(request)
        return authenticate_token(self._runtime, token, resource.url if resource else "", visitor)

    def _is_limited(self, request: HTTPConnection) -> bool:
        path: str = request.scope["path"]
        if path.startswith(_AGENT_PATHS):
            return True
        # The dashboard polls during a run, and a person who has signed in should not be cut off.
        session = request.cookies.get(COOKIE, "")
        signed_in = bool(session) and is_genuine(self._runtime.settings, session)
        return not (signed_in or path.startswith(_UNLIMITED_PATHS))

    async def _spend(self, caller: Caller) -> Allowance | None:
        spend = self._limits.spend
        return await run_sync(spend, caller) if self._limits.shared else spend(caller)


def _visitor(request: HTTPConnection) -> Caller:
    """Who is asking, before any key is looked at."""
    agent = request.headers.get("user-agent", "")[:MAX_USER_AGENT_LENGTH]
    return Caller(address=_address(request.client.host) if request.client else "", user_agent=agent)


@lru_cache(4096)
def _address(host: str) -> str:
    """In one spelling. Nothing, if a proxy has forwarded something else."""
    try:
        address = ip_address(host)
    except ValueError:
        return ""
    return str(getattr(address, "ipv4_mapped", None) or address)


def _add_headers(headers: MutableHeaders, caller: Caller, allowance: Allowance | None) -> None:
    caching = headers.setdefault("Cache-Control", "no-store")
    if caller.key and caching != "no-store":
        # A private site is only ever read with a key, so this keeps it from shared caches.
        headers["Cache-Control"] = "private, no-cache"
    headers.setdefault("X-Content-Type-Options", "nosniff")
    if allowance:
        left, reset = allowance.remaining, allowance.seconds_to_reset
        headers.append("RateLimit-Policy", f'"default";q={allowance.limit};w={WINDOW_SECONDS}')
        headers.append("RateLimit", f'"default";r={left};t={reset}')
        # The draft's earlier form, which many clients still read.
        headers.append("RateLimit-Limit", str(allowance.limit))
        headers.append("RateLimit-Remaining", str(left))
        headers.append("RateLimit-Reset", str(reset))
