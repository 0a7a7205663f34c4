"""The corrections' effect on the graph: which entities there are, and what their facts are."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ...core.claims import EntityType, FieldValue
from ...core.corrections import Correction, CorrectionKind
from ...core.entities import Entity, Fact, Knowledge, Relation, RelationType
from ...core.values import FIELDS, Holds
from ...language.text import match_key, name_key
from ..agreement import meaning
from ..build import FROM_ORGANISATION
from ..identity import OFFERS
from .facts import PRICES, corrected, facts_beneath, in_order, owners_fact

CONTACTS = ("phones", "emails")
CODES = ("sku", "gtin")


class Applied(NamedTuple):
    """A correction of a field, with its entity just before and just after."""

    correction: Correction
    before: Entity
    after: Entity


def with_entities(stated: Knowledge, corrections: Sequence[Correction]) -> Knowledge:
    """With the suggestions that the owner accepted, what they added, and what they merged."""
    entities, relations = dict(stated.by_key), list(stated.relations)
    decided = {c.item: c.kind for c in corrections if c.item}
    for suggestion in stated.suggestions:
        if decided.get(suggestion.id) is CorrectionKind.ACCEPT:
            new = suggestion.entity
            known = entities.get(new.key)
            entities[new.key] = _joined(known, new.facts) if known else new
    for correction in corrections:
        if correction.item and correction.kind is CorrectionKind.REJECT:
            _keep_rejected(entities, correction)
    added = [c for c in corrections if c.kind is CorrectionKind.ADD and not c.field]
    rejected = {correction.entity for correction in corrections if correction.rejects_entity}
    by_name = {_name(e): e for e in entities.values() if added and e.key not in rejected}
    merges = [(c.entity, c.into) for c in in_sequence(corrections) if c.into]
    for correction in added:
        new = _added(correction, stated)
        # The site may have come to state it too.
        twin = by_name.get(_name(new))
        entities[new.key] = _overlaid(twin, new, correction) if twin else new
        if twin:
            entities.pop(twin.key, None)
    if owner := stated.organisation:
        relations += [
            Relation(source=owner.key, target=key, type=FROM_ORGANISATION[entity.type])
            for key, entity in entities.items()
            if key not in stated.by_key and entity.type in FROM_ORGANISATION
        ]
    for key, into in merges:
        if key in entities and into in entities:
            details = (fact for fact in entities.pop(key).facts if fact.field != "name")
            has_price = any(fact.field in PRICES for fact in entities[into].facts)
            entities[into] = _joined(
                entities[into], [f for f in details if not (has_price and f.field in PRICES)]
            )
    own = {_name(entities[c.entity]) for c in added if c.entity in entities}
    waiting = tuple(
        s for s in stated.suggestions if s.id not in decided and _name(s.entity) not in own
    )
    return rebuilt(stated, entities.values(), relations=relations, suggestions=waiting)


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
            if correction.kind is not CorrectionKind.ADD and any(
                p.key == after.key for p in places
            ):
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


def _keep_rejected(entities: dict[str, Entity], rejection: Correction) -> None:
    """A rejected suggestion stays unpublished, even if a later run is sure of it."""
    if not (entity := entities.get(rejection.entity)):
        return
    if rejection.stated:
        wrong = {(fact.field, *_said(fact)) for fact in rejection.stated}
        kept = (fact for fact in entity.facts if (fact.field, *_said(fact)) not in wrong)
        entities[entity.key] = entity.replace(facts=tuple(kept))
    elif name_key(entity.name) == name_key(rejection.name):
        del entities[entity.key]


def _name(entity: Entity) -> tuple[object, str]:
    return entity.type in OFFERS or entity.type, name_key(entity.name)


def _added(correction: Correction, stated: Knowledge) -> Entity:
    page = correction.source.url if correction.source else ""
    return Entity(
        key=correction.entity,
        type=EntityType(correction.entity.partition("/")[0]),
        name=correction.name,
        url=page or (stated.organisation.url if stated.organisation else ""),
        facts=in_order(owners_fact(value, correction) for value in correction.values),
    )


def _joined(entity: Entity, facts: Iterable[Fact]) -> Entity:
    """With those of the facts that it does not have yet."""
    taken = {(fact.field, fact.part) for fact in entity.facts}
    new = (fact for fact in facts if (fact.field, fact.part) not in taken)
    return entity.replace(facts=in_order((*entity.facts, *new)))


def _overlaid(stated: Entity, added: Entity, correction: Correction) -> Entity:
    owners = tuple(owners_fact(value, correction, stated.facts) for value in correction.values)
    return _joined(added.replace(url=stated.url, facts=owners), stated.facts)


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
    gone = {_said(fact) for fact in beneath} - set(map(_said, after.facts_of(field)))
    if field == "hours":
        gone |= {_said(rival, fact.part) for fact in beneath for rival in fact.rivals}
    for other in others:
        for fact in [fact for fact in other.facts_of(field) if _said(fact) in gone]:
            values = (v for v in correction.values if field != "hours" or v.part == fact.part)
            same = correction.replace(part=fact.part, values=tuple(values), stated=None)
            other = corrected(other, same)
        yield other


def _said(said: FieldValue, part: str = "") -> tuple[str, object]:
    is_named = FIELDS[said.field].holds is Holds.MAP
    return (part or said.part) if is_named else "", meaning(said.field, said.value)
