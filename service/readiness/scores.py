"""Scoring a revision, and keeping the score. Callers have already checked who is asking."""

from ...core.page import Reading, SiteTraits
from ...core.readiness import Readiness
from ...publish.readiness.inspection import Inspection
from ...publish.readiness.scoring import METHOD, assess
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot

MAX_HISTORY = 400


def record_score(runtime: Runtime, snapshot: Snapshot) -> Readiness:
    """Score the revision and store the result, unless the current method has done so."""
    scores = runtime.store.scores
    stored = scores.report(snapshot.site, snapshot.revision.number)
    if stored and stored.method == METHOD:
        return stored
    readiness = assess(_inspection(runtime, snapshot))
    scores.record(snapshot.site, readiness, keep=MAX_HISTORY)
    return readiness


def readiness_of(runtime: Runtime, snapshot: Snapshot, *, full: bool = False) -> Readiness:
    """The score with its history. `full` gives every example and snippet, which are not stored."""
    readiness = record_score(runtime, snapshot)
    if full and any(fix.evidence.more_examples or fix.more_snippets for fix in readiness.fixes):
        readiness = assess(_inspection(runtime, snapshot), full=True)
    history = runtime.store.scores.latest(snapshot.site, MAX_HISTORY)
    return readiness.replace(history=tuple(reversed(history)))


def _inspection(runtime: Runtime, snapshot: Snapshot) -> Inspection:
    snapshot = snapshot.as_crawled()  # the score is the site's own, whatever its owner hides here
    blobs, pages = runtime.store.blobs(snapshot.site), snapshot.pages.read
    if name := snapshot.revision.traits_digest:
        each = blobs.load(name, SiteTraits).pages
    else:  # a revision of format 1
        each = (
            reading.traits
            for reading in blobs.load_each((p.reading_digest for p in pages), Reading)
        )
    traits = {page.url: own for page, own in zip(pages, each, strict=True)}
    stated = snapshot.record().knowledge
    return Inspection(snapshot.revision, stated, snapshot.knowledge, snapshot.pages, traits)
