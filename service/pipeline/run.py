"""A run, from the first request or the stored pages to the moved pointer."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta

from ...core.clock import now
from ...core.errors import AgentLayerError
from ...core.page import PageList
from ...core.progress import OnProgress, ignore_progress
from ...core.site import Revision, Site
from ...store.blobs import Blobs
from ..changes.feed import alerts_of_run
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot
from ..webhooks.messages import queue_failure
from .lease import Run, holding
from .rebuilding import rederive
from .revision import prepare
from .stamps import extraction_stamp

KEPT_REVISIONS = 3
"""Only the newest is served. The others are for requests that began before it came."""
_ENOUGH_FOR_A_TEMPLATE = 30
log = logging.getLogger(__name__)


def apply_retention(run: Run) -> None:
    """Under the lease, because a run's content is stored before any revision names it."""
    store, site = run.runtime.store, run.current_site()
    oldest = now() - timedelta(days=run.runtime.settings.retention_days)
    for log in (store.changes, store.history, store.outbox):
        log.expire(site, oldest)
    revisions = store.revisions.all(site)
    if len(revisions) <= KEPT_REVISIONS:
        return
    kept, blobs = revisions[:KEPT_REVISIONS], store.blobs(site)
    store.revisions.drop_before(site, kept[-1].number)
    wanted = {name for revision in kept for name in _content_of(revision, blobs)}
    blobs.keep_only(wanted, kept[0].number)


def _content_of(revision: Revision, blobs: Blobs) -> list[str]:
    pages = blobs.load(revision.pages_digest, PageList).read
    return [
        revision.pages_digest,
        revision.knowledge_digest,
        revision.context_digest,
        revision.record_digest,
        revision.edits_digest,
        *revision.earlier_bodies.values(),
        *(page.body_digest for page in pages),
        *(page.reading_digest for page in pages),
        *(page.links_digest for page in pages),
    ]


def recrawl(
    runtime: Runtime,
    site: Site,
    on_progress: OnProgress = ignore_progress,
    *,
    accept_removals: bool = False,
) -> Snapshot:
    with holding(runtime, site, on_progress) as run:
        return _crawl(run, rebuild_first=False, accept_removals=accept_removals)


def rebuild(runtime: Runtime, site: Site, on_progress: OnProgress = ignore_progress) -> Snapshot:
    """Derive everything again from stored pages, with no request to the site."""
    with holding(runtime, site, on_progress) as run:
        return _finish(run, rederive(run, last=True))


def run_job(
    runtime: Runtime, site: Site, job: str, on_progress: OnProgress = ignore_progress
) -> None:
    """Does nothing if the job was met already, or a later request has taken it over."""
    with holding(runtime, site, on_progress) as run:
        state = runtime.store.runs.of(site)
        if state.job != job:
            return
        run.job = job
        if state.wants_crawl:
            _crawl(run, rebuild_first=state.wants_rebuild, accept_removals=state.accept_removals)
        else:
            with _recording_failure(run, crawled=False):
                snapshot = rederive(run, last=True)
            _finish(run, snapshot)


def fail_job(runtime: Runtime, site: Site, job: str, error: str) -> None:
    """For a job whose process died without a word."""
    with holding(runtime, site, ignore_progress) as run:
        state = runtime.store.runs.of(site)
        if state.job == job:
            run.job = job
            _record_failure(run, error, crawled=state.wants_crawl)


def _record_failure(run: Run, error: str, *, crawled: bool) -> None:
    runs = run.runtime.store.runs
    with run.runtime.store.transaction():
        runs.confirm(run.lease)
        runs.end(run.site, job=run.job, crawled=crawled, error=error)
        queue_failure(run.runtime, run.site, error)
    _log(run, f"failed. {error}", {"error": error})


def _log(run: Run, outcome: str, told: Mapping[str, object]) -> None:
    own = {"site": run.site.slug, "seconds": round(time.monotonic() - run.started, 1)}
    log.info("The run of %s %s", run.site.slug, outcome, extra={**own, **told})


def _crawl(run: Run, *, rebuild_first: bool, accept_removals: bool) -> Snapshot:
    from .crawling import crawl_and_compare  # a rebuild has no need of Scrapy

    with _recording_failure(run, crawled=True):
        previous = run.runtime.snapshot(run.site) if run.site.revision else None
        if previous and previous.revision.start_url != run.site.url:
            previous = None  # another site has nothing to be compared with
        if previous and (rebuild_first or _is_outdated(run, previous.revision)):
            previous = rederive(run, last=False)
        snapshot = crawl_and_compare(
            run, previous and previous.as_crawled(), accept_removals=accept_removals
        )
    return _finish(run, snapshot)


def _is_outdated(run: Run, revision: Revision) -> bool:
    """Other extractors made it, or its template was learnt from far fewer pages than it has."""
    learnt_from, read = revision.template_pages, revision.coverage.pages_read
    has_grown = learnt_from < _ENOUGH_FOR_A_TEMPLATE and read > 2 * learnt_from + 2
    return has_grown or revision.stamp != extraction_stamp(run.runtime.settings, run.site)


def _finish(run: Run, snapshot: Snapshot) -> Snapshot:
    prepare(run.runtime, snapshot)
    apply_retention(run)
    revision = snapshot.revision
    told = {"revision": revision.number, "pages": revision.coverage.pages_read}
    told["changes"] = alerts_of_run(run.runtime, snapshot).total()
    _log(run, f"published revision {revision.number}. {revision.warning}".strip(), told)
    return snapshot


@contextmanager
def _recording_failure(run: Run, *, crawled: bool) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        expected = isinstance(error, AgentLayerError)
        message = str(error) if expected else f"The run failed ({type(error).__name__})."
        with suppress(AgentLayerError):  # the first failure is the one to tell of
            _record_failure(run, message, crawled=crawled)
            apply_retention(run)
        raise
