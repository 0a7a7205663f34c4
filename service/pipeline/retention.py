"""Deleting old revisions and logs. The current revision, and every page of it, is kept."""

from datetime import datetime, timedelta
from functools import partial

from ...core.clock import now
from ...core.page import PageList
from ...core.site import Revision
from ...store.blobs import undated
from ..common.ageing import settled_time
from ..readiness.scores import MAX_HISTORY
from .lease import Run

KEPT_REVISIONS = 3
"""Only the newest is served. The others are for requests that began before it came."""
_CLOCK_GRACE = timedelta(days=7)


def apply_retention(run: Run, *, failed: bool = False) -> None:
    """Needs the lease, because a run's content is stored before any revision names it."""
    store, site = run.runtime.store, run.current_site()
    revisions = store.revisions.all(site)
    _expire_logs(run, revisions, failed=failed)
    if not revisions or (len(revisions) <= KEPT_REVISIONS and not failed):
        return
    kept, blobs = revisions[:KEPT_REVISIONS], store.blobs(site)
    store.revisions.drop_before(site, kept[-1].number)
    wanted = {name for revision in kept for name in _content_of(revision)}
    for name in {undated(r.pages_digest): r.pages_digest for r in kept}.values():
        wanted.update(_content_of_pages(blobs.load(name, PageList)))
    blobs.keep_only(wanted, kept[0].number)


def _expire_logs(run: Run, revisions: list[Revision], *, failed: bool) -> None:
    store, period = run.runtime.store, timedelta(days=run.runtime.settings.retention_days)
    oldest = _trusted_time(run, revisions) - period
    store.changes.expire(run.site, oldest)
    store.history.expire(run.site, oldest)
    # A site that keeps failing has no newer revision to count by.
    if failed and (settled := settled_time(partial(store.outbox.last_before, run.site))):
        oldest = settled - period
    store.outbox.expire(run.site, oldest)


def _trusted_time(run: Run, revisions: list[Revision]) -> datetime:
    """That of a run a week ago or more, so a clock that is ahead for a while deletes nothing."""
    runs = [score.as_of for score in run.runtime.store.scores.latest(run.site, MAX_HISTORY)]
    settled = [at for at in runs if at <= now() - _CLOCK_GRACE]
    earlier = max(settled) if settled else min(runs, default=now())
    return min([now(), earlier, *(revision.as_of for revision in revisions)])


def _content_of(revision: Revision) -> list[str]:
    return [
        revision.pages_digest,
        revision.knowledge_digest,
        revision.context_digest,
        revision.record_digest,
        revision.edits_digest,
        revision.traits_digest,
        *revision.earlier_bodies.values(),
    ]


def _content_of_pages(listed: PageList) -> list[str]:
    pages, catalogue = listed.read, listed.catalogue
    return [
        *([catalogue.digest] if catalogue else ()),
        *(page.body_digest for page in pages),
        *(page.reading_digest for page in pages),
        *(page.links_digest for page in pages),
        *(page.stylesheets_digest for page in pages),
    ]
