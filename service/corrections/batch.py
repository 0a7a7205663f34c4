"""The corrections that one request makes or undoes. They are published together, or not at all."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import TypeVar

from ...core.access import Caller, Scope
from ...core.changes import Cause
from ...core.claims import Method
from ...core.clock import now
from ...core.corrections import Correction, CorrectionKind, CorrectionReport, NewCorrection, Quoting
from ...core.edits import CORRECTED, Edits
from ...core.entities import Entity, Evidence, Fact, Knowledge
from ...core.errors import InvalidInput, NotFound
from ...core.values import FIELDS, Holds, Money, Value, value_json
from ...knowledge.changes.difference import differences
from ...knowledge.changes.events import events_of
from ...knowledge.corrections.editor import Editor
from ...knowledge.corrections.entities import with_entities
from ...knowledge.corrections.events import EventFilter
from ...knowledge.corrections.facts import facts_beneath, said_by
from ...knowledge.corrections.graph import code_counts, with_facts, without_shared_codes
from ...knowledge.corrections.mentions import contact_edits
from ...knowledge.corrections.publication import apply_corrections
from ...knowledge.identity import OFFERS
from ...knowledge.review import shown
from ...store.revisions import Overtaken
from ..access.audit import audit
from ..changes.entries import changes_of, steps_of
from ..common.runtime import Runtime
from ..common.sites import managed_site
from ..common.snapshot import Snapshot
from ..pipeline.commit import after_publishing, committing, next_revision
from .quotes import checked_source, require_name_on_page, require_quoted
from .requests import corrections_for
from .targets import find_entity
from .typed_prices import without_terms
from .typed_values import ValueReader

MAX_CORRECTIONS = 5000
T = TypeVar("T")


class ItemRefused(InvalidInput):
    """One of a request's several items, counted from 1, cannot be carried out."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"Item {number}: {cause} Nothing was changed.")
        self.number, self.cause = number, cause


