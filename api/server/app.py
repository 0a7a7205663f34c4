"""The web application, and the server that runs it."""

import errno
import socket
import warnings
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib import import_module
from ipaddress import ip_address
from pkgutil import iter_modules
from types import ModuleType

import uvicorn
from fastapi import FastAPI, Request, Response
from prometheus_client import CollectorRegistry
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.routing import Route
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from ...core.errors import Unavailable
from ...core.product import VERSION
from ...publish.openapi import PROBLEM_RESPONSE
from ...service.access.rate_limits import RateLimits
from ...service.common.runtime import Runtime
from ..dashboard import views
from ..dashboard.routing import not_found_page
from ..mcp.http import all_sites_endpoint, site_endpoint
from ..oauth import routes as oauth_routes
from ..rest import routes
from ..rest.dependencies import base_url_of
from ..rest.problems import add_problem_handlers, problem
from .domains import Hosts
from .file_cache import FileCache
from .gate import Gate
from .metrics import Metrics
from .middleware import OpenCors, SizeLimits, TidyUrls

SECONDS_TO_FINISH = 10


def modules_of(package: ModuleType) -> Iterator[ModuleType]:
    """Every module of a package, so that a new route or page is only a new file."""
    for found in iter_modules(package.__path__):
        yield import_module(f"{package.__name__}.{found.name}")


async def _no_route(request: Request, _: Exception) -> Response:
    """A page for a person who mistyped a path, and problem details for a program."""
    if "text/html" in request.headers.get("accept", ""):
        return not_found_page(request)
    return problem(404, f"There is no such route. See {base_url_of(request)}/openapi.json")


def create_app(runtime: Runtime, base_url: str | None) -> FastAPI:
    """With no `base_url`, any host is accepted, and links follow the request's."""
    # FastAPI silences this for its own use of `Field`, but too early for models that build late.
    warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)
    one_site, all_sites = site_endpoint(), all_sites_endpoint(runtime)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with one_site.running(), all_sites.running():
            yield
        runtime.recorder.flush()  # a server that a signal stops runs no exit handlers

    app = FastAPI(
        title="Agent Layer",
        version=VERSION,
        lifespan=lifespan,
        docs_url=None,  # FastAPI's documentation pages load scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        responses={"default": PROBLEM_RESPONSE},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.runtime, app.state.base_url = runtime, base_url
    app.state.metrics = CollectorRegistry()
    add_problem_handlers(app)
    app.add_exception_handler(404, _no_route)
    for module in modules_of(routes):
        app.include_router(module.router)
    for module in modules_of(views):
        app.include_router(module.router, include_in_schema=False)
    app.include_router(oauth_routes.router)
    app.router.routes.append(Route("/mcp", all_sites, methods=["POST"]))
    app.router.routes.append(Route("/mcp/{site}", one_site, methods=["POST"]))
    # The last added is the first that a request meets.
    app.add_middleware(FileCache, runtime=runtime)
    app.add_middleware(TidyUrls)
    app.add_middleware(SizeLimits)
    app.add_middleware(Gate, runtime=runtime, limits=RateLimits(runtime.settings))
    app.add_middleware(OpenCors)
    app.add_middleware(Hosts, runtime=runtime, base_url=base_url)
    if proxies := runtime.settings.trusted_proxies:
        app.add_middleware(ProxyHeadersMiddleware, trusted_hosts=[*map(str, proxies)])
    app.add_middleware(Metrics, registry=app.state.metrics)
    return app


class Server:
    """It takes its port when made, and answers once `run` is called."""

    def __init__(self, runtime: Runtime, host: str) -> None:
        settings = runtime.settings
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, settings.port), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
            flag = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
            raise Unavailable(
                f"Cannot listen on {host}:{settings.port}: {cause}. Try another {flag}."
            ) from None
        # asyncio sets this only on sockets that it made; without it a reply can wait for an ACK.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = self._socket.getsockname()[:2]
        everywhere = ip_address(address).is_unspecified
        name = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
        self.url = settings.public_url or f"http://{name}:{port}"
        # On every interface with no public URL, only a request can say what we are called.
        app = create_app(runtime, None if everywhere and not settings.public_url else self.url)
        self.uvicorn = uvicorn.Server(
            uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                proxy_headers=False,  # the application does this, for its own trusted proxies
                timeout_graceful_shutdown=SECONDS_TO_FINISH,
            )
        )

    def run(self) -> None:
        self.uvicorn.run(sockets=[self._socket])
