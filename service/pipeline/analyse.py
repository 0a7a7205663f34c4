"""Analysing a URL: a new site, or one that is known by its slug."""

from uuid import uuid4

from pydantic import Field

from ...core.clock import now
from ...core.errors import Clash, InvalidInput
from ...core.progress import OnProgress, ignore_progress
from ...core.shape import Input, Json
from ...core.site import CrawlConfig, Site, Visibility
from ...core.urls import slug_for, slugify, typed_url
from ...store.organisations import FIRST_ORGANISATION
from ..runtime import Runtime
from ..sites import remove_site
from ..snapshot import Snapshot
from .run import recrawl


class Analysis(Input):
    url: str
    slug: str | None = None
    org: str | None = None
    visibility: Visibility | None = None
    config: Json = Field(default_factory=dict)
    """The crawl settings to change. The others stay as they are stored."""


def analyse(
    runtime: Runtime, request: Analysis, on_progress: OnProgress = ignore_progress
) -> Snapshot:
    """For a caller on this machine, who may therefore name a private origin."""
    wanted = _new_site(runtime, request)
    stored = runtime.store.sites.find(wanted.slug)
    if stored and (stored.url, stored.org_id) != (wanted.url, wanted.org_id):
        raise Clash(
            f"The slug {stored.slug!r} belongs to {stored.url}. Choose another with --slug."
        )
    site = stored or wanted
    site = site.replace(
        trusted=True,
        visibility=request.visibility or site.visibility,
        config=CrawlConfig.parse(site.config.model_dump(by_alias=False) | request.config),
    )
    if stored:
        runtime.store.sites.save_settings(site)
        return recrawl(runtime, site, on_progress)
    runtime.store.sites.add(site)
    try:
        return recrawl(runtime, site, on_progress)
    finally:
        added = runtime.store.sites.find(site.slug)
        if added and not added.revision:  # a mistyped URL should leave nothing behind
            remove_site(runtime, site)


def _new_site(runtime: Runtime, request: Analysis) -> Site:
    url = typed_url(request.url)
    slug = slug_for(url) if request.slug is None else slugify(request.slug)
    if not slug:
        raise InvalidInput("A slug needs at least one letter or digit.")
    org = slugify(request.org or FIRST_ORGANISATION)
    if org != FIRST_ORGANISATION and not slug.startswith(f"{org}-"):
        slug = f"{org}-{slug}"
    org_id = runtime.store.organisations.id_of(org)
    return Site(id=uuid4().hex, org_id=org_id, slug=slug, url=url, created_at=now())
