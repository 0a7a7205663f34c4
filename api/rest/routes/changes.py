"""The change feeds."""

from typing import Annotated
from urllib.parse import quote, urlencode

from fastapi import Query, Request, Response
from pydantic import ConfigDict

from ....core.changes import ChangeFeed, ChangeQuery
from ....core.shape import Json
from ....publish.atom import atom
from ....service.changes.feed import latest_site_changes, own_changes, site_changes
from ..dependencies import KeyHolder, SiteCall, TheRuntime, base_url_of
from ..read_router import ReadRouter
from ..replies import json_reply, text_reply

router = ReadRouter()


class FeedQuery(ChangeQuery):
    model_config = ConfigDict(extra="ignore")  # feed readers add parameters of their own


Filters = Annotated[FeedQuery, Query()]


@router.get("/ai/{site}/changes", tags=["published"])
def changes(request: Request, call: SiteCall, query: Filters) -> Response:
    feed = site_changes(call.runtime, call.snapshot.site, query)
    return json_reply(request, _with_next(request, feed))


@router.get("/ai/{site}/changes.atom", tags=["published"])
def changes_atom(request: Request, call: SiteCall, query: Filters) -> Response:
    site, revision = call.snapshot.site, call.snapshot.revision
    latest = latest_site_changes(call.runtime, site, query)
    text = atom(site.name or revision.name, _own_url(request), site.id, site.created_at, latest)
    return text_reply(request, text, "application/atom+xml; charset=utf-8")


@router.get("/api/v1/changes", tags=["management"])
def all_changes(request: Request, runtime: TheRuntime, caller: KeyHolder, query: Filters) -> Json:
    return _with_next(request, own_changes(runtime, caller, query))


def _with_next(request: Request, feed: ChangeFeed) -> Json:
    return feed.to_json() | ({"next": _own_url(request, after=feed.cursor)} if feed.more else {})


def _own_url(request: Request, **changed: str) -> str:
    query = urlencode({**request.query_params, **changed})
    return f"{base_url_of(request)}{quote(request.scope['path'])}" + (query and f"?{query}")
