"""The change feeds."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import ConfigDict, Field

from ....core.changes import ChangeFeed, ChangeQuery
from ....publish.changes import atom
from ....service.changes.feed import latest_site_changes, own_changes, site_changes
from ..dependencies import KeyHolder, ReadRouter, TheReader, TheRuntime
from ..paging import own_url
from ..replies import AtomResponse, json_reply, text_reply

router = ReadRouter()


class FeedQuery(ChangeQuery):
    model_config = ConfigDict(extra="ignore")  # feed readers add parameters of their own


class ChangePage(ChangeFeed):
    next: str = Field(default="", description="The next page. The last has none.")


Filters = Annotated[FeedQuery, Query()]


@router.get("/ai/{site}/changes", tags=["published"], response_model=ChangePage)
def list_changes(request: Request, reader: TheReader, query: Filters) -> Response:
    feed = site_changes(reader.call.runtime, reader.call.snapshot.site, query)
    return json_reply(request, _page(request, feed).to_json())


@router.get("/ai/{site}/changes.atom", tags=["published"], response_class=AtomResponse)
def get_changes_atom(request: Request, reader: TheReader, query: Filters) -> Response:
    site, revision = reader.call.snapshot.site, reader.call.snapshot.revision
    latest = latest_site_changes(reader.call.runtime, site, query)
    text = atom(site, site.name or revision.name, own_url(request), latest)
    return text_reply(request, text, AtomResponse)


@router.get("/api/v1/changes", tags=["management"])
def list_all_changes(
    request: Request, runtime: TheRuntime, caller: KeyHolder, query: Filters
) -> ChangePage:
    return _page(request, own_changes(runtime, caller, query))


def _page(request: Request, feed: ChangeFeed) -> ChangePage:
    return ChangePage(**dict(feed), next=own_url(request, after=feed.cursor) if feed.more else "")
