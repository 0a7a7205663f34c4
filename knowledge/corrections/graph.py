"""Applying the corrections of fields to a graph, and finding the entities that are hidden."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ...core.claims import EntityType, FieldValue
from ...core.corrections import Correction, CorrectionKind
from ...core.entities import Entity, Fact, Knowledge, Relation, RelationType
from ...core.values import FIELDS, Holds
from ...language.text import match_key
from ..agreement import meaning
from ..identity import OFFERS
from .facts import corrected, facts_beneath

CONTACTS = ("phones", "emails")
CODES = ("sku", "gtin")


class Applied(NamedTuple):
    """A correction of a field, with its entity just before and just after."""

    correction: Correction
    before: Entity
    after: Entity


def with_facts(
    knowledge: Knowledge, corrections: Sequence[Correction]
) -> tuple[Knowledge, list[Applied]]:
    """A correction whose entity has left the site waits for it to come back."""
    entities, applied = dict(knowledge.by_key), list[Applied]()
    places = knowledge.of_type(EntityType.ORGANISATION, EntityType.LOCATION)
    for correction in in_sequence(corrections):
        if correction.field and (before := entities.get(correction.entity)):
            after = entities[before.key] = corrected(before, correction)
            applied.append(Applied(correction, before, after))
            is_place = any(place.key == after.key for place in places)
            if is_place and correction.kind is not CorrectionKind.ADD:
                others = [entities[place.key] for place in places if place.key != after.key]
                entities |= {other.key: other for other in _sharing(applied[-1], others)}
    return rebuilt(knowledge, entities.values()), applied


def hidden_entities(knowledge: Knowledge, corrections: Sequence[Correction]) -> list[Entity]:
    """With an offer go its plans, and any other that has taken over its own SKU or GTIN."""
    hiding = [c for c in corrections if c.hides and not c.field]
    keys = {correction.entity for correction in hiding}
    codes = {code for correction in hiding for code in codes_of(correction.stated or ())}
    if codes:
        keys |= {e.key for e in knowledge.of_type(*OFFERS) if codes & codes_of(e.facts)}
    keys |= {key for key, whole in knowledge.parents.items() if whole in keys}
    return [entity for entity in knowledge.entities if entity.key in keys]


def codes_of(facts: Iterable[Fact]) -> set[tuple[str, str]]:
    return {(fact.field, match_key(str(fact.value))) for fact in facts if fact.field in CODES}


def in_sequence(corrections: Iterable[Correction]) -> list[Correction]:
    return sorted(corrections, key=lambda c: (c.revision, bool(c.part), c.at))


def rebuilt(knowledge: Knowledge, entities: Iterable[Entity], **changes: Any) -> Knowledge:
    """The graph with these entities, and only the relations between them."""
    kept = tuple(entities)
    keys = {entity.key for entity in kept}
    # Not `replace`, which would copy the cached look-ups too.
    fields: dict[str, Any] = {name: getattr(knowledge, name) for name in Knowledge.model_fields}
    fields |= changes
    relations = tuple(r for r in fields["relations"] if r.source in keys and r.target in keys)
    return Knowledge.model_construct(None, **fields | {"entities": kept, "relations": relations})


def without_empty_categories(knowledge: Knowledge, before: Knowledge) -> Knowledge:
    """A category goes with the last of its offers, and an offer leaves one that it has left."""

    def filled(graph: Knowledge) -> set[str]:
        return {r.target for r in graph.relations if r.type is RelationType.IN_CATEGORY}

    def holds(relation: Relation) -> bool:
        offer, category = knowledge.by_key[relation.source], knowledge.by_key[relation.target]
        names = (category.name, before.by_key.get(category.key, category).name)
        is_in = match_key(offer.text("category")) in map(match_key, names)
        return is_in or relation.type is not RelationType.IN_CATEGORY

    current = rebuilt(knowledge, knowledge.entities, relations=filter(holds, knowledge.relations))
    emptied = filled(before) - filled(current)
    return rebuilt(current, (entity for entity in current.entities if entity.key not in emptied))


def _sharing(applied: Applied, others: list[Entity]) -> Iterator[Entity]:
    """The company and its locations often give the same contacts, and the same hours."""
    correction, before, after = applied
    field = correction.field
    is_shared = field in CONTACTS and (correction.values or correction.hides)
    if not is_shared and not (field == "hours" and len(others) == 1):
        return
    beneath = [
        *facts_beneath(before, correction),
        *((correction.hides and correction.stated) or ()),
    ]
    gone = {statement(fact) for fact in beneath} - set(map(statement, after.facts_of(field)))
    if field == "hours":
        gone |= {statement(rival, fact.part) for fact in beneath for rival in fact.rivals}
    for other in others:
        for fact in [fact for fact in other.facts_of(field) if statement(fact) in gone]:
            values = (v for v in correction.values if field != "hours" or v.part == fact.part)
            same = correction.replace(part=fact.part, values=tuple(values), stated=None)
            other = corrected(other, same)
        yield other


def statement(said: FieldValue, part: str = "") -> tuple[str, object]:
    """Equal for two values of a field that say the same."""
    is_named = FIELDS[said.field].holds is Holds.MAP
    return (part or said.part) if is_named else "", meaning(said.field, said.value)


def code_counts(knowledge: Knowledge) -> Counter[tuple[str, str]]:
    return Counter(code for entity in knowledge.entities for code in codes_of(entity.facts))


def without_shared_codes(entity: Entity, counts: Counter[tuple[str, str]]) -> tuple[Fact, ...]:
    """The facts to know a hidden entity by. A code that others have too would hide them."""
    return tuple(f for f in entity.facts if all(counts[code] <= 1 for code in codes_of([f])))
