"""Finding, listing and removing sites, and reading the slug and settings that a caller sends."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from uuid import uuid4

from pydantic.alias_generators import to_camel

from ...core.access import Caller, Scope
from ...core.clock import now
from ...core.errors import Clash, Forbidden, InvalidInput, NotFound
from ...core.shape import Json
from ...core.site import CrawlConfig, Site, SiteSummary, Visibility
from ...core.urls import bare_host, host_of, path_segments, slug_for, slugify
from ...store.organisations import FIRST_ORGANISATION
from .runtime import Runtime

if TYPE_CHECKING:
    from .snapshot import Snapshot


def may_read(caller: Caller, site: Site) -> bool:
    is_public = site.visibility is Visibility.PUBLIC and not site.is_withdrawn
    return is_public or caller.reaches(site.org_id, site.id)


def find_site(runtime: Runtime, caller: Caller, slug: str) -> Site:
    """A site that the caller may read. A private one raises NotFound, as a missing one does."""
    site = runtime.store.sites.find(_as_stored(slug))
    if not site or not may_read(caller, site):
        raise _no_site(caller, slug)
    return site


def managed_site(runtime: Runtime, caller: Caller, slug: str, scope: Scope) -> Site:
    """One of the caller's own sites. Anyone else's raises NotFound, even if it is public."""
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
    """The site's published revision, for any door that serves agents."""
    site = find_site(runtime, caller, slug)
    if site.is_withdrawn:
        raise NotFound(f"The site {site.slug!r} is not published: it no longer lets us read it.")
    return runtime.snapshot(site)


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
        waiting=revision.waiting,
        warning=revision.warning,
        last_crawl=revision.last_crawl,
        removals_held=bool(revision.vanishing_since),
        provisional=bool(score and score.provisional),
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
    runtime.forget_removed_sites()


def address_of(url: str) -> str:
    """Equal for URLs that differ only in scheme, `www`, query, last slash or `index.html`."""
    port, path = urlsplit(url).port or "", "".join(f"{part}/" for part in path_segments(url))
    return re.sub(r"/index\.(html?|php)/$", "/", f"{bare_host(url)}:{port}/{path}")


def site_at(runtime: Runtime, org_id: str, url: str) -> Site | None:
    """The organisation's site that starts at this address, or whose start page leads to it.

    Of several, it is the one whose slug was made from the address, else the oldest.
    """
    address = address_of(url)
    found = (site for site, own in _addresses(runtime, org_id) if address in own)
    return min(
        found, key=lambda s: (not s.slug.endswith(slug_for(url)), s.created_at), default=None
    )


def _addresses(runtime: Runtime, org_id: str) -> Iterator[tuple[Site, set[str]]]:
    for site in runtime.store.sites.all():
        if site.org_id == org_id:
            revision = runtime.store.revisions.current(site)
            led_to = revision.url if revision and revision.start_url == site.url else site.url
            yield site, {address_of(site.url), address_of(led_to)}


def new_site(runtime: Runtime, org: str, url: str, slug: str | None) -> Site:
    """A site that is not yet stored. With no slug, it is private if it overlaps a private one."""
    org_id, address = runtime.store.organisations.id_of(org), address_of(url)
    overlaps = slug is None and any(
        site.visibility is Visibility.PRIVATE and (address.startswith(a) or a.startswith(address))
        for site, own in _addresses(runtime, org_id)
        for a in own
    )
    return Site(
        id=uuid4().hex,
        org_id=org_id,
        slug=slug_within(runtime, org, slug_for(url) if slug is None else slug),
        url=url,
        visibility=Visibility.PRIVATE if overlaps else Visibility.PUBLIC,
        created_at=now(),
    )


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
