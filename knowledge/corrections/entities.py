"""Which entities there are, once the owner has decided suggestions, and added and merged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from ...core.claims import EntityType
from ...core.corrections import Correction, CorrectionKind
from ...core.entities import FROM_ORGANISATION, Entity, Fact, Knowledge, Relation, Suggestion
from ...language.text import name_key
from ..identity import OFFERS
from .facts import PRICES, corrected, in_order, owners_fact
from .graph import CODES, CONTACTS, in_sequence, rebuilt, statement

_CARRIED_OVER = (*CODES, "brand", "image", "postalCode", "city", *CONTACTS, "hours")
"""What a merged copy gives to the one that stays. Its words may fit only its own page."""


def with_entities(stated: Knowledge, corrections: Sequence[Correction]) -> Knowledge:
    """The site's graph with those decisions. The corrections of fields are not yet applied."""
    entities = dict(stated.by_key)
    added = [c for c in corrections if c.kind is CorrectionKind.ADD and not c.field]
    vouched = _vouched_for(stated, corrections)
    _decide(entities, stated.suggestions, corrections, vouched)
    _add(entities, added, stated, {c.entity for c in corrections})
    for merge in (correction for correction in in_sequence(corrections) if correction.into):
        _merge(entities, merge.entity, merge.into, corrections)
    relations = [*stated.relations, *_new_relations(entities.values(), stated)]
    decided = {correction.item for correction in corrections} | vouched
    waiting = _not_added((s for s in stated.suggestions if s.id not in decided), added)
    return rebuilt(stated, entities.values(), relations=relations, suggestions=tuple(waiting))


def _vouched_for(stated: Knowledge, corrections: Sequence[Correction]) -> set[str]:
    """The suggestions of offers that the owner corrected before they fell into doubt."""
    keys = {c.entity for c in corrections if c.kind is CorrectionKind.SET and c.values}
    keys -= stated.by_key.keys()
    return {s.id for s in stated.suggestions if s.entity.key in keys}


def _decide(
    entities: dict[str, Entity],
    suggestions: Iterable[Suggestion],
    corrections: Sequence[Correction],
    vouched: set[str],
) -> None:
    accepted = vouched | {c.item for c in corrections if c.kind is CorrectionKind.ACCEPT}
    for new in (suggestion.entity for suggestion in suggestions if suggestion.id in accepted):
        entities[new.key] = _joined(entities[new.key], new.facts) if new.key in entities else new
    for correction in (c for c in corrections if c.item and c.entity in entities):
        if correction.kind is CorrectionKind.REJECT:
            _keep_rejected(entities, correction)
        elif correction.kind is CorrectionKind.DISMISS:
            entities[correction.entity] = _undisputed(entities[correction.entity], correction)


def _add(
    entities: dict[str, Entity], added: Sequence[Correction], stated: Knowledge, touched: set[str]
) -> None:
    """If the site has since come to state one too, the owner's facts are laid over the site's.

    An entity that was there before, or that has corrections of its own, stays apart.
    """
    by_name: dict[tuple[object, str], list[Entity]] = defaultdict(list)
    for entity in (e for e in entities.values() if added and e.key not in touched):
        by_name[_name(entity)].append(entity)
    for correction in added:
        new = _added(correction, stated)
        namesakes = (e for e in by_name[_name(new)] if repeats(correction, e))
        # The keys are equal where the owner kept an entity that a run had dropped.
        if twin := entities.get(new.key) or next(namesakes, None):
            entities.pop(twin.key, None)
        entities[new.key] = _overlaid(twin, new, correction) if twin else new


def _merge(
    entities: dict[str, Entity], copy: str, into: str, corrections: Sequence[Correction]
) -> None:
    """The copy gives its facts as they are corrected, so none that is wrong or hidden."""
    if copy in entities and into in entities:
        own = in_sequence(c for c in corrections if c.entity == copy and c.field)
        facts = reduce(corrected, own, entities.pop(copy)).facts
        has_price = any(fact.field in PRICES for fact in entities[into].facts)
        wanted = _CARRIED_OVER if has_price else (*_CARRIED_OVER, *PRICES)
        gained = [fact for fact in facts if fact.field in wanted]
        entities[into] = _joined(entities[into], gained)


def _new_relations(entities: Iterable[Entity], stated: Knowledge) -> Iterator[Relation]:
    if owner := stated.organisation:
        for entity in entities:
            if entity.key not in stated.by_key and (kind := FROM_ORGANISATION.get(entity.type)):
                yield Relation(source=owner.key, target=entity.key, type=kind)


def _not_added(
    suggestions: Iterable[Suggestion], added: Sequence[Correction]
) -> Iterator[Suggestion]:
    by_name: dict[str, list[Correction]] = defaultdict(list)
    for correction in added:
        by_name[name_key(correction.name)].append(correction)
    for suggestion in suggestions:
        namesakes = by_name[name_key(suggestion.entity.name)]
        if not any(repeats(correction, suggestion.entity) for correction in namesakes):
            yield suggestion


def repeats(addition: Correction, namesake: Entity) -> bool:
    """Whether what the owner adds is an entity of the same name. Two pages may each have one."""
    if namesake.key in addition.namesakes:
        return False
    if not addition.source or namesake.type not in OFFERS:
        return True
    pages = {namesake.url, *(cited.url for fact in namesake.facts for cited in fact.evidence)}
    return addition.source.url in pages


def _keep_rejected(entities: dict[str, Entity], rejection: Correction) -> None:
    """A rejected suggestion stays unpublished, even if a later run is sure of it."""
    entity = entities.get(rejection.entity)
    if not entity:
        return
    if rejection.stated:
        wrong = {(fact.field, *statement(fact)) for fact in rejection.stated}
        kept = (fact for fact in entity.facts if (fact.field, *statement(fact)) not in wrong)
        entities[entity.key] = entity.replace(facts=tuple(kept))
    elif name_key(entity.name) == name_key(rejection.name):
        del entities[entity.key]


def _undisputed(entity: Entity, dismissal: Correction) -> Entity:
    """Without the other values that the owner found to be about something else."""
    seen = {(f.field, f.part, rival.value) for f in dismissal.stated or () for rival in f.rivals}
    facts = (
        fact.replace(
            rivals=tuple(r for r in fact.rivals if (fact.field, fact.part, r.value) not in seen)
        )
        for fact in entity.facts
    )
    return entity.replace(facts=tuple(facts))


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
