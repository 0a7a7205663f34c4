"""Making, listing and undoing corrections. Each publishes a revision at once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ...core.access import Caller, Scope
from ...core.changes import Cause, ChangeType, Quotes
from ...core.clock import now
from ...core.corrections import Correction, CorrectionReport, NewCorrection
from ...core.entities import Knowledge
from ...core.errors import InvalidInput, NotFound
from ...core.site import Site
from ...core.values import FIELDS, Holds, Value, value_json
from ...knowledge.changes.difference import Event, differences
from ...knowledge.changes.events import events_of
from ...knowledge.corrections import apply_corrections, facts_beneath
from ...language.text import match_key
from ...store.revisions import Overtaken
from ..access.audit import audit
from ..changes.entries import changes_of, steps_of
from ..common.runtime import Runtime
from ..common.sites import managed_site
from ..pipeline.revision import committing, next_revision, prepare
from .targets import correction_for, field_and_part, find_entity

MAX_CORRECTIONS = 1000


def list_corrections(runtime: Runtime, caller: Caller, slug: str) -> list[CorrectionReport]:
    site = managed_site(runtime, caller, slug, Scope.READ)
    corrections = runtime.store.corrections.of(site)
    stated = _stated(runtime, site) if corrections else Knowledge()
    return [_report(correction, stated) for correction in corrections]


def correct(
    runtime: Runtime, caller: Caller, slug: str, request: NewCorrection
) -> CorrectionReport:
    site = managed_site(runtime, caller, slug, Scope.WRITE)
    stated = _stated(runtime, site)
    new = correction_for(stated, request, runtime.snapshot(site).context)

    def added(earlier: list[Correction]) -> list[Correction]:
        if len(earlier) >= MAX_CORRECTIONS:
            raise InvalidInput(f"A site may have at most {MAX_CORRECTIONS} corrections.")
        # Hiding an entity keeps its other corrections, for when it is shown again.
        replaced = [c for c in earlier if (c.entity, c.field) == (new.entity, new.field)]
        return [c for c in earlier if c not in replaced or new.part not in ("", c.part)] + [new]

    _republish(runtime, site, added)
    details = {"entity": new.entity, "field": new.field, "hidden": not new.values}
    audit(runtime, caller, "correction.made", site, target=new.id, details=details)
    return _report(new, stated)


def undo_correction(runtime: Runtime, caller: Caller, slug: str, correction_id: str) -> None:
    site = managed_site(runtime, caller, slug, Scope.WRITE)
    wanted = correction_id.strip().lower()
    if wanted not in {c.id for c in runtime.store.corrections.of(site)}:
        raise NotFound("There is no correction with that id.")
    _undo(runtime, caller, site, {wanted})


def undo_matching(
    runtime: Runtime, caller: Caller, slug: str, request: NewCorrection
) -> list[CorrectionReport]:
    """Those of an entity, of one of its fields, or of one part."""
    site = managed_site(runtime, caller, slug, Scope.WRITE)
    stated, corrections = _stated(runtime, site), runtime.store.corrections.of(site)
    key = request.entity.lower()
    if all(correction.entity != key for correction in corrections):
        key = find_entity(stated, key).key
    field, part = field_and_part(request)
    undone = [
        c
        for c in corrections
        if c.entity == key
        and field in ("", c.field)
        and match_key(c.part).startswith(match_key(part))
    ]
    if not undone:
        raise NotFound(f"There is no such correction of {key}.")
    _undo(runtime, caller, site, {correction.id for correction in undone})
    return [_report(correction, stated) for correction in undone]


def _undo(runtime: Runtime, caller: Caller, site: Site, ids: set[str]) -> None:
    _republish(runtime, site, lambda earlier: [c for c in earlier if c.id not in ids])
    for undone in sorted(ids):
        audit(runtime, caller, "correction.undone", site, target=undone)


def _stated(runtime: Runtime, site: Site) -> Knowledge:
    return runtime.snapshot(site).record().knowledge


def _republish(
    runtime: Runtime, site: Site, edit: Callable[[list[Correction]], list[Correction]]
) -> None:
    """It needs no lease, so an owner never waits for a crawl."""
    stored = runtime.store.corrections
    while current := runtime.store.sites.get(site.id):
        previous, blobs, at = runtime.snapshot(current), runtime.store.blobs(current), now()
        corrections = edit(stored.of(current))
        before = previous.knowledge
        after = apply_corrections(previous.record().knowledge, corrections)
        revision = next_revision(current, previous.revision, after, previous.pages, blobs)
        found = list(differences(before, after))
        events = map(_discreet, events_of(found, before, after, {}))
        changes = changes_of(events, current, revision.number, Cause.CORRECTION, at)
        steps = steps_of(found, Cause.CORRECTION, at)
        with suppress(Overtaken):
            with committing(runtime, current, revision, blobs, changes, steps):
                stored.replace(current, corrections)
            prepare(runtime, runtime.snapshot(current.replace(revision=revision.number)))
            return
    raise NotFound(f"The site {site.slug!r} has been removed.")


def _discreet(event: Event) -> Event:
    """The public feed does not repeat a value that its owner has just hidden."""
    if event.type is ChangeType.REMOVED:
        return replace(event, before=None, quotes=Quotes())
    return event


def _report(correction: Correction, stated: Knowledge) -> CorrectionReport:
    entity = stated.by_key.get(correction.entity)
    beneath = facts_beneath(entity, correction) if entity and correction.field else []
    return CorrectionReport(
        id=correction.id,
        entity=correction.entity,
        at=correction.at,
        field=correction.field,
        part=correction.part,
        hidden=not correction.values,
        value=_shown(correction, {v.part: v.value for v in correction.values}),
        site_value=_shown(correction, {fact.part: fact.value for fact in beneath}),
    )


def _shown(correction: Correction, values: dict[str, Value]) -> object:
    shown = {part: value_json(value) for part, value in values.items()}
    if not shown or correction.part or FIELDS[correction.field].holds is Holds.ONE:
        return next(iter(shown.values()), None)
    return shown if FIELDS[correction.field].holds is Holds.MAP else list(shown.values())
