"""Listing, searching and reading across all the sites that a caller may see.

`search` and `fetch` have the shapes that ChatGPT's deep research and company knowledge require.
"""

import re
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from pydantic import Field

from ...core.access import Caller
from ...core.answers import MAX_QUERY_LENGTH, SearchResult
from ...core.clock import rfc3339
from ...core.errors import Denied, NotFound, Unauthenticated
from ...core.shape import Input, Shape, compact_json, known
from ...core.site import Site
from ...core.typed import Line, Offset
from ...core.urls import MAX_URL_LENGTH, bare_host
from ...language.text import fold, shorten
from ...publish.items import item
from ...search.index.terms import query_terms, terms
from ..access.analytics import record_visit
from ..actions.action import Call
from ..actions.pages import PageText
from ..actions.registry import ACTIONS, admit, perform
from ..answers.asking import search_site
from ..common.runtime import Runtime
from ..common.sites import may_read, open_site

MAX_SITES_SEARCHED = 60
MAX_RESULTS = 10
SITES_PER_REPLY = 100
_SNIPPET_LENGTH = 300
_ID = re.compile(r"(?P<slug>[^:]+):(?P<target>.+?)(?:#offset=(?P<offset>[0-9]{1,9}))?")


class SitesWanted(Input):
    name: Line = Field(default="", description="Only sites with this in their name or address.")
    offset: Offset = 0


class ListedSite(Shape):
    site: str = Field(description="The other tools' `site`.")
    name: str
    url: str
    as_of: datetime


class SiteList(Shape):
    sites: tuple[ListedSite, ...]
    next_offset: int | None = None


class SearchAll(Input):
    query: str = Field(min_length=1, max_length=MAX_QUERY_LENGTH)


class FoundDocument(Shape):
    id: str
    title: str
    url: str
    text: str


class FoundDocuments(Shape):
    results: tuple[FoundDocument, ...]
    note: str = ""


class DocumentWanted(Input):
    id: str = Field(min_length=1, max_length=2 * MAX_URL_LENGTH, description="An id from `search`.")


class FetchedDocument(FoundDocument):
    metadata: dict[str, str] = Field(description="Its `next`, if any, is the id of the rest.")


class _Hit(NamedTuple):
    coverage: float
    """The share of the query's terms that it holds. The scores of two sites do not compare."""
    rank: int
    site: Site
    document: FoundDocument


def call_on(runtime: Runtime, caller: Caller, slug: str) -> Call:
    """Without a key, a site that does not exist asks for one, just as a private site does."""
    try:
        snapshot = open_site(runtime, caller, slug)
    except NotFound:
        if caller.key or caller.local:
            raise
        raise Unauthenticated("No public site has this name. Sign in if it is private.") from None
    return Call(runtime, caller, snapshot)


def list_visible_sites(runtime: Runtime, caller: Caller, wanted: SitesWanted) -> SiteList:
    listed = (
        ListedSite(site=s.slug, name=s.name or revision.name, url=s.url, as_of=revision.as_of)
        for s in _visible(runtime, caller)
        if (revision := runtime.store.revisions.current(s))
    )
    named = (s for s in listed if fold(wanted.name) in fold(f"{s.site} {s.name} {s.url}"))
    end = wanted.offset + SITES_PER_REPLY
    sites = tuple(islice(named, min(wanted.offset, 10**9), min(end, 10**9) + 1))
    has_more = len(sites) > SITES_PER_REPLY
    return SiteList(sites=sites[:SITES_PER_REPLY], next_offset=end if has_more else None)


