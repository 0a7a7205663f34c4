"""Routes about the installation itself."""

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ....core.errors import NotFound
from ....core.shape import Json
from ....publish.publication import PAGE_SIZE
from ....service.operations.domains import site_at_domain
from ....service.publishing.files import PublicSite, public_sites
from ..dependencies import ReadRouter, TheRuntime, base_url_of
from ..paging import Offset, page_from, page_shape
from ..replies import json_reply

router = ReadRouter(tags=["service"])


@router.get("/healthz")
async def get_health() -> Json:
    return {"status": "ok"}


@router.get("/domains/check")
def check_domain(runtime: TheRuntime, domain: str) -> Json:
    """200 if the name is a site's own domain. Caddy asks this before it gets a certificate."""
    if not site_at_domain(runtime, domain):
        raise NotFound("No site has this domain.")
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST)


PublicSitePage = page_shape("sites", PublicSite)


@router.get("/.well-known/ai-agent-layer", response_model=PublicSitePage)
def list_public_sites(request: Request, runtime: TheRuntime, offset: Offset = 0) -> Response:
    sites = public_sites(runtime, base_url_of(request), offset, PAGE_SIZE + 1)
    return json_reply(
        request, PublicSitePage(**page_from(request, "sites", sites, offset)).to_json()
    )
