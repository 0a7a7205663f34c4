"""Listing, making and revoking keys."""

from collections.abc import Sequence

from starlette.responses import Response

from ....core.access import IssuedKey
from ....service.access.keys import NewKey, create_key, list_keys
from ....service.access.revocation import revoke_key, what_else_ended
from ....service.common.sites import managed_sites
from ..paging import part_of
from ..rendering import render
from ..routing import once, page_router, redirect, submit
from ..visit import SignedIn, Visit

router = page_router()


@router.get("/keys")
def keys(visit: SignedIn) -> Response:
    return _page(visit)


def _page(visit: Visit, issued: IssuedKey | None = None, ended: Sequence[str] = ()) -> Response:
    newest = sorted(list_keys(*visit.acting), key=lambda key: key.created_at, reverse=True)
    part = part_of(visit, sorted(newest, key=lambda key: bool(key.revoked_at)), "/keys")
    sites = {"": "All sites"} | {site.slug: site.slug for site in managed_sites(*visit.acting)}
    actors = {key.actor: key.name or key.prefix for key in newest}
    return render(visit, "keys", part=part, sites=sites, issued=issued, ended=ended, actors=actors)


@router.post("/keys")
def create(visit: SignedIn) -> Response:
    def act() -> Response:
        wanted = visit.filled("name", "tier", "site", "expiresAt", "rateLimit")
        scopes = list(visit.filled("scope").values())
        issued = create_key(*visit.acting, NewKey.parse(wanted | {"scopes": scopes}))
        visit.form = {}
        return _page(visit, issued)

    repeated = "This form was sent before, so no second key was made. If you missed the key, "
    repeated += "revoke it below and make another."
    return submit(visit, once(visit, act, repeated), lambda: _page(visit))


@router.post("/keys/{key}/revoke")
def revoke(visit: SignedIn, key: str) -> Response:
    def act() -> Response:
        done = revoke_key(*visit.acting, key, keep="keep" in visit.form)
        if done.ended_more and done.actor != visit.caller.actor:
            return _page(visit, ended=what_else_ended(*visit.acting, done))
        return redirect("/keys", "revoked")

    return submit(visit, act, lambda: _page(visit))
