"""The web application."""

import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from prometheus_client import CollectorRegistry
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.routing import Route

from ...core.product import VERSION
from ...core.urls import host_of
from ...service.access.rate_limits import RateLimits
from ...service.editions import Editions
from ...service.runtime import Runtime
from ..discovery import modules_of
from ..mcp.http import McpEndpoint
from ..mcp.resources import Opened
from . import routes
from .cors import OpenCors
from .dependencies import base_url_of, site_call
from .file_cache import FileCache
from .gate import Gate
from .hosts import KnownHosts
from .metrics import Metrics
from .problems import add_problem_handlers
from .sizes import SizeLimits


def _opened(request: Request) -> Opened:
    return Opened(site_call(request, request.path_params["site"]), base_url_of(request))


def create_app(runtime: Runtime, base_url: str | None) -> FastAPI:
    """With no `base_url`, any host is accepted, and links follow the request's."""
    # FastAPI silences this for its own use of `Field`, but too early for models that build late.
    warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)
    mcp = McpEndpoint(_opened)
    editions = Editions(runtime)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.sessions.run():
            yield
        editions.close()
        runtime.recorder.flush()  # a server that a signal stops runs no exit handlers

    # FastAPI's documentation pages load scripts from other hosts.
    app = FastAPI(
        title="Agent Layer", version=VERSION, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.state.runtime, app.state.base_url = runtime, base_url
    app.state.metrics = CollectorRegistry()
    add_problem_handlers(app)
    for module in modules_of(routes):
        app.include_router(module.router)
    app.router.routes += [Route(f"/mcp/{{site}}{end}", mcp, methods=["POST"]) for end in ("", "/")]
    # The last added is the first that a request meets.
    app.add_middleware(FileCache, runtime=runtime, editions=editions)
    app.add_middleware(SizeLimits)
    app.add_middleware(Gate, runtime=runtime, limits=RateLimits(runtime.settings))
    app.add_middleware(OpenCors)
    if base_url:
        app.add_middleware(KnownHosts, public_host=host_of(base_url))
    app.add_middleware(Metrics, registry=app.state.metrics)
    return app
