"""An owner's decisions on review items. Each is a correction, so it lasts and can be undone."""

from collections.abc import Sequence
from functools import cached_property

from ...core.access import Caller
from ...core.claims import EntityType, FieldValue, Method
from ...core.corrections import CorrectionKind, CorrectionReport, NewCorrection
from ...core.entities import Evidence, Fact, Suggestion
from ...core.errors import InvalidInput, NotFound
from ...core.review import Decision, NewAnswer, ReviewItem, ReviewKind
from ...knowledge.review import Conflict, conflicts_in
from ..common.runtime import Runtime
from .additions import answer
from .batch import Batch, publish_batch
from .review import waiting_items

_WHOLE = (EntityType.PRODUCT, EntityType.SERVICE, EntityType.LOCATION, EntityType.FAQ)
"""These are accepted or rejected whole. A company's or a policy's facts stand alone."""


def decide(
    runtime: Runtime, caller: Caller, slug: str, decisions: Sequence[Decision]
) -> list[CorrectionReport]:
    def fill(batch: Batch) -> None:
        batch.each(decisions, _Review(batch).decide)

    return publish_batch(runtime, caller, slug, fill).reports()


class _Review:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.items = {item.id: item for item in waiting_items(batch.runtime, batch.snapshot)}

    def decide(self, decision: Decision) -> None:
        chosen = self._chosen(decision)
        is_mended = bool(decision.name) or decision.value is not None
        if is_mended and (len(chosen) != 1 or decision.decision != "accept"):
            raise InvalidInput("A name or a value goes with accepting one item.")
        for item in chosen:
            del self.items[item.id]
            is_the_sites = item.kind is ReviewKind.CONFLICT and not item.correction
            may_dismiss = is_the_sites or item.kind is ReviewKind.QUESTION
            if decision.decision == "dismiss" and not may_dismiss:
                raise InvalidInput(
                    f"Accept or reject {item.name}. It is no conflict within the site."
                )
            if item.kind is ReviewKind.QUESTION:
                self._question(item, decision)
            elif is_the_sites:
                self._conflict(item, decision)
            elif item.kind is ReviewKind.CONFLICT:
                self._outdated(item, decision)
            elif item.correction:
                self._dropped(item, decision)
            else:
                self._suggestion(item, decision)

    def _chosen(self, decision: Decision) -> list[ReviewItem]:
        if bool(decision.ids) == bool(decision.kind):
            raise InvalidInput("Give either the items' ids, or a kind.")
        ids = dict.fromkeys(typed.lower() for typed in decision.ids)
        if unknown := ids.keys() - self.items.keys():
            raise NotFound(f"No item with the id {min(unknown)[:40]!r} waits for review.")
        of_kind = (item for item in self.items.values() if item.kind is decision.kind)
        return [*(self.items[item_id] for item_id in ids), *of_kind]

    @cached_property
    def _suggestions(self) -> dict[str, Suggestion]:
        return {found.id: found for found in self.batch.snapshot.knowledge.suggestions}

    @cached_property
    def _conflicts(self) -> dict[str, Conflict]:
        return {found.id: found for found in conflicts_in(self.batch.snapshot.knowledge)}

    def _question(self, item: ReviewItem, decision: Decision) -> None:
        if decision.decision != "accept":
            blank = self.batch.blank("question", item.name)
            self.batch.put(blank.replace(kind=CorrectionKind.REJECT, item=item.id))
        elif decision.value is None:
            raise InvalidInput(f"To accept the question {item.name[:100]!r}, give its answer.")
        else:
            given = {"question": decision.name or item.name, "answer": decision.value}
            answer(self.batch, NewAnswer.parse(given | _source(decision)))

    def _suggestion(self, item: ReviewItem, decision: Decision) -> None:
        kind, suggested = CorrectionKind(decision.decision), self._suggestions[item.id].entity
        is_whole = item.entity not in self.batch.stated.by_key and suggested.type in _WHOLE
        facts = suggested.facts if kind is CorrectionKind.REJECT and not is_whole else None
        blank = self.batch.blank(item.entity, item.name)
        self.batch.put(blank.replace(kind=kind, item=item.id, stated=facts))
        self._rename(item, decision)
        if decision.value is not None:
            # It was only our reading, so the page's text is not at fault.
            self._mend(item, decision, misread=suggested.url)

    def _conflict(self, item: ReviewItem, decision: Decision) -> None:
        conflict = self._conflicts[item.id]
        if decision.value is not None:
            self._mend(item, decision)
        elif decision.decision == "accept":
            self._settle(conflict, conflict.facts)
        elif decision.decision == "dismiss":
            blank = self.batch.blank(item.entity, item.name).replace(stated=tuple(conflict.facts))
            self.batch.put(blank.replace(kind=CorrectionKind.DISMISS, item=item.id))
        elif len(conflict.others) == 1:
            self._settle(conflict, conflict.others[0])
        else:
            raise InvalidInput(
                f"{item.name} has several other values. Accept it with the right one."
            )

    def _settle(self, conflict: Conflict, facts: Sequence[Fact]) -> None:
        blank = self.batch.blank(conflict.entity.key, conflict.entity.name)
        for fact in facts:
            value = FieldValue(field=fact.field, part=fact.part, value=fact.value)
            self.batch.put(blank.replace(field=fact.field, part=fact.part, values=(value,)))

    def _outdated(self, item: ReviewItem, decision: Decision) -> None:
        """Accepting keeps the owner's value, and rejecting publishes the site's again."""
        earlier = self.batch.corrections[item.correction]
        if decision.decision == "reject":
            self.batch.undo_all([earlier.id])
            return
        source = earlier.source and earlier.source.replace(quote="")
        self.batch.confirm(earlier.replace(source=source))
        if decision.value is not None:
            self._mend(item, decision)

    def _dropped(self, item: ReviewItem, decision: Decision) -> None:
        """Accepting publishes it with the owner's values alone, and rejecting forgets those."""
        batch = self.batch
        own = [c for c in batch.corrections.values() if c.entity == item.entity and c.values]
        if decision.decision == "reject":
            batch.undo_all(correction.id for correction in own)
            return
        is_answered = any(correction.field == "answer" for correction in own)
        if item.kind is not ReviewKind.OFFER and not is_answered:
            raise InvalidInput(f"Too little is known of {item.name} to publish it. Reject it.")
        name = FieldValue(field="question" if is_answered else "name", value=item.name)
        blank = batch.blank(item.entity, item.name)
        if any(page.url == item.url for page in batch.snapshot.pages.read):
            blank = blank.replace(source=Evidence(method=Method.OWNER, url=item.url))
        batch.put(blank.replace(kind=CorrectionKind.ADD, values=(name,)))
        self._rename(item, decision)
        if decision.value is not None:
            self._mend(item, decision)

    def _rename(self, item: ReviewItem, decision: Decision) -> None:
        if decision.name:
            rename = NewCorrection(entity=item.entity, field="name", value=decision.name)
            self.batch.correct(rename, by_agent=not decision.is_from_owner())

    def _mend(self, item: ReviewItem, decision: Decision, misread: str = "") -> None:
        if item.field:
            slots = [(item.field, item.part, decision.value)]
        elif isinstance(decision.value, dict):
            slots = [(field, "", value) for field, value in decision.value.items()]
        else:
            raise InvalidInput('This item has several fields. Give them by name: {"street": "…"}.')
        for field, part, value in slots:
            wanted = {"entity": item.entity, "field": field, "part": part, "value": value}
            request = NewCorrection.parse(wanted | {"exact": True} | _source(decision))
            self.batch.correct(request, misread_at=misread, by_agent=not decision.is_from_owner())


def _source(decision: Decision) -> dict[str, str]:
    return {"url": decision.url, "quote": decision.quote}
