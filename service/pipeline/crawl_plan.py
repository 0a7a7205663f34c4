"""What the crawler is told about a site."""

from functools import partial

from ...core.page import PageLink, PageRecord
from ...core.site import Site
from ...core.urls import origin_of
from ...crawler.guard import Guard
from ...crawler.plan import CrawlPlan, KnownPage
from ..runtime import Runtime
from ..snapshot import Snapshot


def crawl_plan(runtime: Runtime, site: Site, previous: Snapshot | None) -> CrawlPlan:
    guard = Guard(runtime.settings.allow_networks, origin_of(site.url) if site.trusted else "")
    if not previous:
        return CrawlPlan(site.url, site.config, guard)
    known = {p.url: KnownPage(p, partial(_stored_links, previous, p)) for p in previous.pages.read}
    return CrawlPlan(site.url, site.config, guard, known)


def _stored_links(snapshot: Snapshot, page: PageRecord) -> tuple[PageLink, ...]:
    return snapshot.reading(page).links
