"""Analysing a URL: a new site, or one that is known by its slug or its address."""

from pydantic import Field

from ...core.errors import Clash
from ...core.progress import OnProgress, ignore_progress
from ...core.shape import Input, Json
from ...core.site import Site, Visibility
from ...core.urls import slugify, typed_url
from ...crawler.guard import is_on_private_network
from ...store.organisations import FIRST_ORGANISATION
from ..common.runtime import Runtime
from ..common.sites import address_of, changed_config, new_site, remove_site, site_at
from ..common.snapshot import Snapshot
from .run import recrawl


class Analysis(Input):
    url: str
    """Or the slug of a site that is stored."""
    slug: str | None = None
    org: str | None = None
    visibility: Visibility | None = None
    config: Json = Field(default_factory=dict)
    """The crawl settings to change. The others stay as they are stored."""
    accept_removals: bool = False
    """Do not hold back what has vanished at once."""


def analyse(
    runtime: Runtime, request: Analysis, on_progress: OnProgress = ignore_progress
) -> Snapshot:
    """Add or find the site, and crawl it. The caller is local, so may name a private origin."""
    by_slug = None if request.slug else runtime.store.sites.find(request.url.lower())
    site = by_slug or _site_at_url(runtime, request)
    site = site.replace(
        visibility=request.visibility or site.visibility,
        visibility_chosen=site.visibility_chosen or bool(request.visibility),
        config=changed_config(site.config, request.config),
    )
    if runtime.store.sites.get(site.id):
        runtime.store.sites.save_settings(site)
        return recrawl(runtime, site, on_progress, accept_removals=request.accept_removals)
    runtime.store.sites.add(site)
    try:
        return recrawl(runtime, site, on_progress)
    finally:
        added = runtime.store.sites.get(site.id)
        # A mistyped URL should leave nothing behind.
        if added and not added.revision and not runtime.store.runs.of(site).is_held:
            remove_site(runtime, site)


def _site_at_url(runtime: Runtime, request: Analysis) -> Site:
    org = slugify(request.org or FIRST_ORGANISATION)
    url, org_id = typed_url(request.url), runtime.store.organisations.id_of(org)
    site = site_at(runtime, org_id, url) if request.slug is None else None
    if not site:
        wanted = new_site(runtime, org, url, request.slug)
        site = runtime.store.sites.find(wanted.slug) or wanted
        if (address_of(site.url), site.org_id) != (address_of(url), org_id):
            raise Clash(
                f"The slug {site.slug!r} belongs to {site.url}. Choose another with --slug."
            )
    if address_of(site.url) != address_of(url):
        return site  # the typed address is only where its own leads
    # A public name stays guarded: whoever controls it could later point it at this network.
    return site.replace(trusted=is_on_private_network(site.url))
