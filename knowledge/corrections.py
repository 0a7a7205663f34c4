"""Laying an owner's corrections over what the site says."""

from collections.abc import Sequence

from ..core.claims import FieldValue, Method
from ..core.corrections import Correction
from ..core.entities import Entity, Evidence, Fact, Knowledge
from ..core.values import FIELDS, Limit

_FIELD_ORDER = {field: rank for rank, field in enumerate(FIELDS)}


def apply_corrections(knowledge: Knowledge, corrections: Sequence[Correction]) -> Knowledge:
    """A correction whose entity has left the site waits for it to come back."""
    if not corrections:
        return knowledge
    entities = dict(knowledge.by_key)
    for correction in sorted(corrections, key=lambda c: (bool(c.part), c.at)):
        if correction.field and correction.entity in entities:
            entities[correction.entity] = _corrected(entities[correction.entity], correction)
    corrected = Knowledge(
        entities=tuple(entities.values()),
        relations=knowledge.relations,
        keys=knowledge.keys,
        suggestions=knowledge.suggestions,
    )
    return without(corrected, {c.entity for c in corrections if not c.field})


def without(knowledge: Knowledge, keys: set[str]) -> Knowledge:
    if not keys:
        return knowledge
    return Knowledge(
        entities=tuple(entity for entity in knowledge.entities if entity.key not in keys),
        relations=tuple(r for r in knowledge.relations if not {r.source, r.target} & keys),
        keys=knowledge.keys,
        suggestions=knowledge.suggestions,
    )


def facts_beneath(entity: Entity, correction: Correction) -> list[Fact]:
    covered = [fact for fact in entity.facts if correction.covers(fact.field, fact.part)]
    ours = correction.values[0].value if correction.values else None
    if covered or not isinstance(ours, Limit):
        return covered
    # The site has reworded the limit, and so given it another part.
    limits = ((fact, fact.value) for fact in entity.facts if isinstance(fact.value, Limit))
    alike = {fact: limit for fact, limit in limits if limit.kind == ours.kind}
    return [f for f, limit in alike.items() if len(alike) == 1 or limit.condition == ours.condition]


def _corrected(entity: Entity, correction: Correction) -> Entity:
    beneath = facts_beneath(entity, correction)
    place = entity.facts.index(beneath[0]) if beneath else len(entity.facts)
    facts = [fact for fact in entity.facts if fact not in beneath]
    facts[place:place] = [_owners(value, beneath, correction) for value in correction.values]
    facts.sort(key=lambda fact: _FIELD_ORDER[fact.field])
    renamed = correction.field in ("name", "question") and correction.values
    name = str(correction.values[0].value) if renamed else entity.name
    return entity.replace(name=name, facts=tuple(facts))


def _owners(value: FieldValue, beneath: list[Fact], correction: Correction) -> Fact:
    same_part = (fact for fact in beneath if fact.part == value.part)
    stated = next(same_part, beneath[0] if beneath else None)
    return Fact(
        field=value.field,
        part=value.part,
        value=value.value,
        evidence=(Evidence(method=Method.OWNER),),
        last_seen=correction.at,
        stated=stated and (stated.stated or stated),
    )
