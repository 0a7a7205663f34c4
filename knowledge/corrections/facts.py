"""One correction of one entity: which facts it replaces, and what follows for the others."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from ...core.claims import EntityType, FieldValue, Method
from ...core.corrections import Correction, CorrectionKind
from ...core.entities import Entity, Evidence, Fact
from ...core.values import FIELDS, IN_STOCK, Holds, Limit, Money, Value, Variant
from ...extract.policies.kinds import COMPARABLE
from ...language.text import match_key, name_key
from ..agreement import meaning

PRICES = ("price", "listPrice", "otherPrices", "priceNote")
ASPECTS = ("price", "availability")
"""What a product and each of its variants both have."""
_FIELD_ORDER = {field: rank for rank, field in enumerate(FIELDS)}


def corrected(entity: Entity, correction: Correction) -> Entity:
    beneath = facts_beneath(entity, correction)
    if correction.aspect:
        owners = [_with_aspect(fact, correction.aspect, correction) for fact in beneath]
    else:
        owners = [owners_fact(value, correction, beneath) for value in correction.values]
    place = entity.facts.index(beneath[0]) if beneath else len(entity.facts)
    facts = [fact for fact in entity.facts if fact not in beneath]
    facts[place:place] = owners
    if correction.field == "variants":
        facts = _following_variants(facts, beneath, correction)
    elif correction.field in ASPECTS:
        facts = list(_following_product(facts, correction))
    is_named_by = "question" if entity.type is EntityType.FAQ else "name"
    if (
        entity.type is EntityType.LOCATION
        and not entity.fact("name")
        and correction.field != "name"
    ):
        is_named_by = "street"
    renames = correction.field == is_named_by and correction.values
    name = str(correction.values[0].value) if renames else entity.name
    return entity.replace(name=name, facts=in_order(facts))


def in_order(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    return tuple(sorted(facts, key=lambda fact: _FIELD_ORDER[fact.field]))


def facts_beneath(entity: Entity, correction: Correction) -> list[Fact]:
    """The facts that a correction stands in for, even if the site has since reworded them."""
    facts = entity.facts_of(correction.field)
    if not correction.part:
        return facts
    known = [said.value for said in (*(correction.stated or ()), *correction.values)]
    found = [fact for fact in facts if fact.part == correction.part]
    if FIELDS[correction.field].holds is Holds.LIST:
        found += [f for f in facts if f not in found and any(_is_one(f.value, v) for v in known)]
    limit = next((value for value in known if isinstance(value, Limit)), None)
    if limit is None or correction.kind is CorrectionKind.ADD:
        return found
    alike = [(f, f.value) for f in facts if isinstance(f.value, Limit)]
    alike = [(fact, other) for fact, other in alike if other.kind == limit.kind]
    if not found:  # the site has reworded it, and so given it another part
        return [f for f, other in alike if len(alike) == 1 or other.condition == limit.condition]
    figure = meaning("limits", found[0].value)
    restated = (
        fact
        for fact, other in alike
        if meaning("limits", other) == figure and limit.kind in COMPARABLE and not limit.condition
    )
    return found + [fact for fact in restated if fact not in found]


def owners_fact(value: FieldValue, correction: Correction, beneath: Sequence[Fact] = ()) -> Fact:
    same_field = [fact for fact in beneath if fact.field == value.field]
    same_part = (fact for fact in same_field if fact.part == value.part)
    stated = next(same_part, same_field[0] if same_field else None)
    if stated and stated.evidence[0].method is Method.OWNER:
        stated = stated.stated
    return Fact(
        field=value.field,
        part=value.part,
        value=value.value,
        evidence=(correction.source or Evidence(method=Method.OWNER),),
        last_seen=correction.at,
        stated=stated,
    )


def said_by(fact: Fact, correction: Correction) -> Value | None:
    """Of a variant, only the price or the stock that the correction is about."""
    is_aspect = correction.aspect and isinstance(fact.value, Variant)
    return getattr(fact.value, correction.aspect) or None if is_aspect else fact.value


def amounts_of(entity: Entity) -> set[Decimal]:
    values = (f.value.price if isinstance(f.value, Variant) else f.value for f in entity.facts)
    return {value.amount for value in values if isinstance(value, Money)}


def variants_of(facts: Iterable[Fact]) -> list[Variant]:
    return [fact.value for fact in facts if isinstance(fact.value, Variant)]


def reaches_every_variant(variants: Sequence[Variant], field: str, value: Value) -> bool:
    """Whether a product's price or stock can be that of all its variants."""
    if field == "availability" and meaning(field, value) == "OutOfStock":
        return True
    return len({meaning(field, own) for v in variants if (own := getattr(v, field))}) <= 1


