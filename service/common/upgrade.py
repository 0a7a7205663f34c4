"""Completing a revision of format 1, whose hidden facts still stand in its pages' text."""

from collections import Counter

from ...core.site import Revision
from ...store.store import Store
from .snapshot import Snapshot


def with_hiding(store: Store, snapshot: Snapshot) -> Revision:
    """The same revision, stored again if it lacks the edits that its hidden facts call for."""
    site, revision = snapshot.site, snapshot.revision
    if revision.edits_digest:
        return revision
    corrections = [c for c in store.corrections.of(site) if c.revision <= revision.number]
    if not any(correction.hides for correction in corrections):
        return revision
    from ...knowledge.corrections.publication import apply_corrections  # slow to import

    knowledge, edits = apply_corrections(
        snapshot.record().knowledge, corrections, snapshot.pages, snapshot.context, snapshot.reading
    )
    blobs = store.blobs(site)
    with store.transaction():
        revision = revision.replace(
            counts=dict(Counter(entity.type.value for entity in knowledge.entities)),
            knowledge_digest=blobs.put_dated(knowledge),
            edits_digest=blobs.put(edits) if edits else "",
        )
        blobs.flush()
        store.revisions.amend(site, revision)
    return revision
