"""The Connect tab: each client's steps, and a test of the MCP address."""

import asyncio
import sys
from collections.abc import Sequence

from starlette.responses import Response

from ....core.access import LOCAL, Scope
from ....core.shape import Json
from ....core.urls import origin_of
from ....publish.publication import Links
from ....service.common.sites import org_id_of
from ....service.oauth.address_checks import AddressCheck, check_address
from ...oauth.addresses import SIGN_IN_QUERY
from ...rest.dependencies import base_url_of
from ..routing import page_router
from ..site_view import OwnSite, SiteView

router = page_router("/sites/{slug}")


@router.get("/connect")
def connect(view: OwnSite) -> Response:
    return _page(view)


@router.post("/connect")
def try_address(view: OwnSite) -> Response:
    own_url = view.visit.request.app.state.base_url or ""
    return _page(view, asyncio.run(check_address(view.visit.runtime, _links(view).mcp, own_url)))


def _page(view: SiteView, checks: Sequence[AddressCheck] = ()) -> Response:
    links = _links(view)
    return view.show(
        "connect",
        links=links,
        sign_in_url=f"{links.mcp}?{SIGN_IN_QUERY}",
        all_sites_url=f"{base_url_of(view.visit.request)}/mcp?{SIGN_IN_QUERY}",
        origin=origin_of(view.site.url),
        stdio=_stdio_command(view),
        checks=checks,
    )


def _links(view: SiteView) -> Links:
    own_domain = view.site.public_url
    base_url = own_domain or base_url_of(view.visit.request)
    return Links(base_url, view.site.slug, is_own_domain=bool(own_domain))


def _stdio_command(view: SiteView) -> Json:
    """A desktop app has neither the shell's PATH nor its variables, so both are spelt out."""
    runtime, caller = view.visit.acting
    runs_the_server = caller.has(Scope.ADMIN) and caller.reaches(org_id_of(LOCAL), None)
    python, home = sys.executable, str(runtime.settings.home)
    return {
        "command": python if runs_the_server else "/path/to/python",
        "args": ["-m", "agentlayer", "mcp", view.site.slug],
        "env": {"AGENTLAYER_HOME": home if runs_the_server else "/path/to/the/data/folder"},
    }
