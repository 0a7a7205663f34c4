"""Turning a draft into a revision, and publishing it in one transaction."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ...core.changes import Cause, Change, FactStep
from ...core.clock import now
from ...core.corrections import CorrectionKind
from ...core.errors import CrawlFailed, Unavailable
from ...core.page import PageList
from ...core.progress import Progress
from ...core.site import Coverage, Revision, Site
from ...core.urls import host_of
from ...knowledge.corrections.events import EventFilter
from ...knowledge.corrections.publication import Published, apply_corrections
from ...knowledge.review import conflicts_in
from ...store.blobs import Blobs
from ...store.revisions import Overtaken
from ..changes.entries import beneath_corrections, changes_in_accepted, changes_of, steps_of
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot
from ..readiness.scores import record_score
from ..webhooks.messages import queue_changes
from .address_change import AddressChange
from .comparison import Findings
from .draft import Draft
from .lease import Run
from .stamps import extraction_stamp

log = logging.getLogger(__name__)


def next_revision(
    site: Site, revision: Revision, published: Published, pages: PageList, blobs: Blobs
) -> Revision:
    knowledge, edits = published
    owner, outdated = knowledge.organisation, edits.outdated if edits else ()
    return revision.replace(
        number=site.revision + 1,
        name=(owner and owner.name) or pages.read[0].title or host_of(site.url),
        counts=dict(Counter(entity.type.value for entity in knowledge.entities)),
        knowledge_digest=blobs.put_dated(knowledge),
        edits_digest=blobs.put(edits) if edits else "",
        waiting=len([*conflicts_in(knowledge), *knowledge.suggestions, *outdated]),
    )


@contextmanager
def committing(
    runtime: Runtime,
    site: Site,
    revision: Revision,
    blobs: Blobs,
    changes: Sequence[Change],
    steps: Sequence[FactStep],
    warning: str = "",
) -> Iterator[None]:
    """Publish a revision with the body's writes. Raises Overtaken if another came first."""
    with runtime.store.transaction():
        runtime.store.revisions.publish(site, revision)
        yield
        blobs.flush()
        runtime.store.changes.add(site, changes)
        runtime.store.history.add(site, revision.number, steps)
        queue_changes(runtime, site, revision.number, changes, warning)


def prepare(runtime: Runtime, snapshot: Snapshot, *, score: bool = True) -> None:
    """Build the index and the score, which the first reader would otherwise wait for.

    The revision is already published, so a full disk here is logged and not raised.
    """
    try:
        snapshot.prepare(runtime.settings)
        if score:
            record_score(runtime, snapshot)
    except Unavailable as error:
        log.warning("%s is published, but not yet indexed or scored. %s", snapshot.site.slug, error)


def publish(
    run: Run,
    draft: Draft,
    findings: Findings,
    *,
    crawled: bool,
    last: bool,
    move: AddressChange | None = None,
) -> Snapshot:
    """Apply the corrections to the findings, and publish them. `last` ends the run's job."""
    if not draft.read:
        raise CrawlFailed(f"No page of {run.site.url} could be read.")
    run.report(Progress(stage="indexing", done=0, total=len(draft.read)))
    runtime, runs, pages = run.runtime, run.runtime.store.runs, draft.page_list()
    stored = _store(run, draft, pages, findings)
    warning = draft.warning if crawled else ""
    while True:  # a correction may publish a revision of its own meanwhile
        site, at = run.current_site(), now()
        corrections = runtime.store.corrections.of(site)
        corrections = move.corrections(corrections) if move else corrections
        stated = findings.record.knowledge
        published = apply_corrections(stated, corrections, pages, draft.context, draft.reading)
        revision = next_revision(site, stored, published, pages, draft.blobs)
        found, events = findings.differences, findings.events
        if crawled and site.revision and any(c.kind is CorrectionKind.ACCEPT for c in corrections):
            before = runtime.snapshot(site).record().knowledge
            accepted, told = changes_in_accepted(before, stated, corrections, found)
            found, events = [*found, *accepted], [*events, *told]
        events = beneath_corrections(events, corrections)
        changes = changes_of(events, site, revision.number, Cause.SITE, at)
        if published.edits:
            changes = list(EventFilter(published.edits).changes(changes))
        steps = steps_of(found, Cause.SITE, at)
        with suppress(Overtaken):
            with committing(runtime, site, revision, draft.blobs, changes, steps, warning):
                runs.confirm(run.lease)
                runs.end(site, job=run.job if last else None, crawled=crawled)
                if move:
                    move.apply(site)
                if crawled and site.refusals:
                    runtime.store.sites.set_refusals(site, 0)
            return runtime.snapshot(site.replace(revision=revision.number))


def _store(run: Run, draft: Draft, pages: PageList, findings: Findings) -> Revision:
    """Store the parts of a revision that do not depend on corrections."""
    unread = sum(page.may_exist for page in pages.skipped)
    revision = Revision(
        number=0,
        name="",
        counts={},
        knowledge_digest="",
        as_of=draft.as_of,
        url=draft.context.url,
        language=draft.context.language,
        coverage=Coverage(pages_read=len(pages.read), pages_known=len(pages.read) + unread),
        pages_digest=draft.blobs.put_dated(pages),
        traits_digest=draft.blobs.put(draft.traits(pages)),
        context_digest=draft.blobs.put(draft.context),
        record_digest=draft.blobs.put_dated(findings.record),
        earlier_bodies=draft.earlier_bodies,
        start_url=draft.start_url,
        stamp=extraction_stamp(run.runtime.settings, run.site),
        scope=draft.scope,
        template_pages=draft.template_pages,
        warning=draft.warning,
        last_crawl=draft.last_crawl,
        vanishing_since=draft.vanishing_since,
    )
    draft.blobs.flush()
    return revision
