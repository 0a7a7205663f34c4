"""Managing sites and their schedules for a key's holder. Nothing here waits for a crawl."""

from datetime import datetime, timedelta

from pydantic import Field

from ...core.access import Caller, Scope
from ...core.clock import CLOCK_TOLERANCE, now
from ...core.errors import Clash, InvalidInput
from ...core.shape import Input, Json
from ...core.site import Site, SiteDetails, SiteStatus, TypedVisibility, WebUrl
from ...core.typed import Line
from ...core.webhooks import masked
from ...store.organisations import FIRST_ORGANISATION
from ...store.runs import RunState
from ..access.audit import audit
from ..access.secret import signing_secret
from ..common.runtime import Runtime
from ..common.sites import (
    changed_config,
    managed_site,
    managed_sites,
    new_site,
    org_id_of,
    remove_site,
    require_reachable,
    require_whole_organisation,
    site_at,
    slug_within,
    summary_of,
)
from ..webhooks.subscriptions import require_deliverable
from .domains import PublicUrl, require_free_domain

_FIRST_RUN_GRACE = timedelta(minutes=1)
"""Whoever adds a site starts its first run. If that was killed, the schedule takes over."""


def next_crawl_at(site: Site, state: RunState) -> datetime:
    last = state.crawled_at or site.created_at
    if last > now() + CLOCK_TOLERANCE:  # the clock was ahead then
        return now()
    interval = timedelta(milliseconds=site.config.recrawl_interval_ms)
    return last + (interval if state.crawled_at else _FIRST_RUN_GRACE)


def queue_due_sites(runtime: Runtime, *, force: bool = False) -> None:
    runs = runtime.store.runs
    idle = {state.site_id: state for state in runs.all() if not (state.job or state.is_held)}
    for site in runtime.store.sites.all():
        state = None if site.paused else idle.get(site.id)
        if state and (force or next_crawl_at(site, state) <= now()):
            runs.request_due(state)


def waiting_jobs(runtime: Runtime) -> list[tuple[str, str]]:
    """The site's id and the job, for each job that no process is at."""
    queued = runtime.store.runs.all(queued_only=True)
    return [(state.site_id, state.job) for state in queued if state.job and not state.is_held]


class SiteChange(Input):
    """What is left out stays as it is."""

    url: WebUrl | None = None
    name: Line | None = None
    slug: Line | None = None
    visibility: TypedVisibility | None = None
    public_url: PublicUrl = Field(default="", description="Its own domain; null removes it.")
    paused: bool | None = Field(default=None, description="True stops scheduled crawls.")
    config: Json = Field(default_factory=dict, description="Crawl settings; null resets one.")


class RunRequest(Input):
    rebuild_only: bool = False
    accept_removals: bool = Field(default=False, description="Hold back nothing that has vanished.")


def create_site(runtime: Runtime, caller: Caller, request: SiteChange) -> SiteDetails:
    require_whole_organisation(caller)
    if not request.url:
        raise InvalidInput("url: a new site needs one.")
    require_reachable(runtime, request.url)
    if not request.slug and (known := site_at(runtime, org_id_of(caller), request.url)):
        raise Clash(f"This address is the site {known.slug!r}. For a second copy, give a slug.")
    org = caller.key.org if caller.key else FIRST_ORGANISATION
    site = _changed(
        runtime, caller, new_site(runtime, org, request.url, request.slug or None), request
    )
    with runtime.store.transaction():
        runtime.store.keys.require_valid(caller.key)
        runtime.store.sites.add(site)
        runtime.store.runs.request(site, rebuild_only=False)
    audit(runtime, caller, "site.created", site, details=request.to_json())
    return _details(runtime, caller, site)


def update_site(runtime: Runtime, caller: Caller, slug: str, request: SiteChange) -> SiteDetails:
    """A new URL queues a crawl. Nothing that is published changes until that has read it."""
    found = managed_site(runtime, caller, slug, Scope.WRITE)
    with runtime.store.transaction():
        runtime.store.keys.require_valid(caller.key)
        # Read again, or this would undo a change made meanwhile, such as making it private.
        before = runtime.store.sites.get_for_update(found) or found
        site = _renamed(runtime, caller, _changed(runtime, caller, before, request), request)
        runtime.store.sites.save_settings(site)
        if site.url != before.url:
            runtime.store.runs.request(site, rebuild_only=False)
    details = request.to_json() | {"before": _replaced(before, site)}
    audit(runtime, caller, "site.updated", site, details=details)
    return _details(runtime, caller, site)


