"""The list of sites and adding to it, and a site's readiness, report and run."""

from collections.abc import Sequence
from urllib.parse import quote

from starlette.responses import HTMLResponse, Response

from ....core.changes import Change, ChangeQuery, Severity
from ....core.errors import Clash
from ....core.shape import known
from ....core.site import CrawlConfig, Site
from ....service.changes.feed import latest_site_changes
from ....service.common.sites import find_site, org_id_of, site_at
from ....service.operations.management import (
    RunRequest,
    SiteChange,
    all_site_details,
    create_site,
    start_run,
)
from ....service.operations.report import ReportRequest, site_report
from ....service.operations.site_lists import ListedSite, add_sites
from ....service.readiness.scores import readiness_of
from ..paging import part_of
from ..paths import site_path
from ..rendering import render
from ..report import report_html
from ..routing import page_router, redirect, submit
from ..site_view import OwnSite
from ..visit import SignedIn, Visit

router = page_router()


@router.get("/")
def sites(visit: SignedIn) -> Response:
    return _page(visit)


def _page(visit: Visit, present: Site | None = None, listed: Sequence[ListedSite] = ()) -> Response:
    part = part_of(visit, all_site_details(*visit.acting), "/")
    alerts = {site.slug: _latest_alerts(visit, site.slug) for site in part.rows}
    added = {"present": present, "listed": listed}
    return render(visit, "sites", part=part, alerts=alerts, defaults=CrawlConfig(), **added)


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
        request = SiteChange.parse(wanted)
        try:
            return redirect(site_path(create_site(*visit.acting, request).slug))
        except Clash:
            present = site_at(visit.runtime, org_id_of(visit.caller), request.url or "")
            if not present:
                raise
            return _page(visit, present)

    return submit(visit, act, lambda: _page(visit))


@router.post("/sites/list")
def add_list(visit: SignedIn) -> Response:
    def act() -> Response:
        listed = add_sites(*visit.acting, visit.form.get("list", ""))
        if all(entry.slug for entry in listed):
            visit.form = {}
        return _page(visit, listed=listed)

    return submit(visit, act, lambda: _page(visit))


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


@router.get("/sites/{slug}/report")
def report(view: OwnSite) -> Response:
    visit, slug = view.visit, view.site.slug
    request = ReportRequest.parse(known({name: visit.query(name) for name in ("by", "days")}))
    made = site_report(*visit.acting, slug, request)
    name = quote(f"{slug}-{made.at:%Y-%m-%d}.html")
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return HTMLResponse(report_html(made), headers=saved_as)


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
