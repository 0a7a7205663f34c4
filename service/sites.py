"""Finding, listing and removing sites, for whoever may see them."""

import shutil

from ..core.access import Caller
from ..core.errors import NotFound
from ..core.site import Site, SiteSummary, Visibility
from .runtime import Runtime
from .snapshot import Snapshot


def may_read(caller: Caller, site: Site) -> bool:
    return caller.local or site.visibility is Visibility.PUBLIC


def find_site(runtime: Runtime, caller: Caller, slug: str) -> Site:
    """A site that the caller may not see is no different from one that does not exist."""
    site = runtime.store.sites.find(slug.strip().lower())
    if not site or not may_read(caller, site):
        hint = " `agentlayer list` shows the sites." if caller.local else ""
        raise NotFound(f"There is no site {slug[:100]!r}.{hint}")
    return site


def open_site(runtime: Runtime, caller: Caller, slug: str) -> Snapshot:
    return runtime.snapshot(find_site(runtime, caller, slug))


def summary_of(runtime: Runtime, site: Site) -> SiteSummary:
    summary = SiteSummary(slug=site.slug, url=site.url, name=site.name, visibility=site.visibility)
    revision = runtime.store.revisions.current(site)
    if not revision:
        return summary
    return summary.replace(
        name=site.name or revision.name,
        revision=revision.number,
        as_of=revision.as_of,
        coverage=revision.coverage,
        entities=revision.counts,
    )


def list_sites(runtime: Runtime, caller: Caller) -> list[SiteSummary]:
    visible = (site for site in runtime.store.sites.all() if may_read(caller, site))
    return [summary_of(runtime, site) for site in visible]


def remove_site(runtime: Runtime, site: Site) -> None:
    runtime.store.sites.remove(site)
    shutil.rmtree(runtime.cache_folder(site), ignore_errors=True)
