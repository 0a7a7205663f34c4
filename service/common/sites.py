"""Finding, listing and removing sites, and reading the slug and settings that a caller sends."""

import shutil
from contextlib import suppress
from typing import TYPE_CHECKING
from uuid import uuid4

from pydantic.alias_generators import to_camel

from ...core.access import Caller, Scope
from ...core.clock import now
from ...core.errors import Clash, Forbidden, InvalidInput, NotFound
from ...core.shape import Json
from ...core.site import CrawlConfig, Site, SiteSummary, Visibility
from ...core.urls import host_of, slug_for, slugify
from ...store.organisations import FIRST_ORGANISATION
from .runtime import Runtime

if TYPE_CHECKING:
    from .snapshot import Snapshot


def may_read(caller: Caller, site: Site) -> bool:
    return site.visibility is Visibility.PUBLIC or caller.reaches(site.org_id, site.id)


def find_site(runtime: Runtime, caller: Caller, slug: str) -> Site:
    """A site that the caller may not see is no different from one that does not exist."""
    site = runtime.store.sites.find(_as_stored(slug))
    if not site or not may_read(caller, site):
        raise _no_site(caller, slug)
    return site


def managed_site(runtime: Runtime, caller: Caller, slug: str, scope: Scope) -> Site:
    """One of the caller's own sites. Anyone else's is not there, even if it is public."""
    if not caller.key:
        caller.require(scope)
    site = runtime.store.sites.find(_as_stored(slug))
    if not site or not caller.reaches(site.org_id, site.id):
        raise _no_site(caller, slug)
    caller.require(scope)
    return site


def managed_sites(runtime: Runtime, caller: Caller, scope: Scope = Scope.READ) -> list[Site]:
    caller.require(scope)
    return [site for site in runtime.store.sites.all() if caller.reaches(site.org_id, site.id)]


def org_id_of(caller: Caller) -> str:
    """A caller on this machine acts for the first organisation."""
    return caller.org_id or FIRST_ORGANISATION


def _as_stored(slug: str) -> str:
    # PostgreSQL refuses to compare text that holds a NUL.
    return slug.strip().lower() if slug.strip().isprintable() else ""


def _no_site(caller: Caller, slug: str) -> NotFound:
    hint = " `agentlayer list` shows the sites." if caller.local else ""
    return NotFound(f"There is no site {slug[:100]!r}.{hint}")


def open_site(runtime: Runtime, caller: Caller, slug: str) -> "Snapshot":
    return runtime.snapshot(find_site(runtime, caller, slug))


def summary_of(runtime: Runtime, site: Site) -> SiteSummary:
    summary = SiteSummary(slug=site.slug, url=site.url, name=site.name, visibility=site.visibility)
    revision = runtime.store.revisions.current(site)
    if not revision:
        return summary
    score = next(iter(runtime.store.scores.latest(site, 1)), None)
    return summary.replace(
        name=site.name or revision.name,
        revision=revision.number,
        as_of=revision.as_of,
        coverage=revision.coverage,
        entities=revision.counts,
        warning=revision.warning,
        score=score.score if score else None,
        grade=score.grade if score else "",
    )


def list_sites(runtime: Runtime, caller: Caller) -> list[SiteSummary]:
    visible = (site for site in runtime.store.sites.all() if may_read(caller, site))
    return [summary_of(runtime, site) for site in visible]


def remove_site(runtime: Runtime, site: Site) -> None:
    runtime.store.sites.remove(site)
    runtime.recorder.flush()
    runtime.store.traffic.forget_site(site.id)
    runtime.store.erase_deleted()
    shutil.rmtree(runtime.cache_folder(site), ignore_errors=True)


def new_site(runtime: Runtime, org: str, url: str, slug: str | None) -> Site:
    """It is not yet stored."""
    org_id = runtime.store.organisations.id_of(org)
    slug = slug_within(runtime, org, slug_for(url) if slug is None else slug)
    return Site(id=uuid4().hex, org_id=org_id, slug=slug, url=url, created_at=now())


def slug_within(runtime: Runtime, org: str, typed: str) -> str:
    """A slug belongs to the organisation whose own is its longest prefix, else to the first."""
    slug = slugify(typed)
    if not slug:
        raise InvalidInput("A slug needs at least one letter or digit.")
    if org != FIRST_ORGANISATION and not slug.startswith(f"{org}-"):
        slug = f"{org}-{slug}"
    organisations = {each.slug: each.id for each in runtime.store.organisations.all()}
    prefixes = (name for name in organisations if slug.startswith(f"{name}-"))
    if max(prefixes, key=len, default=FIRST_ORGANISATION) != org:
        site = runtime.store.sites.find(slug)  # it may be older than the other organisation
        if not site or site.org_id != organisations[org]:
            raise Clash(f"Slugs that begin as {slug!r} does are reserved. Choose another.")
    return slug


def changed_config(config: CrawlConfig, changes: Json) -> CrawlConfig:
    """As in a JSON merge patch: what is not named stays, and null restores the default."""
    settings = config.model_dump()
    for name, value in changes.items():
        name = to_camel(name) if name in CrawlConfig.model_fields else name
        if name == "webhooks" and isinstance(value, dict):
            addresses = config.webhooks | {key.strip().lower(): url for key, url in value.items()}
            value = {action: url for action, url in addresses.items() if url not in (None, "")}
        settings[name] = value
    return CrawlConfig.parse({name: value for name, value in settings.items() if value is not None})


def require_whole_organisation(caller: Caller) -> None:
    caller.require(Scope.WRITE)
    if caller.site_id:
        raise Forbidden("This key is for one site only.")


def require_reachable(runtime: Runtime, url: str) -> None:
    """An early, clear refusal of a private address. Names are checked when they are resolved."""
    from ...crawler.guard import Guard  # it brings aiohttp with it

    host, guard = host_of(url), Guard(runtime.settings.allow_networks)
    with suppress(ValueError):
        if not guard.allows("127.0.0.1" if host == "localhost" else host):
            raise InvalidInput(f"{host} is private, and not in AGENTLAYER_ALLOW_NETWORKS.")
