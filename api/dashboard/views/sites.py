"""The list of sites, adding one, and following its run."""

from starlette.responses import Response

from ....core.changes import Change, ChangeQuery, Severity
from ....core.site import CrawlConfig
from ....service.changes.feed import latest_site_changes
from ....service.common.sites import find_site
from ....service.operations.management import (
    RunRequest,
    SiteChange,
    all_site_details,
    create_site,
    start_run,
)
from ....service.readiness.scores import readiness_of
from ..paging import part_of
from ..paths import site_path
from ..rendering import render
from ..routing import page_router, redirect, submit
from ..site_view import OwnSite
from ..visit import SignedIn, Visit

router = page_router()


@router.get("/")
def sites(visit: SignedIn) -> Response:
    part = part_of(visit, all_site_details(*visit.acting), "/")
    alerts = {site.slug: _latest_alerts(visit, site.slug) for site in part.rows}
    return render(visit, "sites", part=part, alerts=alerts, defaults=CrawlConfig())


def _latest_alerts(visit: Visit, slug: str) -> list[Change]:
    """The notable changes of the last run that had any, the worst first."""
    site, query = find_site(*visit.acting, slug), ChangeQuery(severity=Severity.NOTABLE, limit=20)
    changes = latest_site_changes(visit.runtime, site, query)
    latest = (change for change in changes if change.revision == changes[0].revision)
    return sorted(latest, key=lambda change: change.severity is not Severity.CRITICAL)


@router.post("/sites")
def add_site(visit: SignedIn) -> Response:
    def act() -> Response:
        wanted = visit.filled("url", "slug", "visibility") | {"config": visit.filled("maxPages")}
        return redirect(site_path(create_site(*visit.acting, SiteChange.parse(wanted)).slug))

    return submit(visit, act, lambda: sites(visit))


@router.get("/sites/{slug}")
def readiness(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("readiness")
    return view.show("readiness", readiness=readiness_of(view.visit.runtime, view.snapshot))


@router.get("/sites/{slug}/fixes/{check}")
def fix_in_full(view: OwnSite, check: str) -> Response:
    fixes = readiness_of(view.visit.runtime, view.snapshot, full=True).fixes
    fix = next((fix for fix in fixes if fix.check == check), None)
    return view.show("readiness", "fix", fix=fix) if fix else view.go()


@router.get("/sites/{slug}/run")
def progress(view: OwnSite) -> Response:
    return view.show("run")


@router.post("/sites/{slug}/run")
def run(view: OwnSite) -> Response:
    def act() -> Response:
        request = RunRequest.parse(view.visit.filled("rebuildOnly", "acceptRemovals"))
        start_run(*view.visit.acting, view.site.slug, request)
        return view.go()

    return submit(view.visit, act, lambda: readiness(view))
