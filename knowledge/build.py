"""From a site's claims to its entities and their relations."""

from collections.abc import Iterable, Iterator, Mapping

from ..core.claims import Claim, EntityType, Subject
from ..core.entities import Entity, Knowledge, Relation, RelationType
from .identity import KeyRegister, group_subjects
from .merge import CheckedAt, merge_claims

_FROM_ORGANISATION = {
    EntityType.LOCATION: RelationType.LOCATED_AT,
    EntityType.PRODUCT: RelationType.OFFERS,
    EntityType.SERVICE: RelationType.OFFERS,
    EntityType.POLICY: RelationType.HAS_POLICY,
    EntityType.FAQ: RelationType.ANSWERS,
}


def build_knowledge(
    claims: Iterable[Claim], checked_at: CheckedAt, earlier_keys: Mapping[str, str]
) -> Knowledge:
    """Entities keep the order of their first claims, so give the weightiest pages first."""
    by_subject: dict[Subject, list[Claim]] = {}
    for claim in _with_categories(claims):
        by_subject.setdefault(claim.subject, []).append(claim)
    register = KeyRegister(earlier_keys)
    entity_of: dict[Subject, Entity] = {}
    for subjects in group_subjects(by_subject):
        facts = merge_claims([c for subject in subjects for c in by_subject[subject]], checked_at)
        name = next((str(f.value) for f in facts if f.field == "name"), subjects[0].name)
        entity = Entity(
            key=register.key_for(subjects, name),
            type=subjects[0].type,
            name=name,
            url=subjects[0].url or facts[0].evidence[0].url,
            facts=facts,
        )
        entity_of |= dict.fromkeys(subjects, entity)
    return Knowledge(
        entities=tuple({entity.key: entity for entity in entity_of.values()}.values()),
        relations=tuple(dict.fromkeys(_relations(entity_of))),
        keys=register.given,
    )


def _category(name: str) -> Subject:
    return Subject(type=EntityType.CATEGORY, name=name)


def _with_categories(claims: Iterable[Claim]) -> Iterator[Claim]:
    for claim in claims:
        yield claim
        if claim.field == "category":
            yield claim.replace(subject=_category(str(claim.value)), field="name")


def _relations(entity_of: dict[Subject, Entity]) -> Iterator[Relation]:
    owner = next((e for e in entity_of.values() if e.type is EntityType.ORGANISATION), None)
    for subject, entity in entity_of.items():
        if owner and entity.type in _FROM_ORGANISATION:
            yield Relation(
                source=owner.key, target=entity.key, type=_FROM_ORGANISATION[entity.type]
            )
        if subject.part_of and (whole := entity_of.get(subject.part_of)):
            yield Relation(source=entity.key, target=whole.key, type=RelationType.PART_OF)
        if category := entity.text("category"):
            target = entity_of[_category(category)].key
            yield Relation(source=entity.key, target=target, type=RelationType.IN_CATEGORY)
