"""A site's published files, and the list of public sites, for any door."""

from collections.abc import Iterator
from datetime import datetime

from ...core.access import ANONYMOUS
from ...core.errors import NotFound
from ...core.printable import printable
from ...core.shape import Shape, compact_json
from ...core.site import Site
from ...publish.files import JSON_FILES
from ...publish.llms_txt import full_text_entry, llms_full_txt, llms_txt
from ...publish.publication import Links, Publication
from ..actions.registry import offered_actions
from ..common.runtime import Runtime
from ..common.sites import may_read
from ..common.snapshot import Snapshot

FILE_DESCRIPTIONS = {
    "context.json": "Read this first: the site's main facts, their date, and what else there is.",
    "company.json": "Contacts, locations and opening hours.",
    "products.json": "Products, with prices and availability as of the last crawl.",
    "services.json": "Services, with prices where the site states them.",
    "policies.json": "Policies, with their limits and quotes.",
    "faqs.json": "The site's own questions and answers.",
    "actions.json": "The actions, with the tier and the evidence for each.",
    "openapi.json": "The actions as an HTTP API.",
    "llms.txt": "An index of the site's pages.",
    "llms-full.txt": "Every page as Markdown. It is long: prefer the action `read_page`.",
}
_MEASURED_PAGES = 50
FILE_NAMES = tuple(FILE_DESCRIPTIONS)


def links_of(site: Site, base_url: str) -> Links:
    return Links(base_url, site.slug, is_own_domain=base_url == site.public_url)


def publication_of(runtime: Runtime, snapshot: Snapshot, base_url: str) -> Publication:
    return Publication(
        links=links_of(snapshot.site, base_url),
        revision=snapshot.revision,
        knowledge=snapshot.knowledge,
        pages=snapshot.pages,
        actions=offered_actions(runtime, snapshot),
        token_budget=runtime.settings.token_budget,
        full_text_bytes=lambda: _full_text_bytes(snapshot),
    )


def _full_text_bytes(snapshot: Snapshot) -> int:
    """Of a large site, from pages spread evenly over it."""
    pages = snapshot.pages.read
    sample = pages[:: len(pages) // _MEASURED_PAGES + 1]
    size = sum(len(full_text_entry(page, snapshot.markdown(page)).encode()) for page in sample)
    return size * len(pages) // max(1, len(sample))


def file_text(snapshot: Snapshot, site: Publication, name: str, offset: int = 0) -> Iterator[str]:
    return map(printable, _pieces(snapshot, site, name, offset))


def _pieces(snapshot: Snapshot, site: Publication, name: str, offset: int) -> Iterator[str]:
    if name in JSON_FILES:
        return iter([compact_json(JSON_FILES[name](site, offset))])
    if name == "llms.txt":
        return iter([llms_txt(site)])
    if name == "llms-full.txt":
        return llms_full_txt(site, ((page, snapshot.markdown(page)) for page in site.pages.read))
    raise NotFound(f"There is no file {name!r}. There are {', '.join(FILE_NAMES)}.")


class Entrances(Shape):
    context: str
    llms: str
    mcp: str


class PublicSite(Shape):
    slug: str
    name: str
    url: str
    revision: int
    as_of: datetime
    links: Entrances


def public_sites(runtime: Runtime, base_url: str, offset: int, limit: int) -> list[PublicSite]:
    sites = [s for s in runtime.store.sites.all() if s.revision and may_read(ANONYMOUS, s)]
    return [
        PublicSite(
            slug=site.slug,
            name=site.name or revision.name,
            url=site.url,
            revision=revision.number,
            as_of=revision.as_of,
            links=_entrances(Links(base_url, site.slug)),
        )
        for site in sites[offset : offset + limit]
        if (revision := runtime.store.revisions.current(site))
    ]


def _entrances(links: Links) -> Entrances:
    return Entrances(context=links.to("context.json"), llms=links.to("llms.txt"), mcp=links.mcp)
