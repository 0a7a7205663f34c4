"""A run, from the first request or the stored pages to the moved pointer."""

from collections import Counter
from datetime import datetime

from ...core.clock import now
from ...core.errors import CrawlFailed, Unreadable
from ...core.page import Page, PageRecord, SkippedPage
from ...core.progress import OnProgress, Progress, ignore_progress
from ...core.site import Site
from ...crawler.crawl import crawl
from ...crawler.plan import CrawlReport, Outcome
from ...extract.site_context import learn_context
from ..runtime import Runtime
from ..snapshot import Snapshot
from .crawl_plan import crawl_plan
from .intake import Intake, parse_or_refuse
from .revision import Draft, publish

_STILL_STANDS = (Outcome.FAILED, Outcome.NOT_VISITED)


def recrawl(runtime: Runtime, site: Site, on_progress: OnProgress = ignore_progress) -> Snapshot:
    previous = runtime.snapshot(site) if site.revision else None
    blobs = runtime.store.blobs(site)
    intake = Intake(blobs)
    report = crawl(crawl_plan(runtime, site, previous), intake, on_progress)
    _require_a_page(site, report)
    context = previous.context if previous else learn_context(report.home_url, intake)
    draft = Draft(blobs, context.replace(url=report.home_url), now(), previous, report.survey)
    for record in previous.pages.read if previous else ():
        visit = report.visits.get(record.url)
        if visit and visit.outcome is Outcome.UNCHANGED:
            draft.read[record.url] = record.replace(checked_at=draft.as_of)
        elif not visit or visit.outcome in _STILL_STANDS:
            draft.read[record.url] = record
    draft.skipped = [
        SkippedPage(url=url, reason=visit.reason, may_exist=visit.outcome in _STILL_STANDS)
        for url, visit in report.visits.items()
        if visit.reason
    ]
    _interpret(intake, draft, dict.fromkeys(report.visits, draft.as_of), on_progress)
    return publish(runtime, site, draft, on_progress)


def rebuild(runtime: Runtime, site: Site, on_progress: OnProgress = ignore_progress) -> Snapshot:
    """Derive everything again from stored pages, with no request to the site."""
    previous = runtime.snapshot(site)
    blobs = runtime.store.blobs(site)
    intake = Intake(blobs)
    for record in previous.pages.read:
        page = _stored_page(record, blobs.get(record.body_digest))
        intake.keep(page, parse_or_refuse(page))
    context = learn_context(previous.revision.url, intake)
    draft = Draft(blobs, context, previous.revision.as_of, previous, previous.pages.survey)
    draft.skipped = list(previous.pages.skipped)
    _interpret(intake, draft, {p.url: p.checked_at for p in previous.pages.read}, on_progress)
    return publish(runtime, site, draft, on_progress)


def _require_a_page(site: Site, report: CrawlReport) -> None:
    visits = report.visits.values()
    if not any(visit.outcome in (Outcome.READ, Outcome.UNCHANGED) for visit in visits):
        reasons = Counter(visit.reason for visit in visits).most_common(3)
        raise CrawlFailed(
            f"No page of {site.url} could be read: {'; '.join(reason for reason, _ in reasons)}."
        )


def _stored_page(record: PageRecord, body: bytes) -> Page:
    headers = {"etag": record.etag, "last-modified": record.last_modified}
    return Page(record.url, body, record.content_type, record.group, headers)


def _interpret(
    intake: Intake, draft: Draft, checked_at: dict[str, datetime], on_progress: OnProgress
) -> None:
    for done, document in enumerate(intake, 1):
        url = document.url
        try:
            draft.read[url] = intake.record(document, draft.context, checked_at[url])
        except Unreadable as error:
            draft.skipped.append(SkippedPage(url=url, reason=str(error), may_exist=True))
        on_progress(Progress(stage="reading", done=done, total=len(intake)))
