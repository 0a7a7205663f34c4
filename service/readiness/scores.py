"""Scoring a revision, and keeping the score. Callers have already checked who is asking."""

from ...core.page import PageTraits
from ...core.readiness import Readiness
from ...core.shape import Shape
from ...publish.readiness.inspection import Inspection
from ...publish.readiness.scoring import METHOD, assess
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot

MAX_HISTORY = 400


class _TraitsOfReading(Shape):
    """Several times quicker to load than the whole reading."""

    traits: PageTraits = PageTraits()


def record_score(runtime: Runtime, snapshot: Snapshot) -> Readiness:
    """Score the revision and store the result, unless the current method has done so."""
    scores = runtime.store.scores
    stored = scores.report(snapshot.site, snapshot.revision.number)
    if stored and stored.method == METHOD:
        return stored
    readiness = assess(_inspection(runtime, snapshot))
    scores.record(snapshot.site, readiness)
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
    traits = {page.url: blobs.load(page.reading_digest, _TraitsOfReading).traits for page in pages}
    stated = snapshot.record().knowledge
    return Inspection(snapshot.revision, stated, snapshot.knowledge, snapshot.pages, traits)
