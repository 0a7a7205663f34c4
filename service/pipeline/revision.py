"""Turning a run's pages into a revision."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from ...core.claims import Claim
from ...core.document import SiteContext
from ...core.errors import CrawlFailed
from ...core.page import PageList, PageRecord, PageType, Reading, Section, SkippedPage
from ...core.progress import OnProgress, Progress
from ...core.site import Coverage, Revision, Site
from ...core.survey import SiteSurvey
from ...core.urls import host_of
from ...knowledge.build import build_knowledge
from ...store.blobs import Blobs
from ..runtime import Runtime
from ..snapshot import Snapshot

_WEIGHT = {page_type: rank for rank, page_type in enumerate(PageType)}


@dataclass
class Draft:
    blobs: Blobs
    context: SiteContext
    as_of: datetime
    previous: Snapshot | None
    survey: SiteSurvey
    read: dict[str, PageRecord] = field(default_factory=dict)
    skipped: list[SkippedPage] = field(default_factory=list)


def publish(runtime: Runtime, site: Site, draft: Draft, on_progress: OnProgress) -> Snapshot:
    if not draft.read:
        raise CrawlFailed(f"No page of {site.url} could be read.")
    on_progress(Progress(stage="indexing", done=0, total=len(draft.read)))
    revision = _store_revision(site, draft)
    runtime.store.revisions.publish(site, revision)
    snapshot = runtime.snapshot(site.replace(revision=revision.number))
    _ = snapshot.index  # built now, so that the first search need not wait
    return snapshot


def _store_revision(site: Site, draft: Draft) -> Revision:
    # A fixed order, so that the order of fetching cannot change the result.
    read = sorted(draft.read.values(), key=lambda p: (_WEIGHT[p.type], len(p.url), p.url))
    skipped = sorted((p for p in draft.skipped if p.url not in draft.read), key=lambda p: p.url)
    claims: list[Claim] = []
    recurring: dict[str, Section] = {}
    for page in read:
        reading = draft.blobs.load(page.reading_digest, Reading)
        claims += reading.claims
        for section in reading.recurring:
            recurring.setdefault(section.text, section)
    knowledge = build_knowledge(
        claims,
        checked_at={page.url: page.checked_at for page in read},
        earlier_keys=draft.previous.knowledge.keys if draft.previous else {},
    )
    pages = PageList(
        read=tuple(read),
        skipped=tuple(skipped),
        survey=draft.survey,
        recurring=tuple(recurring.values()),
    )
    owner = knowledge.organisation
    revision = Revision(
        number=site.revision + 1,
        as_of=draft.as_of,
        url=draft.context.url,
        name=(owner and owner.name) or read[0].title or host_of(site.url),
        language=draft.context.language,
        coverage=Coverage(
            pages_read=len(read), pages_known=len(read) + sum(p.may_exist for p in skipped)
        ),
        counts=Counter(entity.type.value for entity in knowledge.entities),
        pages_digest=draft.blobs.put(pages),
        knowledge_digest=draft.blobs.put(knowledge),
        context_digest=draft.blobs.put(draft.context),
    )
    draft.blobs.flush()
    return revision
