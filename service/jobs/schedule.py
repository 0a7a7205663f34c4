"""When each site is due to be crawled again."""

from datetime import datetime, timedelta

from ...core.clock import now
from ...core.site import Site
from ...store.runs import RunState
from ..runtime import Runtime

_FIRST_RUN_GRACE = timedelta(minutes=1)
"""Whoever adds a site starts its first run. If that was killed, the schedule takes over."""


def next_crawl_at(site: Site, state: RunState) -> datetime:
    if not state.crawled_at:
        return site.created_at + _FIRST_RUN_GRACE
    return state.crawled_at + timedelta(milliseconds=site.config.recrawl_interval_ms)


def queue_due_sites(runtime: Runtime, *, force: bool = False) -> None:
    runs = runtime.store.runs
    idle = {state.site_id: state for state in runs.all() if not (state.job or state.is_held)}
    for site in runtime.store.sites.all():
        if (state := idle.get(site.id)) and (force or next_crawl_at(site, state) <= now()):
            runs.request_due(state)


def waiting_jobs(runtime: Runtime) -> list[tuple[str, str]]:
    """The site's id and the job, for each job that no process is at."""
    queued = runtime.store.runs.all(queued_only=True)
    return [(state.site_id, state.job) for state in queued if state.job and not state.is_held]
