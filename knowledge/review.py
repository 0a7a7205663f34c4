"""The facts that wait for an owner: where the site contradicts itself, and what is in doubt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.claims import FieldValue
from ..core.digest import digest
from ..core.entities import Entity, Fact, Knowledge, Suggestion
from ..core.review import OtherValue, ReviewItem, ReviewKind
from ..core.values import value_json
from .identity import OFFERS


class Conflict(NamedTuple):
    """One disputed fact, or the disputed days of a week."""

    entity: Entity
    facts: list[Fact]

    @property
    def id(self) -> str:
        return digest(f"conflict {self.entity.key} {_slot(self.facts[0])}")[:10]

    @property
    def others(self) -> list[list[Fact]]:
        """The site's other readings, each in the shape of `facts`."""
        return [
            [
                fact.replace(value=fact.rivals[rank].value, evidence=(fact.rivals[rank].evidence,))
                for fact in self.facts
                if rank < len(fact.rivals)
            ]
            for rank in range(max(len(fact.rivals) for fact in self.facts))
        ]


def conflicts_in(knowledge: Knowledge) -> Iterator[Conflict]:
    for entity in knowledge.entities:
        disputed: dict[str, list[Fact]] = {}
        for fact in (fact for fact in entity.facts if fact.rivals):
            disputed.setdefault(_slot(fact), []).append(fact)
        yield from (Conflict(entity, facts) for facts in disputed.values())


def waiting_facts(knowledge: Knowledge) -> list[ReviewItem]:
    """Conflicts come first, because agents are told one side of each already."""
    suggested = [_suggested(suggestion) for suggestion in knowledge.suggestions]
    suggested.sort(key=lambda item: item.kind is not ReviewKind.OFFER)
    return [*map(_disputed, conflicts_in(knowledge)), *suggested]


def shown(values: Sequence[FieldValue]) -> object:
    """One value in its field's shape, hours by day, or several fields by name."""
    if all(value.field == "hours" for value in values):
        return {value.part: value_json(value.value) for value in values} or None
    if len(values) == 1:
        return value_json(values[0].value)
    if len({value.field for value in values}) == 1:
        return [value_json(value.value) for value in values]
    return {value.field: value_json(value.value) for value in values if not value.part}


def other_value(facts: Sequence[Fact]) -> OtherValue:
    cited = facts[0].evidence[0]
    return OtherValue(value=shown(facts), url=cited.url, quote=cited.quote)


def _slot(fact: Fact) -> str:
    return "hours" if fact.field == "hours" else f"{fact.field} {fact.part}"


def _item(entity: Entity, facts: Sequence[Fact], **told: object) -> ReviewItem:
    fields, parts = ({getattr(fact, name) for fact in facts} for name in ("field", "part"))
    own = {
        "name": entity.name,
        "entity": entity.key,
        "field": facts[0].field if len(fields) == 1 else "",
        "part": facts[0].part if len(parts) == 1 and "hours" not in fields else "",
    }
    return ReviewItem.model_validate(own | dict(other_value(facts)) | told)


def _disputed(conflict: Conflict) -> ReviewItem:
    return _item(
        conflict.entity,
        conflict.facts,
        id=conflict.id,
        kind=ReviewKind.CONFLICT,
        reason="The site gives more than one value.",
        others=[other_value(facts) for facts in conflict.others],
    )


def _suggested(suggestion: Suggestion) -> ReviewItem:
    entity, told = suggestion.entity, {"id": suggestion.id, "reason": suggestion.reason}
    if entity.type in OFFERS and (price := entity.fact("price")):
        return _item(entity, [price], kind=ReviewKind.OFFER, url=entity.url, **told)
    return _item(entity, entity.facts, kind=ReviewKind.FACT, **told)
