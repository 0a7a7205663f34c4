"""Which of a run's entities are those of the run before, though renamed or moved."""

from collections.abc import Callable, Collection, Hashable, Mapping
from decimal import Decimal

from ...core.claims import EntityType
from ...core.entities import Entity, Knowledge, SiteRecord
from ...core.values import Money
from ..agreement import abbreviates, figures, similarity, words
from ..corrections.graph import rebuilt
from ..identity import OFFERS
from .difference import best_pairs

_OF_AN_OFFER = ("price", "priceNote", "sku", "gtin", "variants")
_NEARLY_THE_SAME = 0.75
Mark = Callable[[Entity], Hashable | None]


def keep_keys(
    record: SiteRecord, found: Knowledge, moved: Mapping[str, str] | None = None
) -> Knowledge:
    """An entity that went while its signature came keeps its key.

    `moved` gives the new address of each page that has one.
    """
    before, addresses = record.knowledge, moved or {}
    after = rebuilt(
        found, (entity for entity in found.entities if not _is_withdrawal_notice(entity, record))
    )
    ever_given = set(before.keys.values())
    lost = [entity for entity in before.entities if entity.key not in after.by_key]
    gained = [entity for entity in after.entities if entity.key not in ever_given]
    earlier_key = {new.key: old.key for old, new in _with_one_code(before, lost, gained)}
    lost = [entity.replace(url=addresses.get(entity.url, entity.url)) for entity in lost]
    for mark in (_name_and_page, _name, _page_and_price, _answer, _sole_of_its_kind):
        taken = set(earlier_key.values())
        old = _unique([entity for entity in lost if entity.key not in taken], mark)
        new = _unique([entity for entity in gained if entity.key not in earlier_key], mark)
        for shared in old.keys() & new.keys():
            if _may_be_one(old[shared], new[shared]):
                earlier_key[new[shared].key] = old[shared].key
    taken = set(earlier_key.values())
    lost = [entity for entity in lost if entity.key not in taken]
    gained = [entity for entity in gained if entity.key not in earlier_key]
    lost_offers = _offers_by_page(lost)
    for page, offers in _offers_by_page(gained).items():
        pairs, _, _ = best_pairs(lost_offers.get(page, []), offers, _relabelling)
        earlier_key |= {new.key: old.key for old, new in pairs}
    return _rekeyed(after, earlier_key) if earlier_key else after


def moves_by_code(before: Knowledge, found: Knowledge, missing: Collection[str]) -> dict[str, str]:
    """For each missing page whose offer has come up on another, the address of that page."""
    ever_given = set(before.keys.values())
    lost = [entity for entity in before.entities if entity.url in missing]
    gained = [entity for entity in found.entities if lost and entity.key not in ever_given]
    alone = _unique(lost, lambda entity: entity.url if entity.type in OFFERS else None)
    pairs = _with_one_code(before, lost, gained)
    return {old.url: new.url for old, new in pairs if old.url in alone}


def _with_one_code(
    before: Knowledge, lost: list[Entity], gained: list[Entity]
) -> list[tuple[Entity, Entity]]:
    """Offers that share a SKU or GTIN which no other had. Some shops give one SKU to all."""
    pairs: dict[str, tuple[Entity, Entity]] = {}
    keys = {entity.key for entity in lost}
    for field in ("gtin", "sku") if lost and gained else ():
        old, new = (
            _unique(list(entities), lambda entity, field=field: entity.text(field) or None)
            for entities in (before.entities, gained)
        )
        for was, now in ((old[code], new[code]) for code in old.keys() & new.keys()):
            is_alike = set(words(was.name)) & set(words(now.name)) or _amount(was) == _amount(now)
            if was.key in keys and (is_alike or field == "gtin"):
                keys.remove(was.key)
                pairs.setdefault(now.key, (was, now))
    return list(pairs.values())


def _is_withdrawal_notice(entity: Entity, record: SiteRecord) -> bool:
    """Whether a notice has taken an offer's page, which is a withdrawal and not a rename."""
    if entity.type not in OFFERS or any(fact.field in _OF_AN_OFFER for fact in entity.facts):
        return False
    earlier = record.knowledge.by_key.get(entity.key)
    name = earlier.name if earlier and earlier.fact("price") else record.withdrawn.get(entity.key)
    return bool(name) and not set(words(name or "")) & set(words(entity.name))


def _unique(entities: list[Entity], mark: Mark) -> dict[Hashable, Entity]:
    marked: dict[Hashable, list[Entity]] = {}
    for entity in entities:
        marked.setdefault(mark(entity), []).append(entity)
    return {m: found[0] for m, found in marked.items() if m is not None and len(found) == 1}


def _name_and_page(entity: Entity) -> Hashable | None:
    return (words(entity.name), entity.url) if entity.type in OFFERS else None


def _name(entity: Entity) -> Hashable | None:
    return words(entity.name) if entity.type in OFFERS else None


def _page_and_price(entity: Entity) -> Hashable | None:
    return (entity.url, _amount(entity)) if entity.type in OFFERS else None


def _amount(entity: Entity) -> Decimal | None:
    price = entity.fact("price")
    return price.value.amount if price and isinstance(price.value, Money) else None


def _answer(entity: Entity) -> Hashable | None:
    return words(entity.text("answer")) or None


def _sole_of_its_kind(entity: Entity) -> Hashable | None:
    is_firm = entity.type in (EntityType.ORGANISATION, EntityType.LOCATION)
    return entity.type if is_firm else None


def _may_be_one(old: Entity, new: Entity) -> bool:
    if old.type not in OFFERS:
        return True
    codes = [(old.text(field), new.text(field)) for field in ("sku", "gtin")]
    if any(was and now and was != now for was, now in codes):
        return False
    numbers = figures(old.name), figures(new.name)
    if all(numbers) and numbers[0] != numbers[1]:  # another model or size
        return False
    return bool(old.fact("price")) or similarity(old.name, new.name) >= 0.5


def _offers_by_page(entities: list[Entity]) -> dict[str, list[Entity]]:
    pages: dict[str, list[Entity]] = {}
    for entity in entities:
        if entity.type in OFFERS:
            pages.setdefault(entity.url, []).append(entity)
    return pages


def _relabelling(old: Entity, new: Entity) -> float:
    """How likely it is that one offer of a page is another under a new label."""
    shorter, longer = sorted((set(words(old.name)), set(words(new.name))), key=len)
    is_extended = shorter <= longer or abbreviates(old.name, new.name)
    alike, same_price = similarity(old.name, new.name), _amount(old) == _amount(new)
    # "Red mug" in the place of "Blue mug" is another product, however alike the names are.
    is_related = is_extended or (same_price and alike >= _NEARLY_THE_SAME)
    return alike + same_price if is_related and _may_be_one(old, new) else 0


def _rekeyed(knowledge: Knowledge, earlier_key: dict[str, str]) -> Knowledge:
    def kept(key: str) -> str:
        return earlier_key.get(key, key)

    return Knowledge(
        entities=tuple(entity.replace(key=kept(entity.key)) for entity in knowledge.entities),
        relations=tuple(
            r.replace(source=kept(r.source), target=kept(r.target)) for r in knowledge.relations
        ),
        keys={identity: kept(key) for identity, key in knowledge.keys.items()},
        suggestions=tuple(
            s.replace(entity=s.entity.replace(key=kept(s.entity.key)))
            for s in knowledge.suggestions
        ),
    )
