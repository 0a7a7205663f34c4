"""What a revision's site said itself, beneath any corrections."""

from ...core.record import SiteRecord
from ..runtime import Runtime
from ..snapshot import Snapshot


def record_of(runtime: Runtime, snapshot: Snapshot) -> SiteRecord:
    if not snapshot.revision.record_digest:
        return SiteRecord(knowledge=snapshot.knowledge)
    return runtime.store.blobs(snapshot.site).load(snapshot.revision.record_digest, SiteRecord)
