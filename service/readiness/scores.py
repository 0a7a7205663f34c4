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
    """A revision is scored once by each method."""
    scores = runtime.store.scores
    stored = scores.report(snapshot.site, snapshot.revision.number)
    if stored and stored.method == METHOD:
        return stored
    blobs, pages = runtime.store.blobs(snapshot.site), snapshot.pages.read
    traits = {page.url: blobs.load(page.reading_digest, _TraitsOfReading).traits for page in pages}
    stated = snapshot.record().knowledge
    readiness = assess(Inspection(snapshot.revision, stated, snapshot.pages, traits))
    scores.record(snapshot.site, readiness)
    return readiness


def readiness_of(runtime: Runtime, snapshot: Snapshot) -> Readiness:
    readiness = record_score(runtime, snapshot)
    history = runtime.store.scores.latest(snapshot.site, MAX_HISTORY)
    return readiness.replace(history=tuple(reversed(history)))