class Batch:
    def __init__(self, runtime: Runtime, snapshot: Snapshot) -> None:
        self.runtime, self.snapshot = runtime, snapshot
        self.corrections = {c.id: c for c in runtime.store.corrections.of(snapshot.site)}
        self._is_first = not self.corrections
        self.made: list[Correction] = []
        self.undone: list[Correction] = []
        self.relayed: set[str] = set()
        """The ids of those made on an agent's word that the owner said so."""
        self._base: Knowledge | None = None
        self._current: Knowledge | None = None
        self._codes: Counter[tuple[str, str]] | None = None

    @cached_property
    def stated(self) -> Knowledge:
        """What the site itself says."""
        return self.snapshot.record().knowledge

    @property
    def published(self) -> Knowledge:
        """What is published until this batch is."""
        return self.stated if self._is_first else self.snapshot.knowledge

    @cached_property
    def _crawled(self) -> Snapshot:
        return self.snapshot.as_crawled()

    @property
    def base(self) -> Knowledge:
        """That, with the entities that the owner accepted, added and merged."""
        self._base = self._base or with_entities(self.stated, [*self.corrections.values()])
        return self._base

    @property
    def current(self) -> Knowledge:
        """That, with the corrected facts. Hidden entities are still in it."""
        self._current = self._current or with_facts(self.base, [*self.corrections.values()])[0]
        return self._current

    @cached_property
    def reader(self) -> ValueReader:
        facts = (fact for entity in self.base.entities for fact in entity.facts)
        prices = (fact.value for fact in facts if isinstance(fact.value, Money))
        usual = Counter(without_terms(price).replace(amount=0) for price in prices).most_common(1)
        return ValueReader(
            self.snapshot.context, usual[0][0] if usual else Money(amount=Decimal(0))
        )

    def blank(self, entity: str, name: str) -> Correction:
        revision = self.snapshot.revision.number + 1
        return Correction(entity=entity, name=name, at=now(), revision=revision)

    def source(self, request: Quoting) -> Evidence | None:
        return checked_source(self._crawled, request)

    def correct(
        self, request: NewCorrection, misread_at: str = "", *, by_agent: bool = False
    ) -> None:
        """`misread_at` is a page that was misread, so that its text is left as it is."""
        entity, source = find_entity(self.current, request.entity), self.source(request)
        if misread_at and not source:
            source = Evidence(method=Method.OWNER, url=misread_at)
        blank = self.blank(entity.key, entity.name).replace(source=source)
        for correction in corrections_for(entity, request, self.reader, blank):
            is_quoted = entity.type not in OFFERS and source and source.quote
            is_rename = correction.field == "name" and not is_quoted
            if is_rename and (by_agent or not request.is_from_owner()):
                name = str(correction.values[0].value)
                require_name_on_page(self._crawled, self.base.by_key[entity.key], name)
            self.put(correction)

    def put(self, new: Correction) -> None:
        """It replaces the earlier corrections that it makes pointless."""
        if new.source and new.source.quote:
            site = self.snapshot.context
            require_quoted(new.values, new.source, Edits(language=site.language, place=site.place))
        if new.hides and new.stated:
            self._require_mentioned(new.stated[0])
        elif new.field or new.hides:
            new = new.replace(stated=self._said_now(new))
        if new.field and new.values:
            for earlier in [c for c in self.corrections.values() if _supersedes(new, c)]:
                del self.corrections[earlier.id]
        self.corrections[new.id] = new
        if len(self.corrections) > MAX_CORRECTIONS:
            raise InvalidInput(f"A site may have at most {MAX_CORRECTIONS} corrections.")
        self.made.append(new)
        self._changed(new)

    def confirm(self, correction: Correction) -> None:
        """Keep it against what the site says now. Later corrections still apply over it."""
        kept = correction.replace(stated=tuple(self.site_facts(correction)))
        self.corrections[kept.id] = kept
        self.made.append(kept)
        self._changed(kept)

    def each(self, requests: Sequence[T], carry_out: Callable[[T], object]) -> None:
        """A refusal says which of several requests is at fault."""
        for number, request in enumerate(requests, 1):
            earlier = len(self.made)
            try:
                carry_out(request)
            except (InvalidInput, NotFound) as error:
                if len(requests) == 1:
                    raise
                raise ItemRefused(number, str(error)) from None
            if getattr(request, "from_owner", False):
                self.relayed.update(made.id for made in self.made[earlier:])

    def undo_all(self, ids: Iterable[str]) -> None:
        """With an entity that the owner added go its other corrections."""
        wanted = {typed.strip().lower() for typed in ids}
        if unknown := wanted - self.corrections.keys():
            raise NotFound(f"There is no correction with the id {min(unknown)[:40]!r}.")
        named = (self.corrections[correction_id] for correction_id in wanted)
        added = {c.entity for c in named if c.kind is CorrectionKind.ADD and not c.field}
        added -= set(self.stated.keys.values())  # the site's own, kept after a run dropped them
        for correction in list(self.corrections.values()):
            if correction.id in wanted or added & {correction.entity, correction.into}:
                self.undone.append(self.corrections.pop(correction.id))
                self._changed(correction)

    def reports(self) -> list[CorrectionReport]:
        """Of what was made or, if nothing was, of what was undone."""
        return [self.report(correction) for correction in self.made or self.undone]

    def site_facts(self, correction: Correction) -> list[Fact]:
        """What the site says now, beneath a correction of a field."""
        entity = self.base.by_key.get(correction.entity) if correction.field else None
        return facts_beneath(entity, correction) if entity else []

    def report(self, correction: Correction) -> CorrectionReport:
        beneath = {f.part: said_by(f, correction) for f in self.site_facts(correction)}
        report = CorrectionReport(
            id=correction.id,
            entity=correction.entity,
            at=correction.at,
            kind=CorrectionKind.HIDE if correction.hides else correction.kind,
            name=correction.name,
            field=correction.aspect or correction.field,
            part=correction.part,
            hidden=correction.hides,
            value=_in_its_shape(
                correction, {given.part: given.value for given in correction.values}
            ),
            site_value=_in_its_shape(
                correction, {p: v for p, v in beneath.items() if v is not None}
            ),
            into=correction.into,
        )
        if correction.item and (facts := correction.stated):  # a decision on some of its facts
            field = facts[0].field if len({fact.field for fact in facts}) == 1 else ""
            return report.replace(field=field, site_value=shown(facts))
        return report

    def _require_mentioned(self, contact: Fact) -> None:
        """A mistyped contact would seem to be hidden, while the right one is not."""
        site = self._crawled
        editor = Editor(Edits(text=tuple(contact_edits(str(contact.value)))))
        pages = chain([site.pages.recurring], (site.reading(p).sections for p in site.pages.read))
        if not any(editor.finds("\n".join(s.text for s in sections)) for sections in pages):
            raise NotFound(f"No fact or page of the site gives {contact.value}.")

    def _said_now(self, correction: Correction) -> tuple[Fact, ...]:
        """What is hidden is remembered as published, so that an owner's own value is hidden too."""
        if correction.values:
            return tuple(self.site_facts(correction))
        entity: Entity = self.current.by_key[correction.entity]
        if correction.field:
            return tuple(facts_beneath(entity, correction))
        self._codes = self._codes or code_counts(self.current)
        return without_shared_codes(entity, self._codes)

    def _changed(self, correction: Correction) -> None:
        if correction.hides and not correction.field:  # a hidden entity stays in both graphs
            return
        self._current = self._codes = None
        if not correction.field:
            self._base = None


