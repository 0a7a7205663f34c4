"""Making, listing and undoing corrections. Each request publishes a revision at once."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.access import Caller, Scope
from ...core.corrections import Correction, CorrectionReport, MadeCorrection, NewCorrection
from ...core.entities import Knowledge
from ...core.errors import NotFound
from ...language.text import match_key, name_key
from ..common.runtime import Runtime
from ..common.sites import managed_site
from .batch import Batch, publish_batch
from .targets import field_and_part, find_entity
from .typed_hours import typed_days


class OwnersView(NamedTuple):
    knowledge: Knowledge
    """As corrected, but with the entities that are hidden or rejected, and with no text edited."""
    corrections: list[CorrectionReport]


def list_corrections(runtime: Runtime, caller: Caller, slug: str) -> list[CorrectionReport]:
    site = managed_site(runtime, caller, slug, Scope.READ)
    if not site.revision:
        return []
    batch = Batch(runtime, runtime.snapshot(site))
    return [batch.report(correction) for correction in batch.corrections.values()]


def owners_view(runtime: Runtime, caller: Caller, slug: str) -> OwnersView:
    batch = Batch(runtime, runtime.snapshot(managed_site(runtime, caller, slug, Scope.READ)))
    return OwnersView(batch.current, [batch.report(c) for c in batch.corrections.values()])


def correct(runtime: Runtime, caller: Caller, slug: str, request: NewCorrection) -> MadeCorrection:
    first, *others = correct_all(runtime, caller, slug, [request])
    return MadeCorrection(**dict(first), also=tuple(others))


def correct_all(
    runtime: Runtime, caller: Caller, slug: str, requests: Sequence[NewCorrection]
) -> list[CorrectionReport]:
    batch = publish_batch(runtime, caller, slug, lambda batch: batch.each(requests, batch.correct))
    return batch.reports()


def undo_corrections(
    runtime: Runtime, caller: Caller, slug: str, ids: Sequence[str]
) -> list[CorrectionReport]:
    return publish_batch(runtime, caller, slug, lambda batch: batch.undo_all(ids)).reports()


def undo_matching(
    runtime: Runtime, caller: Caller, slug: str, request: NewCorrection
) -> list[CorrectionReport]:
    """Those of an entity, of one of its fields, or of one part. `entity` may also be an id."""

    def undo(batch: Batch) -> None:
        batch.undo_all([correction.id for correction in _matching(batch, request)])

    return publish_batch(runtime, caller, slug, undo).reports()


def _matching(batch: Batch, request: NewCorrection) -> list[Correction]:
    typed, corrections = request.entity.lower(), batch.corrections.values()
    if typed in batch.corrections:
        return [batch.corrections[typed]]
    # By what it was called, because it may be merged, rejected or gone from the site.
    keys = {c.entity for c in corrections if typed == c.entity} or {
        c.entity for c in corrections if c.name and name_key(c.name) == name_key(typed)
    }
    key = keys.pop() if len(keys) == 1 else find_entity(batch.current, typed).key
    own = [correction for correction in corrections if correction.entity == key]
    if request.field and (entity := batch.current.by_key.get(key)):
        field, part = field_and_part(entity.type, request.field, request.part)
        part = part or str(request.value or "")
        days = typed_days(part, batch.snapshot.context) if field == "hours" and part else ()
        own = [c for c in own if field in (c.field, c.aspect) and _is_part(c, part, days)]
    elif request.field:
        own = [
            c for c in own if c.field and match_key(request.field).startswith(match_key(c.field))
        ]
    if not own:
        raise NotFound(f"There is no such correction of {key}.")
    return own


def _is_part(correction: Correction, typed: str, days: Sequence[str]) -> bool:
    if days:
        return correction.part in days
    wanted, part = match_key(typed), match_key(correction.part)
    return wanted in part + correction.aspect or bool(part and wanted.endswith(part))
