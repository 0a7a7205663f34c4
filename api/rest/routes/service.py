"""Routes about the installation itself."""

from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ....core.access import ANONYMOUS
from ....core.shape import Json
from ....core.site import SiteSummary
from ....publish.listing import paged
from ....publish.publication import Links
from ....service.sites import list_sites
from ..dependencies import Offset, base_url_of, runtime_of
from ..read_router import ReadRouter
from ..replies import json_reply

router = ReadRouter(tags=["service"])
DIRECTORY = "/.well-known/ai-agent-layer"


@router.get("/healthz")
async def health() -> Json:
    return {"status": "ok"}


@router.get("/metrics")
def metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST)


@router.get(DIRECTORY)
def public_sites(request: Request, offset: Offset = 0) -> Response:
    base = base_url_of(request)

    def entry(site: SiteSummary) -> Json:
        links = Links(base, site.slug)
        places = {"context": links.to("context.json"), "llms": links.to("llms.txt")}
        return site.to_json() | {"links": places | {"mcp": links.mcp}}

    sites = [site for site in list_sites(runtime_of(request), ANONYMOUS) if site.revision]
    listed = paged("sites", sites, entry, offset, lambda end: f"{base}{DIRECTORY}?offset={end}")
    return json_reply(request, listed)
