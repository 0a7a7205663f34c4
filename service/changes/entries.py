"""What a revision adds to the feed and to the history."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from uuid import uuid4

from ...core.changes import Cause, Change, ChangeType, FactStep, Quotes, Severity, Step
from ...core.corrections import Correction, CorrectionKind
from ...core.entities import Knowledge
from ...core.site import Site
from ...core.values import value_json
from ...knowledge.changes.difference import Difference, Event, differences
from ...knowledge.changes.events import events_of, quote_of
from ...knowledge.corrections.entities import with_entities


def changes_of(
    events: Iterable[Event], site: Site, revision: int, cause: Cause, at: datetime
) -> list[Change]:
    return [
        Change(
            id=uuid4().hex,
            site=site.slug,
            revision=revision,
            at=at,
            cause=cause,
            entity=event.entity.key,
            name=event.entity.name,
            type=event.type,
            severity=event.severity,
            field=event.field,
            part=event.part,
            before=event.before,
            after=event.after,
            url=event.url,
            quotes=event.quotes,
        )
        for event in events
    ]


def steps_of(differences: Iterable[Difference], cause: Cause, at: datetime) -> list[FactStep]:
    return [
        FactStep(
            entity=d.entity.key,
            field=fact.field,
            part=fact.part,
            earlier_part=(d.before or fact).part,
            step=Step(
                at=at,
                type=d.type,
                cause=cause,
                before=d.before and value_json(d.before.value),
                after=d.after and value_json(d.after.value),
                url=fact.evidence[0].url,
                quotes=Quotes(before=quote_of(d.before), after=quote_of(d.after)),
            ),
        )
        for d in differences
        if (fact := d.fact)
    ]


def changes_in_accepted(
    before: Knowledge,
    after: Knowledge,
    corrections: Sequence[Correction],
    known: Iterable[Difference],
) -> tuple[list[Difference], list[Event]]:
    """How the site changed the suggestions that its owner accepted. A run compares only facts."""
    accepting = [c for c in corrections if c.kind is CorrectionKind.ACCEPT]
    ids, told = {correction.item for correction in accepting}, {d.slot for d in known}
    own = [s.entity for graph in (before, after) for s in graph.suggestions if s.id in ids]
    fields = {(e.key, field) for e in own for field in ("", *(fact.field for fact in e.facts))}
    was, now = (with_entities(graph, accepting) for graph in (before, after))
    found = [d for d in differences(was, now) if d.slot[:2] in fields and d.slot not in told]
    return found, events_of(found, was, now, {})


def beneath_corrections(
    events: Iterable[Event], corrections: Sequence[Correction]
) -> Iterator[Event]:
    """The feed is public. What is hidden stays out of it; what is overridden raises no alert."""
    by_entity: dict[str, list[Correction]] = {}
    for correction in corrections:
        by_entity.setdefault(correction.entity, []).append(correction)
    for event in events:
        covering = [c for c in by_entity.get(event.entity.key, ()) if _covers(c, event)]
        if not covering:
            yield event
        elif all(correction.values for correction in covering):
            yield replace(event, severity=Severity.INFO)


def _covers(correction: Correction, event: Event) -> bool:
    if correction.kind in (CorrectionKind.ADD, CorrectionKind.ACCEPT, CorrectionKind.DISMISS):
        return False
    if correction.item and correction.stated:  # some rejected facts
        is_rejected = any((fact.field, fact.part) in event.slots for fact in correction.stated)
        return is_rejected and event.type is ChangeType.ADDED
    if correction.aspect and correction.aspect != event.field:
        return False
    # A product's own price or stock is that of its variants too.
    slots = [*(event.slots or [("", "")]), (event.field, "")]
    return any(correction.covers(*slot) for slot in slots)