def delete_site(runtime: Runtime, caller: Caller, slug: str) -> None:
    site = managed_site(runtime, caller, slug, Scope.WRITE)
    remove_site(runtime, site)
    audit(runtime, caller, "site.removed", target=site.slug, org_id=site.org_id)


def start_run(runtime: Runtime, caller: Caller, slug: str, request: RunRequest) -> SiteDetails:
    site = managed_site(runtime, caller, slug, Scope.WRITE)
    if request.rebuild_only and not site.revision:
        raise Clash(f"The site {site.slug!r} has no stored pages to rebuild from yet.")
    runtime.store.runs.request(
        site, rebuild_only=request.rebuild_only, accept_removals=request.accept_removals
    )
    audit(runtime, caller, "site.run_requested", site, details=request.to_json())
    return _details(runtime, caller, site)


def site_details(runtime: Runtime, caller: Caller, slug: str) -> SiteDetails:
    return _details(runtime, caller, managed_site(runtime, caller, slug, Scope.READ))


def all_site_details(
    runtime: Runtime, caller: Caller, offset: int = 0, limit: int | None = None
) -> list[SiteDetails]:
    sites = managed_sites(runtime, caller)[offset:][:limit]
    return [_details(runtime, caller, site) for site in sites]


def _changed(runtime: Runtime, caller: Caller, site: Site, request: SiteChange) -> Site:
    config = changed_config(site.config, request.config)
    if site.config.respect_robots and not config.respect_robots:
        caller.require(Scope.OPERATOR)
    public_url = request.public_url if "public_url" in request.model_fields_set else site.public_url
    if public_url and public_url != site.public_url:
        require_free_domain(runtime, caller, site, public_url)
    setters = {name: by for name, by in site.webhook_setters.items() if name in config.webhooks}
    for name, url in config.webhooks.items() - site.config.webhooks.items():
        require_deliverable(runtime, caller, url)
        setters[name] = caller.actor
    return site.replace(
        name=site.name if request.name is None else request.name,
        visibility=request.visibility or site.visibility,
        visibility_chosen=site.visibility_chosen or bool(request.visibility),
        config=config,
        webhook_setters=setters,
        paused=site.paused if request.paused is None else request.paused,
        public_url=public_url,
    )


def _renamed(runtime: Runtime, caller: Caller, site: Site, request: SiteChange) -> Site:
    """With the slug and the URL that the request gives."""
    if request.slug and request.slug != site.slug:
        org = runtime.store.organisations.get(site.org_id).slug
        site = site.replace(slug=slug_within(runtime, org, request.slug))
    if request.url and request.url != site.url:
        require_reachable(runtime, request.url)
        if not site.config.respect_robots:
            caller.require(Scope.OPERATOR)
        site = site.replace(url=request.url, trusted=False)
    return site


def _replaced(before: Site, after: Site) -> Json:
    """The earlier value of each setting that differs, for the audit log."""

    def settings(site: Site) -> Json:
        own = {"slug", "url", "name", "visibility", "public_url", "paused"}
        return site.model_dump(mode="json", include=own) | site.config.model_dump(mode="json")

    new = settings(after)
    return {name: value for name, value in settings(before).items() if value != new[name]}


def _details(runtime: Runtime, caller: Caller, site: Site) -> SiteDetails:
    state = runtime.store.runs.of(site)
    site = runtime.store.sites.get(site.id) or site  # a run may have ended since it was loaded
    config, may_verify = site.config, site.config.webhooks and caller.has(Scope.WRITE)
    if not may_verify:
        config = config.replace(webhooks={n: masked(url) for n, url in config.webhooks.items()})
    return SiteDetails(
        **dict(summary_of(runtime, site)),
        status=_status(site, state),
        config=config.model_dump(mode="json"),
        created_at=site.created_at,
        public_url=site.public_url,
        paused=site.paused,
        withdrawn=site.is_withdrawn,
        export_problem=site.export.problem if site.export else "",
        progress=state.progress if state.is_held else None,
        last_error=state.last_error,
        last_run_at=state.crawled_at,
        next_run_at=None
        if site.paused or state.job or state.is_held
        else next_crawl_at(site, state),
        webhook_secret=signing_secret(runtime.settings, site.id) if may_verify else "",
    )


def _status(site: Site, state: RunState) -> SiteStatus:
    if state.is_held:
        return SiteStatus.RUNNING
    if state.last_error and not state.job:
        return SiteStatus.ERROR
    return SiteStatus.READY if site.revision and not state.job else SiteStatus.QUEUED
