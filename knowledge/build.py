"""From a site's claims to its entities and their relations."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from ..core.claims import ORGANISATION, Claim, EntityType, Subject
from ..core.entities import FROM_ORGANISATION, Entity, Knowledge, Relation, RelationType, Suggestion
from .doubts import sort_by_doubt, suggestions_for
from .identity import KeyRegister, identities, lead_order
from .limits import with_limits_settled
from .merge import CheckedAt, merge_claims
from .places import with_places_settled
from .resolution import resolve
from .town_pages import without_towns


def build_knowledge(
    claims: Iterable[Claim],
    checked_at: CheckedAt,
    earlier_keys: Mapping[str, str],
    only: Collection[str] | None = None,
) -> Knowledge:
    """Keys and values do not depend on the order of the claims.

    Entities are listed in the order of their first claims, so give the weightiest pages first.
    With `only`, an entity that has another of the `earlier_keys` is left out, which saves time.
    """
    by_subject: dict[Subject, list[Claim]] = {}
    for claim in _with_categories(without_towns(with_limits_settled(with_places_settled(claims)))):
        by_subject.setdefault(claim.subject, []).append(claim)
    groups, doubts = resolve(by_subject)
    for subject, doubt in doubts.items():
        by_subject[subject] = [c.replace(doubt=c.doubt or doubt) for c in by_subject[subject]]
    register = KeyRegister(earlier_keys)
    entity_of: dict[Subject, Entity] = {}
    sorted_claims = {g[0]: sort_by_doubt([c for s in g for c in by_subject[s]]) for g in groups}
    suggested: dict[Subject, list[Suggestion]] = {}

    def naming_order(group: list[Subject]) -> tuple[object, ...]:
        return not sorted_claims[group[0]].sure, lead_order(group[0]), identities(group[0])

    for subjects in sorted(groups, key=naming_order):
        lead, key = subjects[0], register.earlier_key(subjects)
        if key and only is not None and key not in only:
            continue
        sure, doubtful = sorted_claims[lead]
        facts = merge_claims(sure or doubtful, lead, checked_at)
        name = next((str(f.value) for f in facts if f.field == "name"), lead.name)
        entity = Entity(
            key=key or register.new_key(subjects, name),
            # A product stays one, even if new wording makes it read as a service.
            type=EntityType(key.partition("/")[0]) if key else lead.type,
            name=name,
            url=lead.url or facts[0].evidence[0].url,
            facts=facts,
        )
        if sure:
            entity_of |= dict.fromkeys(subjects, entity)
        suggested[lead] = list(suggestions_for(entity, doubtful, lead, checked_at, is_new=not sure))
    published = [group for group in groups if group[0] in entity_of]
    return Knowledge(
        entities=tuple(entity_of[subjects[0]] for subjects in published),
        relations=tuple(_relations(published, entity_of)),
        keys=register.given,
        suggestions=tuple(found for group in groups for found in suggested.get(group[0], ())),
    )


def _category(name: str) -> Subject:
    return Subject(type=EntityType.CATEGORY, name=name)


def _with_categories(claims: Iterable[Claim]) -> Iterator[Claim]:
    for claim in claims:
        yield claim
        if claim.field == "category" and not claim.doubt:
            yield claim.replace(subject=_category(str(claim.value)), field="name")


def _relations(groups: list[list[Subject]], entity_of: dict[Subject, Entity]) -> Iterator[Relation]:
    owner = entity_of.get(ORGANISATION)
    has_parts = any(subject.part_of for subject in entity_of)
    known_as = {name: e for s, e in entity_of.items() if has_parts for name in identities(s)}
    for lead, *_ in groups:
        entity = entity_of[lead]
        if owner and entity.type in FROM_ORGANISATION:
            yield Relation(source=owner.key, target=entity.key, type=FROM_ORGANISATION[entity.type])
        wholes = (known_as.get(name) for name in identities(lead.part_of)) if lead.part_of else ()
        if (whole := next(filter(None, wholes), None)) and whole is not entity:
            yield Relation(source=entity.key, target=whole.key, type=RelationType.PART_OF)
        if category := entity_of.get(_category(entity.text("category"))):
            yield Relation(source=entity.key, target=category.key, type=RelationType.IN_CATEGORY)
