"""Writing and reading the audit log."""

from ...core.access import AuditEntry, Caller, Scope
from ...core.clock import now
from ...core.errors import Unavailable
from ...core.shape import Json, known
from ...core.site import Site
from ..common.redaction import redact
from ..common.runtime import Runtime
from ..common.sites import org_id_of


def audit(
    runtime: Runtime,
    caller: Caller,
    event: str,
    site: Site | None = None,
    *,
    target: str = "",
    details: Json | None = None,
    org_id: str | None = None,
) -> None:
    """Add an entry to the log of `org_id`, else of the site's organisation, else the caller's."""
    entry = audit_entry(caller, event, site, target, details)
    runtime.recorder.flush()  # earlier calls come first in the log
    entry = entry.replace(org_id=org_id or entry.org_id)
    try:
        runtime.store.audit.add([entry])
    except Unavailable:
        # The change itself is stored, so the caller must not be told that it failed.
        runtime.recorder.note(entry)


def audit_entry(
    caller: Caller, event: str, site: Site | None, target: str, details: Json | None
) -> AuditEntry:
    return AuditEntry(
        at=now(),
        event=event,
        org_id=site.org_id if site else org_id_of(caller),
        site=site.slug if site else "",
        site_id=site.id if site else "",
        target=target,
        actor=caller.actor,
        address=caller.address,
        user_agent=caller.user_agent,
        details=redact(known(details or {})),
    )


def audit_entries(
    runtime: Runtime,
    caller: Caller,
    limit: int,
    before: int | None = None,
    site: str | None = None,
    event: str | None = None,
    actor: str | None = None,
) -> list[AuditEntry]:
    """The caller's audit log, the newest first. `before` is the id of an entry."""
    caller.require(Scope.ADMIN)
    if not f"{site}{event}{actor}".isprintable():  # PostgreSQL refuses to compare a NUL
        return []
    runtime.recorder.flush()
    return runtime.store.audit.newest(
        limit,
        before,
        org_id=caller.org_id,
        site_id=caller.site_id,
        site=site and site.strip().lower(),
        event=event and event.strip().lower(),
        actor=actor and actor.strip().lower(),
    )


def audit_events(runtime: Runtime, caller: Caller) -> list[str]:
    """The kinds of event that the caller's log holds."""
    caller.require(Scope.ADMIN)
    return runtime.store.audit.events(org_id=caller.org_id, site_id=caller.site_id)