def _is_one(value: Value, other: Value) -> bool:
    """Whether two values are the same member of a list."""
    if isinstance(value, Variant) and isinstance(other, Variant):
        return name_key(value.name) == name_key(other.name)
    if isinstance(value, Limit | Money):
        return value == other
    return match_key(str(value)) == match_key(str(other))


def _with_aspect(fact: Fact, aspect: str, correction: Correction) -> Fact:
    """The variant with the owner's price or stock, and all else as the site gives it."""
    assert isinstance(fact.value, Variant)
    given = next((said.value for said in correction.values if said.field == aspect), None)
    variant = fact.value.replace(**{aspect: given or (None if aspect == "price" else "")})
    changed = FieldValue(field=fact.field, part=fact.part, value=variant)
    owners = owners_fact(changed, correction, [fact])
    return owners if correction.values else owners.replace(stated=None)


def _following_product(facts: list[Fact], correction: Correction) -> Iterator[Fact]:
    """The other facts of a product whose own price or stock is corrected."""
    field = correction.field
    given = next((said.value for said in correction.values if said.field == field), None)
    for_all = given is None or reaches_every_variant(variants_of(facts), field, given)
    for fact in facts:
        if isinstance(fact.value, Variant):
            yield _with_aspect(fact, field, correction) if for_all else fact
        elif field != "price" or fact.field not in PRICES or _goes_with(fact, given, correction):
            yield fact


def _goes_with(fact: Fact, price: Value | None, correction: Correction) -> bool:
    """Whether a note, a list price or another price still holds beside the corrected price."""
    if any((said.field, said.value) == (fact.field, fact.value) for said in correction.values):
        return True
    if not isinstance(price, Money) or not isinstance(fact.value, Money):
        return False
    return fact.value.amount > price.amount if fact.field == "listPrice" else fact.value != price


def _following_variants(facts: list[Fact], was: list[Fact], correction: Correction) -> list[Fact]:
    """A product's price is that of one of its variants, and it is in stock if any of them is."""
    before, variants = variants_of(was), variants_of(facts)
    following: list[Fact] = []
    for fact in facts:
        value: Value | None = fact.value
        if fact.field == "price" and isinstance(value, Money):
            value = _price_of(value, before, variants)
        elif fact.field == "availability" and any(v.availability for v in variants):
            stock = [variant.availability for variant in variants if variant.availability]
            best = min(stock, key=lambda word: (word not in IN_STOCK, word == "OutOfStock"))
            value = value if meaning(fact.field, best) == meaning(fact.field, value) else best
        if value == fact.value:
            following.append(fact)
        elif value:
            owners = owners_fact(FieldValue(field=fact.field, value=value), correction, [fact])
            following.append(owners if correction.values else owners.replace(stated=None))
    return following


def _price_of(price: Money, before: list[Variant], variants: list[Variant]) -> Money | None:
    amounts = [variant.price.amount for variant in variants if variant.price]
    if not amounts:
        was_theirs = any(v.price and v.price.amount == price.amount for v in before)
        return None if was_theirs else price
    if price.is_from or price.max_amount:
        top = max(amounts) if price.max_amount and max(amounts) > min(amounts) else None
        return price.replace(amount=min(amounts), max_amount=top)
    if price.amount in amounts:
        return price
    on_sale = [v.price for v in variants if v.price and v.availability != "OutOfStock"]
    return price.replace(amount=on_sale[0].amount if on_sale else amounts[0])