def publish_batch(
    runtime: Runtime, caller: Caller, slug: str, fill: Callable[[Batch], object]
) -> Batch:
    """It needs no lease, so an owner never waits for a crawl. If one ends first, it fills anew."""
    site = managed_site(runtime, caller, slug, Scope.WRITE)
    while current := runtime.store.sites.get(site.id):
        batch = Batch(runtime, runtime.snapshot(current))
        fill(batch)
        with suppress(Overtaken):
            if batch.made or batch.undone:
                _publish(caller, batch)
            return batch
    raise NotFound(f"The site {site.slug!r} has been removed.")


def _publish(caller: Caller, batch: Batch) -> None:
    runtime, previous, at = batch.runtime, batch.snapshot, now()
    site, corrections = previous.site, list(batch.corrections.values())
    blobs, crawled = runtime.store.blobs(site), previous.as_crawled()
    pages = crawled.pages
    published = apply_corrections(
        batch.stated, corrections, pages, crawled.context, crawled.reading
    )
    revision = next_revision(site, previous.revision, published, pages, blobs)
    before, after = batch.published, published.knowledge
    # A sentence that only repeats a corrected value is no change of its own.
    found = [d for d in differences(before, after) if not any(map(_is_edited, (d.before, d.after)))]
    events = events_of(found, before, after, {})
    changes = changes_of(events, site, revision.number, Cause.CORRECTION, at)
    if published.edits:
        changes = list(EventFilter(published.edits).changes(changes))
    with committing(runtime, site, revision, blobs, changes, steps_of(found, Cause.CORRECTION, at)):
        runtime.store.corrections.replace(site, corrections)
    for made in batch.made:
        details = {"entity": made.entity, "field": made.field, "hidden": made.hides}
        details |= {"kind": made.kind, "fromOwner": made.id in batch.relayed or None}
        details["quotedFrom"] = made.source.url if made.source and made.source.quote else None
        audit(runtime, caller, "correction.made", site, target=made.id, details=details)
    for undone in batch.undone:
        audit(runtime, caller, "correction.undone", site, target=undone.id)
    with after_publishing(site):  # a correction leaves the score as it is
        runtime.snapshot(site.replace(revision=revision.number)).prepare(runtime.settings)


def _is_edited(fact: Fact | None) -> bool:
    return fact is not None and CORRECTED in str(fact.value)


def _supersedes(new: Correction, earlier: Correction) -> bool:
    """A value that was hidden by itself stays hidden, unless the new correction names it."""
    if (earlier.entity, earlier.field) != (new.entity, new.field):
        return False
    if new.aspect:
        return (earlier.part, earlier.aspect) == (new.part, new.aspect)
    if earlier.hides and earlier.part:
        return earlier.part in {value.part for value in new.values} | {new.part}
    is_added = earlier.kind is CorrectionKind.ADD and bool(new.part)
    return new.part in ("", earlier.part) and not is_added


def _in_its_shape(correction: Correction, values: dict[str, Value]) -> object:
    if not correction.field:
        return None
    by_part = {part: value_json(value) for part, value in values.items()}
    if not by_part or correction.part or FIELDS[correction.field].holds is Holds.ONE:
        return next(iter(by_part.values()), None)
    return by_part if FIELDS[correction.field].holds is Holds.MAP else list(by_part.values())