def search_all(runtime: Runtime, caller: Caller, wanted: SearchAll) -> FoundDocuments:
    """The query may be about any site, so no site's log or analytics records its words."""
    sites, query = _narrowed(_visible(runtime, caller), wanted.query)
    hits: list[_Hit] = []
    for site in sites[:MAX_SITES_SEARCHED]:
        with suppress(Denied, NotFound):  # its owner has tightened or disabled `search_site`
            hits += _hits(Call(runtime, caller, runtime.snapshot(site)), query)
    best = sorted(hits, key=lambda hit: (-hit.coverage, hit.rank))[:MAX_RESULTS]
    for site in {hit.site.id: hit.site for hit in best}.values():
        size = sum(len(hit.document.to_bytes()) for hit in best if hit.site is site)
        record_visit(runtime, caller, site, "action", "search", size)
    found = FoundDocuments(results=tuple(hit.document for hit in best))
    if len(sites) <= MAX_SITES_SEARCHED:
        return found
    note = f"Only {MAX_SITES_SEARCHED} of {len(sites)} sites were searched. Add `site:` and a site."
    return found.replace(note=note)


def fetch_document(runtime: Runtime, caller: Caller, wanted: DocumentWanted) -> FetchedDocument:
    """An id is a site's slug, a colon, and either an entity's key or a page's URL."""
    if not (parts := _ID.fullmatch(wanted.id)):
        raise NotFound("That is not an id from `search`.")
    call, target = call_on(runtime, caller, parts["slug"]), parts["target"]
    site, knowledge = call.snapshot, call.snapshot.knowledge
    about = {"site": site.site.slug, "asOf": rfc3339(site.revision.as_of)}
    if entity := knowledge.by_key.get(target):
        title, url, text = entity.name, entity.url, compact_json(item(entity, knowledge))
        record_visit(runtime, caller, site.site, "action", "fetch", len(text.encode()))
    else:
        page = perform(call, "read_page", {"url": target, "offset": int(parts["offset"] or 0)})
        assert isinstance(page, PageText)
        title, url, text = page.title, page.url, page.markdown
        rest = page.next_offset and f"{site.site.slug}:{target}#offset={page.next_offset}"
        about = known(about | {"asOf": rfc3339(page.as_of), "next": rest})
    url = url or site.revision.url  # ChatGPT cites nothing that has no URL
    return FetchedDocument(id=wanted.id, title=title or url, url=url, text=text, metadata=about)


def _visible(runtime: Runtime, caller: Caller) -> list[Site]:
    """The published sites that the caller may read, its own first."""
    published = (
        site for site in runtime.store.sites.all() if site.revision and not site.is_withdrawn
    )
    sites = (site for site in published if may_read(caller, site))
    return sorted(sites, key=lambda site: not caller.reaches(site.org_id, site.id))


def _narrowed(sites: list[Site], query: str) -> tuple[list[Site], str]:
    """With `site:` and a slug or a host in the query, only those sites, and the other words."""
    words = query.split()
    named = {w[5:].lower().removeprefix("www.") for w in words if w.lower().startswith("site:")}
    rest = " ".join(word for word in words if not word.lower().startswith("site:"))
    return [s for s in sites if not named or named & {s.slug, bare_host(s.url)}], rest or query


def _hits(call: Call, query: str) -> list[_Hit]:
    admit(call, ACTIONS["search_site"])
    site, revision = call.snapshot.site, call.snapshot.revision
    name, wanted = site.name or revision.name, set(query_terms(query, revision.language))
    results = search_site(call.snapshot, call.runtime.settings, query, MAX_RESULTS).results
    hits: dict[str, _Hit] = {}
    for rank, result in enumerate(results):
        held = terms(f"{name} {result.title} {result.text}", revision.language)
        document = _document(result, site.slug, name, revision.url)
        coverage = len(wanted.intersection(held)) / (len(wanted) or 1)
        hits.setdefault(document.id, _Hit(coverage, rank, site, document))
    return list(hits.values())


def _document(result: SearchResult, slug: str, site_name: str, home: str) -> FoundDocument:
    return FoundDocument(
        id=f"{slug}:{result.entity or result.url.partition('#')[0]}",
        title=f"{result.title} ({site_name})",
        url=result.url or home,
        text=shorten(result.text, _SNIPPET_LENGTH),
    )
