"""Gathering what a report for a site's owner says."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import Field

from ...core.access import Caller, Scope
from ...core.analytics import Analytics
from ...core.changes import Change, ChangeQuery, Severity
from ...core.clock import now
from ...core.entities import Knowledge
from ...core.readiness import Readiness
from ...core.shape import Input
from ...core.site import SiteDetails
from ...core.typed import Line
from ..access.analytics import MAX_DAYS, site_analytics
from ..changes.feed import latest_site_changes
from ..common.runtime import Runtime
from ..common.sites import managed_site
from ..readiness.scores import readiness_of
from .management import site_details

MAX_CHANGES = 500


class ReportRequest(Input):
    by: Line = Field(default="", description="Who prepared it, such as an agency.")
    days: int = Field(default=30, ge=1, le=MAX_DAYS, description="The period that it covers.")


@dataclass(frozen=True)
class Report:
    site: SiteDetails
    by: str
    days: int
    at: datetime
    readiness: Readiness
    knowledge: Knowledge
    """As published, with the owner's corrections."""
    analytics: Analytics
    changes: list[Change]
    """Notable and critical ones in the period, the newest first."""
    has_more_changes: bool


def site_report(runtime: Runtime, caller: Caller, slug: str, request: ReportRequest) -> Report:
    site = managed_site(runtime, caller, slug, Scope.READ)
    snapshot, since = runtime.snapshot(site), now() - timedelta(days=request.days)
    query = ChangeQuery(severity=Severity.NOTABLE, since=since, limit=MAX_CHANGES)
    changes = latest_site_changes(runtime, site, query)
    return Report(
        site=site_details(runtime, caller, slug),
        by=request.by or runtime.settings.agency_name,
        days=request.days,
        at=now(),
        readiness=readiness_of(runtime, snapshot, full=True),
        knowledge=snapshot.knowledge,
        analytics=site_analytics(runtime, caller, slug, request.days),
        changes=changes,
        has_more_changes=len(changes) == MAX_CHANGES,
    )
